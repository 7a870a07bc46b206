# How Argo CD, the charts and Kubernetes read a value. Text that `pattern` does not match is misread, and `write` says
# what to give instead. A type with `yaml` is a nested document: a list, a map, or a map of maps. Its `fields` are
# those of each entry, with the shape of each.

anything: {pattern: '', write: anything}
# A list or map in place of text is read as `structure`, which nothing matches.
text: {pattern: '', write: text}
structure: {pattern: '', inverted: true, write: 'text, not a list or map'}

# Argo CD reads switches in four ways. The first two compare the text with one word.
onlyTrue:
  pattern: '^(true|(?i:false|no|off|0))$'
  write: true or false, in lower case. Anything but true counts as false
onlyFalse:
  pattern: '^(false|(?i:true|yes|on|1))$'
  write: true or false, in lower case. Anything but false counts as true
switch: {pattern: '^(1|t|T|true|True|TRUE|0|f|F|false|False|FALSE)$', write: true or false}
anyCaseSwitch: {pattern: '^(?i:true|false)$', write: true or false}

integer: {pattern: '^[-+]?(\d[\d_]*|0[xXoObB][\da-fA-F_]+)$', write: 'a whole number, without a unit'}
count: {pattern: '^\+?\d+$', write: 'a whole number, without a unit'}
upTo1000: {pattern: '^([1-9]\d{0,2}|1000)$', write: a whole number from 1 to 1000}
number: {pattern: '^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$', write: a number}
quantity:
  pattern: '^\s*[-+]?(\d+\.?\d*|\.\d+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?\d+)?\s*$'
  write: a Kubernetes quantity, such as 500m, 100M or 1Gi

# Flags take Go's durations. Variables take those or whole days, and a few settings take one unit only.
duration:
  pattern: '^[-+]?(0|((\d+\.?\d*|\.\d+)(ns|[uµμm]s|[smh]))+)$'
  write: a duration with its unit, such as 30s, 5m or 1h30m
durationOrDays:
  pattern: '^(0|\d+d|((\d+\.?\d*|\.\d+)(ns|[uµμm]s|[smh]))+)$'
  write: a duration with its unit, such as 30s, 5m or 1h30m
oneUnit: {pattern: '^\d+[smhd]$', write: 'a whole number with one unit, such as 90m, 24h or 7d'}
# Argo CD documents 180, which it cannot read, but which is also its default.
gracePeriod:
  pattern: '^(0|180|\d+d|((\d+\.?\d*|\.\d+)(ns|[uµμm]s|[smh]))+)$'
  write: a duration with its unit, such as 300s, in spite of the name
scrapeDuration:
  pattern: '^(0|(\d+y)?(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?)$'
  write: a duration with its unit, such as 30s

url: {pattern: '^(?i:https?)://\S+$', write: 'a URL that starts with https:// or http://'}
address: {pattern: '^(\w+:///?)?\S+:\d+$', write: 'HOST:PORT'}
commaList: {pattern: '^\s*([^\s,\["''][^\s,"'']*)?(\s*,\s*[^\s,"'']*)*\s*$', write: 'one text with commas between the items'}
namespaces:
  pattern: '^\s*((/.*/|[-\w*?!{}\[\].]*[-\w*?}]|[-\w*?]+\[[^,]*\])\s*(,\s*|$))*$'
  write: one text with commas between the namespaces
pairs: {pattern: '^[^=,]+=[^=,]*(,[^=,]+=[^=,]*)*$', write: 'KEY=VALUE,KEY=VALUE with no further ='}
labelKey: {pattern: '^([a-z\d]([-a-z\d.]*[a-z\d])?/)?[A-Za-z\d]([-\w.]{0,61}[A-Za-z\d])?$', write: the key of a Kubernetes label}

capabilities:
  pattern: '^\s*(login|apiKey)?\s*(,\s*(login|apiKey)?\s*)*$'
  write: login, apiKey or "login, apiKey", in this letter case
logLevel: {pattern: '^(?i:trace|debug|info|warn|warning|error|fatal|panic)$', write: 'debug, info, warn or error'}
logFormat: {pattern: '^(?i:text|json)$', write: text or json}
trackingMethod: {pattern: '^(annotation|label|annotation\+label)$', write: 'annotation, label or annotation+label'}
respectRBAC: {pattern: '^(normal|strict)$', write: normal or strict}
bannerPosition: {pattern: '^(top|bottom|both)$', write: 'top, bottom or both'}
compression: {pattern: '^(gzip|none)$', write: gzip or none}
sharding: {pattern: '^(legacy|round-robin|consistent-hashing)$', write: 'legacy, round-robin or consistent-hashing'}
setPolicy: {pattern: '^(sync|create-only|create-update|create-delete)$', write: 'sync, create-only, create-update or create-delete'}
tlsVersion: {pattern: '^1\.[0-3]$', write: '"1.2" or "1.3"'}
ciphers: {pattern: '^TLS_\w+(:TLS_\w+)*$', write: 'names of cipher suites with colons between them'}
unmounted: {pattern: '^(?i:false)$', write: 'nothing here, since neither chart gives this key to its container'}

pullPolicy: {pattern: '^(Always|IfNotPresent|Never)$', write: 'Always, IfNotPresent or Never'}
serviceType: {pattern: '^(ClusterIP|NodePort|LoadBalancer|ExternalName)$', write: 'ClusterIP, NodePort or LoadBalancer'}
pathType: {pattern: '^(Prefix|Exact|ImplementationSpecific)$', write: 'Prefix, Exact or ImplementationSpecific'}
dnsPolicy:
  pattern: '^(ClusterFirst|ClusterFirstWithHostNet|Default|None)$'
  write: ClusterFirst, ClusterFirstWithHostNet, Default or None
affinityPreset: {pattern: '^(none|soft|hard)$', write: 'none, soft or hard'}
ingressController: {pattern: '^(generic|aws|gke)$', write: 'generic, aws or gke'}
# The highest mode is 511. The modes that are left out of decimalMode make sense only as octal numbers.
fileMode:
  pattern: '^(\d\d?|[1-4]\d\d|50\d|51[01])$'
  write: &octal the mode as a decimal number. Octal 0755 is 493, 0644 is 420, 0440 is 288 and 0400 is 256. HCL and yamldecode() read 0755 as 755
decimalMode: {pattern: '^(400|404|440|444|500)$', inverted: true, write: *octal}

yamlMap: {yaml: map, write: YAML text that holds a map}
urls: {yaml: list, items: '^(?i:https?)://\S+$', write: 'YAML text that holds a list of URLs, each with https:// or http://'}
resourceFilters:
  yaml: list
  fields: {apiGroups: list, kinds: list, clusters: list}
  write: YAML text that holds a list of maps, whose apiGroups, kinds and clusters are lists. A * needs quotes
ignoredFields:
  yaml: map
  fields: {jsonPointers: list, jqPathExpressions: list, managedFieldsManagers: list}
  write: YAML text that holds a map, whose jsonPointers, jqPathExpressions and managedFieldsManagers are lists
knownTypes: {yaml: list, fields: {field: text, type: text}, write: YAML text that holds a list of maps with field and type}
actions:
  yaml: map
  fields: {discovery.lua: text, definitions: list of maps, mergeBuiltinActions: switch}
  write: YAML text that holds a map with discovery.lua and a list of definitions
customizations:
  yaml: maps
  fields:
    health.lua: text
    health.lua.useOpenLibs: switch
    actions: text
    ignoreDifferences: text
    ignoreResourceUpdates: text
    knownTypeFields: list of maps
  write: YAML text that holds a map for each GROUP/KIND, whose health.lua, actions and ignoreDifferences are text again
compareOptions:
  yaml: map
  fields: {ignoreAggregatedRoles: switch, ignoreResourceStatusField: text, ignoreDifferencesOnResourceUpdates: switch}
  write: YAML text that holds a map, whose switches have no quotes
links:
  yaml: list
  fields: {url: text, title: text, description: text, icon.class: text, if: text}
  write: YAML text that holds a list of maps with url and title
globalProjects:
  yaml: list
  fields: {projectName: text, labelSelector: map}
  write: YAML text that holds a list of maps with projectName and labelSelector
# modules/oidc-config checks the other fields.
oidc:
  yaml: map
  fields: {enablePKCEAuthentication: switch, enableUserInfoGroups: switch, skipAudienceCheckWhenTokenHasNoAudience: switch}
  hasOtherFields: true
  write: YAML text that holds a map, whose switches have no quotes
