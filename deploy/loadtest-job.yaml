# Three generators that each play a third of one load test on loadtest-server.yaml, and print their reports to their
# logs. docs/hosts/distributed-load.md has the commands that collect and merge those.
apiVersion: batch/v1
kind: Job
metadata:
  name: lambeer-loadtest
spec:
  completionMode: Indexed
  # For more generators, raise both of these and the count in --share.
  completions: 3
  parallelism: 3
  # A share that ran again would play alone. One that fails leaves the others to finish their reports.
  backoffLimitPerIndex: 0
  # This must cover --wait, --ramp and --duration.
  activeDeadlineSeconds: 900
  template:
    metadata:
      labels:
        app: lambeer-loadtest
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
      # A generator on the server's node, or on another generator's, takes CPU from what is being measured.
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchExpressions:
                    - key: app
                      operator: In
                      values: [lambeer-under-test, lambeer-loadtest]
      containers:
        - name: generator
          # Built from deploy/Dockerfile. Put the name that it has in your registry.
          image: lambeer-server:0.1.1
          command:
            - lambeer-loadtest
          args:
            - --share=job/3
            - --run-id=$(JOB_UID)
            - --server=lambeer-under-test:7777
            - --rcon=lambeer-under-test:27015
            - --rcon-password-file=/secret/rcon.password
            - --metrics=http://lambeer-under-test:7780/metrics
            - --scenario=mixed
            - --players=600
            - --wait=5m
            - --ramp=30s
            - --duration=2m
            - --json=-
          env:
            - name: JOB_UID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
          # There is no limit on CPU, since a generator that is throttled runs late.
          resources:
            requests:
              cpu: "1"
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
            - name: secret
              mountPath: /secret
              readOnly: true
      volumes:
        - name: secret
          secret:
            secretName: lambeer-under-test
