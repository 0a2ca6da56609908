apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: volumemigrations.steadyset.io
spec:
  group: steadyset.io
  scope: Namespaced
  names:
    kind: VolumeMigration
    listKind: VolumeMigrationList
    plural: volumemigrations
    singular: volumemigration
    shortNames: [volmig]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: StatefulSet, type: string, jsonPath: .spec.statefulSetName}
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Complete, type: string, jsonPath: '.status.conditions[?(@.type=="Complete")].status'}
        - {name: Failed, type: string, jsonPath: '.status.conditions[?(@.type=="Failed")].status'}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Plan, type: string, jsonPath: .status.plan.id, priority: 1}
        - {name: Message, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].message', priority: 1}
      schema:
        openAPIV3Schema:
          description: >-
            Gives a StatefulSet's claims new volumes of another size, class, node or zone, one pod at a time and
            under the same names. The old volumes stay.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: What to move. It cannot be edited.
              type: object
              required: [statefulSetName]
              x-kubernetes-validations:
                - rule: self == oldSelf
                  message: the spec is immutable; create another VolumeMigration
                - rule: self.source == 'Copy' || has(self.ordinals)
                  message: source Empty and source Previous need ordinals
                - rule: self.source != 'Empty' || !has(self.ordinals) || size(self.ordinals) == 1
                  message: source Empty takes one ordinal, since the other members must fill it first
                - rule: self.source != 'Previous' || !has(self.to)
                  message: source Previous takes the old volume as it is, so leave out to
                - rule: self.source != 'Previous' || !has(self.placement)
                  message: source Previous takes the old volume where it is, so leave out placement
              properties:
                statefulSetName:
                  description: The StatefulSet, in the same namespace. It may be a SteadySet's.
                  type: string
                  maxLength: 63
                  pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$'
                volume:
                  description: The claim template. The default is all, in one stop for each pod.
                  type: string
                  minLength: 1
                  maxLength: 63
                to:
                  description: >-
                    What the new volumes are to be. The claim template stays as it is. Without this, the claims are
                    brought in line with the live claim template.
                  type: object
                  minProperties: 1
                  properties:
                    size:
                      description: Such as 20Gi. The default is the claim's own size, or its template's if that is larger.
                      type: string
                      maxLength: 16
                      x-kubernetes-validations:
                        - rule: self.matches('^[0-9]{1,9}([.][0-9]{1,3})?([MGTP]i?|Ki|k)$') && !self.matches('^[0.]+[A-Za-z]')
                          message: write it with a unit, like 20Gi or 500G
                    storageClassName:
                      description: The default is the claim template's, or else the claim's own.
                      type: string
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$'
                placement:
                  description: >-
                    Where the members are to run. Those whose volumes cannot be mounted there get new ones. Set one
                    of the three.
                  type: object
                  minProperties: 1
                  maxProperties: 1
                  properties:
                    node: {type: string, maxLength: 253, pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$', description: The node to move to.}
                    zone:
                      description: The value of topology.kubernetes.io/zone to move to.
                      type: string
                      maxLength: 63
                      pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'
                    offNode: {type: string, maxLength: 253, pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$', description: The node to leave.}
                copyWhileRunning:
                  description: With false, no Job mounts a volume while its pod runs, and all of it is copied with the pod down. The default is true.
                  type: boolean
                maxDowntime:
                  description: A pod that is expected to be down for longer, such as 60s, is not stopped.
                  type: string
                  minLength: 2
                  maxLength: 24
                  pattern: '^([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,6}s)?$'
                bandwidth:
                  description: How much is read in a second while the pod runs, such as 100Mi. The last copy has no limit.
                  type: string
                  maxLength: 16
                  x-kubernetes-validations:
                    - rule: self.matches('^[0-9]{1,6}([.][0-9]{1,3})?([MG]i?|Ki|k)$') && !self.matches('^[0.]+[A-Za-z]')
                      message: write it in bytes a second with a unit, like 100Mi
                job:
                  description: What a namespace's policies ask of the migration's Jobs, pods and claims.
                  type: object
                  properties:
                    resources:
                      description: The requests and limits of each Job. The default fits the namespace's LimitRanges and quotas.
                      type: object
                      properties:
                        requests:
                          description: As for a container.
                          type: object
                          maxProperties: 10
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                        limits:
                          description: As for a container.
                          type: object
                          maxProperties: 10
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                    labels: {type: object, maxProperties: 50, additionalProperties: {type: string, maxLength: 63}, description: 'For the Jobs, their pods, and the incoming and previous claims.'}
                    annotations: {type: object, maxProperties: 50, additionalProperties: {type: string, maxLength: 4096}, description: For the same objects.}
                ordinals:
                  description: The members to move. The default is all whose claims differ, the highest first.
                  type: array
                  minItems: 1
                  maxItems: 1000
                  x-kubernetes-list-type: set
                  items: {type: integer, format: int32, minimum: 0}
                source:
                  description: >-
                    Copy copies the data. Empty gives the pod a new, empty volume, and Previous the one that was
                    last moved out; both always wait for approval.
                  type: string
                  enum: [Copy, Empty, Previous]
                  default: Copy
                allowRestarts:
                  description: Unless this is true, a migration that stops pods waits for approval.
                  type: boolean
                keepPrevious:
                  description: >-
                    How long each old volume stays, such as 168h. Unless it is set, one stays until you delete
                    its claim.
                  type: string
                  minLength: 2
                  maxLength: 24
                  pattern: '^([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,6}s)?$'
                runAsRoot:
                  description: Copy as root, for files that the workload's own user cannot read or own.
                  type: boolean
                ownerPaused:
                  description: >-
                    A StatefulSet that has another owner than a SteadySet is refused unless this is true, or the
                    set has the label steadyset.io/enabled.
                  type: boolean
            status:
              description: How far it has come.
              type: object
              default: {observedGeneration: -1}
              x-kubernetes-preserve-unknown-fields: true
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that this status describes.}
                phase: {type: string, description: 'Ready, Progressing, AwaitingApproval, Stalled or Terminating.'}
                startedAt: {type: string, format: date-time, description: When it got its turn on the StatefulSet.}
                conditions:
                  description: Complete or Failed once it has ended, and Ready, Reconciling and Stalled.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string, description: What the condition is about.}
                      status: {type: string, description: True or False.}
                      reason: {type: string, description: The cause in one word.}
                      message: {type: string, description: 'The field, the cause and the way out.'}
                      observedGeneration: {type: integer, format: int64, description: The generation that it describes.}
                      lastTransitionTime: {type: string, format: date-time, description: When the status last changed.}
                plan:
                  description: Each claim that moves, and the pod that it restarts.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                claims:
                  description: Each claim that moves.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name: {type: string, description: The claim.}
                      state: {type: string, description: 'Pending, Checking, Copying, Stopping, Syncing, Swapping, Starting, Done or Failed.'}
                      bytesCopied: {type: integer, format: int64, description: How much is copied and compared.}
                      bytesTotal: {type: integer, format: int64, description: The size of its files.}
                      previous: {type: string, description: The claim that has the old volume.}
                      secondsDown: {type: integer, format: int64, description: From the eviction until the pod was ready.}
                      estimatedSecondsDown: {type: integer, format: int64, description: 'The same, as it is expected before the stop.'}
                      secondsLeft: {type: integer, format: int64, description: Until the Job that runs has done with this claim.}
                migration:
                  description: What the operator needs to finish the move that is under way.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
