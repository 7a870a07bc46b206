# The CRDs, in a short notation that templates/crds.yaml expands into OpenAPI. A shape is one of:
#   a name from `leaves`    that OpenAPI schema      [T]         a list of T
#   a name from `types`     that shape               {"*": T}    a map of T
#   {a: T, b!: T}           an object, where ! marks a required field
# The API server prunes the fields that an object in a `spec` does not list.

# The newest line of Argo CD whose fields are all listed, with those of each line back to 2.12.
# For a later line the CRDs keep unknown fields, so that its new ones are not lost.
completeThrough: "3.5"

kinds:
  - kind: Application
    shortNames: [app, apps]
    fields: {spec!: ApplicationSpec, operation: Operation, status: object}
    columns:
      - {name: Sync Status, type: string, jsonPath: .status.sync.status}
      - {name: Health Status, type: string, jsonPath: .status.health.status}
      - {name: Revision, type: string, jsonPath: .status.sync.revision, priority: 10}
      - {name: Project, type: string, jsonPath: .spec.project, priority: 10}
  - kind: ApplicationSet
    shortNames: [appset, appsets]
    fields: {spec!: ApplicationSetSpec, status: object}
    subresources: {status: {}}
  - kind: AppProject
    shortNames: [appproj, appprojs]
    fields: {spec!: ProjectSpec, status: object}

leaves:
  string: {type: string}
  boolean: {type: boolean}
  integer: {type: integer, format: int64}
  intOrString: {x-kubernetes-int-or-string: true}
  any: {x-kubernetes-preserve-unknown-fields: true}
  object: {type: object, x-kubernetes-preserve-unknown-fields: true}
  shortText: {type: string, maxLength: 255}
  pathBelowRoot: {type: string, minLength: 1, pattern: "^.{2,}|[^./]$"}
  applicationsSync: {type: string, enum: [create-only, create-update, create-delete, sync]}

types:
  Strings: {"*": string}
  NameValue: {name!: string, value!: string}
  Destination: {name: string, namespace: string, server: string}
  Retry: {limit: integer, refresh: boolean, backoff: {duration: string, factor: integer, maxDuration: string}}

  ApplicationSpec: &applicationSpec
    project!: string
    destination!: Destination
    source: Source
    sources: [Source]
    sourceHydrator:
      drySource!: {repoURL!: string, path!: string, targetRevision!: string, directory: Directory, helm: Helm, kustomize: Kustomize, plugin: Plugin}
      syncSource!: {path!: pathBelowRoot, targetBranch!: string, repoURL: string}
      hydrateTo: {targetBranch!: string}
    syncPolicy:
      automated: {enabled: boolean, prune: boolean, selfHeal: boolean, allowEmpty: boolean}
      syncOptions: [string]
      retry: Retry
      managedNamespaceMetadata: {labels: Strings, annotations: Strings}
    ignoreDifferences:
      - {kind!: string, group: string, name: string, namespace: string, jsonPointers: [string], jqPathExpressions: [string], managedFieldsManagers: [string]}
    info: [NameValue]
    revisionHistoryLimit: integer
  Source: &source
    {repoURL!: string, targetRevision: string, tagPrefix: string, path: string, chart: string, name: string, ref: string,
     directory: Directory, helm: Helm, kustomize: Kustomize, plugin: Plugin}
  Directory:
    {recurse: boolean, include: string, exclude: string, disableExtensionFilter: boolean,
     jsonnet: {libs: [string], extVars: [JsonnetVariable], tlas: [JsonnetVariable]}}
  JsonnetVariable: {name!: string, value!: string, code: boolean}
  Helm:
    {releaseName: string, namespace: string, version: string, kubeVersion: string, apiVersions: [string],
     values: string, valuesObject: object, valueFiles: [string], ignoreMissingValueFiles: boolean,
     parameters: [{name: string, value: string, forceString: boolean}], fileParameters: [{name: string, path: string}],
     passCredentials: boolean, skipCrds: boolean, skipSchemaValidation: boolean, skipTests: boolean}
  Kustomize:
    {namespace: string, namePrefix: string, nameSuffix: string, version: string, kubeVersion: string, apiVersions: [string],
     commonLabels: Strings, forceCommonLabels: boolean, labelIncludeTemplates: boolean, labelWithoutSelector: boolean,
     commonAnnotations: Strings, forceCommonAnnotations: boolean, commonAnnotationsEnvsubst: boolean,
     components: [string], ignoreMissingComponents: boolean, images: [string],
     replicas: [{name!: string, count!: intOrString}], patches: [KustomizePatch]}
  KustomizePatch:
    {patch: string, path: string, options: {"*": boolean},
     target: {group: string, version: string, kind: string, name: string, namespace: string, labelSelector: string, annotationSelector: string}}
  Plugin: {name: string, env: [NameValue], parameters: [{name: string, string: string, array: [string], map: Strings}]}
  Operation:
    initiatedBy: {username: string, automated: boolean}
    info: [NameValue]
    retry: Retry
    sync:
      {revision: string, revisions: [string], source: object, sources: [object], manifests: [string],
       prune: boolean, dryRun: boolean, autoHealAttemptsCount: integer, syncOptions: [string],
       resources: [{kind!: string, name!: string, group: string, namespace: string}],
       syncStrategy: {apply: {force: boolean}, hook: {force: boolean}}}

  ProjectSpec:
    description: shortText
    sourceRepos: [string]
    sourceNamespaces: [string]
    destinations: [Destination]
    destinationServiceAccounts: [{server!: string, defaultServiceAccount!: string, namespace: string}]
    permitOnlyProjectScopedClusters: boolean
    clusterResourceWhitelist: [ClusterResource]
    clusterResourceBlacklist: [ClusterResource]
    namespaceResourceWhitelist: [GroupKind]
    namespaceResourceBlacklist: [GroupKind]
    orphanedResources: {warn: boolean, ignore: [{group: string, kind: string, name: string}]}
    roles:
      - {name!: string, description: string, groups: [string], policies: [string], jwtTokens: [{iat!: integer, exp: integer, id: string}]}
    signatureKeys: [{keyID!: string}]
    sourceIntegrity:
      git!: {policies!: [{repos!: [{url!: string}], gpg!: {mode!: string, keys!: [string]}}]}
    syncWindows:
      - {kind: string, description: string, schedule: string, duration: string, timeZone: string, manualSync: boolean,
         andOperator: boolean, syncOverrun: boolean, applications: [string], clusters: [string], namespaces: [string]}
  GroupKind: {group!: string, kind!: string}
  ClusterResource: {group!: string, kind!: string, name: string}

  ApplicationSetSpec:
    generators!: [Generator]
    template!: {metadata!: TemplateMetadata, spec!: ApplicationSpec}
    templatePatch: string
    goTemplate: boolean
    goTemplateOptions: [string]
    applyNestedSelectors: boolean
    syncPolicy: {applicationsSync: applicationsSync, preserveResourcesOnDeletion: boolean}
    preservedFields: {labels: [string], annotations: [string]}
    ignoreApplicationDifferences: [{name: string, jsonPointers: [string], jqPathExpressions: [string]}]
    strategy:
      type: string
      deletionOrder: string
      rollingSync: {steps: [{maxUpdate: intOrString, matchExpressions: [{key: string, operator: string, values: [string]}]}]}
  TemplateMetadata: {name: string, namespace: string, labels: Strings, annotations: Strings, finalizers: [string]}
  # A generator inside a matrix or a merge. Argo CD ignores its template, so that is not checked.
  NestedGenerator:
    selector: Selector
    list: &list {elements: [any], elementsYaml: string, template: object}
    clusters: &clusters {selector: Selector, flatList: boolean, values: Strings, template: object}
    clusterDecisionResource: &clusterDecisionResource
      <<: &polled {requeueAfterSeconds: integer, values: Strings, template: object}
      configMapRef!: string
      name: string
      labelSelector: Selector
    git: &git {<<: *polled, repoURL!: string, revision!: string, pathParamPrefix: string, directories: [GitPath], files: [GitPath]}
    plugin: &plugin {<<: *polled, configMapRef!: {name!: string}, input: {parameters: {"*": any}}}
    pullRequest: &pullRequest
      <<: *polled
      continueOnRepoNotFoundError: boolean
      filters: [{branchMatch: string, targetBranchMatch: string, titleMatch: string}]
      azuredevops: {organization!: string, project!: string, repo!: string, api: string, labels: [string], tokenRef: SecretKey}
      bitbucket: {owner!: string, repo!: string, api: string, basicAuth: BasicAuth, bearerToken: BearerToken}
      bitbucketServer: {api!: string, project!: string, repo!: string, basicAuth: BasicAuth, bearerToken: BearerToken, caRef: ConfigMapKey, insecure: boolean}
      gitea: {api!: string, owner!: string, repo!: string, labels: [string], tokenRef: SecretKey, insecure: boolean}
      github: {owner!: string, repo!: string, api: string, labels: [string], tokenRef: SecretKey, appSecretName: string}
      gitlab: {project!: string, api: string, labels: [string], pullRequestState: string, tokenRef: SecretKey, caRef: ConfigMapKey, insecure: boolean}
    scmProvider: &scmProvider
      <<: *polled
      cloneProtocol: string
      filters: [{repositoryMatch: string, branchMatch: string, labelMatch: string, pathsExist: [string], pathsDoNotExist: [string]}]
      awsCodeCommit: {region: string, role: string, allBranches: boolean, tagFilters: [{key!: string, value: string}]}
      azureDevOps: {organization!: string, teamProject!: string, accessTokenRef!: SecretKey, api: string, allBranches: boolean}
      bitbucket: {owner!: string, user!: string, appPasswordRef!: SecretKey, allBranches: boolean}
      bitbucketServer: {api!: string, project!: string, allBranches: boolean, basicAuth: BasicAuth, bearerToken: BearerToken, caRef: ConfigMapKey, insecure: boolean}
      gitea: {api!: string, owner!: string, allBranches: boolean, excludeArchivedRepos: boolean, tokenRef: SecretKey, insecure: boolean}
      github: {organization!: string, api: string, allBranches: boolean, excludeArchivedRepos: boolean, tokenRef: SecretKey, appSecretName: string}
      gitlab:
        {group!: string, api: string, topic: string, allBranches: boolean, includeSubgroups: boolean, includeSharedProjects: boolean,
         includeArchivedRepos: boolean, tokenRef: SecretKey, caRef: ConfigMapKey, insecure: boolean}
    matrix: any
    merge: any
  Generator:
    selector: Selector
    list: {<<: *list, template: GeneratorTemplate}
    clusters: {<<: *clusters, template: GeneratorTemplate}
    clusterDecisionResource: {<<: *clusterDecisionResource, template: GeneratorTemplate}
    git: {<<: *git, template: GeneratorTemplate}
    plugin: {<<: *plugin, template: GeneratorTemplate}
    pullRequest: {<<: *pullRequest, template: GeneratorTemplate}
    scmProvider: {<<: *scmProvider, template: GeneratorTemplate}
    matrix: {generators!: [NestedGenerator], template: GeneratorTemplate}
    merge: {generators!: [NestedGenerator], mergeKeys!: [string], template: GeneratorTemplate}
  # The tools' settings are not checked here. Spelt out for nine generators, they would double the CRD.
  GeneratorTemplate:
    metadata!: TemplateMetadata
    spec!: {<<: *applicationSpec, source: GeneratorSource, sources: [GeneratorSource], sourceHydrator: object}
  GeneratorSource: {<<: *source, directory: object, helm: object, kustomize: object, plugin: object}
  Selector: {matchLabels: Strings, matchExpressions: [{key!: string, operator!: string, values: [string]}]}
  GitPath: {path!: string, exclude: boolean}
  SecretKey: {secretName!: string, key!: string}
  ConfigMapKey: {configMapName!: string, key!: string}
  BasicAuth: {username!: string, passwordRef!: SecretKey}
  BearerToken: {tokenRef!: SecretKey}
