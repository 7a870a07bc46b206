# Each case has `inputs` of the root module, where they differ from a call with cluster_name and base_domain, and
# the user's chart `values`. `gives` has merged values by path, where null means absent. `says` has a part of
# each refusal or warning, and there must be no other.

hostname is the one host, and assumes nothing:
  inputs: {hostname: cd.test, cluster_name: null, base_domain: null}
  gives:
    url: https://cd.test
    lacks_class: true
    global.domain: cd.test
    configs.cm.url: https://cd.test
    configs.cm.additionalUrls: null
    notifications.argocdUrl: https://cd.test
    server.ingress: {enabled: true, hostname: cd.test, extraTls: [{hosts: [cd.test], secretName: argocd-tls}]}

each field of ingress reaches its value, and text stays text:
  inputs: {hostname: cd.test, ingress: {class: nginx, tls_secret: own, cluster_issuer: ca, annotations: {a: "{{ b }}", c: 1}}}
  gives:
    lacks_class: false
    server.ingress.ingressClassName: nginx
    server.ingress.extraTls: [{hosts: [cd.test], secretName: own}]
    server.ingress.annotations: {a: "{{`{{`}} b }}", c: "1", cert-manager.io/cluster-issuer: ca}

a chosen issuer certifies further hosts:
  inputs: {hostname: cd.test, ingress: {class: nginx, cluster_issuer: ca}}
  values: {server: {ingress: {extraHosts: [{name: two.test}]}}}
  gives:
    server.ingress.extraTls: [{hosts: [cd.test, two.test], secretName: argocd-tls}]

a gateway takes the place of the Ingress, under a root path:
  inputs: {hostname: cd.test, gateway: {name: public, namespace: edge, section: https}}
  values: {server: {extraArgs: [--rootpath, /cd/]}}
  gives:
    url: https://cd.test/cd
    lacks_class: false
    server.ingress.enabled: false
    configs.params.server.basehref: /cd
    server.httproute:
      enabled: true
      hostnames: [cd.test]
      parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: public, namespace: edge, sectionName: https}]
      rules: [{matches: [{path: {type: PathPrefix, value: /cd}}]}]

bad inputs are named:
  inputs: {cluster_name: null, ingress: {clas: a, enabled: maybe, tls_secret: "{{ a }}", annotations: [a]}, gateway: {sectionName: a}}
  says: [no host name, no key "clas", ingress.enabled must, ingress.tls_secret must, ingress.annotations must, no key "sectionName", needs the Gateway's name]

two hosts are refused or named:
  inputs: {hostname: cd.test}
  values: {global: {domain: b.test}, configs: {cm: {url: "https://c.test"}}, server: {ingress: {hostname: a.test}}}
  says: [hostname and server.ingress.hostname, global.domain names another, configs.cm.url names another]

global.domain moves everything, and a null issuer is none:
  inputs: {cluster_issuer: null}
  values: {global: {domain: cd.test}, server: {ingress: {ingressClassName: nginx}}}
  gives:
    url: https://cd.test
    configs.cm.additionalUrls: null
    server.ingress.hostname: cd.test
    server.ingress.extraHosts: null
    server.ingress.extraTls: [{hosts: [cd.test], secretName: argocd-tls}]
    server.ingress.annotations: {kubernetes.io/ingress.allow-http: "false"}

a url moves the host and the path:
  values: {configs: {cm: {url: "https://cd.test:8443/argo/", statusbadge.enabled: true}}}
  gives:
    url: https://cd.test:8443/argo
    server.ingress.hostname: cd.test
    server.ingress.path: /argo
    configs.params.server.rootpath: /argo
    configs.cm.statusbadge.url: https://cd.test:8443/argo/

a url of the short host keeps both hosts:
  values: {configs: {cm: {url: "https://argocd.apps.example.test"}}}
  gives:
    server.ingress.hostname: argocd.apps.blue.example.test
    configs.cm.additionalUrls: "- \"https://argocd.apps.blue.example.test\"\n"

both hosts follow a root path, and the user's issuer and certificate win:
  values:
    configs: {params: {server.rootpath: /cd}}
    server: {ingress: {annotations: {cert-manager.io/issuer: own}, extraTls: [{hosts: ["*.apps.example.test"], secretName: star}]}}
  gives:
    url: https://argocd.apps.blue.example.test/cd
    configs.cm.additionalUrls: "- \"https://argocd.apps.example.test/cd\"\n"
    server.ingress.extraHosts: [{name: argocd.apps.example.test, path: /cd}]
    server.ingress.annotations.cert-manager.io/cluster-issuer: null
    server.ingress.extraTls: [{hosts: [argocd.apps.blue.example.test], secretName: argocd-tls}, {hosts: ["*.apps.example.test"], secretName: star}]

the user's own Ingress gets nothing added:
  values: {server: {ingress: {enabled: true, hostname: cd.test}}}
  gives: {url: "https://cd.test", server.ingress: {enabled: true, hostname: cd.test}}

the user's own route names the host:
  values: {server: {httproute: {enabled: true, hostnames: [cd.test]}, backendTLSPolicy: {enabled: true}}}
  gives: {url: "https://cd.test", server.ingress.enabled: false, server.httproute.hostnames: [cd.test], configs.params.server.insecure: false}

passthrough makes the server speak TLS:
  inputs: {hostname: cd.test, ingress: {annotations: {nginx.ingress.kubernetes.io/ssl-passthrough: true}}}
  gives: {configs.params.server.insecure: false, server.ingress.extraTls: [{hosts: [cd.test], secretName: argocd-server-tls}]}

a load balancer is the way in, and Dex follows its settings:
  inputs: {hostname: cd.test, bundled_chart: false}
  values: {server: {service: {type: LoadBalancer}}, configs: {cm: {dex.config: "connectors: []"}}}
  gives: {server.ingress.enabled: false, configs.params.server.insecure: false, dex.enabled: true, lacks_class: false}

sizes, budgets, alerts and health checks give way:
  inputs: {high_availability: {enabled: true, server: {autoscaling: {enabled: true}}}}
  values:
    global: {topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}]}
    configs: {cm: {resource.customizations: "argoproj.io/Application: {health.lua: own}"}}
    controller: {replicas: 2, metrics: {rules: {spec: [{alert: ArgoAppMissing}, {alert: ArgoCDSync}, {alert: ArgoCDTokenRenewal}]}}}
    server: {resources: {limits: {cpu: 1, memory: 100M}}, pdb: {minAvailable: 2}, autoscaling: {minReplicas: 8}}
    redis-ha: {podDisruptionBudget: {minAvailable: 2}, sentinel: {resources: {limits: {memory: 16Mi}}}, haproxy: {deploymentStrategy: {type: Recreate}}}
  gives:
    global.topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}]
    configs.cm.resource.customizations.health.argoproj.io_Application: ""
    configs.cm.resource.customizations.health.networking.k8s.io_Ingress: null
    controller.pdb.enabled: true
    controller.metrics.rules.spec: [{alert: ArgoAppMissing}, {alert: ArgoCDSync}, {alert: ArgoCDTokenRenewal}]
    server.resources.requests: {cpu: 100m, memory: 100M}
    server.pdb: {enabled: true, minAvailable: 2}
    server.autoscaling.maxReplicas: 8
    redis-ha.podDisruptionBudget: {minAvailable: 2}
    redis-ha.sentinel.resources.requests.memory: 16Mi
    redis-ha.haproxy.deploymentStrategy: {type: Recreate}

what cannot give way is named:
  inputs: {extra_accounts: [ci], role: a, high_availability: {enabled: true, server: {autoscaling: {enabled: true}}}}
  values:
    configs: {secret: {argocdServerAdminPassword: hash}, cm: {accounts.ci: login}}
    controller: {hostNetwork: true, networkPolicy: {create: false}}
    repoServer: {serviceAccount: {create: false}}
    server:
      replicas: 3
      service: {type: LoadBalancer}
      ingress: {path: /cd, tls: true, extraHosts: [{name: b.test}], extraTls: [{hosts: [b.test], secretName: b}]}
  says: [admin_enabled, lacks apiKey, controller.hostNetwork, controller.networkPolicy.create, annotate no account, server.replicas, plain HTTP, server.ingress.path, puts every host]

a server with TLS behind the module's Ingress, and a url outside the root path, are named:
  values: {configs: {cm: {url: "https://cd.test"}, params: {server.insecure: false, server.rootpath: /cd}}}
  says: [The server speaks TLS, lacks the path]

an unused certificate is named, and a reference into argocd-secret stays one:
  inputs: {cluster_issuer: "{{ a }}", oidc: {issuer: "https://sso.test", clientID: a, clientSecret: $oidc.sso.clientSecret}}
  values: {server: {certificate: {enabled: true}}}
  says: [nothing serves]
  gives:
    server.ingress.annotations.cert-manager.io/cluster-issuer: "{{`{{`}} a }}"
    foreign_keys: [oidc.sso.clientSecret]
    configs.cm.oidc.config: |
      "clientID": "a"
      "clientSecret": "$oidc.sso.clientSecret"
      "issuer": "https://sso.test"
      "name": "OIDC"

settings of an Ingress that a gateway replaces are named:
  inputs: {gateway: {name: public}, ingress: {class: nginx}}
  says: [takes the place]
  gives: {server.httproute.hostnames: [argocd.apps.blue.example.test, argocd.apps.example.test]}

fields of ingress that values overrule are named:
  inputs: {ingress: {tls_secret: own, cluster_issuer: ca}}
  values: {server: {ingress: {tls: true, annotations: {cert-manager.io/issuer: own}}}}
  says: [tls_secret has no effect, cluster_issuer has no effect]

a url of an extra host moves nothing:
  values: {configs: {cm: {url: "https://cd.test"}}, server: {ingress: {extraHosts: [{name: cd.test}]}}}
  gives: {url: "https://cd.test", server.ingress.hostname: argocd.apps.blue.example.test}

a null Ingress needs no class, and a setting may be spelt twice:
  inputs: {hostname: cd.test}
  values: {server: {ingress: null}, configs: {params: {server.insecure: true, server: {insecure: true}}}}
  gives: {lacks_class: false}

a templated host is named:
  values: {server: {ingress: {hostname: "cd.{{ .Values.global.domain }}"}}}
  says: [is a template]

a staging certificate casts no doubt on an issuer elsewhere:
  inputs: {cluster_issuer: letsencrypt-staging, oidc: {issuer: "https://sso.test", clientID: a}}
  gives: {trusts: true}

but it does on one in the cluster's domain:
  inputs: {cluster_issuer: letsencrypt-staging, oidc: {issuer: "https://sso.example.test", clientID: a}}
  gives: {trusts: false}
