output "contenders" {
  description = "The `contenders` of the next level."
  value = merge({}, [
    for path, members in local.members : {
      for key, offers in members : local.member_paths[path][key] => {
        segments = concat(var.contenders[path].segments, [key])
        offers   = offers
      }
    }
  ]...)
}

output "nodes" {
  description = "By path, the merged value and facts about it. The facts are known at plan time and not sensitive."
  value = {
    for path, value in local.values : path => {
      value     = value
      segments  = var.contenders[path].segments
      kind      = local.winners[path][0].kind
      layer     = local.offers[path][length(local.offers[path]) - 1].layer
      leaf      = local.winners[path][0].kind != "map" || var.deepest
      sensitive = issensitive([value] == {})
      empty     = !can(length([[0][value == null || value == "" || value == {} ? 1 : 0]])) || (local.winners[path][0].kind == "list" && !can(length([value[0]])))
      on        = !can(length([[0][value == true || value == "true" ? 1 : 0]]))
      off       = !can(length([[0][value == false || value == "false" ? 1 : 0]]))
    }
  }
}

output "problems" {
  description = "Overlaps that cannot be merged."
  value = concat(
    flatten([
      for path, offers in local.offers : [
        for index, offer in offers :
        "${path}: a list cannot be merged over a ${offers[max(0, index - 1)].kind}. Give a value of the same kind, or set it to null in an earlier item."
        if offer.kind == "list" && contains(["scalar", "map"], offers[max(0, index - 1)].kind)
      ]
    ]),
    [
      for path, winners in local.winners :
      "${path}: two items set this map, and it is nested too deep to merge. Set it in one item only."
      if var.deepest && winners[0].kind == "map" && length(winners) > 1
    ],
  )
}
