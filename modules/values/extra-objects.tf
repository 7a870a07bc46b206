# Takes the Secrets out of extraObjects.

locals {
  has_extra_objects = try(local.facts["extraObjects"].kind, "") == "list"
  extra_objects = concat([], [
    for path in ["extraObjects"] : [for index in range(nonsensitive(sensitive(length(local.nodes[path].value)))) : local.nodes[path].value[index]]
    if local.has_extra_objects
  ]...)

  # A Secret without content, such as a service account's token, can stay with the chart.
  is_extra_secret = [
    for object in local.extra_objects :
    can(length([object.kind])) && !can(length([[0][object.kind == "Secret" ? 1 : 0]])) &&
    (can(length([object.data])) || can(length([object.stringData])))
  ]
  extra_secret_objects = {
    for index, object in local.extra_objects : "extraObjects[${index}]" => object if local.is_extra_secret[index]
  }
  other_objects = [for index, object in local.extra_objects : object if !local.is_extra_secret[index]]

  extra_secrets = [
    for source, object in local.extra_secret_objects : {
      source      = source
      name        = nonsensitive(sensitive(try(coalesce(tostring(object.metadata.name)), "")))
      by_label    = can(length([object.metadata.labels["argocd.argoproj.io/secret-type"]]))
      type        = try(coalesce(tostring(object.type)), "Opaque")
      labels      = try({ for key, value in object.metadata.labels : key => tostring(value) }, {})
      annotations = try({ for key, value in object.metadata.annotations : key => tostring(value) }, {})
      data = merge(
        try({ for key, value in object.data : key => base64decode(value) }, {}),
        try({ for key, value in object.stringData : key => tostring(value) }, {}),
      )
    }
  ]

  extra_object_problems = flatten([
    can(local.given["extraObjects"]) && contains(["map", "scalar"], try(local.facts["extraObjects"].kind, "")) ? ["extraObjects must be a list."] : [],
    [
      for index, object in local.extra_objects :
      "extraObjects[${index}] holds a Secret as text or inside a List, which would be readable in the Application. Give the Secret as an object of its own, and Terraform creates it."
      if !can(length([[0][try(
        yamldecode(object).kind == "Secret",
        length(regexall("(?m)^[\"']?kind[\"']?: *[\"']?Secret[\"']?\\s*(#.*)?$", object)) > 0,
        contains(object.items[*].kind, "Secret"),
        false,
      ) ? 1 : 0]]))
    ],
    [
      for source, object in local.extra_secret_objects : [
        for problem, found in {
          "is a Secret for another namespace. Create it with a kubernetes_secret_v1 resource." = !can(length([
            [0][try(contains([var.namespace, ""], object.metadata.namespace) || strcontains(object.metadata.namespace, ".Release.Namespace"), true) ? 0 : 1]
          ]))
          "is a Secret whose data is not base64 of UTF-8 text. Use stringData, or a kubernetes_secret_v1 resource for binary data." = !can(length([
            [for value in try(values(object.data), []) : base64decode(value)]
          ]))
          "is a Secret whose stringData holds more than text. Encode each value with yamlencode() or jsonencode()." = !can(length([
            [for value in try(values(object.stringData), []) : "-${value}"]
          ]))
          "is a Secret with a Helm template in it, which Terraform cannot evaluate. Write the values out." = !can(length([
            [0][length(regexall("\\{\\{.*\\}\\}", try(join("\n", values(object.stringData)), ""))) > 0 ? 1 : 0]
          ]))
        } : "${source} ${problem}" if found
      ]
    ],
  ])
}
