variable "applications" {
  description = "The root module's input of this name."
  type        = any
}

variable "application_sets" {
  description = "The root module's input of this name."
  type        = any
}

variable "projects" {
  description = "The root module's input of this name."
  type        = any
}

variable "argocd_projects" {
  description = "The root module's input of this name."
  type        = any
  default     = {}
}

variable "argocd_project" {
  description = "The root module's input of this name. Null means that the handover makes the project `argocd`."
  type        = string
  default     = null
}

variable "namespace" {
  description = "Argo CD's namespace."
  type        = string
  default     = "argocd"
}

variable "chart_repository" {
  description = "The repository from which the Application `argocd` syncs."
  type        = string
  default     = "git://argocd-chart-server.argocd.svc/argocd.git"
}

variable "cluster_wide" {
  description = "Whether the Application `argocd` has cluster-scoped objects."
  type        = bool
  default     = true
}

variable "values" {
  description = "The merged chart values."
  type        = any
  default     = {}
}

variable "clusters" {
  description = "Each registered cluster's server, by its name."
  type        = map(string)
  default     = {}
}

variable "project_scoped" {
  description = "The repositories (`url`) and clusters (`server`) that belong to a `project`, which Argo CD adds to what that allows."
  type        = list(object({ project = string, url = string, server = string }))
  default     = []
}

variable "cluster_projects" {
  description = "The names of the AppProjects that the cluster has. Null, or unknown, where they could not be read."
  type        = list(string)
  default     = null
}

variable "first_install" {
  description = "Whether this apply installs Argo CD, so that the cluster can have no project from elsewhere."
  type        = bool
  default     = false
}

variable "planning" {
  description = "Leave it unset: it is true in a plan, and unknown in `terraform validate`. Unlike the other switches it depends on nothing, which keeps the schema's part of Terraform's graph quick to build."
  type        = bool
  default     = true
}
