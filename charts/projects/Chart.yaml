apiVersion: v2
name: projects
description: The bootstrap's AppProjects
type: application
version: 1.0.0
