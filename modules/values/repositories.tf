# Repositories and credential templates, from the inputs and from the chart values.

locals {
  repository_fields = {
    verbatim = ["password", "bearerToken", "gcpServiceAccountKey"]
    pem      = ["sshPrivateKey", "githubAppPrivateKey", "tlsClientCertData", "tlsClientCertKey"]
    text     = ["url", "type", "name", "project", "username", "proxy", "noProxy", "githubAppEnterpriseBaseUrl"]
    integer  = ["githubAppID", "githubAppInstallationID", "depth"]
    boolean = [
      "enableOCI", "enableLfs", "insecure", "insecureIgnoreHostKey", "insecureOCIForceHttp",
      "forceHttpBasicAuth", "useAzureWorkloadIdentity",
    ]
  }
  field_formats   = { for field, formats in transpose(local.repository_fields) : field => formats[0] }
  field_spellings = { for field in keys(local.field_formats) : lower(field) => field }

  repository_sections = {
    repositories        = { noun = "repository", secret_type = "repository", infix = "repo" }
    credentialTemplates = { noun = "credential template", secret_type = "repo-creds", infix = "repo-creds" }
  }
  repository_entries = {
    for path, fact in local.facts : path => merge(local.repository_sections[fact.segments[1]], {
      section = fact.segments[1]
      key     = fact.segments[2]
      title   = "${local.repository_sections[fact.segments[1]].noun} ${jsonencode(fact.segments[2])}"
      fields  = try(keys(local.nodes[path].value), [])
    })
    if length(fact.segments) == 3 && fact.kind != "null" && can(regex("^configs\\.(repositories|credentialTemplates)\\.", path))
  }
  repositories = { for path, entry in local.repository_entries : path => entry if local.facts[path].kind == "map" && !can(local.existing_entries[path]) }

  pasted_fields = {
    for path, entry in local.repositories : path => {
      for field in entry.fields : field => try(tostring(local.nodes["${path}.${field}"].value), "")
      if can(local.field_formats[field]) && can(local.given["${path}.${field}"])
    }
  }
  tidy_fields = {
    for path, fields in local.pasted_fields : path => {
      for field, value in fields : field => (
        local.field_formats[field] == "verbatim" ? value :
        # OpenSSH refuses a key with CRLF, indentation or no final newline. A key pasted from JSON has a literal
        # \n.
        local.field_formats[field] == "pem" ? "${trimspace(replace(trimprefix(value, "\uFEFF"), "/[ \\t]*(\\r\\n|\\r|\\n|(\\\\r)?\\\\n)[ \\t]*/", "\n"))}\n" :
        local.field_formats[field] == "boolean" || field == "type" ? lower(trimspace(trimprefix(value, "\uFEFF"))) :
        trimspace(trimprefix(value, "\uFEFF"))
      )
    }
  }

  # Argo CD wants a Helm OCI registry as type helm, enableOCI and no scheme. Type oci keeps its scheme.
  is_helm_oci = {
    for path, fields in local.tidy_fields : path => nonsensitive(sensitive(
      try(fields.type, "helm") == "helm" && try(
        contains(["true", "t", "1"], fields.enableOCI),
        fields.type == "helm" && startswith(fields.url, "oci://"),
        false,
      )
    ))
  }
  repository_data = {
    for path, fields in local.tidy_fields : path => [
      merge(fields, { type = "helm", enableOCI = "true", url = try(replace(fields.url, "/^(?i:oci|https):///", ""), "") }),
      fields,
    ][local.is_helm_oci[path] ? 0 : 1]
  }

  repository_secrets = [
    for path, entry in local.repositories : {
      source      = entry.title
      name        = local.entry_names[path]
      type        = "Opaque"
      labels      = { "argocd.argoproj.io/secret-type" = entry.secret_type }
      annotations = local.metadata["configs.${entry.section}Annotations"]
      data        = local.repository_data[path]
    }
  ]

  field_rules = {
    url     = { pattern = "^\\S+$", advice = "must be an address without spaces" }
    type    = { pattern = "^(git|helm|oci)$", advice = "must be git, helm or oci" }
    boolean = { pattern = "^(true|false|t|f|1|0)$", advice = "must be true or false" }
    integer = { pattern = "^\\d+$", advice = "must be a whole number" }
  }
  rule_of_field = {
    for field, format in local.field_formats : field => try(local.field_rules[field], local.field_rules[format])
    if can(local.field_rules[field]) || can(local.field_rules[format])
  }

  repository_problems = flatten([
    [
      for path, entry in local.repository_entries :
      "${entry.title} must be a map whose field names are known at plan time." if local.facts[path].kind != "map"
    ],
    [
      for path, entry in local.repositories : [
        can(local.given["${path}.url"]) ? [] : ["${entry.title} has no url."],
        [
          for field in entry.fields : "${entry.title}: Argo CD has no field ${jsonencode(field)}. ${try(
            "Write ${local.field_spellings[lower(replace(field, "/[\\W_]/", ""))]}.",
            "The fields are ${join(", ", keys(local.field_formats))}.",
          )}" if !can(local.field_formats[field])
        ],
        [
          for field, value in local.tidy_fields[path] : "${entry.title}: ${field} ${local.rule_of_field[field].advice}."
          if can(local.rule_of_field[field]) && !can(length([regex(local.rule_of_field[field].pattern, value)]))
        ],
      ]
    ],
  ])
  repository_warnings = concat(local.template_field_warnings, [
    for path, entry in local.repositories :
    "${entry.title}: with enableOCI, Argo CD needs the url without http://. For a registry that has no TLS, use type = \"oci\" and insecureOCIForceHttp."
    if !can(length([[0][local.is_helm_oci[path] && can(regex("^(?i)http://", local.tidy_fields[path].url)) ? 1 : 0]]))
  ])
  template_field_warnings = flatten([
    for path, entry in local.repositories : [
      for field in ["insecure", "insecureIgnoreHostKey", "enableLfs", "project", "depth"] :
      "${entry.title}: Argo CD ignores ${field} in a template. Set it on each repository."
      if try(local.given["${path}.${field}"] && !local.facts["${path}.${field}"].off, false)
    ] if entry.section == "credentialTemplates"
  ])
}
