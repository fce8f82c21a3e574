apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would add SAPPER_PORT and the like to the settings
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 60
      containers:
        - name: worker
          image: sapper
          args: [worker] # one process, on one core
          envFrom:
            - configMapRef: { name: settings }
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: sapper, key: redis-password }
            - name: SAPPER_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@redis-jobs:6379/0
            - name: SAPPER_CACHE_URL
              value: redis://:$(REDIS_PASSWORD)@redis-cache:6379/0
          startupProbe:
            exec: { command: [sapper, worker, --check] }
            timeoutSeconds: 15
            failureThreshold: 30
          livenessProbe:
            exec: { command: [sapper, worker, --check] }
            periodSeconds: 30
            timeoutSeconds: 15
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: kernel, mountPath: /var/cache/sapper } # the image's entrypoint fills it
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: kernel
          emptyDir: { sizeLimit: 128Mi }
        - name: tmp
          emptyDir: { sizeLimit: 128Mi }
---
# A worker is busy exactly while chunks wait, so its CPU stands in for the queue's depth.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: worker }
  minReplicas: 1
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
