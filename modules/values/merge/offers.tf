# Lists what each layer offers for each path. HCL has no recursion, so each depth is a local that takes the members
# of the maps one depth above. They are written out because a module call for each depth slows every plan.
#
# A map that is unknown until apply has no members yet. If a map is sensitive, its members stay so but its keys are
# revealed.

locals {
  depth_0 = [for index, layer in var.layers : { layer = index, segments = [], value = layer }]
  depth_1 = concat([], [for map in local.depth_0 : [
    for key in nonsensitive(sensitive(keys(map.value))) : { layer = map.layer, segments = concat(map.segments, [key]), value = map.value[key] }
  ] if can(length([keys(map.value)])) && !can(length([[][length(keys(map.value))]]))]...)
  depth_2 = concat([], [for map in local.depth_1 : [
    for key in nonsensitive(sensitive(keys(map.value))) : { layer = map.layer, segments = concat(map.segments, [key]), value = map.value[key] }
  ] if can(length([keys(map.value)])) && !can(length([[][length(keys(map.value))]]))]...)
  depth_3 = concat([], [for map in local.depth_2 : [
    for key in nonsensitive(sensitive(keys(map.value))) : { layer = map.layer, segments = concat(map.segments, [key]), value = map.value[key] }
  ] if can(length([keys(map.value)])) && !can(length([[][length(keys(map.value))]]))]...)
  depth_4 = concat([], [for map in local.depth_3 : [
    for key in nonsensitive(sensitive(keys(map.value))) : { layer = map.layer, segments = concat(map.segments, [key]), value = map.value[key] }
  ] if can(length([keys(map.value)])) && !can(length([[][length(keys(map.value))]]))]...)
  depth_5 = concat([], [for map in local.depth_4 : [
    for key in nonsensitive(sensitive(keys(map.value))) : { layer = map.layer, segments = concat(map.segments, [key]), value = map.value[key] }
  ] if can(length([keys(map.value)])) && !can(length([[][length(keys(map.value))]]))]...)
  depth_6 = concat([], [for map in local.depth_5 : [
    for key in nonsensitive(sensitive(keys(map.value))) : { layer = map.layer, segments = concat(map.segments, [key]), value = map.value[key] }
  ] if can(length([keys(map.value)])) && !can(length([[][length(keys(map.value))]]))]...)
  depth_7 = concat([], [for map in local.depth_6 : [
    for key in nonsensitive(sensitive(keys(map.value))) : { layer = map.layer, segments = concat(map.segments, [key]), value = map.value[key] }
  ] if can(length([keys(map.value)])) && !can(length([[][length(keys(map.value))]]))]...)
  depth_8 = concat([], [for map in local.depth_7 : [
    for key in nonsensitive(sensitive(keys(map.value))) : { layer = map.layer, segments = concat(map.segments, [key]), value = map.value[key] }
  ] if can(length([keys(map.value)])) && !can(length([[][length(keys(map.value))]]))]...)

  # An offer is one layer's value for a path. These are the offers by their segments as JSON, the weakest first.
  offers = {
    for offer in concat(
      local.depth_0, local.depth_1, local.depth_2, local.depth_3, local.depth_4,
      local.depth_5, local.depth_6, local.depth_7, local.depth_8,
      ) : jsonencode(offer.segments) => {
      layer    = offer.layer
      segments = offer.segments
      depth    = length(offer.segments)
      value    = offer.value
      kind = (
        !can(length([[0][offer.value == null ? 1 : 0]])) ? "null" :
        can(length([tostring(offer.value)])) && !can(length([keys(offer.value)])) ? "scalar" :
        can(length([[][length(offer.value)]])) || can(length([[][length(keys(offer.value))]])) ? "unknown" :
        can(length([keys(offer.value)])) ? "map" : "list"
      )
    }...
  }
}
