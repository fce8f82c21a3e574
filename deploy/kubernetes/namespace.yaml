apiVersion: v1
kind: Namespace
metadata:
  name: sapper
  labels:
    pod-security.kubernetes.io/enforce: restricted
