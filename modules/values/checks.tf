module "chart_keys" {
  source  = "../chart-keys"
  facts   = local.facts
  handled = concat(local.moved_paths, keys(local.fixed_names), ["namespaceOverride"])
}

module "rbac_policy" {
  source = "../rbac-policy"

  pipeline_role = var.pipeline_role
  # The RBAC settings that may be quoted in messages. A sensitive one is refused elsewhere, by its path alone.
  rbac = {
    for key, value in local.rbac : key => value if !issensitive([value] == {})
  }
}

locals {
  unsupported_keys = var.bundled_chart ? module.chart_keys.unsupported : []
  rbac_problems    = module.rbac_policy.problems

  problems = concat(
    module.merge.problems,
    local.section_problems,
    [for path in module.chart_keys.misshapen : "${path} must be a map, not a ${local.facts[path].kind}." if !contains(local.section_paths, path) && !local.facts[path].empty],
    [for path in module.chart_keys.not_lists : "${path} must be a list, not a ${local.facts[path].kind}."],
    local.handover_problems,
    local.secret_problems,
    local.argocd_secret_problems,
    local.cluster_problems,
    local.component_problems,
    local.extra_object_problems,
  )
  warnings = concat(
    local.item_warnings,
    module.chart_keys.unknown,
    module.chart_keys.nested_settings,
    var.bundled_chart ? module.chart_keys.ignored : [],
    module.rbac_policy.warnings,
    local.secret_warnings,
    local.sso_warnings,
    local.argocd_secret_warnings,
    local.repository_warnings,
    local.cluster_warnings,
    local.component_warnings,
  )
}

check "values_have_an_effect" {
  assert {
    condition     = length(local.warnings) == 0
    error_message = "Some values have no effect:\n- ${join("\n- ", local.warnings)}"
  }
}
