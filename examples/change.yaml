# Grows the volumes of a StatefulSet that belongs to someone else, once, with its pods running.
apiVersion: steadyset.io/v1alpha1
kind: StatefulSetChange
metadata:
  name: grow-prometheus
spec:
  statefulSetName: prometheus-main
  storage:
    data: 20Gi
