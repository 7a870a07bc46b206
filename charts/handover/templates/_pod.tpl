{{/* The instance label must differ from Argo CD's, or label tracking would prune these objects. */}}
{{- define "handover.selector" -}}
app.kubernetes.io/name: {{ .name }}
app.kubernetes.io/instance: {{ .root.Release.Name }}
{{- end }}

{{- define "handover.metadata" -}}
name: {{ .name }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{- include "handover.selector" . | nindent 2 }}
{{- end }}

{{- define "handover.timerName" }}argocd-handover-timer-{{ .Release.Revision }}{{ end }}

{{/*
A pod template that runs one of the scripts on the Argo CD image.
Takes root, name, script, input (a ConfigMap), annotations, env, and further fields for the pod and container.
*/}}
{{- define "handover.pod" -}}
{{- $shared := .root.Values.pod -}}
metadata:
  labels: {{ toJson (merge (include "handover.selector" . | fromYaml) $shared.labels) }}
  annotations: {{ toJson (merge (dict "checksum/script" (.root.Files.Get (print "files/" .script) | sha256sum)) .annotations $shared.annotations) }}
spec:
  {{- toYaml (merge .pod $shared.spec) | nindent 2 }}
  containers:
    - name: {{ trimSuffix ".sh" .script }}
      image: {{ $shared.image | quote }}
      imagePullPolicy: {{ $shared.imagePullPolicy }}
      args: [bash, /scripts/{{ .script }}]
      env:
        - {name: HOME, value: /tmp}
        - {name: NAMESPACE, value: {{ .root.Release.Namespace | quote }}}
        {{- range $name, $value := .env }}
        - {name: {{ $name }}, value: {{ quote $value }}}
        {{- end }}
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {memory: 256Mi}
      securityContext:
        runAsNonRoot: true
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
      {{- toYaml .container | nindent 6 }}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        - {name: scripts, mountPath: /scripts}
        - {name: input, mountPath: /input}
  volumes:
    - {name: tmp, emptyDir: {}}
    - {name: scripts, configMap: {name: argocd-handover-scripts}}
    - {name: input, configMap: {name: {{ .input }}}}
{{- end }}
