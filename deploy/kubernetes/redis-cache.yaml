apiVersion: apps/v1
kind: Deployment
metadata:
  name: redis-cache
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: redis-cache }
  template:
    metadata:
      labels: { app.kubernetes.io/name: redis-cache }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: redis
          image: redis
          args: [redis-server, /etc/redis/cache.conf, --requirepass, $(REDISCLI_AUTH)]
          ports:
            - { name: redis, containerPort: 6379 }
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: { name: sapper, key: redis-password }
          readinessProbe:
            exec: { command: [redis-cli, -e, ping] } # without -e, an error counts as success
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            tcpSocket: { port: redis }
          resources:
            requests: { cpu: 100m, memory: 384Mi }
            limits: { memory: 384Mi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/redis, readOnly: true }
      volumes:
        - name: config
          configMap: { name: redis-cache }
---
apiVersion: v1
kind: Service
metadata:
  name: redis-cache
spec:
  selector: { app.kubernetes.io/name: redis-cache }
  ports:
    - { name: redis, port: 6379, targetPort: redis }
