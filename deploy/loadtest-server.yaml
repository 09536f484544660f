# A server with a throw-away world, for loadtest-job.yaml to play on. docs/hosts/distributed-load.md has the commands.
apiVersion: v1
kind: Service
metadata:
  name: lambeer-under-test
spec:
  # The name is the pod's own address, so no proxy stands between it and the bots.
  clusterIP: None
  selector:
    app: lambeer-under-test
---
# RCON is not encrypted, so only the generators are let in.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: lambeer-under-test
spec:
  podSelector:
    matchLabels:
      app: lambeer-under-test
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app: lambeer-loadtest
---
apiVersion: v1
kind: Pod
metadata:
  name: lambeer-under-test
  labels:
    app: lambeer-under-test
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  enableServiceLinks: false
  securityContext:
    fsGroup: 10001
  containers:
    - name: server
      # Built from deploy/Dockerfile. Put the name that it has in your registry.
      image: lambeer-server:0.1.1
      env:
        - name: LAMBEER_GAME__MAX_PLAYERS
          value: "600"
        - name: LAMBEER_RCON__BIND
          value: 0.0.0.0:27015
        - name: LAMBEER_HTTP__BIND
          value: 0.0.0.0:7780
        - name: LAMBEER_RCON__PASSWORD
          valueFrom:
            secretKeyRef:
              name: lambeer-under-test
              key: rcon.password
      readinessProbe:
        httpGet:
          path: /readyz
          port: 7780
      resources:
        requests:
          cpu: "2"
          memory: 512Mi
        limits:
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
            - ALL
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
        - name: world
          mountPath: /lambeer-data
        - name: tmp
          mountPath: /tmp
  volumes:
    - name: world
      emptyDir: {}
    - name: tmp
      emptyDir: {}
