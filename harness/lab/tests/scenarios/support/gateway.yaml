apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: traefik-gateways }
rules:
  - { apiGroups: [""], resources: [configmaps, namespaces], verbs: [get, list, watch] }
  - { apiGroups: [gateway.networking.k8s.io], resources: ["*"], verbs: [get, list, watch, update] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: traefik-gateways }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: traefik-gateways }
subjects: [{ kind: ServiceAccount, name: traefik, namespace: traefik }]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: { name: traefik }
spec: { controllerName: traefik.io/gateway-controller }
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: public, namespace: traefik }
spec:
  gatewayClassName: traefik
  listeners:
    - name: open
      hostname: localhost
      port: 8443
      protocol: HTTPS
      tls: { mode: Terminate, certificateRefs: [{ group: "", kind: Secret, name: gateway-tls }] }
      allowedRoutes: { namespaces: { from: All } }
    - name: closed
      port: 8443
      protocol: HTTPS
      tls: { mode: Terminate, certificateRefs: [{ group: "", kind: Secret, name: gateway-tls }] }
      allowedRoutes: { namespaces: { from: Same } }
