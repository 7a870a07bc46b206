#!/bin/sh
# Prints the manifests of the helmfile in this directory.
set -euf

scripts=$(dirname "$0")
scratch=$(mktemp -d)
# Whatever may hold decrypted text goes here, helmfile's own temporary files included.
private=$(mktemp -d "$CMP_MEMORY_DIR/render.XXXXXX")
trap 'rm -rf "$scratch" "$private"' EXIT
trap 'exit 143' TERM
mkdir "$private/values" "$private/tmp" "$scratch/bin"

# Helm's plugins stay where the image has them. The rest of its home is read-only.
export HELM_DATA_HOME="${HELM_DATA_HOME:-${HOME:-}/.local/share/helm}"
export HOME="$scratch" HELM_CACHE_HOME="$scratch/cache" HELM_CONFIG_HOME="$scratch/config"
export TMPDIR="$private/tmp" CMP_VALUES_DIR="$private/values"
export CMP_SOPS_MARK='mac"?: *"?ENC\[AES256_GCM,'
export SOPS_DISABLE_VERSION_CHECK=1 HELMFILE_UPGRADE_NOTICE_DISABLED=1

CMP_HELM=$(command -v helm)
ln -s "$scripts/helm.sh" "$scratch/bin/helm"
export CMP_HELM PATH="$scratch/bin:$PATH"

set -- template --include-crds
if [ -d charts ]; then set -- "$@" --skip-deps; fi
if [ -n "${ARGOCD_ENV_ADDITIONAL_VALUES:-}" ]; then
  printf '%s' "$ARGOCD_ENV_ADDITIONAL_VALUES" >"$private/additional.yaml"
  set -- "$@" --values "$private/additional.yaml"
fi

# Argo CD logs standard error even after a success, so it is shown only after a failure.
status=0
# shellcheck disable=SC2086 # The options are split on white space; `set -f` keeps their globs as they are.
helmfile --no-color --allow-no-matching-release \
  ${ARGOCD_APP_NAMESPACE:+"--namespace=$ARGOCD_APP_NAMESPACE"} \
  ${HELMFILE_GLOBAL_OPTIONS:-} "$@" 2>"$private/errors" || status=$?
if [ "$status" -ne 0 ]; then "$scripts/redact.sh" "$private/errors" >&2; fi
exit "$status"
