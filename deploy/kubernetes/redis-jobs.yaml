apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: redis-jobs
spec:
  serviceName: redis-jobs
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: redis-jobs }
  template:
    metadata:
      labels: { app.kubernetes.io/name: redis-jobs }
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
          args: [redis-server, /etc/redis/jobs.conf, --requirepass, $(REDISCLI_AUTH)]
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
            requests: { cpu: 500m, memory: 6Gi }
            limits: { memory: 6Gi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/redis, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        - name: config
          configMap: { name: redis-jobs }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi } # the file doubles before it is rewritten, beside the old one
---
apiVersion: v1
kind: Service
metadata:
  name: redis-jobs
spec:
  selector: { app.kubernetes.io/name: redis-jobs }
  ports:
    - { name: redis, port: 6379, targetPort: redis }
