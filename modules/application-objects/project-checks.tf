# What is wrong in a project that fits the schema. Kubernetes would store each of these, but the role or window
# would not do what it says, and Argo CD's API would refuse to edit the project or to issue its tokens.

locals {
  projects = {
    for path, entry in local.entries : entry.name => merge({ sourceRepos = [], destinations = [], roles = [], syncWindows = [] }, local.specs[path])
    if entry.kind == "AppProject"
  }

  project_resources = ["applications", "applicationsets", "clusters", "exec", "logs", "repositories"]

  role_problems = concat(
    [
      for name, project in local.projects : [
        for position, role in project.roles : [
          for problem, found in {
            "name must be letters, digits, and inner \"-\" or \"_\"."                = !can(regex("^[a-zA-Z0-9]([-\\w]*[a-zA-Z0-9])?$", role.name))
            "name is used twice."                                                    = index(project.roles[*].name, role.name) != position
            "groups has a name with a comma. Put it in double quotes of its own."    = anytrue([for group in try(role.groups, []) : can(regex("^[^\"].*,", group))])
            "groups has a name that is empty, has a line break, or ends in a space." = anytrue([for group in try(role.groups, []) : can(regex("^$|^\\s|\\s$|[\\r\\n]", group))])
          } : "projects.${name}.roles[${position}].${problem}" if !can(length([[0][found ? 1 : 0]]))
        ]
      ]
    ],
    [
      for name, project in local.projects : [
        for position, role in project.roles : [
          for line, parts in [for policy in try(role.policies, []) : [for part in split(",", policy) : trimspace(part)]] : [
            for problem, found in {
              "be one line: \"p, proj:${name}:${role.name}, RESOURCE, ACTION, ${name}/NAME, allow\"" = length(parts) != 6 || parts[0] != "p"
              "have the subject proj:${name}:${role.name}"                                           = try(parts[1] != "proj:${name}:${role.name}", false)
              "have one of these resources: ${join(", ", local.project_resources)}"                  = try(!contains(local.project_resources, parts[2]), false)
              "have the action get, create, update, delete, sync, override, action/... or *"         = try(length(regexall("^(\\*|get|create|update|delete|sync|override|(action|update|delete)/.*)$", parts[3])) == 0, false)
              "have an object of its own project, such as ${name}/*"                                 = try(!startswith(parts[4], "${name}/"), false)
              "end with allow or deny"                                                               = try(!contains(["allow", "deny"], parts[5]), false)
            } : "projects.${name}.roles[${position}].policies[${line}] must ${problem}." if found
          ]
        ]
      ]
    ],
  )

  window_problems = [
    for name, project in local.projects : [
      for position, window in project.syncWindows : [
        for problem, found in {
          ".kind must be allow or deny."                                          = !contains(["allow", "deny"], try(window.kind, ""))
          ".schedule must be a cron line of five fields, such as \"0 22 * * *\"." = !can(regex("^\\s*((CRON_)?TZ=\\S+\\s+)?(\\S+\\s+){4}\\S+\\s*$", window.schedule))
          ".duration must be in hours or minutes, such as \"8h\" or \"1h30m\"."   = !can(regex("^(\\d*\\.?\\d+(ms|s|m|h))+$", window.duration))
          " applies to nothing. Give applications, namespaces or clusters."       = alltrue([for field in ["applications", "namespaces", "clusters"] : try(length(window[field]), 0) == 0])
        } : "projects.${name}.syncWindows[${position}]${problem}" if !can(length([[0][found ? 1 : 0]]))
      ]
    ]
  ]

  # The entries are made after the handover, which needs its project first. Argo CD makes `default` by itself.
  own_project_problems = [
    for name, project in local.projects : [
      for problem, found in {
        "is the argocd_project, which must exist before the entries of projects are made. Keep it in argocd_projects, or unset argocd_project." = name != "default"
        "is the argocd_project, so its clusterResourceWhitelist must allow Argo CD's CRDs and cluster roles. Unset argocd_project, and Argo CD gets a project of its own." = (
          name == "default" && var.cluster_wide && try(length(project.clusterResourceWhitelist), 0) == 0
        )
      } : "projects.${name} ${problem}" if found && name == var.argocd_project
    ]
  ]
}
