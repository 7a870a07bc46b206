#!/bin/sh
# Starts Sentinel knowing every member. So it counts a majority right from its first second,
# and finds and demotes any second master.
# shellcheck source-path=SCRIPTDIR source=group.sh
. /group/group.sh

self=$(own_address)
config=/run/sentinel/sentinel.conf

# The same at every start, or each restart would add a voter.
sentinel_id() { printf %s "$1" | sha1sum | cut -c 1-40; }

write_config() {
  elected=$(elected_master)
  epoch=${elected% *} master=${elected#* }
  cat <<CONFIG
requirepass $(quoted_password)
sentinel myid $(sentinel_id "$self")
sentinel announce-ip $self
sentinel monitor $GROUP $master 6379 $QUORUM
sentinel auth-pass $GROUP $(quoted_password)
sentinel current-epoch $epoch
sentinel config-epoch $GROUP $epoch
CONFIG
  for address in $MEMBERS; do
    [ "$address" = "$master" ] || echo "sentinel known-replica $GROUP $address 6379"
    [ "$address" = "$self" ] || echo "sentinel known-sentinel $GROUP $address 26379 $(sentinel_id "$address")"
  done
  cat /group/sentinel.conf
}

# Sentinel keeps its votes in this file, which outlives the container.
if [ ! -f "$config" ]; then
  write_config >"$config.new"
  mv "$config.new" "$config"
fi
exec redis-server "$config" --sentinel
