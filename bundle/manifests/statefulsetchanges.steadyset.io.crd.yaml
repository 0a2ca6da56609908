# Made by scripts/bundle. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/name: "steadyset"
  name: "statefulsetchanges.steadyset.io"
spec:
  group: "steadyset.io"
  names:
    kind: "StatefulSetChange"
    listKind: "StatefulSetChangeList"
    plural: "statefulsetchanges"
    shortNames:
    - "stschange"
    singular: "statefulsetchange"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.statefulSetName"
      name: "StatefulSet"
      type: "string"
    - jsonPath: ".status.phase"
      name: "Phase"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Complete\")].status"
      name: "Complete"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Failed\")].status"
      name: "Failed"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
      name: "Reason"
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      type: "date"
    - jsonPath: ".status.plan.id"
      name: "Plan"
      priority: 1
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      name: "Message"
      priority: 1
      type: "string"
    - jsonPath: ".status.stage"
      name: "Stage"
      priority: 1
      type: "string"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "A one-off change of immutable fields on a StatefulSet that belongs to someone else. It takes no ownership and leaves nothing behind."
        properties:
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
          spec:
            description: "What to change. It cannot be edited."
            properties:
              allowRestarts:
                description: "Unless this is true, a change that restarts pods waits for approval. One that the operator made for a labelled set goes by that set's annotation steadyset.io/restarts instead."
                type: "boolean"
              followPolicy:
                description: "Brings the pods of a set under a StatefulSetPolicy to what the set asks for. The operator creates such a change for each rollout, scale-down and failure."
                type: "boolean"
              ownerPaused:
                description: "A StatefulSet that has an owner reference is refused unless this is true, or the set has the label steadyset.io/enabled."
                type: "boolean"
              patch:
                description: "A JSON merge patch on the spec: serviceName, podManagementPolicy, selector, revisionHistoryLimit and volumeClaimTemplates, and template only together with a new selector, serviceName or claim template. At most 128 KiB as JSON."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              replaceStuckPods:
                description: "Evicts each pod that is unready on a superseded revision, which the StatefulSet controller would wait for and never replace. The operator creates such a change for a set that has opted in."
                type: "boolean"
              statefulSetName:
                description: "The StatefulSet, in the same namespace."
                maxLength: 63
                pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                type: "string"
              storage:
                additionalProperties:
                  x-kubernetes-int-or-string: true
                description: "The new size of each named claim template."
                maxProperties: 32
                type: "object"
            required:
            - "statefulSetName"
            type: "object"
            x-kubernetes-validations:
            - message: "the spec is immutable; create another StatefulSetChange"
              rule: "self == oldSelf"
            - message: "give storage, patch or both; or replaceStuckPods alone"
              rule: "[has(self.storage) || has(self.patch), has(self.replaceStuckPods) && self.replaceStuckPods, has(self.followPolicy) && self.followPolicy].exists_one(given, given)"
          status:
            default:
              observedGeneration: -1
            description: "As a SteadySet's; see kubectl explain steadyset.status."
            properties:
              conditions:
                description: "Complete or Failed once it has ended, and those of a SteadySet."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When the status last changed."
                      format: "date-time"
                      type: "string"
                    message:
                      description: "The field, the cause and the way out."
                      type: "string"
                    observedGeneration:
                      description: "The generation that it describes."
                      format: "int64"
                      type: "integer"
                    reason:
                      description: "The cause in one word."
                      type: "string"
                    status:
                      description: "True or False."
                      type: "string"
                    type:
                      description: "What the condition is about."
                      type: "string"
                  required:
                  - "type"
                  - "status"
                  type: "object"
                type: "array"
                x-kubernetes-list-map-keys:
                - "type"
                x-kubernetes-list-type: "map"
              expansion:
                description: "Progress of the changes to claims."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              observedGeneration:
                description: "The generation that this status describes."
                format: "int64"
                type: "integer"
              phase:
                description: "Ready, Progressing, AwaitingApproval, Stalled or Terminating."
                type: "string"
              plan:
                description: "Each changed field, its method, and the pods that it restarts."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              recreation:
                description: "Progress of replacing the StatefulSet around its pods, with the saved set."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              stage:
                description: "Queued, Applying, RollingOut, Withdrawing, Complete or Failed."
                type: "string"
              startedAt:
                description: "When it got its turn on the StatefulSet."
                format: "date-time"
                type: "string"
            type: "object"
            x-kubernetes-preserve-unknown-fields: true
        required:
        - "spec"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
