apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: steadyset
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: steadyset
  endpoints:
    - port: metrics
      path: /q/metrics
      interval: 30s
