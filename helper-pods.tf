# The pod of the chart server and of the wait Job.

module "helper_pod" {
  source = "./modules/helper-pod"

  global        = module.values.merged.global
  default_image = module.defaults.image
}
