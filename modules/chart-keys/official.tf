locals {
  official_lines = regexall("(?m)^(?P<later>\\+?)(?P<parent>[\\w.-]*): (?P<keys>.*)$", file("${path.module}/official-keys.txt"))

  # Every key of the official chart, by path. The value is true for a switch that is on by default.
  official_keys = merge([
    for line in local.official_lines : {
      for word in split(" ", trimspace(line.keys)) :
      trimprefix("${line.parent}.${trimsuffix(word, "=true")}", ".") => endswith(word, "=true")
    }
  ]...)

  # The paths of the keys that the official chart added after its version 9.5.21.
  later_keys = flatten([
    for line in local.official_lines : [for key in split(" ", trimspace(line.keys)) : "${line.parent}.${trimsuffix(key, "=true")}"]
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
