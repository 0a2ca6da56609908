# A StatefulSet with another apiVersion and kind. Raise `storage` or change `serviceName`, apply
# it again, and the pods keep running.
apiVersion: steadyset.io/v1alpha1
kind: SteadySet
metadata:
  name: web
spec:
  replicas: 3
  serviceName: web
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: httpd
          image: busybox:1.36
          command: [httpd, -f, -p, "8080", -h, /data]
          ports:
            - containerPort: 8080
          volumeMounts:
            - name: data
              mountPath: /data
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
