apiVersion: v2
name: handover-wait
description: Holds Terraform until the handover is done or its time is up
type: application
version: 1.0.0
