# OpenTofu reads this empty file in place of adoption-moved.tf, because OpenTofu 1.9 refuses a move from one
# resource type to another.
