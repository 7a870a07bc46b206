#!/bin/sh
# Gives haproxy.cfg its variables.
# shellcheck source-path=SCRIPTDIR source=group.sh
. /group/group.sh

length=$(printf %s "$REDIS_PASSWORD" | wc -c)
AUTH_COMMAND=$(printf "*2\r\n\$4\r\nAUTH\r\n\$%d\r\n%s\r\n" "$length" "$REDIS_PASSWORD" | hex)
case $MEMBERS in
  *:*) ANY_ADDRESS=:: ;;
  *) ANY_ADDRESS=0.0.0.0 ;;
esac
export AUTH_COMMAND ANY_ADDRESS
exec haproxy -W -db -f /group/haproxy.cfg
