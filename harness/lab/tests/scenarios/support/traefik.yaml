apiVersion: v1
kind: Namespace
metadata: { name: traefik }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: traefik
  annotations: { ingressclass.kubernetes.io/is-default-class: "true" }
spec: { controller: traefik.io/ingress-controller }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: traefik, namespace: traefik }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: traefik }
rules:
  - apiGroups: ["", discovery.k8s.io, networking.k8s.io]
    resources: [endpointslices, ingressclasses, ingresses, nodes, secrets, services]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses/status]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: traefik }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: traefik }
subjects: [{ kind: ServiceAccount, name: traefik, namespace: traefik }]
---
apiVersion: v1
kind: Service
metadata: { name: traefik, namespace: traefik }
spec:
  type: NodePort
  selector: { app: traefik }
  ports: [{ name: websecure, port: 443, targetPort: 8443, nodePort: 30443 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: traefik, namespace: traefik }
spec:
  selector:
    matchLabels: { app: traefik }
  template:
    metadata:
      labels: { app: traefik }
    spec:
      serviceAccountName: traefik
      # Scenarios drain and stop the workers.
      nodeSelector: { node-role.kubernetes.io/control-plane: "" }
      securityContext: { runAsUser: 65532 }
      terminationGracePeriodSeconds: 1
      containers:
        - name: traefik
          image: "{image}"
          # With no request, it gets no CPU while other pods start, and calls time out.
          resources: { requests: { cpu: 400m } }
          args:
            - --entryPoints.websecure.address=:8443
            - --entryPoints.websecure.http.tls=true
            - --providers.{provider}=true
            # Argo CD calls an Ingress healthy only once its status has an address.
            - --providers.kubernetesIngress.ingressEndpoint.ip=127.0.0.1
            - --providers.providersThrottleDuration=100ms
            - --global.checkNewVersion=false
            - --global.sendAnonymousUsage=false
            - --ping=true
            - --accessLog=true
          readinessProbe:
            httpGet: { path: /ping, port: 8080 }
            periodSeconds: 1
            timeoutSeconds: 10
