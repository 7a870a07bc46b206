#!/bin/sh
# Starts Redis as the master or as its replica, with its settings on standard input.
# shellcheck source-path=SCRIPTDIR source=group.sh
. /group/group.sh

self=$(own_address)

has_replica() {
  for address in $MEMBERS; do
    if ask "$address" 6379 info replication | grep -q '^role:slave'; then return 0; fi
  done
  return 1
}

# A master that came back empty would wipe its replicas, so it gives them time to elect another.
deadline=$(($(date +%s) + 15))
while master=$(elected_master | cut -d ' ' -f 2) &&
  [ "$master" = "$self" ] && [ "$(date +%s)" -lt "$deadline" ] && has_replica; do
  sleep 1
done

exec redis-server - <<CONFIG
$(cat /group/redis.conf)
requirepass $(quoted_password)
masterauth $(quoted_password)
replica-announce-ip $self
$([ "$master" = "$self" ] || echo "replicaof $master 6379")
CONFIG
