# OpenTofu reads this in place of adoption-moved.tf: its release 1.9 refuses a move between types.
