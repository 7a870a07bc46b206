output "names" {
  description = "By the same keys, the nearest known name. A key is left out if no name is near."
  value = {
    for key, scores in local.scores : key => [for best in [max(values(scores)...)] : [for name, score in scores : name if score == best]][0][0]
    if max(0, values(scores)...) >= 0.55
  }
}
