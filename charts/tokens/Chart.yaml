apiVersion: v2
name: tokens
description: Keeps the token lists in argocd-secret, and makes the credentials that Terraform must not see.
type: application
version: 1.0.0
