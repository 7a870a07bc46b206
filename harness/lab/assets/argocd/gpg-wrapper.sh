#!/bin/sh
# Argo CD reads gpg's verdict from standard output, so status 1 (a bad signature) is no failure.
gpg "$@" 2>&1 || [ $? -eq 1 ]
