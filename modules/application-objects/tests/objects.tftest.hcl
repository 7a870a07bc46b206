variables {
  applications     = {}
  application_sets = {}
  projects         = {}
}

run "no_entries_give_no_objects" {
  command = plan

  assert {
    condition     = output.objects == {} && !output.names_other_projects
    error_message = "Objects came from nowhere."
  }
}

run "entries_get_defaults_and_lose_their_nulls" {
  command = plan

  variables {
    applications = {
      off = null
      plain = {
        source     = { repoURL = "https://git.example.test/a.git", path = ".", chart = null, helm = { valuesObject = { unset = null, text = "{{ .Values.a }}" } } }
        syncPolicy = { automated = {}, syncOptions = ["CreateNamespace=true"], retry = null }
        info       = [null, { name = "a", value = "b" }]
        labels     = { tier = 2, unset = null }
        wait       = false
      }
      elsewhere = { sources = [{ repoURL = "r", ref = "values" }], destination = { server = "https://east.example.test", name = null }, cascade = true }
    }
    projects = { empty = {} }
  }

  assert {
    condition = output.objects["Application/plain"] == {
      kind = "Application", name = "plain", labels = { tier = "2" }, annotations = {}, wait = false, cascade = false
      spec = {
        project     = "default"
        destination = { name = "in-cluster" }
        source      = { repoURL = "https://git.example.test/a.git", path = ".", helm = { valuesObject = { unset = null, text = "{{ .Values.a }}" } } }
        syncPolicy  = { automated = {}, syncOptions = ["CreateNamespace=true"] }
        info        = [{ name = "a", value = "b" }]
      }
    }
    error_message = jsonencode(output.objects["Application/plain"])
  }
  assert {
    condition     = output.objects["Application/elsewhere"].spec.destination == { server = "https://east.example.test" } && output.objects["Application/elsewhere"].cascade
    error_message = "A destination with a server gets no name."
  }
  assert {
    condition     = keys(output.objects) == ["AppProject/empty", "Application/elsewhere", "Application/plain"] && output.objects["AppProject/empty"].spec == {}
    error_message = "A null entry is left out, and an empty project allows nothing."
  }
}

run "the_values_of_the_argocd_apps_chart_paste_in" {
  command = plan

  variables {
    applications = {
      shop = {
        namespace             = "argocd"
        additionalLabels      = { team = "shop" }
        additionalAnnotations = { "argocd.argoproj.io/sync-wave" = -1 }
        finalizers            = ["resources-finalizer.argocd.argoproj.io"]
        project               = "shop"
        source                = { repoURL = "https://charts.example.test", chart = "shop", targetRevision = "1.2.3" }
        destination           = { server = "https://kubernetes.default.svc", namespace = "shop" }
        revisionHistoryLimit  = null
      }
    }
    projects = {
      shop = {
        namespace                  = "argocd"
        finalizers                 = ["resources-finalizer.argocd.argoproj.io"]
        sourceRepos                = ["*"]
        destinations               = [{ name = "in-cluster", namespace = "shop" }, { server = "https://east.example.test", namespace = "shop-*" }]
        namespaceResourceBlacklist = [{ group = "", kind = "ResourceQuota" }]
        orphanedResources          = {}
        roles = [{
          name     = "deploy"
          groups   = ["example:shop", "\"CN=Shop,DC=example\""]
          policies = ["p, proj:shop:deploy, applications, sync, shop/*, allow", "p,proj:shop:deploy,applications,action/apps/*,shop/a,deny"]
        }]
        syncWindows = [{ kind = "deny", schedule = "0 22 * * 1-5", duration = "1h30m", applications = ["*"] }]
      }
    }
  }

  assert {
    condition = [for field in ["labels", "annotations", "cascade"] : output.objects["Application/shop"][field]] == [
      { team = "shop" }, { "argocd.argoproj.io/sync-wave" = "-1" }, true,
    ]
    error_message = "The chart's metadata was lost."
  }
  assert {
    condition     = keys(output.objects["Application/shop"].spec) == ["destination", "project", "source"] && !output.objects["AppProject/shop"].cascade
    error_message = "The chart's metadata reached the spec."
  }
}

run "a_template_gets_this_cluster_unless_a_server_may_follow" {
  command = plan

  variables {
    application_sets = {
      for name, case in {
        plain     = { patch = null, generator = { clusters = {} } }
        patched   = { patch = "spec:\n  destination:\n    server: '{{ .url }}'\n", generator = { clusters = {} } }
        unrelated = { patch = "spec:\n  destination:\n    namespace: '{{ .team }}'\n", generator = { clusters = {} } }
        generated = { patch = null, generator = { list = { template = { metadata = {}, spec = { project = "", destination = { server = "{{ .url }}" } } } } } }
        } : name => {
        generators    = [case.generator]
        templatePatch = case.patch
        template      = { metadata = { name = "{{ .name }}" }, spec = { source = { repoURL = "r", path = "{{ .path }}" } } }
      }
    }
  }

  assert {
    condition = { for object in output.objects : object.name => object.spec.template.spec.destination } == {
      plain = { name = "in-cluster" }, unrelated = { name = "in-cluster" }, patched = {}, generated = {}
    }
    error_message = "Argo CD refuses a destination with both a name and a server."
  }
  assert {
    condition     = output.objects["ApplicationSet/plain"].spec.template.spec.project == "default" && output.objects["ApplicationSet/plain"].spec.template.metadata.name == "{{ .name }}"
    error_message = "The template lost its project or its text."
  }
}

run "a_later_argo_cd_may_have_further_fields" {
  command = plan

  variables {
    values       = { global = { image = { tag = "v3.10.0" } } }
    applications = { new = { source = { repoURL = "r", path = "." }, quantumMode = { on = true } } }
  }

  assert {
    condition     = output.objects["Application/new"].spec.quantumMode == { on = true }
    error_message = "A field that the schema cannot know was dropped."
  }
}

run "every_leaf_of_the_crds_has_a_check" {
  command = plan

  module {
    source = "./schema"
  }

  variables {
    entries        = { AppProject = { "projects.a" = {} } }
    argocd_version = ""
  }

  assert {
    condition     = setsubtract(keys(local.crds.leaves), keys(local.scalars)) == toset(["any", "object"])
    error_message = "files/crds.yaml has a leaf that `scalars` lacks."
  }
}
