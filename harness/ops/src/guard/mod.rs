//! Reads Terraform's plans, and blocks dangerous ones.
