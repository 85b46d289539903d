# Runs sluice on every node with an NVIDIA GPU. Set the image, the coin, the pools and the number of GPUs, and make
# the Secret as docs/farms.md says.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: sluice
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: sluice }
  updateStrategy:
    rollingUpdate: { maxUnavailable: 10% }
  template:
    metadata:
      labels: { app.kubernetes.io/name: sluice }
    spec:
      # A Service named sluice-http would otherwise set SLUICE_HTTP_PORT, which is a setting.
      enableServiceLinks: false
      automountServiceAccountToken: false
      nodeSelector: { nvidia.com/gpu.present: "true" }
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: sluice
          image: registry.example/sluice:VERSION
          env:
            - { name: SLUICE_COIN, value: RVN }
            - { name: SLUICE_URL, value: "pool.example:3333,backup.example:3333" }
            - name: SLUICE_USER
              valueFrom: { secretKeyRef: { name: sluice, key: wallet } }
            - name: SLUICE_WORKER
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
            - { name: SLUICE_LOG_FORMAT, value: json }
            - { name: SLUICE_HTTP_HOST, value: 0.0.0.0 }
            - { name: SLUICE_HTTP_PORT, value: "4444" }
            - name: SLUICE_HTTP_ACCESS_TOKEN
              valueFrom: { secretKeyRef: { name: sluice, key: token } }
          ports:
            - { name: http, containerPort: 4444 }
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { nvidia.com/gpu: 1 }
          readinessProbe:
            httpGet: { path: /health, port: http }
            timeoutSeconds: 5
          # Not /health, which also fails while the pools are down. A restart would not bring them back.
          livenessProbe:
            exec: { command: [sluice, status] }
            initialDelaySeconds: 120
            periodSeconds: 30
            timeoutSeconds: 15
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: home, mountPath: /var/lib/sluice }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: home, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
