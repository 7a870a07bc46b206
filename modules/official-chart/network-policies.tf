# NetworkPolicies that add to the official chart's own. Those leave out replicated Redis and Istio's
# ambient mode, and cover the ApplicationSet and notifications controllers only under some settings.
# Every optional component gets one, since a wrapper chart's own values may turn it on.

locals {
  wants_policies = var.enabled && try(tobool(var.values.global.networkPolicy.create) == true, false)

  redis_clients = ["application-controller", "repo-server", "server"]

  # Who may connect to each component: its clients to any port, the pods of every namespace to its
  # cluster_ports, and anyone to its public ports. Istio's ambient mode carries all traffic through port 15008,
  # so a component that has clients must not list that port under cluster_ports.
  components = {
    application-controller    = { cluster_ports = ["metrics", 15008] }
    applicationset-controller = { cluster_ports = ["metrics", 15008], public_ports = ["webhook"] }
    notifications-controller  = { cluster_ports = ["metrics", 15008] }
    repo-server               = { cluster_ports = ["metrics"], clients = ["application-controller", "applicationset-controller", "notifications-controller", "server"] }
    redis                     = { cluster_ports = ["metrics"], clients = local.redis_clients }
    redis-ha                  = { cluster_ports = ["exporter-port"], clients = concat(local.redis_clients, ["redis-ha", "redis-ha-haproxy"]) }
    redis-ha-haproxy          = { cluster_ports = ["metrics-port"], clients = local.redis_clients }
    dex-server                = { cluster_ports = ["metrics"], clients = ["server"] }
    commit-server             = { cluster_ports = ["metrics"], clients = ["application-controller"] }
  }

  selectors = merge(
    { for name in concat(keys(local.components), ["server"]) : name => { matchLabels = { "app.kubernetes.io/name" = "argocd-${name}" } } },
    { for name in ["redis-ha", "redis-ha-haproxy"] : name => { matchLabels = { app = name, release = "argocd" } } },
  )

  policies = [
    for name, component in local.components : {
      apiVersion = "networking.k8s.io/v1"
      kind       = "NetworkPolicy"
      metadata   = { name = "argocd-stack-${name}", labels = { "app.kubernetes.io/part-of" = "argocd" } }
      spec = {
        podSelector = local.selectors[name]
        policyTypes = ["Ingress"]
        ingress = concat(
          [for clients in try([component.clients], []) : { from = [for client in clients : { podSelector = local.selectors[client] }] }],
          [for port in try(component.public_ports, []) : { ports = [{ port = port, protocol = "TCP" }] }],
          [
            { from = [{ namespaceSelector = {} }], ports = [for port in component.cluster_ports : { port = port, protocol = "TCP" }] },
            # In ambient mode, the kubelet's probes come from this link-local address.
            { from = [{ ipBlock = { cidr = "169.254.7.127/32" } }] },
          ],
        )
      }
    } if local.wants_policies
  ]
}
