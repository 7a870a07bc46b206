# The flags of each component in Argo CD 2.12 and 3.3 to 3.6, by the type that the command line parser asks of them.
# A component has the flags of every group in its list.
controller:
  - switch: [dynamic-cluster-distribution-enabled, hydrator-enabled, otlp-insecure, persist-resource-health,
      redis-insecure-skip-tls-verify, redis-use-tls, repo-server-plaintext, repo-server-strict-tls,
      server-side-diff-enabled]
    integer: [app-hard-resync, app-resync, app-resync-jitter, gloglevel, hydration-processors,
      kubectl-parallelism-limit, metrics-port, operation-processors, redisdb, repo-error-grace-period-seconds,
      repo-server-timeout-seconds, self-heal-backoff-cap-seconds, self-heal-backoff-cooldown-seconds,
      self-heal-backoff-factor, self-heal-backoff-timeout-seconds, self-heal-timeout-seconds, status-processors,
      sync-timeout, wq-bucket-size]
    number: [otlp-sample-ratio, wq-backoff-factor, wq-bucket-qps]
    duration: [app-state-cache-expiration, default-cache-expiration, ignore-normalizer-jq-execution-timeout-seconds,
      metrics-cache-expiration, wq-basedelay-ns, wq-cooldown-ns, wq-maxdelay-ns]
    text: [application-namespaces, commit-server, enable-k8s-event, logformat, loglevel,
      metrics-application-conditions, metrics-application-labels, metrics-cluster-labels, otlp-address, otlp-attrs,
      otlp-headers, redis, redis-ca-certificate, redis-client-certificate, redis-client-key, redis-compress,
      repo-server, repo-server-ca-cert-path, repo-server-client-cert-key-path, repo-server-client-cert-path, sentinel,
      sentinelmaster, sharding-method]
  - &kubectl
    switch: [disable-compression, insecure-skip-tls-verify]
    text: [as, as-group, as-uid, certificate-authority, client-certificate, client-key, cluster, context, kubeconfig,
      namespace, password, proxy-url, request-timeout, server, tls-server-name, token, user, username]
server:
  - switch: [appset-enable-github-api-metrics, appset-enable-new-git-file-globbing, appset-enable-scm-providers,
      dex-server-plaintext, dex-server-strict-tls, disable-auth, disable-swagger-ui, enable-gzip,
      enable-proxy-extension, hydrator-enabled, insecure, otlp-insecure, redis-insecure-skip-tls-verify,
      redis-use-tls, repo-server-plaintext, repo-server-redis-insecure-skip-tls-verify, repo-server-redis-use-tls,
      repo-server-strict-tls, sync-with-replace-allowed]
    integer: [glob-cache-size, gloglevel, metrics-port, port, redisdb, repo-server-redisdb,
      repo-server-timeout-seconds, webhook-parallelism-limit, webhook-refresh-workers]
    number: [otlp-sample-ratio]
    duration: [app-state-cache-expiration, connection-status-cache-expiration, default-cache-expiration,
      login-attempts-expiration, oidc-cache-expiration, repo-cache-expiration, repo-server-default-cache-expiration,
      revision-cache-expiration, revision-cache-lock-timeout]
    text: [address, api-content-types, application-namespaces, appset-allowed-scm-providers, appset-scm-root-ca-path,
      basehref, content-security-policy, dex-server, enable-k8s-event, logformat, loglevel, metrics-address,
      otlp-address, otlp-attrs, otlp-headers, redis, redis-ca-certificate, redis-client-certificate, redis-client-key,
      redis-compress, repo-server, repo-server-ca-cert-path, repo-server-client-cert-key-path,
      repo-server-client-cert-path, repo-server-redis, repo-server-redis-ca-certificate,
      repo-server-redis-client-certificate, repo-server-redis-client-key, repo-server-redis-compress,
      repo-server-sentinel, repo-server-sentinelmaster, rootpath, sentinel, sentinelmaster, staticassets, tlsciphers,
      tlsmaxversion, tlsminversion, x-frame-options]
  - *kubectl
repoServer:
  - switch: [allow-oob-symlinks, disable-helm-manifest-max-extracted-size, disable-oci-manifest-max-extracted-size,
      disable-tls, enable-builtin-git-config, include-hidden-directories, otlp-insecure,
      plugin-use-manifest-generate-paths, redis-insecure-skip-tls-verify, redis-use-tls]
    integer: [metrics-port, parallelismlimit, port, redisdb]
    number: [otlp-sample-ratio]
    duration: [default-cache-expiration, repo-cache-expiration, revision-cache-expiration,
      revision-cache-lock-timeout]
    text: [address, client-ca-path, helm-manifest-max-extracted-size, helm-registry-max-index-size, logformat,
      loglevel, max-combined-directory-manifests-size, metrics-address, oci-layer-media-types,
      oci-manifest-max-extracted-size, otlp-address, otlp-attrs, otlp-headers, plugin-tar-exclude, redis,
      redis-ca-certificate, redis-client-certificate, redis-client-key, redis-compress, sentinel, sentinelmaster,
      streamed-manifest-max-extracted-size, streamed-manifest-max-tar-size, tlsciphers, tlsmaxversion, tlsminversion]
applicationSet:
  - switch: [debug, dry-run, enable-github-api-metrics, enable-leader-election, enable-new-git-file-globbing,
      enable-policy-override, enable-progressive-syncs, enable-scm-providers, repo-server-plaintext,
      repo-server-strict-tls, token-ref-strict-mode]
    integer: [concurrent-application-updates, concurrent-reconciliations, max-resources-status-count,
      repo-server-timeout-seconds, webhook-parallelism-limit]
    duration: [cache-sync-period]
    text: [allowed-scm-providers, applicationset-namespaces, argocd-repo-server, logformat, loglevel, metrics-addr,
      metrics-applicationset-labels, policy, preserved-annotations, preserved-labels, probe-addr,
      repo-server-ca-cert-path, repo-server-client-cert-key-path, repo-server-client-cert-path, scm-no-proxy,
      scm-proxy-url, scm-root-ca-path, webhook-addr]
  - *kubectl
notifications:
  - switch: [argocd-repo-server-plaintext, argocd-repo-server-strict-tls, self-service-notification-enabled]
    integer: [metrics-port, processors-count]
    text: [app-label-selector, application-namespaces, argocd-repo-server, config-map-name, logformat, loglevel,
      secret-name]
  - *kubectl
