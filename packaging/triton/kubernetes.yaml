# Two replicas of the Dockerfile's image, with the repository on a volume named dragoman-models.
# This file has never been applied to a cluster.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dragoman
spec:
  replicas: 2
  selector:
    matchLabels: {app: dragoman}
  template:
    metadata:
      labels: {app: dragoman}
    spec:
      # Longer than Triton's wait for the requests that it has.
      terminationGracePeriodSeconds: 60
      containers:
        - name: triton
          image: dragoman-triton
          args: [tritonserver, --model-repository=/models, --exit-timeout-secs=45]
          ports:
            - {name: http, containerPort: 8000}
            - {name: grpc, containerPort: 8001}
            - {name: metrics, containerPort: 8002}
          resources:
            # The engine takes its number of threads from the limit. For a GPU, add nvidia.com/gpu: 1.
            limits: {cpu: "4", memory: 4Gi}
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
            - {name: cache, mountPath: /var/cache/dragoman}
          # A new pod prepares its models first, which takes minutes for a large one.
          startupProbe:
            httpGet: {path: /v2/health/ready, port: http}
            periodSeconds: 5
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /v2/health/ready, port: http}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /v2/health/live, port: http}
            periodSeconds: 15
            timeoutSeconds: 5
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: dragoman-models, readOnly: true}
        - name: cache
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: dragoman
spec:
  selector: {app: dragoman}
  ports:
    - {name: http, port: 8000, targetPort: http}
    - {name: grpc, port: 8001, targetPort: grpc}
    - {name: metrics, port: 8002, targetPort: metrics}
