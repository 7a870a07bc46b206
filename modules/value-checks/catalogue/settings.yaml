# What Argo CD 2.12 and 3.3 to 3.6 read from argocd-cm and argocd-cmd-params-cm. The source is Argo CD's util/settings,
# util/env and cmd. Each row has a `type` from types.yaml, and may have:
#   stops   What a value of another type stops. Such a value is refused; without `stops` it gets a warning.
#   flag    The flag that sets the same thing.
#   until   The last major version that reads the key.
# A parameter that charts/argocd/files/params.yaml lists and this file lacks takes any text.

cm:
  url: {type: url}
  additionalUrls: {type: urls}
  admin.enabled: {type: switch}
  application.allowedNodeLabels: {type: commaList}
  application.instanceLabelKey: {type: labelKey}
  application.links: {type: links}
  application.resourceTrackingMethod: {type: trackingMethod}
  application.sync.impersonation.enabled: {type: onlyTrue}
  application.sync.impersonation.enforced: {type: onlyFalse}
  application.sync.requireOverridePrivilegeForRevisionSync: {type: switch}
  cluster.inClusterEnabled: {type: onlyFalse}
  commit.author.email: {type: text}
  commit.author.name: {type: text}
  dex.auth.connectorId: {type: text}
  dex.config: {type: anything}
  exec.enabled: {type: onlyTrue}
  exec.shells: {type: commaList}
  extension.config: {type: yamlMap}
  ga.anonymizeusers: {type: onlyFalse}
  ga.trackingid: {type: text}
  globalProjects: {type: globalProjects}
  helm.enable: {type: onlyTrue}
  helm.repositories: {type: anything, until: 2}
  helm.valuesFileSchemes: {type: commaList}
  help.chatText: {type: text}
  help.chatUrl: {type: text}
  installationID: {type: text}
  jsonnet.enable: {type: onlyTrue}
  kustomize.buildOptions: {type: text}
  kustomize.enable: {type: onlyTrue}
  oidc.config: {type: oidc}
  oidc.tls.insecure.skip.verify: {type: onlyTrue}
  passwordPattern: {type: text}
  project.links: {type: links}
  repositories: {type: anything, until: 2}
  repository.credentials: {type: anything, until: 2}
  resource.compareoptions: {type: compareOptions, stops: &sync "every sync, Argo CD's own included"}
  resource.customizations: {type: customizations, stops: *sync}
  resource.customLabels: {type: commaList}
  resource.excludeEventLabelKeys: {type: commaList}
  resource.exclusions: {type: resourceFilters, stops: *sync}
  resource.ignoreResourceUpdatesEnabled: {type: switch, stops: *sync}
  resource.includeEventLabelKeys: {type: commaList}
  resource.inclusions: {type: resourceFilters, stops: *sync}
  resource.links: {type: links}
  resource.respectRBAC: {type: respectRBAC, stops: *sync}
  resource.sensitive.mask.annotations: {type: commaList}
  server.maxPodLogsToRender: {type: count}
  server.rbac.disableApplicationFineGrainedRBACInheritance: {type: switch}
  server.rbac.log.enforce.enable: {type: switch, until: 2}
  server.rbac.rollback.enforce.enable: {type: switch}
  sourceHydrator.commitMessageTemplate: {type: text}
  sourceHydrator.readmeMessageTemplate: {type: text}
  statusbadge.enabled: {type: onlyTrue}
  statusbadge.url: {type: text}
  timeout.hard.reconciliation: {type: durationOrDays}
  timeout.reconciliation: {type: durationOrDays}
  timeout.reconciliation.jitter: {type: durationOrDays}
  ui.bannercontent: {type: text}
  ui.bannerpermanent: {type: onlyTrue}
  ui.bannerposition: {type: bannerPosition}
  ui.bannerurl: {type: text}
  ui.cssurl: {type: text}
  ui.loginButtonText: {type: text}
  ui.view.resources.disabled: {type: onlyTrue}
  users.anonymous.enabled: {type: onlyTrue}
  users.session.duration: {type: oneUnit}
  webhook.maxPayloadSizeMB: {type: count}
  webhook.refresh.jitter: {type: oneUnit}
  webhook.refresh.jitter.threshold: {type: count}

# The keys of argocd-cm that a component gets as a variable.
cmVariables:
  timeout.reconciliation: ARGOCD_RECONCILIATION_TIMEOUT
  timeout.hard.reconciliation: ARGOCD_HARD_RECONCILIATION_TIMEOUT
  timeout.reconciliation.jitter: ARGOCD_RECONCILIATION_JITTER

# Keys of argocd-cm with a name in them, and keys of either map that are a fault in themselves. The first row whose
# `key` matches applies. `fault` says what is wrong with the key, and `needs` is a key that must be set beside it.
patterns:
  - {key: '[^-.\w]', fault: 'cannot be the key of a ConfigMap, which has only letters, digits, "-", "_" and ".".', stops: *sync}
  - key: '^(server\.secretkey|admin\.password(Mtime)?|accounts\.[^.]+\.(password|passwordMtime|tokens)|webhook\.\w+\.(secret|uuid|username|password)|(oidc|dex)\..*[sS]ecret|tls\.(crt|key))$'
    fault: is read from argocd-secret, not from a ConfigMap. Move it to configs.secret.
  - {key: '^(policy\.(default|matchMode|(.*\.)?csv)|scopes)$', fault: belongs in configs.rbac.}
  - {key: '^insecure$', fault: is not read. Write server.insecure in configs.params.}
  - {key: '^service\.', fault: belongs in notifications.notifiers.}
  - {key: '^template\.', fault: belongs in notifications.templates.}
  - {key: '^(trigger\.|defaultTriggers$)', fault: belongs in notifications.triggers.}
  - {key: '^configManagementPlugins$', fault: is no longer read. Move the plugins to configs.cmp.plugins and run each in a sidecar.}
cmPatterns:
  - {key: '^accounts\.[^.]+$', type: capabilities}
  - {key: '^accounts\.admin\.enabled$', type: switch, stops: &accounts "every account from loading, the pipeline's included"}
  - {key: '^(accounts\.[^.]+)\.enabled$', type: switch, stops: *accounts, needs: $1}
  - key: '^(?i:accounts?)\.'
    fault: gives no account that can log in. An account's name has no dots, and its keys are accounts.NAME and accounts.NAME.enabled.
  - {key: '^extension\.config\.', type: yamlMap}
  - {key: '^help\.download\.(darwin-(amd|arm)64|windows-amd64|linux-(amd64|arm64|ppc64le|s390x))$', type: text}
  - {key: '^kustomize\.(path|version|buildOptions)\.', type: text}
  - key: '^resource\.customizations\.[^.]*\..*_.*_'
    fault: has more than one "_". End it with GROUP_KIND, KIND or all.
    stops: *sync
  - {key: '^resource\.customizations\.health\..', type: text}
  - {key: '^resource\.customizations\.actions\..', type: actions}
  - {key: '^resource\.customizations\.useOpenLibs\..', type: switch, stops: *sync}
  - {key: '^resource\.customizations\.ignore(Differences|ResourceUpdates)\..', type: ignoredFields, stops: *sync}
  - {key: '^resource\.customizations\.knownTypeFields\..', type: knownTypes, stops: *sync}
  - key: '^resource\.customizations[^.]*\.[^.]*\.'
    fault: names no kind of customization. The kinds are health, actions, useOpenLibs, ignoreDifferences, ignoreResourceUpdates and knownTypeFields.
    stops: *sync
  - key: '^(?i:resources?\.customi[sz]ations?)\.'
    fault: is not read. Write resource.customizations.KIND_OF_CUSTOMIZATION.GROUP_KIND.

params:
  application.namespaces: {type: namespaces, flag: application-namespaces}
  applicationsetcontroller.allowed.scm.providers: {type: commaList}
  applicationsetcontroller.concurrent.reconciliations.max: {type: count}
  applicationsetcontroller.debug: {type: anyCaseSwitch}
  applicationsetcontroller.dryrun: {type: anyCaseSwitch}
  applicationsetcontroller.enable.git.submodule: {type: anyCaseSwitch}
  applicationsetcontroller.enable.github.api.metrics: {type: anyCaseSwitch}
  applicationsetcontroller.enable.leader.election: {type: anyCaseSwitch}
  applicationsetcontroller.enable.new.git.file.globbing: {type: anyCaseSwitch}
  applicationsetcontroller.enable.policy.override: {type: anyCaseSwitch}
  applicationsetcontroller.enable.progressive.syncs: {type: anyCaseSwitch}
  applicationsetcontroller.enable.scm.providers: {type: anyCaseSwitch}
  applicationsetcontroller.enable.tokenref.strict.mode: {type: anyCaseSwitch}
  applicationsetcontroller.global.preserved.annotations: {type: commaList}
  applicationsetcontroller.global.preserved.labels: {type: commaList}
  applicationsetcontroller.grpc.enable.txt.service.config: {type: anyCaseSwitch}
  applicationsetcontroller.k8s.client.burst: {type: count}
  applicationsetcontroller.k8s.client.max.idle.connections: {type: count}
  applicationsetcontroller.k8s.client.qps: {type: number}
  applicationsetcontroller.k8s.tcp.idle.timeout: {type: durationOrDays}
  applicationsetcontroller.k8s.tcp.keepalive: {type: durationOrDays}
  applicationsetcontroller.k8s.tcp.timeout: {type: durationOrDays}
  applicationsetcontroller.k8s.tls.handshake.timeout: {type: durationOrDays}
  applicationsetcontroller.log.format: {type: logFormat, flag: logformat, stops: &start the component from starting}
  applicationsetcontroller.log.level: {type: logLevel, flag: loglevel, stops: *start}
  applicationsetcontroller.namespaces: {type: namespaces, flag: applicationset-namespaces}
  applicationsetcontroller.policy: {type: setPolicy, flag: policy, stops: *start}
  applicationsetcontroller.profile.enabled: {type: onlyTrue}
  applicationsetcontroller.repo.server.plaintext: {type: anyCaseSwitch}
  applicationsetcontroller.repo.server.strict.tls: {type: anyCaseSwitch}
  applicationsetcontroller.repo.server.timeout.seconds: {type: count}
  applicationsetcontroller.requeue.after: {type: durationOrDays}
  applicationsetcontroller.status.max.resources.count: {type: count}
  applicationsetcontroller.webhook.parallelism.limit: {type: upTo1000}
  commit.server: {type: address}
  commitserver.grpc.enable.txt.service.config: {type: anyCaseSwitch}
  commitserver.listen.address: {type: text}
  commitserver.log.format: {type: logFormat}
  commitserver.log.level: {type: logLevel}
  commitserver.metrics.listen.address: {type: text}
  controller.app.state.cache.expiration: {type: durationOrDays}
  controller.cluster.cache.batch.events.processing: {type: anyCaseSwitch}
  controller.cluster.cache.events.processing.interval: {type: durationOrDays}
  controller.default.cache.expiration: {type: durationOrDays}
  controller.diff.server.side: {type: anyCaseSwitch}
  controller.grpc.enable.txt.service.config: {type: anyCaseSwitch}
  controller.hydration.processors: {type: count}
  controller.ignore.normalizer.jq.timeout: {type: durationOrDays}
  controller.k8s.client.burst: {type: count}
  controller.k8s.client.max.idle.connections: {type: count}
  controller.k8s.client.qps: {type: number}
  controller.k8s.tcp.idle.timeout: {type: durationOrDays}
  controller.k8s.tcp.keepalive: {type: durationOrDays}
  controller.k8s.tcp.timeout: {type: durationOrDays}
  controller.k8s.tls.handshake.timeout: {type: durationOrDays}
  controller.k8sclient.retry.base.backoff: {type: count}
  controller.k8sclient.retry.max: {type: count}
  controller.kubectl.parallelism.limit: {type: count}
  controller.log.format: {type: logFormat, flag: logformat, stops: *start}
  controller.log.level: {type: logLevel, flag: loglevel, stops: *start}
  controller.metrics.application.conditions: {type: commaList}
  controller.metrics.application.labels: {type: commaList}
  controller.metrics.cache.expiration: {type: durationOrDays}
  controller.metrics.cluster.labels: {type: commaList}
  controller.operation.processors: {type: count, flag: operation-processors}
  controller.profile.enabled: {type: onlyTrue}
  controller.repo.error.grace.period.seconds: {type: gracePeriod}
  controller.repo.server.plaintext: {type: anyCaseSwitch, flag: repo-server-plaintext}
  controller.repo.server.strict.tls: {type: anyCaseSwitch}
  controller.repo.server.timeout.seconds: {type: count}
  controller.resource.health.persist: {type: anyCaseSwitch}
  controller.self.heal.backoff.cap.seconds: {type: count}
  controller.self.heal.backoff.cooldown.seconds: {type: count}
  controller.self.heal.backoff.factor: {type: count}
  controller.self.heal.backoff.timeout.seconds: {type: count}
  controller.self.heal.timeout.seconds: {type: count}
  controller.sharding.algorithm: {type: sharding, flag: sharding-method}
  controller.status.processors: {type: count, flag: status-processors}
  controller.sync.timeout.seconds: {type: count}
  controller.sync.wave.delay.seconds: {type: count}
  dexserver.connector.failure.continue: {type: anyCaseSwitch}
  dexserver.disable.tls: {type: anyCaseSwitch}
  dexserver.log.format: {type: logFormat}
  dexserver.log.level: {type: logLevel}
  hydrator.enabled: {type: anyCaseSwitch}
  notificationscontroller.log.format: {type: logFormat, flag: logformat, stops: *start}
  notificationscontroller.log.level: {type: logLevel, flag: loglevel, stops: *start}
  notificationscontroller.processors.count: {type: count}
  notificationscontroller.repo.server.plaintext: {type: anyCaseSwitch}
  notificationscontroller.selfservice.enabled: {type: anyCaseSwitch}
  otlp.headers: {type: pairs}
  otlp.insecure: {type: anyCaseSwitch}
  otlp.sample.ratio: {type: number}
  redis.compression: {type: compression, flag: redis-compress, stops: *start}
  redis.db: {type: count}
  redis.sentinel.hosts: {type: commaList}
  redis.server: {type: text, flag: redis}
  repo.server: {type: address, flag: repo-server}
  reposerver.allow.oob.symlinks: {type: anyCaseSwitch}
  reposerver.default.cache.expiration: {type: durationOrDays}
  reposerver.disable.helm.manifest.max.extracted.size: {type: anyCaseSwitch}
  reposerver.disable.oci.manifest.max.extracted.size: {type: anyCaseSwitch}
  reposerver.disable.tls: {type: anyCaseSwitch, flag: disable-tls}
  reposerver.enable.builtin.git.config: {type: anyCaseSwitch}
  reposerver.enable.git.submodule: {type: anyCaseSwitch}
  reposerver.git.lsremote.parallelism.limit: {type: count}
  reposerver.git.request.timeout: {type: durationOrDays}
  reposerver.grpc.enable.txt.service.config: {type: anyCaseSwitch}
  reposerver.grpc.max.size: {type: count}
  reposerver.helm.manifest.max.extracted.size: {type: quantity, flag: helm-manifest-max-extracted-size, stops: *start}
  reposerver.include.hidden.directories: {type: anyCaseSwitch}
  reposerver.listen.address: {type: text, flag: address}
  reposerver.log.format: {type: logFormat, flag: logformat, stops: *start}
  reposerver.log.level: {type: logLevel, flag: loglevel, stops: *start}
  reposerver.max.combined.directory.manifests.size: {type: quantity, flag: max-combined-directory-manifests-size, stops: *start}
  reposerver.oci.layer.media.types: {type: commaList}
  reposerver.oci.manifest.max.extracted.size: {type: quantity, flag: oci-manifest-max-extracted-size, stops: *start}
  reposerver.parallelism.limit: {type: count}
  reposerver.plugin.use.manifest.generate.paths: {type: anyCaseSwitch}
  reposerver.profile.enabled: {type: unmounted}
  reposerver.repo.cache.expiration: {type: durationOrDays}
  reposerver.revision.cache.lock.timeout: {type: durationOrDays}
  reposerver.streamed.manifest.max.extracted.size: {type: quantity, flag: streamed-manifest-max-extracted-size, stops: *start}
  reposerver.streamed.manifest.max.tar.size: {type: quantity, flag: streamed-manifest-max-tar-size, stops: *start}
  reposerver.tls.ciphers: {type: ciphers, flag: tlsciphers}
  reposerver.tls.maxversion: {type: tlsVersion, flag: tlsmaxversion, stops: *start}
  reposerver.tls.minversion: {type: tlsVersion, flag: tlsminversion, stops: *start}
  server.app.state.cache.expiration: {type: durationOrDays}
  server.connection.status.cache.expiration: {type: durationOrDays}
  server.default.cache.expiration: {type: durationOrDays}
  server.dex.server.plaintext: {type: anyCaseSwitch}
  server.dex.server.strict.tls: {type: anyCaseSwitch}
  server.disable.auth: {type: anyCaseSwitch}
  server.disable.swagger.ui: {type: anyCaseSwitch}
  server.enable.gzip: {type: anyCaseSwitch}
  server.enable.proxy.extension: {type: anyCaseSwitch}
  server.glob.cache.size: {type: count}
  server.grpc.enable.txt.service.config: {type: anyCaseSwitch}
  server.http.cookie.maxnumber: {type: count}
  server.insecure: {type: anyCaseSwitch}
  server.k8s.client.burst: {type: count}
  server.k8s.client.max.idle.connections: {type: count}
  server.k8s.client.qps: {type: number}
  server.k8s.tcp.idle.timeout: {type: durationOrDays}
  server.k8s.tcp.keepalive: {type: durationOrDays}
  server.k8s.tcp.timeout: {type: durationOrDays}
  server.k8s.tls.handshake.timeout: {type: durationOrDays}
  server.k8sclient.retry.base.backoff: {type: count}
  server.k8sclient.retry.max: {type: count}
  server.log.format: {type: logFormat, flag: logformat, stops: *start}
  server.log.level: {type: logLevel, flag: loglevel, stops: *start}
  server.login.attempts.expiration: {type: durationOrDays}
  server.oidc.cache.expiration: {type: durationOrDays}
  server.profile.enabled: {type: onlyTrue}
  server.repo.server.plaintext: {type: anyCaseSwitch, flag: repo-server-plaintext}
  server.repo.server.strict.tls: {type: anyCaseSwitch}
  server.repo.server.timeout.seconds: {type: count}
  server.sync.replace.allowed: {type: anyCaseSwitch}
  server.tls.ciphers: {type: ciphers, flag: tlsciphers}
  server.tls.maxversion: {type: tlsVersion, flag: tlsmaxversion, stops: *start}
  server.tls.minversion: {type: tlsVersion, flag: tlsminversion, stops: *start}
  server.webhook.parallelism.limit: {type: upTo1000}
  server.webhook.refresh.workers: {type: count}
