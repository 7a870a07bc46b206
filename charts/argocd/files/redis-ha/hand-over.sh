#!/bin/sh
# Before a pod stops: if it is the master, has a replica take over, and waits for that.
# shellcheck source-path=SCRIPTDIR source=group.sh
. /group/group.sh

is_followed() { ask 127.0.0.1 6379 info replication | grep -q '^connected_slaves:[1-9]'; }

is_followed || exit 0
ask 127.0.0.1 26379 sentinel failover "$GROUP"
for _ in 1 2 3 4 5 6 7 8; do
  sleep 1
  is_followed || break
done
