variables {
  applications     = {}
  application_sets = {}
  projects         = {}
}

# An Application's name says whether its project allows it.
run "a_project_refuses_what_argo_cd_would" {
  command = plan

  variables {
    clusters        = { east = "https://east.example.test", west = "https://west.example.test" }
    project_scoped  = [{ project = "shop", url = "https://own.example.test/a", server = "" }, { project = "shop", url = "", server = "https://west.example.test" }]
    argocd_projects = { old = { destination_cluster = "east", allowed_namespaces = ["a"] } }
    projects = {
      default = {}
      shop = {
        sourceRepos  = ["https://git.example.test/shop/*", "https://deep.example.test/**", "git@git.example.test:shop/ssh.git"]
        destinations = [{ server = "https://kubernetes.default.svc", namespace = "shop-*" }, { name = "east", namespace = "{a,b}" }]
      }
      most = {
        sourceRepos  = ["!https://git.example.test/secret/*"]
        destinations = [{ server = "*", namespace = "!kube-*" }, { server = "!https://west.example.test", namespace = "*" }]
      }
    }
    applications = {
      for name, case in {
        yes-glob          = ["shop", "https://git.example.test/shop/a.git", { namespace = "shop-a" }]
        yes-letter-case   = ["shop", "https://GIT.example.test/Shop/A", { namespace = "shop-a" }]
        yes-two-stars     = ["shop", "https://deep.example.test/a/b", { name = "east", namespace = "b" }]
        yes-ssh           = ["shop", "ssh://git@git.example.test/shop/ssh", { server = "https://east.example.test/", namespace = "a" }]
        yes-scoped        = ["shop", "https://own.example.test/a", { name = "west", namespace = "any" }]
        yes-cannot-tell   = ["shop", "https://git.example.test/shop/a", { name = "registered-by-hand", namespace = "shop-a" }]
        yes-not-denied    = ["most", "https://git.example.test/open/a", { namespace = "a" }]
        yes-old           = ["old", "r", { name = "east", namespace = "a" }]
        source-one-star   = ["shop", "https://git.example.test/shop/a/b", { namespace = "shop-a" }]
        source-dot        = ["shop", "https://git-example.test/shop/a", { namespace = "shop-a" }]
        source-denied     = ["most", "https://git.example.test/secret/a.git", { namespace = "a" }]
        target-namespace  = ["shop", "https://git.example.test/shop/a", { namespace = "other" }]
        target-none       = ["shop", "https://git.example.test/shop/a", {}]
        target-cluster    = ["shop", "https://git.example.test/shop/a", { name = "east", namespace = "shop-a" }]
        target-denied     = ["most", "r", { namespace = "kube-system" }]
        target-bad-server = ["most", "r", { name = "west", namespace = "a" }]
        target-old        = ["old", "r", { namespace = "a" }]
        both-closed       = [null, "r", { namespace = "a" }]
        both-own          = ["argocd", "r", { namespace = "a" }]
      } : name => { project = case[0], source = { repoURL = case[1], path = "." }, destination = case[2] }
    }
    application_sets = {
      for name, url in { yes-template = "{{ .url }}", source-template = "https://other.example.test/a" } : name => {
        generators                    = [{ clusters = {} }]
        template = {
          metadata = { name = "{{ .name }}" }
          spec     = { project = "shop", source = { repoURL = url, path = "." }, destination = { server = "{{ .server }}", namespace = "shop-a" } }
        }
      }
    }
  }

  expect_failures = [output.objects]

  assert {
    condition = sort([for problem in local.problems : "${split(".", problem)[1]} ${regex("repoURL|destination", problem)}"]) == sort(flatten([
      for name in concat(keys(var.applications), keys(var.application_sets)) : [
        for field in { yes = [], source = ["repoURL"], target = ["destination"], both = ["repoURL", "destination"] }[split("-", name)[0]] : "${name} ${field}"
      ]
    ]))
    error_message = join("\n", local.problems)
  }
}

run "a_global_project_may_allow_anything" {
  command = plan

  variables {
    values       = { configs = { cm = { globalProjects = "- projectName: all" } } }
    projects     = { shop = {} }
    applications = { a = { project = "shop", source = { repoURL = "r", path = "." } } }
  }

  assert {
    condition     = length(output.objects) == 2
    error_message = "The entries were lost."
  }
}

run "a_first_install_has_no_other_project" {
  command = plan

  variables {
    first_install = true
    applications  = { a = { project = "nowhere", source = { repoURL = "r", path = "." } } }
  }

  expect_failures = [output.objects]

  assert {
    condition     = length(local.problems) == 1 && startswith(local.problems[0], "applications.a.project is \"nowhere\", which is not in projects")
    error_message = join("\n", local.problems)
  }
}

run "on_a_running_cluster_only_a_typo_is_refused" {
  command = plan

  variables {
    cluster_projects = ["shop", "team-a"]
    applications = {
      for project in ["shop", "shpo", "team-b", "deleted"] : project => { project = project, source = { repoURL = "r", path = "." }, destination = { namespace = "a" } }
    }
  }

  expect_failures = [output.objects, check.entries_will_work]

  assert {
    condition     = local.missing_project_verdicts == { shpo = "refuse", team-b = "warn", deleted = "warn" } && endswith(local.problems[0], "Did you mean \"shop\"?")
    error_message = jsonencode(local.missing_project_verdicts)
  }
}

run "an_app_of_apps_may_make_the_project" {
  command = plan

  variables {
    first_install = true
    applications = {
      root = { source = { repoURL = "r", path = "." }, destination = { namespace = "argocd" } }
      leaf = { project = "from-git", source = { repoURL = "r", path = "." }, destination = { namespace = "a" } }
    }
  }

  assert {
    condition     = length(output.objects) == 2 && output.names_other_projects
    error_message = "The entries were lost."
  }
}

run "before_the_cluster_can_be_read_a_typo_gets_a_warning" {
  command = plan

  variables {
    applications = { for project in ["from-the-bootstrap", "defualt"] : project => { project = project, source = { repoURL = "r", path = "." } } }
  }

  expect_failures = [check.entries_will_work]

  assert {
    condition     = local.missing_project_verdicts == { defualt = "warn", from-the-bootstrap = "pass" }
    error_message = jsonencode(local.missing_project_verdicts)
  }
}
