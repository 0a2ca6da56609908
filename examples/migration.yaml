# Moves the claims of the StatefulSet "web" that differ from their template, one pod at a time.
apiVersion: steadyset.io/v1alpha1
kind: VolumeMigration
metadata:
  name: web-move
spec:
  statefulSetName: web
  keepPrevious: 168h
