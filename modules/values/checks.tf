locals {
  problems = concat(
    module.merge.problems,
    local.section_problems,
    local.handover_problems,
    local.secret_problems,
    local.argocd_secret_problems,
    local.cluster_problems,
    local.component_problems,
    local.extra_object_problems,
  )
  warnings = concat(
    local.sibling_warnings,
    local.secret_warnings,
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
