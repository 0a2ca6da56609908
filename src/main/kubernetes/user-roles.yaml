apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [steadyset.io]
    resources: [steadysets, steadysets/status, steadysets/scale, statefulsetchanges, statefulsetchanges/status, volumemigrations, volumemigrations/status, volumeautoscalers, volumeautoscalers/status, statefulsetpolicies, statefulsetpolicies/status]
    verbs: [get, list, watch]
---
# The status is the operator's memory, and not for users to write.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [steadyset.io]
    resources: [steadysets, steadysets/scale, statefulsetchanges, volumemigrations, volumeautoscalers, statefulsetpolicies]
    verbs: [create, update, patch, delete, deletecollection]
