apiVersion: v2
name: handover
description: The Application through which Argo CD manages itself, and what serves and watches it
type: application
version: 1.0.0
