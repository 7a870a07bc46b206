apiVersion: v2
name: applications
description: The Jobs that write, await and remove the user's Applications, ApplicationSets and AppProjects
type: application
version: 1.0.0
