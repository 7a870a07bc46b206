# kind applies this file to every cluster. The lab needs no volumes, so nothing provisions any.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: manual
provisioner: kubernetes.io/no-provisioner
