module "security_floor" {
  source = "../modules/security-floor"

  values = module.values.merged
}
