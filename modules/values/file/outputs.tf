output "values" {
  description = "The chart values, without the key `argo-cd` around them. If the text is sensitive, so is each member."
  value = {
    for key, value in try(merge(local.body, {}), {}) :
    key => [value, sensitive(value)][issensitive(var.text) && value != null ? 1 : 0]
  }
}

output "siblings" {
  description = "The keys beside `argo-cd`."
  value       = can(local.whole["argo-cd"]) ? setsubtract(keys(local.whole), ["argo-cd"]) : []
}

output "problems" {
  description = "Why the text cannot be used. No message quotes it."
  value = [
    for problem, found in {
      "is longer than ${local.most.characters} characters or ${local.most.lines} lines. Keep only the values that differ from the chart's."                                     = local.is_too_long
      "nests deeper than ${local.most.levels} levels."                                                                                                                          = local.nests_too_deep
      "has too many aliases. They may copy ${local.most.characters} characters in all, from ${local.most.anchors} anchors, and through 5 levels. Write some of the values out." = local.aliases_are_too_large
      (local.syntax_error)                                                                                                                                                      = !local.is_yaml
      "is text that holds no map of chart values. Give the content of a values file, as in file(\"values.yaml\"), not its name."                                                = local.body != null && !can(keys(local.body))
    } : "${var.name} ${problem}" if found
  ]
}

output "warnings" {
  description = "What of the text has no effect."
  value = [
    for index, lines in local.lines_before :
    "${var.name}: a second YAML document starts at line ${lines + 1}. As in Helm 3, only the first is read. Remove the \"---\", or give each document as an item of its own."
    if index == 1
  ]
}
