image: busybox:1.36
size: 1Gi
serviceName: db
