apiVersion: v2
name: handover-verdict
description: Fails with the cluster's own reasons when the handover is not done
type: application
version: 1.0.0
