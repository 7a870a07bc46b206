apiVersion: v2
name: secrets
description: Creates the Secrets that others fill in, empty, where they are missing.
type: application
version: 1.0.0
