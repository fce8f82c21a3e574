apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sapper

resources:
  - kubernetes/namespace.yaml
  - kubernetes/api.yaml
  - kubernetes/worker.yaml
  - kubernetes/redis-jobs.yaml
  - kubernetes/redis-cache.yaml
  - kubernetes/network-policy.yaml

images:
  - name: sapper
    newName: sapper # where you pushed the image
    newTag: 0.1.0
  - name: redis
    newTag: 7.4-alpine

# A generated name ends in a hash of the contents, so a change restarts the pods that read it.
configMapGenerator:
  - name: settings
    literals:
      - SAPPER_BATCH_PROCESSES=2 # the default counts the node's cores, not the pod's share
      - SAPPER_DRAIN_SECONDS=30 # the longest time_limit
  - name: redis-jobs
    files: [redis/jobs.conf]
  - name: redis-cache
    files: [redis/cache.conf]
