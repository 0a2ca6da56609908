apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: statefulsetchanges.steadyset.io
spec:
  group: steadyset.io
  scope: Namespaced
  names:
    kind: StatefulSetChange
    listKind: StatefulSetChangeList
    plural: statefulsetchanges
    singular: statefulsetchange
    shortNames: [stschange]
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
        - {name: Stage, type: string, jsonPath: .status.stage, priority: 1}
      schema:
        openAPIV3Schema:
          description: >-
            A one-off change of immutable fields on a StatefulSet that belongs to someone else. It takes
            no ownership and leaves nothing behind.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: What to change. It cannot be edited.
              type: object
              required: [statefulSetName]
              x-kubernetes-validations:
                - rule: self == oldSelf
                  message: the spec is immutable; create another StatefulSetChange
                - rule: >-
                    [has(self.storage) || has(self.patch), has(self.replaceStuckPods) && self.replaceStuckPods,
                    has(self.followPolicy) && self.followPolicy].exists_one(given, given)
                  message: give storage, patch or both; or replaceStuckPods alone
              properties:
                statefulSetName:
                  description: The StatefulSet, in the same namespace.
                  type: string
                  maxLength: 63
                  pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$'
                storage:
                  description: The new size of each named claim template.
                  type: object
                  maxProperties: 32
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                patch:
                  description: >-
                    A JSON merge patch on the spec: serviceName, podManagementPolicy, selector,
                    revisionHistoryLimit and volumeClaimTemplates, and template only together with a new selector,
                    serviceName or claim template. At most 128 KiB as JSON.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-map-type: atomic
                replaceStuckPods:
                  description: >-
                    Evicts each pod that is unready on a superseded revision, which the StatefulSet controller
                    would wait for and never replace. The operator creates such a change for a set that has opted in.
                  type: boolean
                followPolicy:
                  description: >-
                    Brings the pods of a set under a StatefulSetPolicy to what the set asks for. The operator creates
                    such a change for each rollout, scale-down and failure.
                  type: boolean
                allowRestarts:
                  description: >-
                    Unless this is true, a change that restarts pods waits for approval. One that the operator
                    made for a labelled set goes by that set's annotation steadyset.io/restarts instead.
                  type: boolean
                ownerPaused:
                  description: >-
                    A StatefulSet that has an owner reference is refused unless this is true, or the set has
                    the label steadyset.io/enabled.
                  type: boolean
            status:
              description: As a SteadySet's; see kubectl explain steadyset.status.
              type: object
              default: {observedGeneration: -1}
              x-kubernetes-preserve-unknown-fields: true
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that this status describes.}
                phase: {type: string, description: 'Ready, Progressing, AwaitingApproval, Stalled or Terminating.'}
                stage: {type: string, description: 'Queued, Applying, RollingOut, Withdrawing, Complete or Failed.'}
                startedAt: {type: string, format: date-time, description: When it got its turn on the StatefulSet.}
                conditions:
                  description: Complete or Failed once it has ended, and those of a SteadySet.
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
                  description: Each changed field, its method, and the pods that it restarts.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                expansion:
                  description: Progress of the changes to claims.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                recreation:
                  description: Progress of replacing the StatefulSet around its pods, with the saved set.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
