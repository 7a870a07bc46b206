module "application_objects" {
  source = "./modules/application-objects"

  applications     = var.applications
  application_sets = var.application_sets
  projects         = var.projects
}
