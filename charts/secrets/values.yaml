# The Secrets that must exist, each with its labels.
secrets: {}
# Tells this Terraform state from any other.
state: ""
# Whether the state may manage an Argo CD that it did not install under this release.
knowsInstall: false
# Each of these changes whenever a Secret may have to be created again.
attempt: ""
admin: ""
