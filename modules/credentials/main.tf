# Checks the keys, certificates and passwords that go into Secrets. No message quotes one, and no function that is
# given one may fail, since Terraform would print its arguments.

locals {
  # What a field of this name must hold. Any other field is checked only if it starts like a key.
  kinds = {
    "sshPrivateKey"       = "ssh key"
    "githubAppPrivateKey" = "key"
    "tlsClientCertKey"    = "key"
    "tls.key"             = "key"
    "keyData"             = "key"
    "tlsClientCertData"   = "certificate"
    "tls.crt"             = "certificate"
    "ca.crt"              = "certificate"
    "certData"            = "certificate"
    "caData"              = "certificate"
  }

  patterns = {
    password = "(?i)(password|_pass|token|secret|uuid|(api|access)[-_]?key)\"?$"
    # Argo CD trims a value that a setting refers to, so a line end does no harm in most of configs.secret.extra.
    trimmed = "^extra\\."
    # An age key is Bech32 text of a fixed length. Its checksum is not verified.
    age_key = "^AGE-(SECRET-KEY-(PQ-)?1[02-9AC-HJ-NP-Z]{58}|PLUGIN-[-+.\\w]+)$"
  }

  fields = merge([
    for title, data in var.secrets : {
      for field in nonsensitive(sensitive(keys(data))) : "${title}: ${field}" => {
        field = field
        kind  = lookup(local.kinds, field, "other")
        text  = nonsensitive(sensitive(tostring(data[field])))
      } if can(length([regex("(?s).", data[field])])) && !can(length([regex("not a number", length(data[field]))]))
    } if !can(length([regex("not a number", length(data))]))
  ]...)
}
