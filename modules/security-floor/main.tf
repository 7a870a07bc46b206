# Warns when the chart values would run an Argo CD that has known critical vulnerabilities.

locals {
  table = yamldecode(file("${path.module}/floors.yaml"))

  # The image tag of each section that has an Argo CD image, or "" if it sets none.
  tags = {
    for name, section in var.values : name => try(trimspace(section.image.tag), "")
    if contains(["global", "applicationSet", "commitServer", "controller", "notifications", "repoServer", "server"], name)
  }

  # Without a tag, the official chart runs the release that it was published with.
  official_chart = lookup(local.tags, "global", "") == "" ? try(regex("^argo-cd-(.+)$", var.chart_package)[0], "") : ""

  # Each version as one number that sorts as it does: v3.4.15 is 3004015. A tag such as "latest",
  # or one that starts below 2, is not Argo CD's own numbering and is left out.
  rank = merge([
    for text in concat(values(local.tags), local.table.releases, [local.official_chart, local.table.last_affected_official_chart]) : {
      for parts in regexall("^v?([2-9]|[1-9][0-9]+)\\.([0-9]+)\\.([0-9]+)", text) : text => parts[0] * 1000000 + parts[1] * 1000 + parts[2]
    }
  ]...)

  # A floor is the first fixed release of a minor version. A tag whose minor version has none gets the floor of
  # the next one.
  floors = {
    for name, tag in local.tags : name => try([
      for release in local.table.releases : release if floor(local.rank[release] / 1000) >= floor(local.rank[tag] / 1000)
    ][0], tag) if can(local.rank[tag])
  }

  warnings = concat(
    [
      for name, release in local.floors : format(
        "Argo CD %s has known critical vulnerabilities. Set %s to %s or a later fixed release.",
        local.tags[name], name == "global" ? "argocd_version, or global.image.tag if helm_values has one," : "${name}.image.tag in helm_values", release,
      ) if local.rank[local.tags[name]] < local.rank[release]
    ],
    [
      for chart in [local.official_chart] :
      "The official chart ${chart} installs an Argo CD that has known critical vulnerabilities. Set argocd_version to a fixed release."
      if try(local.rank[chart] <= local.rank[local.table.last_affected_official_chart], false)
    ],
  )
}

check "argocd_has_its_security_fixes" {
  assert {
    condition     = length(local.warnings) == 0
    error_message = "${join("\n", local.warnings)}\nThe first fixed release of each line: ${join(", ", local.table.releases)}. Older lines have none."
  }
}
