locals {
  official_lines = regexall("(?m)^(?P<later>\\+?)(?P<parent>[\\w.-]*): (?P<keys>.*)$", file("${path.module}/official-keys.txt"))

  # By path: whether the key is a switch that the official chart has on.
  official_keys = merge([
    for line in local.official_lines : {
      for word in split(" ", trimspace(line.keys)) :
      trimprefix("${line.parent}.${trimsuffix(word, "=true")}", ".") => endswith(word, "=true")
    }
  ]...)

  # The paths of the keys that came after 9.5.21.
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
