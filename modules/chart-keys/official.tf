locals {
  official_lines = regexall("(?m)^([\\w.-]*): (.*)$", file("${path.module}/official-keys.txt"))

  # By path: whether the key is a switch that the official chart has on.
  official_keys = merge([
    for line in local.official_lines : {
      for word in split(" ", trimspace(line[1])) :
      trimprefix("${line[0]}.${trimsuffix(word, "=true")}", ".") => endswith(word, "=true")
    }
  ]...)

  official_parents = {
    for parent in flatten([
      for line in local.official_lines : [
        for depth in range(length(split(".", line[0]))) : join(".", slice(split(".", line[0]), 0, depth + 1))
      ]
    ]) : parent => true...
  }
}
