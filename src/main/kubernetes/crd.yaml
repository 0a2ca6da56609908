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
              x-kubernetes-validations:
                - rule: "!has(self.drain) || has(self.replicas)"
                  message: drain needs replicas, because pods cannot be drained when others scale the StatefulSet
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
                    Whether claims are deleted with their pods; both default to Retain. The operator
                    enforces it, so that a claim goes only after its pod has been drained.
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
                  x-kubernetes-validations:
                    - rule: "!has(self.handOver) || has(self.lastPods) || has(self.leader)"
                      message: handOver needs lastPods or leader, to know which pod leads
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
                        Selects the leader, such as a database's primary, which is stopped last. The pods'
                        labels are read afresh before each step.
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
                    leader:
                      description: A hook that passes only on the leader, for an application that labels no pod.
                      type: object
                      x-kubernetes-validations: &hookRules
                        - rule: has(self.port) != has(self.command)
                          message: give either port, for an HTTP call, or command
                        - rule: "!has(self.command) || !(has(self.path) || has(self.method) || has(self.scheme) || has(self.httpHeaders) || has(self.body) || has(self.jsonPointer))"
                          message: a command takes only container; the other fields are for an HTTP call
                        - rule: has(self.command) || !has(self.container)
                          message: container is for a command
                        - rule: has(self.jsonPointer) == has(self.equals)
                          message: jsonPointer and equals go together
                      properties: &hook
                        port:
                          description: For an HTTP call, a TCP port that a container declares, by number or name.
                          x-kubernetes-int-or-string: true
                        path:
                          description: The path, with a query if any. The default is /.
                          type: string
                          maxLength: 2048
                          pattern: '^/[!-~]*$'
                        method:
                          description: The default is POST for start and handOver, DELETE for cancel, and else GET.
                          type: string
                          enum: [GET, POST, PUT, PATCH, DELETE]
                        scheme:
                          description: HTTP by default. As in a probe, the certificate is not verified.
                          type: string
                          enum: [HTTP, HTTPS]
                        httpHeaders:
                          description: Headers to send.
                          type: array
                          maxItems: 16
                          items:
                            type: object
                            required: [name, value]
                            properties:
                              name: {type: string, pattern: '^[-A-Za-z0-9_]+$', description: The header's name.}
                              value: {type: string, pattern: '^([!-~][ -~]*)?$', description: Its value.}
                        body:
                          description: The request's body. Here, in the path and in headers, $(POD_NAME) and $(POD_IP) are the pod that is asked about.
                          type: string
                          maxLength: 8192
                        jsonPointer:
                          description: Where in the JSON answer a value is, such as /queue/length. Without it, any 2xx passes.
                          type: string
                          maxLength: 256
                          pattern: '^(/.*)?$'
                        equals:
                          description: The value with which the hook passes, such as "0".
                          x-kubernetes-int-or-string: true
                        command:
                          description: >-
                            Runs in a Job with the container's image, user, environment, Secrets and ConfigMaps, and passes
                            with exit code 0. The variables POD_NAME and POD_IP are the pod that is asked about.
                          type: array
                          minItems: 1
                          maxItems: 64
                          items: {type: string, maxLength: 8192}
                        container:
                          description: The container for a command. The default is the first.
                          type: string
                          maxLength: 63
                    check:
                      description: A hook that has to pass on every other member but the leader before a pod is stopped.
                      type: object
                      x-kubernetes-validations: *hookRules
                      properties: *hook
                    handOver:
                      description: A hook that is called on the leader until it no longer leads. Only then is that pod stopped.
                      type: object
                      x-kubernetes-validations: *hookRules
                      properties: *hook
                    window:
                      description: When a pod may begin to stop. A pod that has failed is replaced at any time.
                      type: object
                      required: [schedule, duration]
                      properties:
                        schedule:
                          description: When the window opens, as a cron expression of five fields, such as "0 1 * * 1-4".
                          type: string
                          maxLength: 256
                          pattern: '^ *[-0-9*,/]+( +[-0-9*,/]+){2}( +[-0-9A-Za-z*,/]+){2} *$'
                        duration:
                          description: How long it stays open, such as 90m or 4h.
                          type: string
                          minLength: 2
                          pattern: &duration '^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$'
                        timeZone:
                          description: Such as Europe/Berlin. The default is UTC.
                          type: string
                          maxLength: 64
                    underOnDelete:
                      description: If true, the operator also replaces the outdated pods of a set with updateStrategy OnDelete.
                      type: boolean
                dataVolume:
                  description: >-
                    A claim template called data, of 1Gi, with its mount. One of that name under
                    volumeClaimTemplates overrides it. fsGroup defaults to 1000, except on OpenShift.
                  type: object
                  required: [mountPath]
                  properties:
                    mountPath: {type: string, minLength: 1, description: Where it is mounted.}
                    container: {type: string, description: The container that mounts it. The default is the first.}
                drain:
                  description: >-
                    Hooks that empty a pod before a scale-down or a deletion stops it. Its claims are
                    deleted only if that succeeded.
                  type: object
                  required: [check]
                  properties:
                    start:
                      description: Called first, until it passes. It may be called more than once.
                      type: object
                      x-kubernetes-validations: *hookRules
                      properties: *hook
                    cancel:
                      description: Called when the pod is to stay after all.
                      type: object
                      x-kubernetes-validations: *hookRules
                      properties: *hook
                    check:
                      description: Called every two seconds until it passes.
                      type: object
                      x-kubernetes-validations: *hookRules
                      properties: *hook
                    timeout:
                      description: How long one pod may take, such as 90s or 1h30m. The default is 30m.
                      type: string
                      minLength: 2
                      pattern: *duration
                    onTimeout:
                      description: >-
                        Wait, the default, goes on checking as Stalled. KeepVolumes stops the pod and keeps
                        its claims.
                      type: string
                      enum: [Wait, KeepVolumes]
                health:
                  description: How pods that run but are dead inside are found, and what is done about a failure.
                  type: object
                  properties:
                    unreadyTimeout:
                      description: A running pod that is unready for longer is a zombie. The default is 10m.
                      type: string
                      minLength: 2
                      pattern: *duration
                    failureLogLines:
                      description: Plain substrings. An unready pod whose current log holds one is a zombie at once.
                      type: array
                      maxItems: 32
                      items: {type: string, minLength: 1, maxLength: 256}
                    onFailure:
                      description: >-
                        Report, the default, only reports. Restart replaces a zombie, up to five times.
                        Rollback returns to the last template on which all pods were ready.
                      type: string
                      enum: [Report, Restart, Rollback]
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
                  description: Ready, Reconciling, Stalled, RestartPending, ClaimsOversized and ClaimsOutdated.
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
                uid: {type: string, description: The SteadySet that this status was written for. It differs after a restore.}
                namespaceUid: {type: string, description: 'The Namespace, which is the second owner of the StatefulSet and the Services.'}
                orphanMarker: {type: boolean, description: Whether the ControllerRevision exists that shows the cascade of a deletion.}
                refusedRecreation:
                  description: A recreate that was undone, because its new StatefulSet was refused after a good dry run.
                  type: object
                  properties:
                    changes: {type: string, description: A digest of what was to change.}
                    cause: {type: string, description: The API server's answer.}
                    attempts: {type: integer, description: How often in a row it was refused.}
                    retryAt: {type: string, description: When it is tried again.}
                leftovers: {type: boolean, description: Whether what a recreate put on other objects is still to be removed.}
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
                    deselected:
                      description: Your Services, PodDisruptionBudgets and NetworkPolicies that stop selecting the pods.
                      type: array
                      items: {type: string}
                    changes:
                      description: Each field that changes.
                      type: array
                      items:
                        type: object
                        properties:
                          field: {type: string, description: The field's path.}
                          from: {type: string, description: 'Its live value, cut short, if it has one.'}
                          to: {type: string, description: 'Its wanted value, cut short, if it has one.'}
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
                          error: {type: string, description: 'What the driver last reported, while it goes on trying.'}
                recreation:
                  description: Progress of replacing the StatefulSet around its pods, with the saved set.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    phase: {type: string, description: 'Preparing, Orphaning, Creating or Adopting.'}
                rollout:
                  description: A template change during which the set's update strategy is held, with the strategy to give back.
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
                drain:
                  description: The pod that is being drained.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    phase: {type: string, description: 'Starting, Draining or Cancelling.'}
                    pod: {type: string, description: The pod's name.}
                    instance: {type: string, description: Its UID and restart count when it was told to start.}
                    startedAt: {type: string, format: date-time, description: When the drain or its cancelling began.}
                    message: {type: string, description: How the last call ended.}
                    cancel: {type: object, x-kubernetes-preserve-unknown-fields: true, description: The call that undoes the start.}
                stop:
                  description: What the next stop of a pod waits for, and who leads.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                held: {type: boolean, description: Whether the StatefulSet controller is kept from deleting the pods.}
                footprint:
                  description: The set's selector, claim templates and past ordinals, by which its claims are found.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
                ending:
                  description: During a deletion, whether the StatefulSet is to Delete or to HandBack.
                  type: string
                health:
                  description: What is remembered about failing pods, and the template to roll back to.
                  type: object
                  x-kubernetes-map-type: atomic
                  x-kubernetes-preserve-unknown-fields: true
