# Project name => { destination_cluster, allowed_source_repos, allowed_namespaces }.
projects: {}
# The names in the root module's `projects`, when that calls the bootstrap.
moved: []
