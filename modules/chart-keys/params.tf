# Keys of configs.params that the bundled chart gives to no container.

locals {
  # The keys that some component reads. Most reach it as variables, and its profiler's switch as a file.
  read_params = flatten([
    [for variables in yamldecode(file("${path.module}/../../charts/argocd/files/params.yaml")) : keys(variables)],
    regexall("profilerKey: (\\S+)", file("${path.module}/../../charts/argocd/templates/_components.tpl")),
  ])

  # The keys that the caller set. A map is left out, because it gets a warning of its own.
  given_params = {
    for path, fact in var.facts : path => fact.segments[2]
    if fact.from_user && !fact.empty && fact.kind != "map" && length(fact.segments) == 3 && startswith(path, "configs.params.")
  }

  # Keys for Dex and the commit server are not reported, because neither of them runs.
  unread_params = [
    for path, key in local.given_params : path
    if !contains(local.read_params, key) && !can(regex("^(create$|annotations$|dexserver\\.|commitserver\\.)", key))
  ]
}
