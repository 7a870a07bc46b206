apiVersion: v2
name: adopted
description: Stands for the first install of an Argo CD that was already running
# Never change this: the Helm provider fails every plan of an existing bootstrap once it moves.
version: 1.0.0
