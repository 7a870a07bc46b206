# Helm deletes a key that is set to null, along with all its defaults. The chart restores the defaults below,
# because no install works without them. They repeat values.yaml, which a template cannot read, and a test
# compares the two.
everyComponent:
  image: {}
  emptyDir: {}
  pdb: {}
  networkPolicy: {}
  autoscaling: {minReplicas: 1, maxReplicas: 5}
  clusterRoleRules: {}
  readinessProbe: {}
  livenessProbe: {}
  service: {}
  serviceAccount: {create: true}
  metrics:
    service: {type: ClusterIP, portName: http-metrics}
    serviceMonitor: {}
values:
  nameOverride: argocd
  createClusterRoles: true
  openshift: {}
  crds: {install: true, keep: true}
  global:
    domain: argocd.example.com
    image: {repository: quay.io/argoproj/argocd, imagePullPolicy: IfNotPresent}
    logging: {format: text, level: info}
    affinity: {nodeAffinity: {type: hard}}
    dualStack: {}
    networkPolicy: {create: true}
  configs:
    cm: {create: true}
    params: {create: true}
    rbac: {create: true}
    tls: {create: true}
    ssh: {create: true}
    cmp: {}
    gpg: {}
    secret: {createSecret: true, azureDevops: {}}
  controller:
    name: application-controller
    replicas: 1
    containerPorts: {metrics: 8082}
    metrics: {service: {servicePort: 8082}, applicationLabels: {}, rules: {}}
  server:
    name: server
    containerPorts: {server: 8080, metrics: 8083}
    service: {type: ClusterIP, servicePortHttp: 80, servicePortHttpName: http, servicePortHttps: 443, servicePortHttpsName: https}
    ingress:
      controller: generic
      path: /
      pathType: Prefix
      aws: {serviceType: NodePort, backendProtocolVersion: GRPC}
      gke: {managedCertificate: {}}
    httproute: {}
    grpcroute: {}
    backendTLSPolicy: {}
    listenerset: {}
    metrics: {service: {servicePort: 8083}}
  repoServer:
    name: repo-server
    useEphemeralHelmWorkingDir: true
    copyutil: {}
    containerPorts: {server: 8081, metrics: 8084}
    service: {port: 8081, portName: tcp-repo-server}
    metrics: {service: {servicePort: 8084}}
  applicationSet:
    name: applicationset-controller
    containerPorts: {metrics: 8080, probe: 8081, webhook: 7000}
    service: {port: 7000, portName: http-webhook}
    httproute: {}
    listenerset: {}
    metrics: {service: {servicePort: 8080}}
  notifications:
    enabled: true
    name: notifications-controller
    cm: {create: true}
    secret: {create: true, name: argocd-notifications-secret}
    containerPorts: {metrics: 9001}
    metrics: {port: 9001}
  redis:
    enabled: true
    name: redis
    image: {repository: ecr-public.aws.com/docker/library/redis, tag: 8.2.11-alpine}
    containerPorts: {redis: 6379, metrics: 9121}
    serviceAccount: {create: false}
    servicePort: 6379
    exporter: {image: {repository: ghcr.io/oliver006/redis_exporter, tag: v1.86.0}}
    metrics: {service: {servicePort: 9121}}
  redis-ha:
    replicas: 3
    image: {repository: ecr-public.aws.com/docker/library/redis, tag: 8.2.11-alpine}
    auth: true
    existingSecret: argocd-redis
    authKey: auth
    redis: {masterGroupName: argocd}
    sentinel: {quorum: 2}
    haproxy:
      enabled: true
      replicas: 3
      image: {repository: ecr-public.aws.com/docker/library/haproxy, tag: 3.0.27-alpine}
      metrics: {}
  redisSecretInit: {}
  externalRedis: {port: 6379}
# A key with nothing under it, such as a bare "server:", is null too. That must not remove a pod's hardening or
# probes, nor change how objects are tracked. These defaults are restored only when their whole section is null,
# so a user can still remove each one by name.
emptySections:
  controller: &hardened
    containerSecurityContext:
      runAsNonRoot: true
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
  server: &probed {<<: *hardened, readinessProbe: {enabled: true}, livenessProbe: {enabled: true, initialDelaySeconds: 30, failureThreshold: 7}}
  repoServer: *probed
  applicationSet: *hardened
  notifications: {<<: *hardened, deploymentStrategy: {type: Recreate}}
  redis:
    securityContext: {runAsNonRoot: true, runAsUser: 999, seccompProfile: {type: RuntimeDefault}}
    containerSecurityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  configs:
    cm: {application.instanceLabelKey: argocd.argoproj.io/instance}
