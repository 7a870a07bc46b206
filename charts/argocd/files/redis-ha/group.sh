#!/bin/sh
# What the members of the Redis group share. MEMBERS holds the address of each one's own Service.
set -eu
[ -n "${REDIS_PASSWORD-}" ] || { echo "The Redis password is empty." >&2; exit 1; }
case $MEMBERS in *\$*)
  echo "An announce Service does not exist yet: $MEMBERS" >&2
  exit 1
  ;;
esac
export REDISCLI_AUTH="$REDIS_PASSWORD"

hex() { od -An -v -tx1 | tr -d ' \n'; }

# In hex, so that any byte is safe in a configuration file.
quoted_password() { printf '"%s"' "$(printf %s "$REDIS_PASSWORD" | hex | sed 's/../\\x&/g')"; }

member() { echo "$MEMBERS" | cut -d ' ' -f "$(($1 + 1))"; }

own_address() { member "${POD_NAME##*-}"; }

# ask ADDRESS PORT COMMAND...: prints the answer, or nothing.
ask() {
  host=$1 port=$2
  shift 2
  timeout 2 redis-cli -h "$host" -p "$port" "$@" 2>/dev/null || true
}

# Prints "EPOCH ADDRESS" of the master with the newest election that any Sentinel knows.
# Before the first election it is member 0, so members that cannot reach each other still agree.
elected_master() {
  {
    echo "0 $(member 0)"
    for address in $MEMBERS; do
      ask "$address" 26379 sentinel master "$GROUP" | awk '
        previous == "ip" { ip = $0 }
        previous == "config-epoch" && $0 > 0 { print $0, ip }
        { previous = $0 }'
    done
  } | sort -n | tail -n 1
}
