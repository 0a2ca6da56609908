apiVersion: v1
kind: ServiceAccount
metadata:
  name: steadyset
  namespace: steadyset-system
---
# What the operator does in the namespaces that it watches.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset
rules:
  # patch is for the finalizer.
  - apiGroups: [steadyset.io]
    resources: [steadysets, volumemigrations]
    verbs: [get, list, watch, patch]
  - apiGroups: [steadyset.io]
    resources: [statefulsetchanges]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [steadyset.io]
    resources: [volumeautoscalers, statefulsetpolicies]
    verbs: [get, list, watch]
  - apiGroups: [steadyset.io]
    resources: [steadysets/status, statefulsetchanges/status, volumemigrations/status, volumeautoscalers/status, statefulsetpolicies/status]
    verbs: [patch]
  # Where owner references are enforced, blockOwnerDeletion needs it.
  - apiGroups: [steadyset.io]
    resources: [steadysets/finalizers]
    verbs: [update]
  # For its UID: the Namespace is the second owner of each StatefulSet and Service.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  # Guards no request of its own. Where owner references are enforced, it allows a recreated set to
  # keep one that has blockOwnerDeletion.
  - apiGroups: ["*"]
    resources: ["*/finalizers"]
    verbs: [update]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [get, list, watch, create, patch, delete]
  # Where owner references are enforced, as on OpenShift, removing one needs delete on its bearer.
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims]
    verbs: [get, list, watch, patch, delete]
  # Read only for a migration's Jobs, and for unready pods where health.failureLogLines is set.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, update, patch, delete]
  # A StatefulSet says only in Events why it cannot create a pod.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# What it reads outside any namespace. It can do without.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-cluster
rules:
  # Without it, a class that cannot expand is found by a dry run.
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get]
  # The webhook tells a user only what that user may read.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  # To tell an uninstall, which must stop no pod, from the deletion of one SteadySet.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [steadysets.steadyset.io]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-cluster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-cluster}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# For pods that a Service should have by their wanted labels or serviceName. Without it, they join as they restart.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-endpointslices
rules:
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-endpointslices
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-endpointslices}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# To see what a change would harm before it is made. These creates are dry runs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-checks
rules:
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims]
    verbs: [create]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list]
  - apiGroups: [""]
    resources: [resourcequotas, limitranges]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-checks
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-checks}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# What a recreate does for other objects while the StatefulSet is absent.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-recreate
rules:
  # To give those that the set owned their owner back. Where owner references are enforced, that needs delete.
  - apiGroups: [""]
    resources: [configmaps, serviceaccounts]
    verbs: [list, patch, delete]
  # A budget that covers other pods too miscounts meanwhile, so a second one stops evictions.
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-recreate
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-recreate}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# To move volumes, and for all Jobs. Without it, VolumeMigrations stall, and so does a stop that needs a command or a pull.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-migration
rules:
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get, list, patch]
  # To know before a stop that the pod can be scheduled again, and to choose another node.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list]
  # A volume that is smaller than its template states the template's size until its claim is bound.
  - apiGroups: [""]
    resources: [persistentvolumeclaims/status]
    verbs: [patch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, create, delete]
  # The pod is a placeholder for an ordinal that is scaled away, and never runs.
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-migration
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-migration}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# To hold the StatefulSet controller, by admission policies that the operator makes. This role owns them, so they go with it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-hold
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames:
      - steadyset-hold-policy
      - steadyset-hold-policy-startup
      - steadyset-hold-steadyset
      - steadyset-hold-steadyset-startup
      - steadyset-hold-migration
      - steadyset-hold-migration-startup
    verbs: [get, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [steadyset-hold]
    verbs: [get]
  # Three bindings go with these CRDs instead.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [statefulsetpolicies.steadyset.io, steadysets.steadyset.io, volumemigrations.steadyset.io]
    verbs: [get]
  # The API server asks for this of whoever makes a kind the parameter of an admission policy.
  - apiGroups: [steadyset.io]
    resources: [statefulsetpolicies, steadysets, volumemigrations]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-hold
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-hold}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# To find the namespaces that have opted in. Without it, a set there is noticed only at its next edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-namespaces
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-namespaces
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-namespaces}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# For an install with RoleBindings, which go first when their namespace is deleted. It lifts the operator's finalizer there.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-cleanup
rules:
  - apiGroups: [steadyset.io]
    resources: [steadysets, statefulsetchanges, volumemigrations]
    verbs: [list, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-cleanup
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-cleanup}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# To find the kubelets, and on OpenShift their CA. Not needed with STEADYSET_PROMETHEUS_URL.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-usage
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kubelet-serving-ca]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-usage
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-usage}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
# The kubelets get this account's token, and never the operator's own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: steadyset-stats
  namespace: steadyset-system
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-stats
rules:
  - apiGroups: [""]
    resources: [nodes/stats]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-stats
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-stats}
subjects:
  - {kind: ServiceAccount, name: steadyset-stats, namespace: steadyset-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: steadyset-stats
  namespace: steadyset-system
rules:
  - apiGroups: [""]
    resources: [serviceaccounts/token]
    resourceNames: [steadyset-stats]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: steadyset-stats
  namespace: steadyset-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: steadyset-stats}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: steadyset-lease
  namespace: steadyset-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  # OLM makes this rule cluster-wide, where it would otherwise cover the Leases of nodes and controllers.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [steadyset]
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: steadyset-lease
  namespace: steadyset-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: steadyset-lease}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
