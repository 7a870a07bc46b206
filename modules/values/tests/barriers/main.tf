# Merges maps with a null or an unknown value between them.

resource "terraform_data" "later" {}

locals {
  unknown = jsondecode(terraform_data.later.id)
  # Terraform knows how many members this map has, but not their keys.
  either = terraform_data.later.id == "" ? tomap({ a = 1 }) : tomap({ b = 1 })
}

module "merge" {
  source = "../../merge"
  layers = [
    { reset = { old = { a = 1 }, both = { a = [1] } }, unknown = { old = 1 }, hidden = { both = local.unknown } },
    { reset = null, unknown = local.unknown, hidden = null, either = local.either },
    { reset = { both = { "b.c" = 2 } }, unknown = { new = { a = 1 } }, hidden = { both = { a = 1 } } },
  ]
}

output "leaves" {
  description = "The kind of each leaf, by its path."
  value       = { for path, node in module.merge.nodes : path => node.kind if node.leaf }
}
