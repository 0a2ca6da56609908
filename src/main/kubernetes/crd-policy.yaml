apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: statefulsetpolicies.steadyset.io
spec:
  group: steadyset.io
  scope: Namespaced
  names:
    kind: StatefulSetPolicy
    listKind: StatefulSetPolicyList
    plural: statefulsetpolicies
    singular: statefulsetpolicy
    shortNames: [stspolicy]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Sets, type: integer, jsonPath: .status.setCount}
        - {name: Phase, type: string, jsonPath: .status.phase}
        - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].message', priority: 1}
      schema:
        openAPIV3Schema:
          description: >-
            Has the operator restart, drain and heal the pods of someone else's StatefulSets, when the
            application is ready for that. Their chart does not change.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              description: Which StatefulSets, and how their pods are stopped.
              type: object
              required: [selector]
              properties:
                selector:
                  description: Selects StatefulSets of this namespace by their labels or their pods'. An empty one selects all.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    matchLabels:
                      description: Labels that a StatefulSet or its pods must have.
                      type: object
                      maxProperties: 64
                      additionalProperties: {type: string, maxLength: 63, pattern: '^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$'}
                    matchExpressions:
                      description: Further requirements.
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required: [key, operator]
                        properties:
                          key: {type: string, description: The label., maxLength: 317}
                          operator: {type: string, description: How it relates to the values., enum: [In, NotIn, Exists, DoesNotExist]}
                          values:
                            description: For In and NotIn.
                            type: array
                            maxItems: 256
                            items: {type: string, maxLength: 63, pattern: '^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$'}
                restarts:
                  description: When and in which order pods are restarted.
                  type: object
                  x-kubernetes-validations:
                    - rule: "!has(self.handOver) || has(self.lastPods) || has(self.leader)"
                      message: handOver needs lastPods or leader, to know which pod leads
                  properties:
                    policy:
                      description: >-
                        With Manual, every restart of a pod that has not failed waits for approval. The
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
                drain:
                  description: Hooks that empty a pod before a scale-down stops it.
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
                      type: string
                      enum: [Report, Restart]
            status:
              description: The sets that the policy has.
              type: object
              default: {observedGeneration: -1}
              x-kubernetes-preserve-unknown-fields: true
              properties:
                observedGeneration: {type: integer, format: int64, description: The generation that this status describes.}
                phase: {type: string, description: 'Ready once the policy is in force; else Progressing or Stalled.'}
                conditions:
                  description: Ready, Reconciling and Stalled.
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
                setCount: {type: integer, format: int32, description: How many StatefulSets it has.}
                sets:
                  description: Each StatefulSet, and what it waits for.
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [name]
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name: {type: string, description: The StatefulSet.}
                      held: {type: boolean, description: Whether the StatefulSet controller was seen to be kept from deleting its pods.}
                      work: {type: string, description: The StatefulSetChange or VolumeMigration that is at work on it.}
                      reason: {type: string, description: 'Settled, or in one word what it waits for.'}
                      message: {type: string, description: What it waits for.}
