#!/bin/sh
# Usage: redis-ping.sh PORT PATTERN. Succeeds if Redis answers a ping with the pattern.
REDISCLI_AUTH=$REDIS_PASSWORD redis-cli -p "$1" ping | grep -Eq "^($2)"
