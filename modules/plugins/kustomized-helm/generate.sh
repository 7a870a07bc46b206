#!/bin/sh
# Renders the chart in this directory into all.yaml, then prints the directory's Kustomize build.
set -euf

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 143' TERM
# Renders run side by side, and the image's home is read-only.
export HOME="$scratch" HELM_CACHE_HOME="$scratch/cache" HELM_CONFIG_HOME="$scratch/config"

# Prints the repository of every dependency, unless all of them are in charts/ already.
needed_repositories() {
  helm dependency list --max-col-width 4096 . >"$scratch/dependencies"
  awk -F ' *\t' '
    NR > 1 && NF >= 4 { repositories[$3]; if ($4 !~ /^(ok|unpacked) *$/) incomplete = 1 }
    END { if (incomplete) for (repository in repositories) print (repository == "" ? "none" : repository) }
  ' "$scratch/dependencies"
}

repositories=$(needed_repositories)
if [ -n "$repositories" ]; then
  count=0
  for repository in $repositories; do
    count=$((count + 1))
    # With a Chart.lock, Helm uses only repositories that it has been told of.
    case $repository in http://* | https://*) helm repo add "dependency-$count" "$repository" >&2 ;; esac
  done
  helm dependency build . >&2
fi

# Outside Argo CD's namespace an Application is called NAMESPACE_NAME. Helm allows 53 characters.
release=$(printf '%.53s\n' "${ARGOCD_APP_NAME#*_}" | sed 's/[-.]*$//')

printf '%s' "${ARGOCD_ENV_HELM_VALUES:-}" >"$scratch/values.yaml"
# shellcheck disable=SC2086 # HELM_ARGS is split on white space; `set -f` keeps its globs as they are.
helm template "$release" . --include-crds \
  ${ARGOCD_APP_NAMESPACE:+"--namespace=$ARGOCD_APP_NAMESPACE"} \
  ${KUBE_VERSION:+"--kube-version=$KUBE_VERSION"} \
  ${KUBE_API_VERSIONS:+"--api-versions=$KUBE_API_VERSIONS"} \
  ${ARGOCD_ENV_HELM_ARGS:-} \
  --values "$scratch/values.yaml" >"$scratch/all.yaml"
mv -f "$scratch/all.yaml" all.yaml

kustomize build .
