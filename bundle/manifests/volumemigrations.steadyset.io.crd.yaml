# Made by scripts/bundle. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/name: "steadyset"
  name: "volumemigrations.steadyset.io"
spec:
  group: "steadyset.io"
  names:
    kind: "VolumeMigration"
    listKind: "VolumeMigrationList"
    plural: "volumemigrations"
    shortNames:
    - "volmig"
    singular: "volumemigration"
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
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "Gives a StatefulSet's claims new volumes of another size, class, node or zone, one pod at a time and under the same names. The old volumes stay."
        properties:
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
          spec:
            description: "What to move. It cannot be edited."
            properties:
              allowRestarts:
                description: "Unless this is true, a migration that stops pods waits for approval."
                type: "boolean"
              bandwidth:
                description: "How much is read in a second while the pod runs, such as 100Mi. The last copy has no limit."
                maxLength: 16
                type: "string"
                x-kubernetes-validations:
                - message: "write it in bytes a second with a unit, like 100Mi"
                  rule: "self.matches('^[0-9]{1,6}([.][0-9]{1,3})?([MG]i?|Ki|k)$') && !self.matches('^[0.]+[A-Za-z]')"
              copyWhileRunning:
                description: "With false, no Job mounts a volume while its pod runs, and all of it is copied with the pod down. The default is true."
                type: "boolean"
              job:
                description: "What a namespace's policies ask of the migration's Jobs, pods and claims."
                properties:
                  annotations:
                    additionalProperties:
                      maxLength: 4096
                      type: "string"
                    description: "For the same objects."
                    maxProperties: 50
                    type: "object"
                  labels:
                    additionalProperties:
                      maxLength: 63
                      type: "string"
                    description: "For the Jobs, their pods, and the incoming and previous claims."
                    maxProperties: 50
                    type: "object"
                  resources:
                    description: "The requests and limits of each Job. The default fits the namespace's LimitRanges and quotas."
                    properties:
                      limits:
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                        description: "As for a container."
                        maxProperties: 10
                        type: "object"
                      requests:
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                        description: "As for a container."
                        maxProperties: 10
                        type: "object"
                    type: "object"
                type: "object"
              keepPrevious:
                description: "How long each old volume stays, such as 168h. Unless it is set, one stays until you delete its claim."
                maxLength: 24
                minLength: 2
                pattern: "^([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,6}s)?$"
                type: "string"
              maxDowntime:
                description: "A pod that is expected to be down for longer, such as 60s, is not stopped."
                maxLength: 24
                minLength: 2
                pattern: "^([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,6}s)?$"
                type: "string"
              ordinals:
                description: "The members to move. The default is all whose claims differ, the highest first."
                items:
                  format: "int32"
                  minimum: 0
                  type: "integer"
                maxItems: 1000
                minItems: 1
                type: "array"
                x-kubernetes-list-type: "set"
              ownerPaused:
                description: "A StatefulSet that has another owner than a SteadySet is refused unless this is true, or the set has the label steadyset.io/enabled."
                type: "boolean"
              placement:
                description: "Where the members are to run. Those whose volumes cannot be mounted there get new ones. Set one of the three."
                maxProperties: 1
                minProperties: 1
                properties:
                  node:
                    description: "The node to move to."
                    maxLength: 253
                    pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                    type: "string"
                  offNode:
                    description: "The node to leave."
                    maxLength: 253
                    pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                    type: "string"
                  zone:
                    description: "The value of topology.kubernetes.io/zone to move to."
                    maxLength: 63
                    pattern: "^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$"
                    type: "string"
                type: "object"
              runAsRoot:
                description: "Copy as root, for files that the workload's own user cannot read or own."
                type: "boolean"
              source:
                default: "Copy"
                description: "Copy copies the data. Empty gives the pod a new, empty volume, and Previous the one that was last moved out; both always wait for approval."
                enum:
                - "Copy"
                - "Empty"
                - "Previous"
                type: "string"
              statefulSetName:
                description: "The StatefulSet, in the same namespace. It may be a SteadySet's."
                maxLength: 63
                pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                type: "string"
              to:
                description: "What the new volumes are to be. The claim template stays as it is. Without this, the claims are brought in line with the live claim template."
                minProperties: 1
                properties:
                  size:
                    description: "Such as 20Gi. The default is the claim's own size, or its template's if that is larger."
                    maxLength: 16
                    type: "string"
                    x-kubernetes-validations:
                    - message: "write it with a unit, like 20Gi or 500G"
                      rule: "self.matches('^[0-9]{1,9}([.][0-9]{1,3})?([MGTP]i?|Ki|k)$') && !self.matches('^[0.]+[A-Za-z]')"
                  storageClassName:
                    description: "The default is the claim template's, or else the claim's own."
                    maxLength: 253
                    pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                    type: "string"
                type: "object"
              volume:
                description: "The claim template. The default is all, in one stop for each pod."
                maxLength: 63
                minLength: 1
                type: "string"
            required:
            - "statefulSetName"
            type: "object"
            x-kubernetes-validations:
            - message: "the spec is immutable; create another VolumeMigration"
              rule: "self == oldSelf"
            - message: "source Empty and source Previous need ordinals"
              rule: "self.source == 'Copy' || has(self.ordinals)"
            - message: "source Empty takes one ordinal, since the other members must fill it first"
              rule: "self.source != 'Empty' || !has(self.ordinals) || size(self.ordinals) == 1"
            - message: "source Previous takes the old volume as it is, so leave out to"
              rule: "self.source != 'Previous' || !has(self.to)"
            - message: "source Previous takes the old volume where it is, so leave out placement"
              rule: "self.source != 'Previous' || !has(self.placement)"
          status:
            default:
              observedGeneration: -1
            description: "How far it has come."
            properties:
              claims:
                description: "Each claim that moves."
                items:
                  properties:
                    bytesCopied:
                      description: "How much is copied and compared."
                      format: "int64"
                      type: "integer"
                    bytesTotal:
                      description: "The size of its files."
                      format: "int64"
                      type: "integer"
                    estimatedSecondsDown:
                      description: "The same, as it is expected before the stop."
                      format: "int64"
                      type: "integer"
                    name:
                      description: "The claim."
                      type: "string"
                    previous:
                      description: "The claim that has the old volume."
                      type: "string"
                    secondsDown:
                      description: "From the eviction until the pod was ready."
                      format: "int64"
                      type: "integer"
                    secondsLeft:
                      description: "Until the Job that runs has done with this claim."
                      format: "int64"
                      type: "integer"
                    state:
                      description: "Pending, Checking, Copying, Stopping, Syncing, Swapping, Starting, Done or Failed."
                      type: "string"
                  type: "object"
                  x-kubernetes-preserve-unknown-fields: true
                type: "array"
                x-kubernetes-list-type: "atomic"
              conditions:
                description: "Complete or Failed once it has ended, and Ready, Reconciling and Stalled."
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
              migration:
                description: "What the operator needs to finish the move that is under way."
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
                description: "Each claim that moves, and the pod that it restarts."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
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
