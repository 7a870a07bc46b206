#!/bin/sh
# Options or a configuration file, given alone, are meant for the server.
# The official image has protected mode off.
case ${1:--} in
  -* | *.conf) exec redis-server "$@" --protected-mode no ;;
  *) exec "$@" ;;
esac
