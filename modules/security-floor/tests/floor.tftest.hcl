run "fixed_releases_and_tags_that_are_no_release_pass" {
  command = plan
  variables {
    values = {
      global         = { image = { tag = "v3.4.15@sha256:ab" } }
      controller     = { image = { tag = "v3.5.10-patched" } }
      server         = { image = { tag = "v3.10.0" } }
      repoServer     = { image = { tag = "1.2.0" } }
      applicationSet = { image = { tag = "latest" } }
      notifications  = { image = { tag = null } }
      commitServer   = { image = { tag = 7 } }
      dex            = { image = { tag = "v2.45.1" } }
    }
    chart_package = "argo-cd-9.5.21"
  }

  assert {
    condition     = length(local.warnings) == 0
    error_message = join("\n", local.warnings)
  }
}

run "each_tag_is_held_to_the_floor_of_its_line" {
  command = plan
  variables {
    values = {
      global     = { image = { tag = "v3.4.9" } }
      controller = { image = { tag = "3.5.8" } }
      repoServer = { image = { tag = "v3.6.0-rc1" } }
      server     = { image = { tag = "v2.14.99" } }
    }
  }
  expect_failures = [check.argocd_has_its_security_fixes]

  assert {
    condition = toset(local.warnings) == toset([
      "Argo CD v3.4.9 has known critical vulnerabilities. Set argocd_version, or global.image.tag if helm_values has one, to v3.4.15 or a later fixed release.",
      "Argo CD 3.5.8 has known critical vulnerabilities. Set controller.image.tag in helm_values to v3.5.9 or a later fixed release.",
      "Argo CD v3.6.0-rc1 has known critical vulnerabilities. Set repoServer.image.tag in helm_values to v3.6.3 or a later fixed release.",
      "Argo CD v2.14.99 has known critical vulnerabilities. Set server.image.tag in helm_values to v3.4.15 or a later fixed release.",
    ])
    error_message = join("\n", local.warnings)
  }
}

run "an_affected_official_chart_needs_a_tag" {
  command = plan
  variables {
    values        = {}
    chart_package = "argo-cd-10.1.1"
  }
  expect_failures = [check.argocd_has_its_security_fixes]
}

run "a_later_official_chart_is_not_judged" {
  command = plan
  variables {
    values        = { global = { image = { tag = "" } } }
    chart_package = "argo-cd-10.10.0"
  }

  assert {
    condition     = length(local.warnings) == 0
    error_message = join("\n", local.warnings)
  }
}
