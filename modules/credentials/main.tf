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

  # Argo CD trims a value that a setting refers to, so a line end does no harm in most of configs.secret.extra.
  password_pattern = "(?i)(password|_pass|token|secret|uuid|(api|access)[-_]?key)\"?$"
  trimmed_pattern  = "^extra\\."

  fields = merge([
    for title, data in var.secrets : {
      for field in nonsensitive(sensitive(keys(data))) : "${title}: ${field}" => {
        field = field
        kind  = lookup(local.kinds, field, "other")
        text  = nonsensitive(sensitive(tostring(data[field])))
      } if can(length([regex("(?s).", data[field])])) && !can(length([regex("not a number", length(data[field]))]))
    } if !can(length([regex("not a number", length(data))]))
  ]...)

  # An age key is Bech32 text of a fixed length. Its checksum is not verified.
  age_pattern = "^AGE-(SECRET-KEY-(PQ-)?1[02-9AC-HJ-NP-Z]{58}|PLUGIN-[-+.\\w]+)$"
  age_problems = [
    for name, field in local.fields :
    "${name} is damaged. Each line must be a comment, or AGE-SECRET-KEY-1 and 58 more characters. Give the whole file that age-keygen wrote."
    if can(regex("^\\s*((#|Public key:).*\\s+)*AGE-SECRET-KEY-", field.text)) && !alltrue([
      for word in regexall("\\S+", replace(field.text, "/(?m)^\\s*#.*/", "")) : can(regex(local.age_pattern, word))
    ])
  ]

  password_warnings = flatten([
    for name, field in local.fields : [
      startswith(field.text, "\ufeff") ? ["${name} starts with a byte order mark, which is stored as part of it. Save its file as UTF-8 without one."] : [],
      can(regex("^[^\\r\\n]+[\\r\\n]+$", field.text)) && can(regex(local.password_pattern, field.field)) &&
      !(can(regex(local.trimmed_pattern, field.field)) && !strcontains(field.field, "webhook.")) ? [
        "${name} ends with a line end, which is stored as part of it. Remove it, as in chomp(file(\"token\"))."
      ] : [],
    ]
  ])
}
