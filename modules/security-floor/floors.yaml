# The plan and `argocd-stack doctor` both read this file.

# The first release of each line that is free of the known critical advisories, oldest line first.
# An older line has no fixed release. A newer line needs no entry until it has such an advisory.
releases: [v3.4.15, v3.5.9, v3.6.3]

# Every official argo-cd chart up to this one installs a release below its floor, unless an image tag is set.
last_affected_official_chart: 10.1.1
