# Made by scripts/bundle. Do not edit.
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  labels:
    app.kubernetes.io/name: "steadyset"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: "steadyset-view"
rules:
- apiGroups:
  - "steadyset.io"
  resources:
  - "steadysets"
  - "steadysets/status"
  - "steadysets/scale"
  - "statefulsetchanges"
  - "statefulsetchanges/status"
  - "volumemigrations"
  - "volumemigrations/status"
  - "volumeautoscalers"
  - "volumeautoscalers/status"
  - "statefulsetpolicies"
  - "statefulsetpolicies/status"
  verbs:
  - "get"
  - "list"
  - "watch"
