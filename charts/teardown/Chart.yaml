apiVersion: v2
name: teardown
description: Stops Argo CD before a destroy, and removes what Helm does not know of.
type: application
version: 1.0.0
