# Adds the sidecars to chart values, under official keys only. Both charts evaluate extraContainers
# and extraObjects as templates: the images rely on that, and no script may hold two opening braces.

locals {
  config_path = "/home/argocd/cmp-server/config"
  socket_path = "/home/argocd/cmp-server/plugins"

  pull_policy = "{{ (.Values.repoServer.image).imagePullPolicy | default (.Values.global.image).imagePullPolicy | default \"IfNotPresent\" }}"
  argocd_image = join(":", [
    "{{ (.Values.repoServer.image).repository | default (.Values.global.image).repository | default \"quay.io/argoproj/argocd\" }}",
    "{{ (.Values.repoServer.image).tag | default (include \"argo-cd.defaultTag\" .) }}",
  ])

  catalogue = {
    kustomized_helm = {
      directory = "kustomized-helm"
      socket    = "kustomized-helm.sock"
      image     = local.argocd_image
      aliases   = []
      env       = []
      scratch   = { tmp = { path = "/tmp", emptyDir = {} } }
    }
    helmfile = {
      directory = "helmfile"
      socket    = "helmfile-v1.0.sock"
      image     = local.helmfile_image
      aliases   = ["helmfile-sops.sock"]
      env       = concat([{ name = "CMP_MEMORY_DIR", value = "/run/decrypted" }], local.helmfile_env)
      scratch = {
        tmp       = { path = "/tmp", emptyDir = {} }
        decrypted = { path = "/run/decrypted", emptyDir = { medium = "Memory" } }
      }
    }
  }
  plugins = { for key, plugin in local.catalogue : key => merge(plugin, { name = "${plugin.directory}-cmp" }) if var.enabled[key] }

  # A checkout on Windows may have changed the line ends.
  files = {
    for key, plugin in local.plugins : key => {
      for name in setunion(["serve.sh"], fileset(path.module, "${plugin.directory}/*.{sh,yaml}")) :
      basename(name) => replace(file("${path.module}/${name}"), "\r\n", "\n")
    }
  }

  # The section is picked with `for`, because try() would make all of it unknown if one value in it is.
  repo_server = merge({}, [for key, value in var.values : value if key == "repoServer"]...)

  # A sidecar runs as the repo server's user, since only a socket's owner can connect to it. That is the
  # Argo CD image's 999, unless the values name another or OpenShift assigns one to the whole pod.
  given_uid = try(coalesce(try(local.repo_server.containerSecurityContext.runAsUser, null), try(var.values.global.securityContext.runAsUser, null)), null)
  user = [
    { runAsUser = coalesce(local.given_uid, 999) },
    { for key in ["runAsUser"] : key => local.given_uid if local.given_uid != null },
  ][try(tobool(var.values.openshift.enabled) == true, false) ? 1 : 0]

  containers = [
    for key, plugin in local.plugins : merge({ for field in ["env"] : field => plugin.env if key == "helmfile" }, {
      name            = plugin.name
      image           = plugin.image
      imagePullPolicy = local.pull_policy
      command         = concat(["${local.config_path}/serve.sh", plugin.socket], plugin.aliases)
      resources = try(
        {
          for kind, amounts in var.resources[key] : kind => { for name, amount in amounts : name => amount if amount != null }
          if anytrue([for amount in amounts : amount != null])
        },
        merge({}, local.repo_server.resources),
        {},
      )
      # The probe keeps the pod unready until the plugin listens. Without its plugins, a repo server would
      # render a helmfile as an empty directory.
      startupProbe = {
        exec             = { command = ["test", "-S", "${local.socket_path}/${plugin.socket}"] }
        periodSeconds    = 1
        timeoutSeconds   = 5
        failureThreshold = 300
      }
      securityContext = merge(local.user, {
        runAsNonRoot             = true
        readOnlyRootFilesystem   = true
        allowPrivilegeEscalation = false
        capabilities             = { drop = ["ALL"] }
        seccompProfile           = { type = "RuntimeDefault" }
      })
      volumeMounts = concat(
        [
          { name = "var-files", mountPath = "/var/run/argocd" },
          { name = "plugins", mountPath = local.socket_path },
          { name = "${plugin.name}-config", mountPath = local.config_path },
        ],
        [for name, volume in plugin.scratch : { name = "${plugin.name}-${name}", mountPath = volume.path }],
      )
    })
  ]

  volumes = flatten([
    for plugin in local.plugins : [
      { name = "${plugin.name}-config", configMap = { name = "argocd-${plugin.name}", defaultMode = parseint("555", 8) } },
      [for name, volume in plugin.scratch : { name = "${plugin.name}-${name}", emptyDir = volume.emptyDir }],
    ]
  ])

  # Each plugin gets a ConfigMap of its own, so that argocd-cmp-cm is left to the user.
  config_maps = [
    for key, plugin in local.plugins : {
      apiVersion = "v1"
      kind       = "ConfigMap"
      metadata   = { name = "argocd-${plugin.name}", labels = { "app.kubernetes.io/part-of" = "argocd" } }
      data       = local.files[key]
    }
  ]

  additions = {
    extraObjects = concat(try([for object in var.values.extraObjects : object], []), local.config_maps)
    repoServer = merge(local.repo_server, {
      extraContainers = concat(try([for container in local.repo_server.extraContainers : container], []), local.containers)
      volumes         = concat(try([for volume in local.repo_server.volumes : volume], []), local.volumes)
      podAnnotations  = merge(try(local.repo_server.podAnnotations, {}), { "checksum/plugins" = sha256(jsonencode(local.files)) })
    })
  }

  name_problems = [
    for key, plugin in local.plugins :
    "repoServer.extraContainers in helm_values has a container named ${plugin.name}, as the module's own plugin is. Rename it, or set ${key}_cmp_enabled = false."
    if anytrue(try([for container in local.repo_server.extraContainers : try(container.name == plugin.name, false)], []))
  ]
}
