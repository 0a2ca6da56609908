apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
  labels:
    steadyset.io/enabled: "true"
spec:
  replicas: 2
  serviceName: {{ .Values.serviceName }}
  podManagementPolicy: Parallel
  updateStrategy:
    type: RollingUpdate
  selector:
    matchLabels:
      app: db
  template:
    metadata:
      labels:
        app: db
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: {{ .Values.image }}
          command: [sleep, "86400"]
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: {{ .Values.size }}
