locals {
  # Each check gives a list of messages. A list that depends on an unknown value is left out until the apply, so
  # that it does not hide the others. No message has a secret in it.
  findings = {
    for severity, lists in {
      problems = concat(
        local.metadata_problems, local.application_problems, local.application_set_problems, local.role_problems,
        local.window_problems, local.own_project_problems, local.permission_problems, [local.missing_project_messages.refuse],
      )
      warnings = concat([module.schema[*].warnings, local.missing_project_messages.warn], local.size_warnings)
    } : severity => flatten([for list in lists : nonsensitive(sensitive(flatten(list))) if !can(length([[][length(flatten(list))]]))])
  }

  problems = concat(local.shape_problems, local.findings.problems)
  warnings = local.findings.warnings

  # One mistake in a loop can be in every entry, so a message lists only the first few.
  reports = {
    for severity, messages in { problems = local.problems, warnings = local.warnings } : severity => nonsensitive(sensitive(join("\n- ", concat(
      [""], slice(messages, 0, min(length(messages), 40)), length(messages) > 40 ? ["... and ${length(messages) - 40} more."] : [],
    ))))
  }
}

output "objects" {
  description = "\"Kind/name\" => `kind`, `name`, `labels`, `annotations`, `spec`, `wait` and `cascade`. The keys, `wait` and `cascade` are known at plan time."
  value       = local.objects

  precondition {
    condition     = length(local.problems) == 0
    error_message = "Check applications, application_sets and projects:${local.reports.problems}"
  }
}

output "names_other_projects" {
  description = "Whether an entry names a project that the inputs do not have, so that `cluster_projects` is worth reading."
  value       = length(local.undeclared_projects) > 0
}

check "entries_will_work" {
  assert {
    condition     = length(local.warnings) == 0
    error_message = "Some entries may not work:${local.reports.warnings}"
  }
}
