# Made by scripts/bundle. Do not edit.
apiVersion: "v1"
kind: "Service"
metadata:
  labels:
    app.kubernetes.io/name: "steadyset"
  name: "steadyset-metrics"
spec:
  ports:
  - name: "metrics"
    port: 8080
    targetPort: "http"
  selector:
    app.kubernetes.io/name: "steadyset"
