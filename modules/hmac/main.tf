# No HashiCorp provider computes an HMAC, and HCL's sha256 takes only UTF-8 text. Helm's templates
# hash raw bytes, and this data source renders them inside the provider, with no cluster.
data "helm_template" "this" {
  count = length(var.messages_base64) > 0 ? 1 : 0

  name      = "hmac"
  namespace = "default"
  chart     = "${path.module}/chart"
  values    = [jsonencode({ messages = values(var.messages_base64) })]

  # This hides the key from plans and `terraform show`. With TF_LOG=DEBUG or TRACE the provider still logs it.
  set_sensitive = [{ name = "key", type = "string", value = var.key_base64 }]
}

locals {
  signatures = flatten([
    for render in data.helm_template.this : split(",", yamldecode(render.manifest).data.signatures)
  ])
}
