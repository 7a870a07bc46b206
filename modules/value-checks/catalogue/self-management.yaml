# Values that are well formed, and stop Argo CD from syncing itself. After that it could not sync their correction.

# A rule applies when `setting` and all of `with` match their patterns, and nothing of `unless` does. A parameter counts
# however it is given: in configs.params, as a variable or as a flag. In `unless`, a value that the plan cannot read
# matches. A rule with `might: true` only warns, because something outside the values can make it work.
rules:
  - setting: configs.cm."cluster.inClusterEnabled"
    is: ^false$
    says: turns off the cluster that Argo CD runs in. Remove it, and keep tenants out with their projects' destinations
  - setting: configs.cm."helm.enable"
    is: ''
    unless: {'configs.cm."helm.enable"': ^true$}
    says: turns off Helm, which renders Argo CD's own chart. Remove it, or write true in lower case
  - setting: configs.cm."application.sync.impersonation.enabled"
    is: ^true$
    with: {ownProject: ^true$}
    unless: {'configs.cm."application.sync.impersonation.enforced"': ^false$}
    says: >-
      makes every sync need a service account from its project, and the project argocd names none. Set argocd_project to
      a project of yours that has destinationServiceAccounts
  - setting: configs.cm."application.instanceLabelKey"
    is: ^app\.kubernetes\.io/part-of$
    with: {'configs.cm."application.resourceTrackingMethod"': ^label$}
    says: makes Argo CD take its own Secrets, which have that label, for objects to prune. Use argocd.argoproj.io/instance
  - setting: configs.params."controller.status.processors"
    is: &zero ^\+?0+$
    says: leaves the controller no worker to compare Applications. Write at least 1
  - setting: configs.params."controller.operation.processors"
    is: *zero
    says: leaves the controller no worker to sync Applications. Write at least 1
  - setting: configs.params."controller.k8s.client.burst"
    is: *zero
    unless: {'configs.params."controller.k8s.client.qps"': *zero}
    says: allows the controller no request to Kubernetes. Write at least 1
  - setting: configs.params."reposerver.disable.tls"
    is: &yes ^(?i:true)$
    unless:
      configs.params."controller.repo.server.plaintext": *yes
      configs.params."repo.server": ''
      controller.envFrom: ''
    says: >-
      leaves the controller speaking TLS to a repo server that does not. Set controller.repo.server.plaintext and
      server.repo.server.plaintext in configs.params too
  - setting: configs.params."controller.repo.server.plaintext"
    is: *yes
    unless:
      configs.params."reposerver.disable.tls": *yes
      configs.params."repo.server": ''
      repoServer.envFrom: ''
    might: true
    says: leaves the controller speaking plain text to a repo server that expects TLS. Set reposerver.disable.tls in configs.params too
  - setting: configs.params."reposerver.listen.address"
    is: ^(localhost|127\.[\d.]+)$
    unless: {repoServer.extraContainers: ''}
    might: true
    says: hides the repo server from the controller, unless a proxy in its pod forwards to it
  - setting: configs.params."application.namespaces"
    is: \S
    with: {createClusterRoles: ^(false|0)$}
    unless: {extraObjects: ''}
    might: true
    says: makes the controller watch Applications in all namespaces, which needs the ClusterRole that createClusterRoles turns off
  - setting: redis.enabled
    is: &no ^(false|0)$
    unless:
      redis-ha.enabled: ^(true|1)$
      externalRedis.host: ''
      configs.params."redis.server": ''
      configs.params."redis.sentinel.hosts": ''
      controller.extraArgs: ''
      controller.envFrom: ''
    says: leaves Argo CD without a Redis. Set externalRedis.host or high_availability
  - setting: controller.automountServiceAccountToken
    is: *no
    unless: {controller.volumes: '', global.extraVolumes: ''}
    might: true
    says: leaves the controller without a token for Kubernetes. Remove it, or mount a token with controller.volumes
  - setting: controller.serviceAccount.create
    is: *no
    unless: {controller.serviceAccount.name: '', extraObjects: ''}
    might: true
    says: leaves the controller without a ServiceAccount. Name one that exists in controller.serviceAccount.name

# The address of the cluster that Argo CD runs in, which the `clusters` of an exclusion or inclusion are compared with.
server: https://kubernetes.default.svc

# The kinds that Argo CD is made of. Without a `vital` one it cannot change a setting or a pod. `switch` is the value
# that turns the kind off.
kinds:
  - {group: '', kind: ConfigMap, resource: configmaps, vital: true}
  - {group: apps, kind: Deployment, resource: deployments, vital: true}
  - {group: apps, kind: StatefulSet, resource: statefulsets, vital: true}
  - {group: '', kind: Service, resource: services}
  - {group: '', kind: ServiceAccount, resource: serviceaccounts}
  - {group: rbac.authorization.k8s.io, kind: Role, resource: roles}
  - {group: rbac.authorization.k8s.io, kind: RoleBinding, resource: rolebindings}
  - {group: rbac.authorization.k8s.io, kind: ClusterRole, resource: clusterroles, switch: createClusterRoles}
  - {group: rbac.authorization.k8s.io, kind: ClusterRoleBinding, resource: clusterrolebindings, switch: createClusterRoles}
  - {group: apiextensions.k8s.io, kind: CustomResourceDefinition, resource: customresourcedefinitions, switch: crds.install}
  - {group: networking.k8s.io, kind: NetworkPolicy, resource: networkpolicies, switch: global.networkPolicy.create}
