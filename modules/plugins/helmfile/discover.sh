#!/bin/sh
# Any output claims the directory for this plugin.
for name in helmfile.yaml helmfile.yaml.gotmpl helmfile.d; do
  if [ -e "$name" ]; then echo "$name"; fi
done
