# Reads the policies as Argo CD does: each trimmed line is one CSV record, and spaces are skipped
# before a field but not after it.

locals {
  # The settings whose value is known. regex() can fail only on known text, which tells those from the unknown
  # ones and lets the plan check them.
  settings = {
    for key, value in var.rbac : key => tostring(value)
    if can(length([trimspace(value)])) && !can(length([regex("\\z.", value)]))
  }
  policy_keys = [for key in keys(var.rbac) : key if can(regex("^policy\\.(.*\\.)?csv$", key))]

  regex_mode = lookup(local.settings, "policy.matchMode", "") == "regex"

  csv_field = "[\\s\\v\\p{Z}]*(?:\"((?:[^\"]|\"\")*)\"|([^\",]*)),"
  records = flatten([
    for key in local.policy_keys : [
      for index, line in split("\n", lookup(local.settings, key, "")) : {
        place  = "${key}, line ${index + 1}"
        text   = trimspace(line)
        is_csv = can(regex("^(?:${local.csv_field})+$", "${trimspace(line)},"))
        fields = [for match in regexall(local.csv_field, "${trimspace(line)},") : replace(join("", compact(match)), "\"\"", "\"")]
      } if trimspace(line) != "" && !startswith(trimspace(line), "#")
    ]
  ])

  # Matches the places where a # is part of a name and starts no comment: in quotes, or in the subject, as in
  # `g, Team #1, role:dev`.
  names_pattern = "/^[pg],(?:[^,\"#]|#[^\\s,\"])*,|\"[^\"]*\"/"

  syntax_faults = {
    for record in local.records : record.place => (
      strcontains(record.text, "\uFEFF") ? "has a byte order mark. Save the file as UTF-8 without one." :
      can(regex("[\\r\u00AD\u200B\u200E\u200F\u2060]", record.text)) ? "has an invisible character or a lone carriage return. Type the line again." :
      can(regex("\\s(#|//)", replace(record.text, local.names_pattern, ""))) ? "has a trailing comment, which Argo CD reads as part of the rule. Put it on a line of its own." :
      !record.is_csv ? "has a stray quote. Double quotes go round a whole field, with the comma straight after." :
      !contains(["p", "g"], record.fields[0]) ? "must start with \"p,\" or \"g,\"." :
      record.fields[0] == "g" && length(record.fields) != 3 ? "has ${length(record.fields)} fields and needs 3: g, SUBJECT, ROLE." :
      record.fields[0] == "p" && length(record.fields) != 6 ? "has ${length(record.fields)} fields and needs 6: p, SUBJECT, RESOURCE, ACTION, OBJECT, EFFECT." :
      contains(record.fields, "") ? "has an empty field." :
      anytrue([for field in record.fields : field != trimspace(field)]) ? "has a space before a comma or inside quotes, which Argo CD keeps as part of the name. Remove it." :
      anytrue([for field in record.fields : can(regex("^['‘“`].*['’”`]$", field))]) ? "has quotes that Argo CD keeps as part of the name. Use straight double quotes." :
      can(regex("^\\.?\\*(@|$)|[:/]\\*$", try(record.fields[1], ""))) ? "has a wildcard in its subject, which Argo CD compares letter for letter. Name a user or group, or give everyone a role with policy.default." :
      ""
    )
  }

  rules = [
    for record in local.records : zipmap(["place", "subject", "resource", "action", "object", "effect"], concat([record.place], slice(record.fields, 1, 6)))
    if local.syntax_faults[record.place] == "" && record.fields[0] == "p"
  ]
  grants = [
    for record in local.records : { place = record.place, subject = record.fields[1], role = record.fields[2] }
    if local.syntax_faults[record.place] == "" && record.fields[0] == "g"
  ]
}
