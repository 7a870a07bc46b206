#!/usr/bin/env bash
# Gives each object in /input/paths the annotations of unpruned.yaml. With those, the Application that deployed an
# object neither prunes it nor waits for it.
set -euo pipefail

# shellcheck source-path=SCRIPTDIR source=../../handover/files/kubernetes-api.sh
source /scripts/kubernetes-api.sh

while read -r path; do
  api PATCH "/apis/argoproj.io/v1alpha1/namespaces/$NAMESPACE/$path" \
    "{\"metadata\":{\"annotations\":$(</scripts/unpruned.yaml)}}" >/dev/null || (($? == not_found))
done </input/paths
