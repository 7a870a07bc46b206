#!/bin/bash
# Usage: connect-pods CLUSTER_RANGE OWN_RANGE [OTHER_RANGE=NODE_ADDRESS]...
# Gives this node's pods their addresses, and routes to the pods of the other nodes.
set -euo pipefail
cluster_range=$1
own_range=$2
shift 2

for peer; do
  ip route replace "${peer%=*}" via "${peer#*=}"
done
iptables -t nat -A POSTROUTING -s "$own_range" ! -d "$cluster_range" -j MASQUERADE

mkdir -p /etc/cni/net.d
cat >/etc/cni/net.d/lab.conflist <<JSON
{
  "cniVersion": "0.4.0",
  "name": "lab",
  "plugins": [
    {
      "type": "ptp",
      "ipam": {
        "type": "host-local",
        "dataDir": "/run/cni-addresses",
        "ranges": [[{ "subnet": "$own_range" }]],
        "routes": [{ "dst": "0.0.0.0/0" }]
      }
    },
    { "type": "portmap", "capabilities": { "portMappings": true } }
  ]
}
JSON
touch /run/pods-connected
