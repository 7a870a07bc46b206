terraform {
  required_version = ">= 1.9"
  required_providers {
    helm = { source = "hashicorp/helm", version = ">= 3.1, < 4" }
  }
}

variable "cases" {
  description = "Keys and messages, in base64."
  type        = list(object({ key = string, messages = map(string) }))
}

# Stands for a cluster and a key that the same apply creates.
resource "terraform_data" "later" {
  input = { host = "https://127.0.0.1:1", case = var.cases[0] }
}

provider "helm" {
  kubernetes = { host = terraform_data.later.output.host }
}

module "known" {
  source          = "./hmac"
  count           = length(var.cases)
  key_base64      = var.cases[count.index].key
  messages_base64 = var.cases[count.index].messages
}

module "unknown" {
  source          = "./hmac"
  key_base64      = terraform_data.later.output.case.key
  messages_base64 = { rfc = terraform_data.later.output.case.messages.rfc }
}

output "signatures" {
  description = "Each case's signatures, then the first case's again."
  sensitive   = true
  value       = concat(module.known[*].signatures, [module.unknown.signatures])
}
