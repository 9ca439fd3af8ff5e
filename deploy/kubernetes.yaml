# Set the image and the git remote, and create the Secret first: see docs/operations.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: saltern
data:
  saltern.yaml: |
    gitfs_remotes:
      - https://git.example.com/states.git:
          - base: main
          - update_interval: 15
    saltern:
      workers: 2
      tokens_file: secret/tokens.yaml
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: saltern
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: saltern
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: saltern
    spec:
      automountServiceAccountToken: false
      # The Service's own variables would start with SALTERN_, as the settings do.
      enableServiceLinks: false
      # The preStop pause, then drain_time, with some to spare.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: saltern
      containers:
        - name: saltern
          image: registry.example.com/saltern:0.1.0
          args: [serve, --config, /etc/saltern/saltern.yaml]
          env:
            - name: SALTERN_GITFS_USER
              valueFrom:
                secretKeyRef: { name: saltern, key: git-user, optional: true }
            - name: SALTERN_GITFS_PASSWORD
              valueFrom:
                secretKeyRef: { name: saltern, key: git-password, optional: true }
          ports:
            - name: http
              containerPort: 8080
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          lifecycle:
            preStop:
              # Requests still arrive for a moment after the pod leaves the Service.
              exec:
                command: [sleep, "5"]
          resources:
            requests: { cpu: "1", memory: 512Mi }
            # Each render process may grow to limits.memory before it is replaced.
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: config, mountPath: /etc/saltern, readOnly: true }
            - { name: cache, mountPath: /var/cache/saltern }
      volumes:
        - name: config
          projected:
            defaultMode: 0440
            sources:
              - configMap:
                  name: saltern
              - secret:
                  name: saltern
                  items:
                    - { key: tokens.yaml, path: secret/tokens.yaml }
        - name: cache
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: saltern
spec:
  selector:
    app.kubernetes.io/name: saltern
  ports:
    - { name: http, port: 8080, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: saltern
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: saltern
