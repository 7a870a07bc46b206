#!/bin/sh
# The password goes in on standard input, so that no process list shows it, and in hex, so that any byte is safe.
set -eu
: "${REDIS_PASSWORD:?key auth of Secret argocd-redis is empty}"
escaped=$(printf %s "$REDIS_PASSWORD" | od -An -v -tx1 | tr -d ' \n' | sed 's/../\\x&/g')
exec redis-server - "$@" <<CONFIG
requirepass "${escaped:?}"
CONFIG
