#!/bin/sh
# Some manifests name this file as their command. As a subreaper, tini works at any process id.
exec tini -s -- "$@"
