# Every key that this chart implements, and no other: the modules check helm_values against this file.
# All but bootstrapFor and firstInstall mean what they mean in the official argo-cd chart.
# "Templated" values go through Helm's tpl. A block marked &name is reused where *name appears.

bootstrapFor: "" # Set by the bootstrap alone: the Application that will take these objects over
firstInstall: # Set by the bootstrap alone
  plannedAt: "" # Tells this install's values from those of a later attempt
  fromFinalValues: false # Whether these are the values of the handover too
nameOverride: argocd # Prefix of the name labels
fullnameOverride: "" # Prefix of the object names; derived from the release name if empty
createClusterRoles: true # Off confines Argo CD to its own namespace
extraObjects: [] # More manifests, as maps or strings; templated

openshift:
  enabled: false # Leave out the default user and group ids of Redis, so that OpenShift can assign its own

crds:
  install: true # Render the three CRDs
  keep: true # Leave them in place when the release is removed
  additionalLabels: {} # Labels on the CRDs
  annotations: # Annotations on the CRDs
    argocd.argoproj.io/sync-options: ServerSideApply=true

global:
  domain: argocd.example.com # Default host of the URL, the Ingress and notifications
  image:
    repository: quay.io/argoproj/argocd # Image of every component but Redis
    tag: "" # The chart's appVersion if empty
    imagePullPolicy: IfNotPresent # For every container of the chart
  imagePullSecrets: [] # For pods that name none of their own
  logging:
    format: text # text or json
    level: info # debug, info, warn or error
  additionalLabels: {} # Labels on every object and pod
  deploymentAnnotations: {} # Annotations on every Deployment
  deploymentLabels: {} # Labels on every Deployment
  statefulsetAnnotations: {} # Annotations on every StatefulSet
  statefulsetLabels: {} # Labels on every StatefulSet
  podAnnotations: {} # Annotations on every pod
  podLabels: {} # Labels on every pod
  addPrometheusAnnotations: false # Add prometheus.io annotations to the metrics Services
  revisionHistoryLimit: 3 # Old revisions that a workload keeps
  deploymentStrategy: {} # Base of every Deployment's strategy but Redis's
  securityContext: # Security context of every pod but Redis
    seccompProfile: {type: RuntimeDefault}
  runtimeClassName: "" # For pods that name none of their own
  priorityClassName: "" # For pods that name none of their own
  nodeSelector: # For pods that have none of their own
    kubernetes.io/os: linux
  tolerations: [] # For pods that have none of their own
  topologySpreadConstraints: [] # For pods that have none of their own
  affinity: # For pods that have none of their own
    podAntiAffinity: soft # Spread a component's pods over nodes: none, soft or hard
    nodeAffinity:
      type: hard # none, soft or hard
      matchExpressions: [] # Nodes to prefer or require
  hostAliases: [] # Entries for every pod's /etc/hosts
  env: [] # Environment of every component; templated
  extraVolumes: [] # Volumes of every pod but Redis
  extraVolumeMounts: [] # Mounts of every main container but Redis
  dualStack:
    ipFamilyPolicy: "" # For every Service
    ipFamilies: [] # For every Service
  networkPolicy:
    create: true # A NetworkPolicy for every component
    defaultDenyIngress: false # With create: refuse all other traffic into the namespace

configs:
  cm: # argocd-cm. Free-form: any further key is a setting, and an empty one is left out
    create: true # Render the ConfigMap
    annotations: {} # Annotations on it
    admin.enabled: true # The local admin account
    exec.enabled: false # The web terminal; also lets the server exec into pods
    statusbadge.enabled: false # Status badges, served without a login
    application.instanceLabelKey: argocd.argoproj.io/instance # Label for label-based tracking
    application.sync.impersonation.enabled: false # Sync as a project's service accounts
    timeout.reconciliation: 120s # How often sources are polled
    timeout.reconciliation.jitter: 60s # Random delay added to each poll
    timeout.hard.reconciliation: 0s # How often cached manifests are discarded; 0s is never
    # Kinds that Argo CD does not watch. Setting this replaces the whole list.
    resource.exclusions: |
      - {apiGroups: ["", discovery.k8s.io], kinds: [Endpoints, EndpointSlice]}
      - {apiGroups: [coordination.k8s.io], kinds: [Lease]}
      - apiGroups: [authentication.k8s.io, authorization.k8s.io]
        kinds: [SelfSubjectReview, TokenReview, LocalSubjectAccessReview, SelfSubjectAccessReview,
          SelfSubjectRulesReview, SubjectAccessReview]
      - {apiGroups: [certificates.k8s.io], kinds: [CertificateSigningRequest]}
      - {apiGroups: [cert-manager.io], kinds: [CertificateRequest]}
      - {apiGroups: [cilium.io], kinds: [CiliumIdentity, CiliumEndpoint, CiliumEndpointSlice]}
      - apiGroups: [kyverno.io, reports.kyverno.io, wgpolicyk8s.io]
        kinds: [PolicyReport, ClusterPolicyReport, EphemeralReport, ClusterEphemeralReport, AdmissionReport,
          ClusterAdmissionReport, BackgroundScanReport, ClusterBackgroundScanReport, UpdateRequest]
    # Fields that change often and should not set off a refresh.
    resource.customizations.ignoreResourceUpdates.all: "jsonPointers: [/status]"
    resource.customizations.ignoreResourceUpdates.Endpoints: "jsonPointers: [/metadata, /subsets]"
    resource.customizations.ignoreResourceUpdates.discovery.k8s.io_EndpointSlice: "jsonPointers: [/metadata, /endpoints, /ports]"
    resource.customizations.ignoreResourceUpdates.ConfigMap: |
      jqPathExpressions:
      - .metadata.annotations."cluster-autoscaler.kubernetes.io/last-updated"
      - .metadata.annotations."control-plane.alpha.kubernetes.io/leader"
    resource.customizations.ignoreResourceUpdates.apps_ReplicaSet: |
      jqPathExpressions:
      - .metadata.annotations."deployment.kubernetes.io/desired-replicas"
      - .metadata.annotations."deployment.kubernetes.io/max-replicas"
      - .metadata.annotations."rollout.argoproj.io/desired-replicas"
    resource.customizations.ignoreResourceUpdates.argoproj.io_Application: |
      jqPathExpressions:
      - .metadata.annotations."notified.notifications.argoproj.io"
      - .metadata.annotations."argocd.argoproj.io/refresh"
      - .metadata.annotations."argocd.argoproj.io/hydrate"
      - .operation
    resource.customizations.ignoreResourceUpdates.argoproj.io_Rollout: |
      jqPathExpressions:
      - .metadata.annotations."notified.notifications.argoproj.io"
    resource.customizations.ignoreResourceUpdates.autoscaling_HorizontalPodAutoscaler: |
      jqPathExpressions:
      - .metadata.annotations."autoscaling.alpha.kubernetes.io/behavior"
      - .metadata.annotations."autoscaling.alpha.kubernetes.io/conditions"
      - .metadata.annotations."autoscaling.alpha.kubernetes.io/metrics"
      - .metadata.annotations."autoscaling.alpha.kubernetes.io/current-metrics"
  params: # argocd-cmd-params-cm. Free-form: any further key is a parameter, such as server.insecure
    create: true # Render the ConfigMap
    annotations: {} # Annotations on it
  rbac: # argocd-rbac-cm. Free-form: any further key, such as policy.team.csv, is kept
    create: true # Render the ConfigMap
    annotations: {} # Annotations on it
    policy.csv: "" # Policy lines
    policy.default: "" # Role of everyone who is logged in
    policy.matchMode: glob # glob or regex
    scopes: "[groups]" # OIDC claims that name a user's groups
  cmp:
    create: false # Render argocd-cmp-cm
    annotations: {} # Annotations on it
    plugins: {} # Plugin name to its spec; each becomes the key NAME.yaml
  gpg:
    annotations: {} # Annotations on argocd-gpg-keys-cm
    keys: {} # Key id to public key, for signed commits
  tls:
    create: true # Render argocd-tls-certs-cm
    annotations: {} # Annotations on it
    certificates: {} # Repository host to the PEM certificates trusted for it
  ssh:
    create: true # Render argocd-ssh-known-hosts-cm
    annotations: {} # Annotations on it
    extraHosts: "" # Lines added to knownHosts
    # The published host keys of GitHub, GitLab, Bitbucket and Azure DevOps.
    knownHosts: |
      [ssh.github.com]:443 ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBEmKSENjQEezOmxkZMy7opKgwFB9nkt5YRrYMjNuG5N87uRgg6CLrbo5wAdT/y6v0mKV0U2w0WZ2YB/++Tpockg=
      [ssh.github.com]:443 ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl
      [ssh.github.com]:443 ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABgQCj7ndNxQowgcQnjshcLrqPEiiphnt+VTTvDP6mHBL9j1aNUkY4Ue1gvwnGLVlOhGeYrnZaMgRK6+PKCUXaDbC7qtbW8gIkhL7aGCsOr/C56SJMy/BCZfxd1nWzAOxSDPgVsmerOBYfNqltV9/hWCqBywINIR+5dIg6JTJ72pcEpEjcYgXkE2YEFXV1JHnsKgbLWNlhScqb2UmyRkQyytRLtL+38TGxkxCflmO+5Z8CSSNY7GidjMIZ7Q4zMjA2n1nGrlTDkzwDCsw+wqFPGQA179cnfGWOWRVruj16z6XyvxvjJwbz0wQZ75XK5tKSb7FNyeIEs4TT4jk+S4dhPeAUC5y+bDYirYgM4GC7uEnztnZyaVWQ7B381AK4Qdrwt51ZqExKbQpTUNn+EjqoTwvqNj4kqx5QUCI0ThS/YkOxJCXmPUWZbhjpCg56i+2aB6CmK2JGhn57K5mj0MNdBXA4/WnwH6XoPWJzK5Nyu2zB3nAZp+S5hpQs+p1vN1/wsjk=
      bitbucket.org ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBPIQmuzMBuKdWeF4+a2sjSSpBK0iqitSQ+5BM9KhpexuGt20JpTVM7u5BDZngncgrqDMbWdxMWWOGtZ9UgbqgZE=
      bitbucket.org ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIIazEu89wgQZ4bqs3d63QSMzYVa0MuJ2e2gKTKqu+UUO
      bitbucket.org ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABgQDQeJzhupRu0u0cdegZIa8e86EG2qOCsIsD1Xw0xSeiPDlCr7kq97NLmMbpKTX6Esc30NuoqEEHCuc7yWtwp8dI76EEEB1VqY9QJq6vk+aySyboD5QF61I/1WeTwu+deCbgKMGbUijeXhtfbxSxm6JwGrXrhBdofTsbKRUsrN1WoNgUa8uqN1Vx6WAJw1JHPhglEGGHea6QICwJOAr/6mrui/oB7pkaWKHj3z7d1IC4KWLtY47elvjbaTlkN04Kc/5LFEirorGYVbt15kAUlqGM65pk6ZBxtaO3+30LVlORZkxOh+LKL/BvbZ/iRNhItLqNyieoQj/uh/7Iv4uyH/cV/0b4WDSd3DptigWq84lJubb9t/DnZlrJazxyDCulTmKdOR7vs9gMTo+uoIrPSb8ScTtvw65+odKAlBj59dhnVp9zd7QUojOpXlL62Aw56U4oO+FALuevvMjiWeavKhJqlR7i5n9srYcrNV7ttmDw7kf/97P5zauIhxcjX+xHv4M=
      github.com ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBEmKSENjQEezOmxkZMy7opKgwFB9nkt5YRrYMjNuG5N87uRgg6CLrbo5wAdT/y6v0mKV0U2w0WZ2YB/++Tpockg=
      github.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl
      github.com ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABgQCj7ndNxQowgcQnjshcLrqPEiiphnt+VTTvDP6mHBL9j1aNUkY4Ue1gvwnGLVlOhGeYrnZaMgRK6+PKCUXaDbC7qtbW8gIkhL7aGCsOr/C56SJMy/BCZfxd1nWzAOxSDPgVsmerOBYfNqltV9/hWCqBywINIR+5dIg6JTJ72pcEpEjcYgXkE2YEFXV1JHnsKgbLWNlhScqb2UmyRkQyytRLtL+38TGxkxCflmO+5Z8CSSNY7GidjMIZ7Q4zMjA2n1nGrlTDkzwDCsw+wqFPGQA179cnfGWOWRVruj16z6XyvxvjJwbz0wQZ75XK5tKSb7FNyeIEs4TT4jk+S4dhPeAUC5y+bDYirYgM4GC7uEnztnZyaVWQ7B381AK4Qdrwt51ZqExKbQpTUNn+EjqoTwvqNj4kqx5QUCI0ThS/YkOxJCXmPUWZbhjpCg56i+2aB6CmK2JGhn57K5mj0MNdBXA4/WnwH6XoPWJzK5Nyu2zB3nAZp+S5hpQs+p1vN1/wsjk=
      gitlab.com ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBFSMqzJeV9rUzU4kWitGjeR4PWSa29SPqJ1fVkhtj3Hw9xjLVXVYrU9QlYWrOLXBpQ6KWjbjTDTdDkoohFzgbEY=
      gitlab.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAfuCHKVTjquxvt6CM6tdG4SLp1Btn/nOeHHE5UOzRdf
      gitlab.com ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQCsj2bNKTBSpIYDEGk9KxsGh3mySTRgMtXL583qmBpzeQ+jqCMRgBqB98u3z++J1sKlXHWfM9dyhSevkMwSbhoR8XIq/U0tCNyokEi/ueaBMCvbcTHhO7FcwzY92WK4Yt0aGROY5qX2UKSeOvuP4D6TPqKF1onrSzH9bx9XUf2lEdWT/ia1NEKjunUqu1xOB/StKDHMoX4/OKyIzuS0q/T1zOATthvasJFoPrAjkohTyaDUz2LN5JoH839hViyEG82yB+MjcFV5MU3N1l1QL3cVUCh93xSaua1N85qivl+siMkPGbO5xR/En4iEY6K2XPASUEMaieWVNTRCtJ4S8H+9
      ssh.dev.azure.com ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQC7Hr1oTWqNqOlzGJOfGJ4NakVyIzf1rXYd4d7wo6jBlkLvCA4odBlL0mDUyZ0/QUfTTqeu+tm22gOsv+VrVTMk6vwRU75gY/y9ut5Mb3bR5BV58dKXyq9A9UeB5Cakehn5Zgm6x1mKoVyf+FFn26iYqXJRgzIZZcZ5V6hrE0Qg39kZm4az48o0AUbf6Sp4SLdvnuMa2sVNwHBboS7EJkm57XQPVU3/QpyNLHbWDdzwtrlS+ez30S3AdYhLKEOxAG8weOnyrtLJAUen9mTkol8oII1edf7mWWbWVf0nBmly21+nZcmCTISQBtdcyPaEno7fFQMDD26/s0lfKob4Kw8H
      vs-ssh.visualstudio.com ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQC7Hr1oTWqNqOlzGJOfGJ4NakVyIzf1rXYd4d7wo6jBlkLvCA4odBlL0mDUyZ0/QUfTTqeu+tm22gOsv+VrVTMk6vwRU75gY/y9ut5Mb3bR5BV58dKXyq9A9UeB5Cakehn5Zgm6x1mKoVyf+FFn26iYqXJRgzIZZcZ5V6hrE0Qg39kZm4az48o0AUbf6Sp4SLdvnuMa2sVNwHBboS7EJkm57XQPVU3/QpyNLHbWDdzwtrlS+ez30S3AdYhLKEOxAG8weOnyrtLJAUen9mTkol8oII1edf7mWWbWVf0nBmly21+nZcmCTISQBtdcyPaEno7fFQMDD26/s0lfKob4Kw8H
  styles: "" # CSS for the web interface
  repositories: {} # Name to fields; each becomes Secret argocd-repo-NAME
  repositoriesAnnotations: {} # Annotations on those Secrets
  credentialTemplates: {} # Name to fields; each becomes Secret argocd-repo-creds-NAME
  credentialTemplatesAnnotations: {} # Annotations on those Secrets
  clusterCredentials: {} # Name to server, config and options; each becomes a cluster Secret
  secret:
    createSecret: true # Render argocd-secret from the keys below
    labels: {} # Labels on it
    annotations: {} # Annotations on it
    argocdServerAdminPassword: "" # Bcrypt hash of the admin password
    argocdServerAdminPasswordMtime: "" # When it last changed (RFC 3339); earlier sessions end
    githubSecret: "" # Webhook secret of GitHub
    gitlabSecret: "" # Webhook secret of GitLab
    gogsSecret: "" # Webhook secret of Gogs
    bitbucketServerSecret: "" # Webhook secret of Bitbucket Server
    bitbucketUUID: "" # Webhook id of Bitbucket Cloud
    azureDevops:
      username: "" # Webhook user of Azure DevOps
      password: "" # Its password
    extra: {} # Any further keys

controller:
  <<: &pod # Keys that every component has
    imagePullSecrets: [] # Replaces the global list
    extraArgs: [] # More arguments for the main container
    extraContainers: [] # Sidecars; templated
    initContainers: [] # More init containers; templated
    resources: {} # Requests and limits of the main container
    podAnnotations: {} # Merged over the global ones
    podLabels: {} # Merged over the global ones
    nodeSelector: {} # Replaces the global one
    tolerations: [] # Replaces the global list
    affinity: {} # Replaces the global preset
    topologySpreadConstraints: [] # Replaces the global list; selects the component's pods by default
    priorityClassName: "" # Replaces the global one
    runtimeClassName: "" # Replaces the global one
    dnsPolicy: ClusterFirst # The pod's DNS policy
    dnsConfig: {} # The pod's DNS settings
    terminationGracePeriodSeconds: 30 # Time to stop before the pod is killed
    automountServiceAccountToken: true # Give the pod its account's token
    networkPolicy:
      create: false # A NetworkPolicy for this component, even if the global switch is off
    pdb:
      enabled: false # Render a PodDisruptionBudget
      labels: {} # Labels on it
      annotations: {} # Annotations on it
      minAvailable: "" # Pods that must stay; 0 if empty
      maxUnavailable: "" # Pods that may go; wins over minAvailable
  name: application-controller # Suffix of the component's object names
  replicas: 1 # Shards; clusters are divided among them
  revisionHistoryLimit: 5 # Replaces the global one
  image: &image
    repository: "" # Replaces the global one
    tag: "" # Replaces the global one
    imagePullPolicy: "" # Replaces the global one
  env: [] # Added to the global list; templated
  envFrom: [] # ConfigMaps and Secrets to read the environment from
  volumes: [] # Added to the global list
  volumeMounts: [] # Added to the global list
  emptyDir: &emptyDir
    sizeLimit: "" # Limit of each scratch volume
  statefulsetAnnotations: {} # Merged over the global ones
  statefulsetLabels: {} # Merged over the global ones
  hostNetwork: false # Use the node's network
  containerPorts:
    metrics: 8082 # Metrics and health
  containerSecurityContext: &restricted # Meets the restricted Pod Security Standard
    runAsNonRoot: true
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}
  readinessProbe: &readiness
    initialDelaySeconds: 0 # Probe from the start, so that a rollout waits no longer than it must
    periodSeconds: 1 # Time between probes
    timeoutSeconds: 3 # Time for an answer
    successThreshold: 1 # Answers before the pod is ready
    failureThreshold: 10 # Failures before the pod counts as not ready
  serviceAccount:
    <<: &account
      create: true # Render the ServiceAccount
      labels: {} # Labels on it
      annotations: {} # Annotations on it, such as a cloud identity
      automountServiceAccountToken: true # Default for pods that use it
    name: argocd-application-controller # Derived from the release if empty
  roleRules: [] # Replaces the rules of the Role
  clusterRoleRules: &clusterRoleRules
    enabled: false # Use these rules for the ClusterRole
    rules: [] # The rules
  metrics:
    enabled: false # Render the metrics Service
    scrapeTimeout: "" # Time that Prometheus allows a scrape
    applicationLabels:
      enabled: false # Export Application labels as argocd_app_labels
      labels: [] # Which ones
    service:
      <<: &metricsService
        type: ClusterIP # Service type
        clusterIP: "" # None makes it headless
        portName: http-metrics # Name of its port
        labels: {} # Labels on it
        annotations: {} # Annotations on it
      servicePort: 8082 # Its port
    serviceMonitor:
      <<: &monitor
        enabled: false # Render a ServiceMonitor, where the cluster has that kind
        selector: {} # Labels by which Prometheus selects it
        additionalLabels: {} # More labels on it
        annotations: {} # Annotations on it
        scheme: "" # http or https
        tlsConfig: {} # TLS settings of the scrape
        honorLabels: false # Let a metric's labels win over the target's
        relabelings: [] # Applied to the target
        metricRelabelings: [] # Applied to the samples
      namespace: "" # The release's if empty
      interval: 30s # Time between scrapes
      scrapeTimeout: "" # Replaces the one under metrics
    rules:
      enabled: false # Render a PrometheusRule, where the cluster has that kind
      namespace: "" # The release's if empty
      selector: {} # Labels by which Prometheus selects it
      additionalLabels: {} # More labels on it
      annotations: {} # Annotations on it
      spec: [] # The rules

server:
  <<: *pod
  name: server # Suffix of the component's object names
  replicas: 1 # Ignored under autoscaling
  autoscaling: &autoscaling
    enabled: false # Render a HorizontalPodAutoscaler
    minReplicas: 1 # Fewest pods
    maxReplicas: 5 # Most pods
    targetCPUUtilizationPercentage: 50 # Of the CPU request; null drops this target
    targetMemoryUtilizationPercentage: 50 # Of the memory request; null drops this target
    metrics: [] # Replaces both targets
    behavior: {} # How fast to scale
  image: *image
  env: [] # Added to the global list; templated
  envFrom: [] # ConfigMaps and Secrets to read the environment from
  volumes: [] # Added to the global list
  volumeMounts: [] # Added to the global list
  emptyDir: *emptyDir
  lifecycle: {} # Merged over the short pause before the server stops
  deploymentAnnotations: {} # Merged over the global ones
  deploymentLabels: {} # Merged over the global ones
  deploymentStrategy: {} # Merged over the global one; by default no pod goes before its successor is ready
  hostNetwork: false # Use the node's network
  containerPorts:
    server: 8080 # API, web interface and health
    metrics: 8083 # Metrics
  containerSecurityContext: *restricted
  readinessProbe: &readinessOn
    <<: *readiness
    enabled: true # Add the probe
  livenessProbe: &livenessOn
    <<: &liveness
      initialDelaySeconds: 30 # With the failures below, leaves a slow node 90 s to start the process
      periodSeconds: 10 # Time between probes
      timeoutSeconds: 5 # Time for an answer
      successThreshold: 1 # Kubernetes allows only 1
      failureThreshold: 7 # Failures before a restart
    enabled: true # Add the probe
  serviceAccount:
    <<: *account
    name: argocd-server # Derived from the release if empty
  clusterRoleRules: *clusterRoleRules
  service:
    type: ClusterIP # ClusterIP, NodePort or LoadBalancer
    labels: {} # Labels on the Service
    annotations: {} # Annotations on it
    servicePortHttp: 80 # HTTP port
    servicePortHttpName: http # Its name
    servicePortHttps: 443 # HTTPS port
    servicePortHttpsName: https # Its name
    servicePortHttpsAppProtocol: "" # Its application protocol
    nodePortHttp: 30080 # With NodePort; null lets Kubernetes choose
    nodePortHttps: 30443 # With NodePort; null lets Kubernetes choose
    loadBalancerClass: "" # With LoadBalancer: which implementation
    loadBalancerIP: "" # With LoadBalancer: the address to ask for
    loadBalancerSourceRanges: [] # With LoadBalancer: who may connect
    externalIPs: [] # More addresses that reach the Service
    externalTrafficPolicy: Cluster # With NodePort or LoadBalancer: Cluster or Local
    sessionAffinity: None # None or ClientIP
  ingress:
    enabled: false # Render the Ingress
    controller: generic # generic, aws or gke
    ingressClassName: "" # Templated
    labels: {} # Templated
    annotations: {} # Templated
    hostname: "" # global.domain if empty; templated
    path: / # Path of the main rule
    pathType: Prefix # How it matches
    tls: false # Serve TLS from Secret argocd-server-tls
    extraHosts: [] # More hosts, each with name and optional path and pathType; templated
    extraPaths: [] # Paths ahead of the main one; templated
    extraRules: [] # Rules after the others; templated
    extraTls: [] # More TLS entries; templated
    aws:
      serviceType: NodePort # Type of the gRPC Service
      serviceAnnotations: {} # Annotations on it
      backendProtocolVersion: GRPC # What the load balancer speaks to it
    gke:
      backendConfig: {} # Spec of a BackendConfig
      frontendConfig: {} # Spec of a FrontendConfig
      managedCertificate:
        create: true # Render a ManagedCertificate for the host
        extraDomains: [] # More names on it
  httproute:
    <<: &route
      enabled: false # Render the route, which needs the Gateway API
      labels: {} # Labels on it
      annotations: {} # Annotations on it
      parentRefs: [] # The Gateways that it attaches to
      hostnames: [] # The listener's if empty
    rules: [{matches: [{path: {type: PathPrefix, value: /}}]}] # Each leads to the component's Service
  grpcroute:
    <<: *route
    rules: [] # Each leads to the server's Service; every method if empty
  backendTLSPolicy:
    enabled: false # Have the Gateway speak TLS to the server
    labels: {} # Labels on the policy
    annotations: {} # Annotations on it
    targetRefs: [] # The server's Service if empty
    validation: {} # How the Gateway checks the server's certificate
  listenerset: &listenerSet
    enabled: false # Render a ListenerSet, which adds listeners to a Gateway
    labels: {} # Labels on it
    annotations: {} # Annotations on it
    parentRef: {} # That Gateway
    listeners: [] # The listeners
  metrics:
    enabled: false # Render the metrics Service
    service:
      <<: *metricsService
      servicePort: 8083 # Its port
    serviceMonitor: &timedMonitor
      <<: *monitor
      namespace: "" # The release's if empty
      interval: 30s # Time between scrapes
      scrapeTimeout: "" # Time that Prometheus allows a scrape

repoServer:
  <<: *pod
  name: repo-server # Suffix of the component's object names
  replicas: 1 # Ignored under autoscaling
  autoscaling: *autoscaling
  image: *image
  env: [] # Added to the global list; templated
  envFrom: [] # ConfigMaps and Secrets to read the environment from
  volumes: [] # Added to the global list
  volumeMounts: [] # Added to the global list
  emptyDir: *emptyDir
  existingVolumes: {} # Sources in place of emptyDir for helmWorkingDir, plugins, varFiles, tmp or gpgKeyring
  useEphemeralHelmWorkingDir: true # Mount a scratch volume for Helm's home
  copyutil:
    resources: {} # Of the init container; the main container's if empty
  lifecycle: {} # Hooks of the main container
  deploymentAnnotations: {} # Merged over the global ones
  deploymentLabels: {} # Merged over the global ones
  deploymentStrategy: {} # Merged over the global one
  hostNetwork: false # Use the node's network
  containerPorts:
    server: 8081 # gRPC
    metrics: 8084 # Metrics and health
  containerSecurityContext: *restricted
  readinessProbe: *readinessOn
  livenessProbe: *livenessOn
  serviceAccount:
    <<: *account
    name: "" # Derived from the release if empty
  rbac: [] # Rules of the Role
  clusterRoleRules: *clusterRoleRules
  service:
    labels: {} # Labels on the Service
    annotations: {} # Annotations on it
    port: 8081 # Its port
    portName: tcp-repo-server # The port's name
    trafficDistribution: "" # Such as PreferClose
  metrics:
    enabled: false # Render the metrics Service
    service:
      <<: *metricsService
      servicePort: 8084 # Its port
    serviceMonitor: *timedMonitor

applicationSet:
  <<: *pod
  name: applicationset-controller # Suffix of the component's object names
  replicas: 1 # More than one turns leader election on
  allowAnyNamespace: false # Add a ClusterRole, for ApplicationSets in other namespaces
  image: *image
  extraEnv: [] # Added to the global list; templated
  extraEnvFrom: [] # ConfigMaps and Secrets to read the environment from
  extraVolumes: [] # Added to the global list
  extraVolumeMounts: [] # Added to the global list
  emptyDir: *emptyDir
  deploymentAnnotations: {} # Merged over the global ones
  deploymentLabels: {} # Merged over the global ones
  deploymentStrategy: {} # Merged over the global one
  containerPorts:
    metrics: 8080 # Metrics
    probe: 8081 # Health
    webhook: 7000 # Webhooks of Git hosts
  containerSecurityContext: *restricted
  readinessProbe: &readinessOff
    <<: *readiness
    enabled: false # Add the probe
  livenessProbe: &livenessOff
    <<: *liveness
    enabled: false # Add the probe
  serviceAccount:
    <<: *account
    name: argocd-applicationset-controller # Derived from the release if empty
  service:
    type: ClusterIP # Type of the webhook Service
    labels: {} # Labels on it
    annotations: {} # Annotations on it
    port: 7000 # Its port
    portName: http-webhook # The port's name
  httproute:
    <<: *route
    rules: [{matches: [{path: {type: PathPrefix, value: /api/webhook}}]}] # Each leads to the webhook Service
  listenerset: *listenerSet
  metrics:
    enabled: false # Render the metrics Service
    service:
      <<: *metricsService
      servicePort: 8080 # Its port
    serviceMonitor: *timedMonitor

notifications:
  <<: *pod
  enabled: true # Run the notifications controller
  name: notifications-controller # Suffix of the component's object names
  argocdUrl: "" # Address used in messages; from global.domain if empty
  logLevel: "" # Replaces global.logging.level
  logFormat: "" # Replaces global.logging.format
  context: {} # More variables for the message templates
  notifiers: {} # Services, as service.NAME
  templates: {} # Messages, as template.NAME
  triggers: {} # Conditions, as trigger.NAME
  subscriptions: [] # Who hears about every Application
  cm:
    create: true # Render argocd-notifications-cm from the keys above
  secret:
    create: true # Render the Secret
    name: argocd-notifications-secret # Its name
    labels: {} # Labels on it
    annotations: {} # Annotations on it
    items: {} # Its keys
  image: *image
  extraEnv: [] # Added to the global list; templated
  extraEnvFrom: [] # ConfigMaps and Secrets to read the environment from
  extraVolumes: [] # Added to the global list
  extraVolumeMounts: [] # Added to the global list
  deploymentAnnotations: {} # Merged over the global ones
  deploymentLabels: {} # Merged over the global ones
  deploymentStrategy: # The old pod stops first, since two at once would send each message twice
    type: Recreate
  containerPorts:
    metrics: 9001 # Metrics and health
  containerSecurityContext: *restricted
  readinessProbe: *readinessOff
  livenessProbe: *livenessOff
  serviceAccount:
    <<: *account
    name: argocd-notifications-controller # Derived from the release if empty
  clusterRoleRules:
    rules: [] # Added to the ClusterRole
  metrics:
    enabled: false # Render the metrics Service
    port: 9001 # Its port
    service: *metricsService
    serviceMonitor:
      <<: *monitor
      namespace: "" # The release's if empty
      interval: "" # Time between scrapes; Prometheus's own if empty
      scrapeTimeout: "" # Time that Prometheus allows a scrape

redis:
  <<: *pod
  enabled: true # Run one Redis; turn it off to use externalRedis
  name: redis # Suffix of the component's object names
  image:
    repository: ecr-public.aws.com/docker/library/redis # Needs redis-server, sh, od, sed and tr
    tag: 8.2.11-alpine # Redis 6.2 or later
    imagePullPolicy: "" # Replaces the global one
  env: [] # Added to the global list; templated
  envFrom: [] # ConfigMaps and Secrets to read the environment from
  volumes: [] # More volumes
  volumeMounts: [] # More mounts of the main container
  deploymentAnnotations: {} # Merged over the global ones
  deploymentLabels: {} # Merged over the global ones
  containerPorts:
    redis: 6379 # Redis
    metrics: 9121 # The exporter
  securityContext: # Of the pod
    runAsNonRoot: true
    runAsUser: 999
    seccompProfile: {type: RuntimeDefault}
  containerSecurityContext: # With the above, meets the restricted Pod Security Standard
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
  readinessProbe: *readinessOff
  livenessProbe: *livenessOff
  serviceAccount:
    create: false # Render a ServiceAccount; otherwise the pod uses the one named, or default
    name: "" # Derived from the release if empty
    annotations: {} # Annotations on it
    automountServiceAccountToken: false # Default for pods that use it
  servicePort: 6379 # Port of the Service
  service:
    labels: {} # Labels on the Service
    annotations: {} # Annotations on it
  exporter:
    enabled: false # Add the sidecar that serves Redis's metrics
    image:
      repository: ghcr.io/oliver006/redis_exporter # Its image
      tag: v1.86.0 # Its version
      imagePullPolicy: "" # Replaces the global one
    env: [] # Added to the global list; templated
    resources: {} # Its requests and limits
    containerSecurityContext: *restricted
  metrics:
    enabled: false # Render the metrics Service, which needs the exporter
    service:
      <<: *metricsService
      clusterIP: None # None makes it headless
      servicePort: 9121 # Its port
    serviceMonitor:
      <<: *monitor
      namespace: "" # The release's if empty
      interval: 30s # Time between scrapes

redis-ha: # Replaces the single Redis. Scheduling and pull secrets that are empty here come from global
  enabled: false # Run Redis servers with Sentinel, behind HAProxy
  replicas: 3 # Pods, each with a Redis and a Sentinel
  image:
    repository: ecr-public.aws.com/docker/library/redis # Needs redis-server, redis-cli and BusyBox's tools
    tag: 8.2.11-alpine # Redis 6.2 or later
    pullPolicy: "" # Replaces the global one
  imagePullSecrets: [] # For the servers
  labels: {} # On the StatefulSet and its pods
  podAnnotations: {} # Merged over the global ones
  priorityClassName: "" # For the servers
  nodeSelector: {} # For servers and proxies
  tolerations: [] # For the servers, and for proxies that have none
  hardAntiAffinity: true # At most one server on each node; when false, that is only preferred
  additionalAffinities: {} # Replaces that kind of affinity
  affinity: "" # Replaces all affinity; YAML in a string, templated
  topologySpreadConstraints: # For servers and proxies
    enabled: false # Add one constraint
    maxSkew: "" # 1 if empty
    topologyKey: "" # The zone if empty
    whenUnsatisfiable: "" # ScheduleAnyway if empty
  podDisruptionBudget: {} # The spec of a budget, such as {maxUnavailable: 1}
  securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000} # Of the pod
  containerSecurityContext: *restricted
  auth: true # Cannot be turned off. Sentinel asks for the same password
  existingSecret: argocd-redis # Holds the password, which must be the one that Argo CD reads from argocd-redis
  authKey: auth # Its key
  redis:
    masterGroupName: argocd # Sentinel's name for the group
    resources: {} # Requests and limits
    config: # Free-form: any further key is a line of redis.conf
      save: '""' # It is a cache, so nothing is saved
      repl-diskless-sync-delay: 0 # A new replica gets its copy at once
  sentinel:
    quorum: 2 # How many Sentinels must agree that the master is down
    resources: {} # Requests and limits
    config: # Free-form: any further key is a setting of the group
      down-after-milliseconds: 5000 # Silence after which a master counts as down
      failover-timeout: 10000 # A failed election is repeated after twice this
      parallel-syncs: 5 # Replicas that follow a new master at once
  haproxy:
    enabled: true # Cannot be turned off
    replicas: 3 # Pods
    image:
      repository: ecr-public.aws.com/docker/library/haproxy # Needs haproxy and BusyBox's tools
      tag: 3.0.27-alpine # HAProxy 2.4 or later
      pullPolicy: "" # Replaces the global one
    imagePullSecrets: [] # For the proxies
    labels: {} # On the Deployment and its pods
    podAnnotations: {} # Merged over the global ones
    resources: {} # Requests and limits
    priorityClassName: "" # For the proxies
    tolerations: [] # For the proxies
    hardAntiAffinity: true # At most one proxy on each node; when false, that is only preferred
    additionalAffinities: {} # Replaces that kind of affinity
    affinity: "" # Replaces all affinity; YAML in a string, templated
    deploymentStrategy: # An old proxy stops first, since an extra one may find no free node
      type: RollingUpdate
      rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    podDisruptionBudget: {} # The spec of a budget
    securityContext: {runAsNonRoot: true, runAsUser: 99, fsGroup: 99} # Of the pod
    containerSecurityContext: *restricted
    metrics:
      enabled: true # Serve Prometheus metrics on port 9101

redisSecretInit:
  enabled: false # For plain helm install: make up the password in Secret argocd-redis, and keep it on upgrades

externalRedis:
  host: "" # Use this Redis; needs redis.enabled false
  port: 6379 # Its port
  existingSecret: "" # Secret with redis-password and, optionally, redis-username
  username: "" # Without existingSecret: stored in Secret argocd-redis
  password: "" # Without existingSecret: stored in Secret argocd-redis
  secretAnnotations: {} # Annotations on that Secret
