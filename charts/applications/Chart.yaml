apiVersion: v2
name: applications
description: The user's Applications, ApplicationSets and AppProjects
type: application
version: 1.0.0
