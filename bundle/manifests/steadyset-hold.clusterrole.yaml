# Made by scripts/bundle. Do not edit.
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  labels:
    app.kubernetes.io/name: "steadyset"
  name: "steadyset-hold"
rules:
- apiGroups:
  - "admissionregistration.k8s.io"
  resourceNames:
  - "steadyset-hold-policy"
  - "steadyset-hold-policy-startup"
  - "steadyset-hold-steadyset"
  - "steadyset-hold-steadyset-startup"
  - "steadyset-hold-migration"
  - "steadyset-hold-migration-startup"
  resources:
  - "validatingadmissionpolicies"
  - "validatingadmissionpolicybindings"
  verbs:
  - "get"
  - "create"
  - "patch"
  - "delete"
- apiGroups:
  - "rbac.authorization.k8s.io"
  resourceNames:
  - "steadyset-hold"
  resources:
  - "clusterroles"
  verbs:
  - "get"
- apiGroups:
  - "apiextensions.k8s.io"
  resourceNames:
  - "statefulsetpolicies.steadyset.io"
  - "steadysets.steadyset.io"
  - "volumemigrations.steadyset.io"
  resources:
  - "customresourcedefinitions"
  verbs:
  - "get"
- apiGroups:
  - "steadyset.io"
  resources:
  - "statefulsetpolicies"
  - "steadysets"
  - "volumemigrations"
  verbs:
  - "get"
