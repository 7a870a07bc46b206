# Project name => { destination_cluster, allowed_source_repos, allowed_namespaces }.
projects: {}
