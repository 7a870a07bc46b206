#!/bin/sh
# Usage: serve.sh SOCKET [ALIAS]. Runs a sidecar's plugin server.
set -eu

# Argo CD finds a named plugin by its socket's file name, so a link gives one server a second name.
if [ $# -gt 1 ]; then ln -sf "$1" "/home/argocd/cmp-server/plugins/$2"; fi

/var/run/argocd/argocd-cmp-server &
server=$!

# The server outlives SIGTERM, which would hold up every drain. This ends it once no render is running.
stop() {
  sleep 2
  while grep -qs "^PPid:[[:space:]]*$server\$" /proc/[0-9]*/status; do sleep 1; done
  exit 0
}
trap stop TERM
wait "$server"
