locals {
  # The list is read only if the user gave a value.
  official_lines = regexall(
    "(?m)^(?P<later>\\+?)(?P<parent>[\\w.-]*): (?P<keys>.*)$",
    length([for fact in var.facts : 1 if fact.from_user]) > 0 ? file("${path.module}/official-keys.txt") : "",
  )

  # The type of every key of the official chart, by path. It is empty where the key takes any value.
  official_keys = merge([
    for line in local.official_lines : {
      for word in regexall("([\\w-]+)=?(\\w*)", line.keys) : "${line.parent}${line.parent == "" ? "" : "."}${word[0]}" => word[1]
    }
  ]...)

  # The paths of the keys that the official chart added after its version 9.5.21.
  later_keys = flatten([
    for line in local.official_lines : [for word in regexall("([\\w-]+)=?\\w*", line.keys) : "${line.parent}.${word[0]}"]
    if line.later != ""
  ])

  official_parents = {
    for parent in flatten([
      for line in local.official_lines : [
        for depth in range(length(split(".", line.parent))) : join(".", slice(split(".", line.parent), 0, depth + 1))
      ]
    ]) : parent => true...
  }
}
