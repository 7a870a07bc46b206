{{- /*
Reads the Job's input and the live objects into the state of the round. A key is "Kind/name".
  entries   Key => an entry of the inputs.
  removed   Key => whether its removal cascades, for each entry that is to go.
  live      Key => the object. Each also has `key`, `labels`, `annotations`, `finalizers`, `isDeleting`, and:
    record     What this Job stored on it (_write.tpl). It is empty unless the object is ours.
    children   The keys of the Applications and ApplicationSets that it deploys or generates.
    generator  The key of the ApplicationSet that generated it.
    parent     The key of another Application that deployed it.
    isClaimed  Whether that Application's source still has it.
    inherits   That Application's sync options, which count where the object sets none of its own.
*/}}
{{- define "world" }}
{{- $c := . }}
{{- $values := .root.Values }}
{{- $_ := set $c "namespace" .root.Release.Namespace }}
{{- $_ = set $c "now" (int64 $values.now) }}
{{- $_ = set $c "started" (.root.Files.Get "notes/started" | int64) }}
{{- $_ = set $c "input" (.root.Files.Get "input.json" | fromJson) }}
{{- $_ = set $c "entries" $c.input.objects }}
{{- $_ = set $c "removed" $c.input.removed }}
{{- if $values.destroy }}
  {{- range $key, $entry := $c.entries }}{{ $_ = set $c.removed $key $entry.cascade }}{{ end }}
  {{- $_ = set $c "entries" dict }}
{{- end }}

{{- $live := dict }}
{{- $_ = set $c "live" $live }}
{{- range $kind := list "AppProject" "ApplicationSet" "Application" }}
  {{- $list := get $values $kind | default "{}" | fromJson }}
  {{- with $list.Error }}{{ fail (print "The list of each " $kind " is damaged: " .) }}{{ end }}
  {{- range $list.items }}
    {{- $key := print $kind "/" .metadata.name }}
    {{- $_ = set $live $key . }}
    {{- $_ = set . "kind" $kind }}
    {{- $_ = set . "key" $key }}
    {{- $_ = set . "labels" (.metadata.labels | default dict) }}
    {{- $_ = set . "annotations" (.metadata.annotations | default dict) }}
    {{- $_ = set . "finalizers" (.metadata.finalizers | default list) }}
    {{- $_ = set . "isDeleting" (hasKey .metadata "deletionTimestamp") }}
    {{- $_ = set . "status" (.status | default dict) }}
    {{- $_ = set . "children" list }}
    {{- /* The record names its object, so that a copy under another name is not ours. */}}
    {{- $record := get .annotations "argocd-stack/entry" | default "{}" | fromJson | default dict }}
    {{- $_ = set . "record" (eq (toString $record.key) $key | ternary $record dict) }}
  {{- end }}
{{- end }}

{{- range $key, $object := $live }}
  {{- range .metadata.ownerReferences }}
    {{- $set := get $live (print .kind "/" .name) }}
    {{- if and $set (eq .kind "ApplicationSet") (eq .uid $set.metadata.uid) }}
      {{- $_ = set $object "generator" $set.key }}
      {{- $_ = set $set "children" (append $set.children $key) }}
    {{- end }}
  {{- end }}
  {{- if eq .kind "Application" }}
    {{- range .status.resources }}
      {{- if and (eq (toString .group) "argoproj.io") (eq (toString .namespace) $c.namespace) }}
        {{- /* An Application may list an object of this name in another cluster, so the object must name it too. */}}
        {{- $child := get $live (print .kind "/" .name) }}
        {{- if and $child (ne $child.key $key) (eq (include "tracker" $child) $object.metadata.name) }}
          {{- $_ = set $child "parent" $key }}
          {{- $_ = set $child "isClaimed" (not .requiresPruning) }}
          {{- $_ = set $child "inherits" (($object.spec.syncPolicy).syncOptions | default list) }}
          {{- if ne .kind "AppProject" }}{{ $_ = set $object "children" (append $object.children $child.key) }}{{ end }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{- /* Takes an object. Prints the name of the Application that its tracking annotation or label names. */}}
{{- define "tracker" }}
{{- coalesce
  (get .annotations "argocd.argoproj.io/tracking-id" | splitList ":" | first)
  (get .labels "argocd.argoproj.io/instance")
  (get .labels "app.kubernetes.io/instance") | default "" }}
{{- end }}

{{- /*
Takes $c, an object, and the name of a template that prints something for a child to leave out, or "". Sets
$c.tree to the object and all that descend from it. Other entries are left out, since they stand for themselves.
*/}}
{{- define "tree" }}
{{- $c := first . }}
{{- $skips := last . }}
{{- $top := index . 1 }}
{{- $tree := dict $top.key $top }}
{{- $level := list $top }}
{{- range until 20 }}
  {{- $parents := $level }}
  {{- $level = list }}
  {{- range $parents }}
    {{- range $key := .children }}
      {{- $child := get $c.live $key }}
      {{- if not (or (hasKey $tree $key) (hasKey $c.entries $key) (and $skips (include $skips $child))) }}
        {{- $_ := set $tree $key $child }}
        {{- $level = append $level $child }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if not $level }}{{ break }}{{ end }}
{{- end }}
{{- $_ := set $c "tree" $tree }}
{{- end }}

{{- /* Takes an object. A short digest of its name and spec. */}}
{{- define "fingerprint" }}{{ print .key (toJson .spec) | sha1sum | trunc 10 }}{{ end }}

{{- /* Takes an Application or an entry. Prints something if Argo CD syncs it by itself. */}}
{{- define "isAutomated" }}
{{- $automated := get (.spec.syncPolicy | default dict) "automated" }}
{{- if and (kindIs "map" $automated) (ne (toString $automated.enabled) "false") }}yes{{ end }}
{{- end }}

{{- /* Takes an object. Prints something if it is an ApplicationSet with a cluster generator. */}}
{{- define "readsClusters" }}{{ if contains "\"clusters\":" (toJson .spec.generators) }}yes{{ end }}{{ end }}

{{- /* Takes an Application. Prints something if it deploys to this cluster. */}}
{{- define "isLocal" }}
{{- if has (coalesce .spec.destination.name .spec.destination.server) (list "in-cluster" "https://kubernetes.default.svc") }}yes{{ end }}
{{- end }}
