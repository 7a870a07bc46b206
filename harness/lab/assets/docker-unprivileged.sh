#!/bin/bash
# Stands in for `docker` on kind's PATH where the host lacks CAP_SYS_RESOURCE.
# Docker refuses --privileged there, and a node runs with less.
set -euo pipefail
arguments=()
for argument; do
  if [[ $argument != --privileged ]]; then
    arguments+=("$argument")
  elif [[ $1 == run ]]; then
    arguments+=(--cap-add ALL --cap-drop SYS_RESOURCE --security-opt systempaths=unconfined --device /dev/kmsg)
  fi
done
exec "$ARGOCD_STACK_DOCKER" "${arguments[@]}"
