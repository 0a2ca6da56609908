# Made by scripts/bundle. Do not edit.
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  labels:
    app.kubernetes.io/name: "steadyset"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: "steadyset-edit"
rules:
- apiGroups:
  - "steadyset.io"
  resources:
  - "steadysets"
  - "steadysets/scale"
  - "statefulsetchanges"
  - "volumemigrations"
  - "volumeautoscalers"
  - "statefulsetpolicies"
  verbs:
  - "create"
  - "update"
  - "patch"
  - "delete"
  - "deletecollection"
