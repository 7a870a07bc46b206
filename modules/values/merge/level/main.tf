# Merges one depth of the values. It avoids try(), lookup() and conditionals, through which an unknown or
# sensitive leaf would spread to its parents. docs/architecture.md explains the idioms that it uses instead.
# One more is used here: `[VALUE] == {}` is always known, and is sensitive if anything inside VALUE is.

locals {
  offers = {
    for path, contender in var.contenders : path => [
      for offer in contender.offers : {
        layer = offer.layer
        value = offer.value
        kind = (
          !can(length([[0][offer.value == null ? 1 : 0]])) ? "null" :
          can(length([tostring(offer.value)])) && !can(length([keys(offer.value)])) ? "scalar" :
          can(length([regex("not a number", length(offer.value))])) ? "unknown" :
          can(length([keys(offer.value)])) ? "map" : "list"
        )
      }
    ]
  }

  # An offer is one layer's value for a path. The last offer wins, and is merged with the offers of the same
  # kind that come straight before it. This is the index of the first of those.
  first_winner = {
    for path, offers in local.offers : path => max(0, [
      for index, offer in offers : index + 1 if offer.kind != offers[length(offers) - 1].kind
    ]...)
  }

  # The offers to merge. If a map or list follows an unknown value, the two may have to be merged at apply, so
  # the unknown value stands for the result.
  winners = {
    for path, offers in local.offers : path => [
      [offers[max(0, local.first_winner[path] - 1)]],
      slice(offers, local.first_winner[path], length(offers)),
      ][
      offers[max(0, local.first_winner[path] - 1)].kind == "unknown" &&
      contains(["map", "list"], offers[length(offers) - 1].kind) ? 0 : 1
    ]
  }

  # The members of the winning maps, by key. If a map is sensitive, its members stay so but its keys are
  # revealed.
  members = {
    for path, winners in local.winners : path => {
      for member in concat([], [
        for winner in winners : [
          for key in nonsensitive(sensitive(keys(winner.value))) :
          { key = key, layer = winner.layer, value = winner.value[key] }
        ]
      ]...) : member.key => { layer = member.layer, value = member.value }...
    } if winners[0].kind == "map" && !var.deepest
  }

  member_paths = {
    for path, members in local.members : path => {
      for key in keys(members) : key => format(
        "%s%s", path == "" ? "" : "${path}.", can(regex("^[\\w-]+$", key)) ? key : jsonencode(key)
      )
    }
  }

  values = merge(
    { for path, winners in local.winners : path => winners[length(winners) - 1].value },
    {
      for path, winners in local.winners :
      path => concat([], [for winner in winners : [for item in winner.value : item]]...)
      if winners[0].kind == "list"
    },
    {
      for path, member_paths in local.member_paths :
      path => { for key, member_path in member_paths : key => var.below[member_path].value }
    },
  )
}
