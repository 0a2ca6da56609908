apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: steadysets.steadyset.io
spec:
  group: steadyset.io
  scope: Namespaced
  names:
    kind: SteadySet
    listKind: SteadySetList
    plural: steadysets
    singular: steadyset
    shortNames: [sset]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.selector
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Ready, type: integer, jsonPath: .status.readyReplicas}
        - {name: Pods, type: integer, jsonPath: .status.replicas}
        - {name: Restarts Avoided, type: integer, jsonPath: .status.restartsAvoided}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Plan, type: string, jsonPath: .status.plan.id, priority: 1}
        - {name: Message, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].message', priority: 1}
      schema:
        openAPIV3Schema:
          description: >-
            A StatefulSet whose immutable fields can be changed and whose volumes can grow, with a pod
            restarted only when nothing else will do.
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 52
              message: >-
                metadata.name may have at most 52 characters, or Kubernetes cannot label the pods
                with their revision
            - rule: "!self.metadata.name.contains('.')"
              message: metadata.name may not contain a dot, because it becomes the pods' host name
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: >-
                A StatefulSet's spec, field for field, with some optional additions. Fields of a newer
                Kubernetes are passed on. At most 128 KiB as JSON.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required: [selector, template]
              properties:
                replicas:
                  description: >-
                    The number of pods, at most 1000. If omitted, the count is left to whoever scales
                    the StatefulSet. An autoscaler that targets the SteadySet needs it set.
                  type: integer
                  format: int32
                  minimum: 0
                  maximum: 1000
                selector:
                  description: The labels of the pods. It can change with no restart.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-map-type: atomic
                template:
                  description: The pod template. See kubectl explain statefulset.spec.template.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                volumeClaimTemplates:
                  description: >-
                    The claims of each pod. Size, labels, annotations and volumeAttributesClassName can
                    change with no restart. A size is a minimum, so no claim shrinks.
                  type: array
                  maxItems: 32
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                serviceName:
                  description: >-
                    The Service that gives the pods their DNS names. A headless one is created if there
                    is none. It can change; each pod moves to the new name when it next restarts.
                  type: string
                  maxLength: 63
                  pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$'
                podManagementPolicy:
                  description: Whether pods start and stop in order. It can change with no restart.
                  type: string
                  enum: [OrderedReady, Parallel]
                updateStrategy:
                  description: How a changed template reaches the pods, as in a StatefulSet.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                minReadySeconds:
                  description: How long a new pod must be ready before it counts as available.
                  type: integer
                  format: int32
                  minimum: 0
                revisionHistoryLimit:
                  description: How many earlier revisions of the template are kept.
                  type: integer
                  format: int32
                ordinals:
                  description: How the pods are numbered.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    start:
                      description: The first pod's ordinal.
                      type: integer
                      format: int32
                      minimum: 0
                persistentVolumeClaimRetentionPolicy:
                  description: >-
                    The policy that the StatefulSet gets when it is handed back. While it belongs to the
                    SteadySet, every claim is kept.
                  type: object
                  properties:
                    whenDeleted:
                      description: What happens to the claims when the set is deleted.
                      type: string
                      enum: [Retain, Delete]
                    whenScaled:
                      description: What happens to the claims of pods that are scaled away.
                      type: string
                      enum: [Retain, Delete]
                paused:
                  description: If true, the operator finishes the step under way and then only reports.
                  type: boolean
                deletionPolicy:
                  description: >-
                    Whether deleting the SteadySet deletes the StatefulSet (Delete) or leaves it running
                    (Orphan). If unset, Delete for a set that the operator created and Orphan for one
                    that it took over.
                  type: string
                  enum: [Delete, Orphan]
                services:
                  description: Further Services. A selector defaults to the set's.
                  type: array
                  maxItems: 32
                  x-kubernetes-validations:
                    - rule: self.all(a, self.exists_one(b, a.metadata.name == b.metadata.name))
                      message: each Service needs a name of its own
                  items:
                    type: object
                    required: [metadata, spec]
                    properties:
                      metadata:
                        description: The Service's name, labels and annotations.
                        type: object
                        required: [name]
                        properties:
                          name:
                            description: The Service's name.
                            type: string
                            maxLength: 63
                            pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                          labels:
                            description: The Service's labels.
                            type: object
                            additionalProperties: {type: string}
                          annotations:
                            description: The Service's annotations.
                            type: object
                            additionalProperties: {type: string}
                      spec:
                        description: See kubectl explain service.spec.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                expansion:
                  description: Limits on growing volumes.
                  type: object
                  properties:
                    maxGrowthFactor:
                      description: >-
                        Growth cannot be undone, so growing a claim to more than this many times its
                        size waits for approval. The default is 10.
                      type: number
                      minimum: 1
                restarts:
                  description: When and in which order pods are restarted.
                  type: object
                  properties:
                    policy:
                      description: >-
                        With Manual, the part of a change that restarts pods waits for approval. The
                        default is IfRequired.
                      type: string
                      enum: [IfRequired, Manual]
                    inPlaceAnnotations:
                      description: >-
                        Template annotations that change on running pods, such as prometheus.io/*. Any
                        other annotation restarts them.
                      type: array
                      maxItems: 64
                      items: {type: string, maxLength: 317, pattern: '^[^*]*(\*[^*]*){0,3}$'}
                    lastPods:
                      description: >-
                        Selects the pods that a rolling update takes last, such as a database's
                        primary. Their labels are read afresh before each step.
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that such a pod has.
                          type: object
                          additionalProperties: {type: string}
                        matchExpressions:
                          description: Further requirements, as in any label selector.
                          type: array
                          items:
                            type: object
                            required: [key, operator]
                            properties:
                              key: {type: string, description: The label.}
                              operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist], description: The test.}
                              values: {type: array, items: {type: string}, description: The values for In and NotIn.}
            status:
              description: What the operator has seen, and all it needs to finish an operation after a restart.
              type: object
              default: {observedGeneration: -1}
              properties:
                observedGeneration:
                  description: The generation that this status describes.
                  type: integer
                  format: int64
                phase:
                  description: Ready, Progressing, AwaitingApproval, Stalled, Paused or Terminating.
                  type: string
                conditions:
                  description: Ready, Reconciling, Stalled, RestartPending and ClaimsOversized.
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
                replicas: {type: integer, format: int32, description: The pods that exist.}
                readyReplicas: {type: integer, format: int32, description: The pods that are ready.}
                updatedReplicas: {type: integer, format: int32, description: The pods on the newest revision.}
                selector: {type: string, description: "The pods' label selector, for autoscalers."}
                origin: {type: string, description: Whether the StatefulSet was Created or TakenOver.}
                restartsAvoided:
                  description: Pods kept running through changes that a plain StatefulSet needs new pods for.
                  type: integer
                  format: int64
                plan:
                  description: The plan being carried out, or else the last one.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    id: {type: string, description: The value for the annotation steadyset.io/approve.}
                    serial: {type: integer, format: int64, description: How many plans there have been.}
                    digest: {type: string, description: Identifies the spec that the plan is for.}
                    done: {type: boolean, description: Whether nothing of it is left to do.}
                    restarts: {type: integer, description: How many pods it restarts.}
                    changes:
                      description: Each field that changes.
                      type: array
                      items:
                        type: object
                        properties:
                          field: {type: string, description: The field's path.}
                          method: {type: string, description: How the change is made.}
                          cause: {type: string, description: The reason label that it is counted under.}
                          restarts: {type: integer, description: How many pods it restarts.}
                          pods: {type: array, items: {type: string}, description: The pods that it restarts.}
                          detail: {type: string, description: What else there is to know.}
                          approval: {type: string, description: Why it needs approval.}
                ledger:
                  description: The pods as they were when work on the plan began.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                expansion:
                  description: Progress of the changes to claims.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    phase: {type: string, description: 'Validating, Patching, Resizing, Done or Failed.'}
                    startedAt: {type: string, format: date-time, description: When the expansion began.}
                    since: {type: string, format: date-time, description: When this phase began.}
                    claims:
                      description: Each claim of each ordinal.
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string, description: The claim's name.}
                          requested: {type: string, description: The size that it is to have.}
                          capacity: {type: string, description: The size that it has.}
                          state:
                            description: >-
                              Pending, WaitingForBinding, Resizing, FileSystemResizePending, Modifying,
                              Done or Failed.
                            type: string
                          lowering: {type: string, description: An unfulfilled request that is being taken back.}
                recreation:
                  description: Progress of replacing the StatefulSet around its pods, with the saved set.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    phase: {type: string, description: 'Preparing, Orphaning, Creating or Adopting.'}
                rollout:
                  description: A template change during which the set is held on OnDelete, with the strategy to give back.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    phase: {type: string, description: 'Holding, Patching, Restoring or Replacing.'}
                bridge:
                  description: While the selector changes, the temporary label that the Services select by.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    phase: {type: string, description: 'Labelling, Bridged or Leaving.'}
