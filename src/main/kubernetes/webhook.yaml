# The operator fills in the caBundle, and where there is no path a secret one, by which it knows the API server.
# While it is down, requests go on as on a plain cluster, but for Helm's of a new SteadySet.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: steadyset-webhook
webhooks:
  - name: statefulsets.steadyset.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service: {name: steadyset-webhook, namespace: steadyset-system}
    objectSelector:
      matchLabels:
        steadyset.io/enabled: "true"
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [statefulsets], operations: [CREATE, UPDATE]}
  - name: guard.steadyset.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service: {name: steadyset-webhook, namespace: steadyset-system, path: /guard}
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [statefulsets], operations: [UPDATE, DELETE]}
      - {apiGroups: [apps], apiVersions: [v1], resources: [statefulsets/scale], operations: [UPDATE]}
    matchConditions:
      - name: not-the-operator
        expression: "!has(request.options.fieldManager) || request.options.fieldManager != 'steadyset'"
      # A Scale does not show whose the set is.
      - name: scaled-owned-or-being-recreated
        expression: >-
          request.kind.kind == 'Scale' || (oldObject != null && (
          (has(oldObject.metadata.labels) && 'steadyset.io/owner' in oldObject.metadata.labels) ||
          (has(oldObject.metadata.finalizers) && 'steadyset.io/recreate-guard' in oldObject.metadata.finalizers) ||
          (has(oldObject.metadata.annotations) && 'steadyset.io/replaces' in oldObject.metadata.annotations)))
  - name: resources.steadyset.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service: {name: steadyset-webhook, namespace: steadyset-system}
    rules:
      - apiGroups: [steadyset.io]
        apiVersions: [v1alpha1]
        resources: [steadysets, statefulsetchanges, statefulsetpolicies]
        operations: [CREATE, UPDATE]
    matchConditions:
      - name: new-spec
        expression: request.operation == "CREATE" || object.spec != oldObject.spec
  # Once Helm has created a SteadySet, it deletes a StatefulSet of that name with its pods, unless that was adopted.
  - name: helm-needs-the-operator.steadyset.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 10
    clientConfig:
      # Its errors show users the URL, so this path is no secret.
      service: {name: steadyset-webhook, namespace: steadyset-system, path: /helm}
    objectSelector:
      matchLabels:
        app.kubernetes.io/managed-by: Helm
    rules:
      - {apiGroups: [steadyset.io], apiVersions: [v1alpha1], resources: [steadysets], operations: [CREATE]}
  # These two take the sets that opt in through their namespace or a policy: those that are marked so, and those that are not yet.
  # No request may pass through more than one of them and the first.
  - name: marked.steadyset.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service: {name: steadyset-webhook, namespace: steadyset-system}
    objectSelector:
      matchLabels:
        steadyset.io/enabled-by-namespace: "true"
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [statefulsets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-labelled
        expression: >-
          ![object, oldObject].exists(set, set != null && has(set.metadata.labels) &&
          "steadyset.io/enabled" in set.metadata.labels && set.metadata.labels["steadyset.io/enabled"] == "true")
  - name: namespaces.steadyset.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service: {name: steadyset-webhook, namespace: steadyset-system}
    namespaceSelector:
      matchLabels:
        steadyset.io/enabled: "true"
    objectSelector:
      matchExpressions:
        - {key: steadyset.io/enabled, operator: DoesNotExist}
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [statefulsets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-opted-in-yet
        expression: >-
          ![object, oldObject].exists(set, set != null && has(set.metadata.labels) && ["steadyset.io/enabled", "steadyset.io/enabled-by-namespace"].exists(
          key, key in set.metadata.labels && set.metadata.labels[key] == "true"))
---
apiVersion: v1
kind: Service
metadata:
  name: steadyset-webhook
  namespace: steadyset-system
spec:
  selector:
    app.kubernetes.io/name: steadyset
  ports:
    - name: webhook
      port: 443
      targetPort: webhook
---
# For its own certificate. Under OLM, which provides one, neither role is needed.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: steadyset-webhook
  namespace: steadyset-system
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [steadyset-webhook]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: steadyset-webhook
  namespace: steadyset-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: steadyset-webhook}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: steadyset-webhook
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [steadyset-webhook]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: steadyset-webhook
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: steadyset-webhook}
subjects:
  - {kind: ServiceAccount, name: steadyset, namespace: steadyset-system}
