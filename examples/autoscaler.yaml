# Grows the claims of each StatefulSet that has this label, before they fill.
apiVersion: steadyset.io/v1alpha1
kind: VolumeAutoscaler
metadata:
  name: example
spec:
  selector:
    matchLabels:
      autoscale: example
  maxSize: 20Gi
