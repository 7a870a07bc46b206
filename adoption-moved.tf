moved {
  from = null_resource.this
  to   = terraform_data.origin
}
