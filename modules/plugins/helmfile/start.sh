#!/bin/sh
# Argo CD finds a named plugin by its socket's file name, so a link gives one server a second name.
set -eu

ln -sf helmfile-v1.0.sock /home/argocd/cmp-server/plugins/helmfile-sops.sock
exec /var/run/argocd/argocd-cmp-server
