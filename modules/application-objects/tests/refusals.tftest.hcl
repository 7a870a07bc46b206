# Each run compares the start of every message, so a missing one and a needless one both fail.

variables {
  applications     = {}
  application_sets = {}
  projects         = {}
}

run "wrong_keys_and_types_are_named_at_every_depth" {
  command = plan

  variables {
    applications = {
      text     = "https://git.example.test"
      manifest = { spec = {} }
      typos    = { source = { repoUrl = "r", targetRevision = 1.1, helm = { values = { a = 1 }, valuesObject = "a: 1" } }, syncPolicy = { prune = true } }
      types    = { sources = { repoURL = "r" }, syncPolicy = { automated = { selfHeal = "true" } }, labels = { a = ["b"] }, revisionHistoryLimit = 1.5, zzz = 1 }
    }
    application_sets = {
      deep = {
        generators = [{ merge = { mergeKeys = ["a"], generators = [{ matrix = { generators = [
          { clusters = { selector = { matchExpressions = [{ key = "a", operator = "In", values = [true], valeus = [] }] } } },
        ] } }] } }]
        template   = { metadata = {}, spec = { sources = [{ repoURL = "r", helm = { valuesFiles = [] } }] } }
        syncPolicy = { applicationsSync = "create" }
      }
    }
    projects = { shop = { cascade = true, sourceRepos = "*" } }
  }

  expect_failures = [output.objects]

  assert {
    condition = length(local.problems) == 19 && alltrue([
      for start in [
        "applications.text must be an object",
        "applications.manifest.spec is not a field. An entry is the spec itself",
        "applications.typos.source.repoUrl is not a field. Did you mean repoURL?",
        "applications.typos.source.repoURL is required",
        "applications.typos.source.targetRevision must be text",
        "applications.typos.source.helm.values must be text",
        "applications.typos.source.helm.valuesObject must be an object",
        "applications.typos.syncPolicy.prune is not a field. Did you mean automated.prune?",
        "applications.types.sources must be a list",
        "applications.types.syncPolicy.automated.selfHeal must be true or false",
        "applications.types.labels.\"a\" must be text",
        "applications.types.revisionHistoryLimit must be a whole number",
        "applications.types.zzz is not a field. The fields are",
        "application_sets.deep.generators[0].merge.generators[0].matrix.generators[0].clusters.selector.matchExpressions[0].values[0] must be text",
        "application_sets.deep.generators[0].merge.generators[0].matrix.generators[0].clusters.selector.matchExpressions[0].valeus is not a field. Did you mean values?",
        "application_sets.deep.template.spec.sources[0].helm.valuesFiles is not a field. Did you mean valueFiles?",
        "application_sets.deep.syncPolicy.applicationsSync must be create-only",
        "projects.shop.cascade is not a field",
        "projects.shop.sourceRepos must be a list",
      ] : anytrue([for problem in local.problems : startswith(problem, start)])
    ])
    error_message = join("\n", local.problems)
  }
}

run "what_argo_cd_or_kubernetes_would_refuse_is_named" {
  command = plan

  variables {
    argocd_projects = { old = { destination_cluster = "in-cluster" }, argocd = { destination_cluster = "in-cluster" } }
    values          = { extraObjects = [{ kind = "Application", metadata = { name = "extra" } }, "kind: AppProject\nmetadata: {name: text}"] }
    applications = {
      empty     = {}
      argocd    = { source = { repoURL = "r", path = "." } }
      extra     = { source = { repoURL = "r", path = "." } }
      "a..b"    = { source = { repoURL = "r", path = "." } }
      both      = { source = { repoURL = "r", path = "." }, destination = { name = "east", server = "https://east.example.test" } }
      elsewhere = { source = { repoURL = "r", path = "." }, namespace = "shop" }
      foreign   = { source = { repoURL = "r", path = "." }, finalizers = ["example.test/keep"] }
      torn      = { source = { repoURL = "r", path = "." }, finalizers = ["resources-finalizer.argocd.argoproj.io/background"], cascade = false }
      label     = { source = { repoURL = "r", path = "." }, labels = { url = "https://example.test" } }
      tpl       = { source = { repoURL = "r", path = "." }, project = "{{ .Release.Name }}" }
      pathless  = { source = { repoURL = "r" } }
      chart     = { source = { repoURL = "r", chart = "c" } }
      password  = { source = { repoURL = "https://me:hush@git.example.test", path = "." } }
    }
    application_sets = {
      for name, generated in { escaped = "{{`{{ .name }}`}}", twice = "both" } : name => {
        generators                     = [name == "twice" ? { clusters = null } : { clusters = {} }]
        template                       = { metadata = { name = generated }, spec = { source = { repoURL = "r", path = "." } } }
      }
    }
    projects = {
      old  = {}
      text = {}
      shop = {
        roles = [
          { name = "ci", policies = ["p, proj:other:ci, applications, sync, shop/*, allow", "p, proj:shop:ci, applications, snyc, */*, allow"] },
          { name = "ci", groups = ["CN=Shop,DC=example"] },
        ]
        syncWindows = [{ kind = "block", schedule = "@daily", duration = "1d" }]
      }
    }
  }

  expect_failures = [output.objects]

  assert {
    condition = length(local.problems) == 28 && !strcontains(join("", local.problems), "hush") && alltrue([
      for start in [
        "argocd_projects.argocd has the name of the project that the module makes",
        "applications.empty has no source",
        "applications.argocd has the name of the Application",
        "applications.extra is also extraObjects[0]",
        "applications.a..b is no valid name",
        "applications.both.destination has both",
        "applications.elsewhere.namespace is \"shop\"",
        "applications.foreign.finalizers[0] is not",
        "applications.torn has cascade = false",
        "applications.label.labels.\"url\" is not a valid label",
        "applications.tpl.project is",
        "applications.pathless.source needs path",
        "applications.chart.source has a chart",
        "applications.password.source.repoURL holds a password",
        "application_sets.escaped.template.metadata.name is escaped",
        "application_sets.twice.template.metadata.name is \"both\"",
        "application_sets.twice.generators[0] names no generator",
        "projects.old is also in argocd_projects",
        "projects.text is also extraObjects[1]",
        "projects.shop.roles[0].policies[0] must have the subject proj:shop:ci",
        "projects.shop.roles[0].policies[1] must have the action",
        "projects.shop.roles[0].policies[1] must have an object of its own project",
        "projects.shop.roles[1].name is used twice",
        "projects.shop.roles[1].groups has a name with a comma",
        "projects.shop.syncWindows[0].kind",
        "projects.shop.syncWindows[0].schedule",
        "projects.shop.syncWindows[0].duration",
        "projects.shop.syncWindows[0] applies to nothing",
      ] : anytrue([for problem in local.problems : startswith(problem, start)])
    ])
    error_message = join("\n", local.problems)
  }
}

run "a_closed_default_project_cannot_hold_argo_cd" {
  command = plan

  variables {
    argocd_project = "default"
    projects       = { default = {}, argocd = {} }
  }

  expect_failures = [output.objects]

  assert {
    condition     = [for problem in local.problems : regex("clusterResourceWhitelist|repoURL|spec.destination", problem)] == ["clusterResourceWhitelist", "repoURL", "spec.destination"]
    error_message = join("\n", local.problems)
  }
}
