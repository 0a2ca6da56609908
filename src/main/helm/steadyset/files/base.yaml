# Made by scripts/bundle. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  labels:
    app.kubernetes.io/name: steadyset
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
  name: steadyset-system
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: statefulsetchanges.steadyset.io
spec:
  group: steadyset.io
  names:
    kind: StatefulSetChange
    listKind: StatefulSetChangeList
    plural: statefulsetchanges
    shortNames:
    - stschange
    singular: statefulsetchange
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.statefulSetName
      name: StatefulSet
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Complete")].status
      name: Complete
      type: string
    - jsonPath: .status.conditions[?(@.type=="Failed")].status
      name: Failed
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.plan.id
      name: Plan
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .status.stage
      name: Stage
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A one-off change of immutable fields on a StatefulSet that belongs
          to someone else. It takes no ownership and leaves nothing behind.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What to change. It cannot be edited.
            properties:
              allowRestarts:
                description: Unless this is true, a change that restarts pods waits
                  for approval. One that the operator made for a labelled set goes
                  by that set's annotation steadyset.io/restarts instead.
                type: boolean
              followPolicy:
                description: Brings the pods of a set under a StatefulSetPolicy to
                  what the set asks for. The operator creates such a change for each
                  rollout, scale-down and failure.
                type: boolean
              ownerPaused:
                description: A StatefulSet that has an owner reference is refused
                  unless this is true, or the set has the label steadyset.io/enabled.
                type: boolean
              patch:
                description: 'A JSON merge patch on the spec: serviceName, podManagementPolicy,
                  selector, revisionHistoryLimit and volumeClaimTemplates, and template
                  only together with a new selector, serviceName or claim template.
                  At most 128 KiB as JSON.'
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              replaceStuckPods:
                description: Evicts each pod that is unready on a superseded revision,
                  which the StatefulSet controller would wait for and never replace.
                  The operator creates such a change for a set that has opted in.
                type: boolean
              statefulSetName:
                description: The StatefulSet, in the same namespace.
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              storage:
                additionalProperties:
                  x-kubernetes-int-or-string: true
                description: The new size of each named claim template.
                maxProperties: 32
                type: object
            required:
            - statefulSetName
            type: object
            x-kubernetes-validations:
            - message: the spec is immutable; create another StatefulSetChange
              rule: self == oldSelf
            - message: give storage, patch or both; or replaceStuckPods alone
              rule: '[has(self.storage) || has(self.patch), has(self.replaceStuckPods)
                && self.replaceStuckPods, has(self.followPolicy) && self.followPolicy].exists_one(given,
                given)'
          status:
            default:
              observedGeneration: -1
            description: As a SteadySet's; see kubectl explain steadyset.status.
            properties:
              conditions:
                description: Complete or Failed once it has ended, and those of a
                  SteadySet.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The field, the cause and the way out.
                      type: string
                    observedGeneration:
                      description: The generation that it describes.
                      format: int64
                      type: integer
                    reason:
                      description: The cause in one word.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: What the condition is about.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              expansion:
                description: Progress of the changes to claims.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              phase:
                description: Ready, Progressing, AwaitingApproval, Stalled or Terminating.
                type: string
              plan:
                description: Each changed field, its method, and the pods that it
                  restarts.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              recreation:
                description: Progress of replacing the StatefulSet around its pods,
                  with the saved set.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              stage:
                description: Queued, Applying, RollingOut, Withdrawing, Complete or
                  Failed.
                type: string
              startedAt:
                description: When it got its turn on the StatefulSet.
                format: date-time
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: statefulsetpolicies.steadyset.io
spec:
  group: steadyset.io
  names:
    kind: StatefulSetPolicy
    listKind: StatefulSetPolicyList
    plural: statefulsetpolicies
    shortNames:
    - stspolicy
    singular: statefulsetpolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.setCount
      name: Sets
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Has the operator restart, drain and heal the pods of someone
          else's StatefulSets, when the application is ready for that. Their chart
          does not change.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Which StatefulSets, and how their pods are stopped.
            properties:
              drain:
                description: Hooks that empty a pod before a scale-down stops it.
                properties:
                  cancel:
                    description: Called when the pod is to stay after all.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  check:
                    description: Called every two seconds until it passes.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  onTimeout:
                    description: Wait, the default, goes on checking as Stalled. KeepVolumes
                      stops the pod and keeps its claims.
                    enum:
                    - Wait
                    - KeepVolumes
                    type: string
                  start:
                    description: Called first, until it passes. It may be called more
                      than once.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  timeout:
                    description: How long one pod may take, such as 90s or 1h30m.
                      The default is 30m.
                    minLength: 2
                    pattern: ^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$
                    type: string
                required:
                - check
                type: object
              health:
                description: How pods that run but are dead inside are found, and
                  what is done about a failure.
                properties:
                  failureLogLines:
                    description: Plain substrings. An unready pod whose current log
                      holds one is a zombie at once.
                    items:
                      maxLength: 256
                      minLength: 1
                      type: string
                    maxItems: 32
                    type: array
                  onFailure:
                    description: Report, the default, only reports. Restart replaces
                      a zombie, up to five times.
                    enum:
                    - Report
                    - Restart
                    type: string
                  unreadyTimeout:
                    description: A running pod that is unready for longer is a zombie.
                      The default is 10m.
                    minLength: 2
                    pattern: ^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$
                    type: string
                type: object
              restarts:
                description: When and in which order pods are restarted.
                properties:
                  check:
                    description: A hook that has to pass on every other member but
                      the leader before a pod is stopped.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  handOver:
                    description: A hook that is called on the leader until it no longer
                      leads. Only then is that pod stopped.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  inPlaceAnnotations:
                    description: Template annotations that change on running pods,
                      such as prometheus.io/*. Any other annotation restarts them.
                    items:
                      maxLength: 317
                      pattern: ^[^*]*(\*[^*]*){0,3}$
                      type: string
                    maxItems: 64
                    type: array
                  lastPods:
                    description: Selects the leader, such as a database's primary,
                      which is stopped last. The pods' labels are read afresh before
                      each step.
                    properties:
                      matchExpressions:
                        description: Further requirements, as in any label selector.
                        items:
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: The test.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values for In and NotIn.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that such a pod has.
                        type: object
                    type: object
                  leader:
                    description: A hook that passes only on the leader, for an application
                      that labels no pod.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  policy:
                    description: With Manual, every restart of a pod that has not
                      failed waits for approval. The default is IfRequired.
                    enum:
                    - IfRequired
                    - Manual
                    type: string
                  underOnDelete:
                    description: If true, the operator also replaces the outdated
                      pods of a set with updateStrategy OnDelete.
                    type: boolean
                  window:
                    description: When a pod may begin to stop. A pod that has failed
                      is replaced at any time.
                    properties:
                      duration:
                        description: How long it stays open, such as 90m or 4h.
                        minLength: 2
                        pattern: ^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$
                        type: string
                      schedule:
                        description: When the window opens, as a cron expression of
                          five fields, such as "0 1 * * 1-4".
                        maxLength: 256
                        pattern: ^ *[-0-9*,/]+( +[-0-9*,/]+){2}( +[-0-9A-Za-z*,/]+){2}
                          *$
                        type: string
                      timeZone:
                        description: Such as Europe/Berlin. The default is UTC.
                        maxLength: 64
                        type: string
                    required:
                    - schedule
                    - duration
                    type: object
                type: object
                x-kubernetes-validations:
                - message: handOver needs lastPods or leader, to know which pod leads
                  rule: '!has(self.handOver) || has(self.lastPods) || has(self.leader)'
              selector:
                description: Selects StatefulSets of this namespace by their labels
                  or their pods'. An empty one selects all.
                properties:
                  matchExpressions:
                    description: Further requirements.
                    items:
                      properties:
                        key:
                          description: The label.
                          maxLength: 317
                          type: string
                        operator:
                          description: How it relates to the values.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: For In and NotIn.
                          items:
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          maxItems: 256
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    maxItems: 64
                    type: array
                  matchLabels:
                    additionalProperties:
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: Labels that a StatefulSet or its pods must have.
                    maxProperties: 64
                    type: object
                type: object
                x-kubernetes-map-type: atomic
            required:
            - selector
            type: object
          status:
            default:
              observedGeneration: -1
            description: The sets that the policy has.
            properties:
              conditions:
                description: Ready, Reconciling and Stalled.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The field, the cause and the way out.
                      type: string
                    observedGeneration:
                      description: The generation that it describes.
                      format: int64
                      type: integer
                    reason:
                      description: The cause in one word.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: What the condition is about.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              phase:
                description: Ready once the policy is in force; else Progressing or
                  Stalled.
                type: string
              setCount:
                description: How many StatefulSets it has.
                format: int32
                type: integer
              sets:
                description: Each StatefulSet, and what it waits for.
                items:
                  properties:
                    held:
                      description: Whether the StatefulSet controller was seen to
                        be kept from deleting its pods.
                      type: boolean
                    message:
                      description: What it waits for.
                      type: string
                    name:
                      description: The StatefulSet.
                      type: string
                    reason:
                      description: Settled, or in one word what it waits for.
                      type: string
                    work:
                      description: The StatefulSetChange or VolumeMigration that is
                        at work on it.
                      type: string
                  required:
                  - name
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
                x-kubernetes-list-type: atomic
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadysets.steadyset.io
spec:
  group: steadyset.io
  names:
    kind: SteadySet
    listKind: SteadySetList
    plural: steadysets
    shortNames:
    - sset
    singular: steadyset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.replicas
      name: Pods
      type: integer
    - jsonPath: .status.restartsAvoided
      name: Restarts Avoided
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.plan.id
      name: Plan
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A StatefulSet whose immutable fields can be changed and whose
          volumes can grow, with a pod restarted only when nothing else will do.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A StatefulSet's spec, field for field, with some optional
              additions. Fields of a newer Kubernetes are passed on. At most 128 KiB
              as JSON.
            properties:
              dataVolume:
                description: A claim template called data, of 1Gi, with its mount.
                  One of that name under volumeClaimTemplates overrides it. fsGroup
                  defaults to 1000, except on OpenShift.
                properties:
                  container:
                    description: The container that mounts it. The default is the
                      first.
                    type: string
                  mountPath:
                    description: Where it is mounted.
                    minLength: 1
                    type: string
                required:
                - mountPath
                type: object
              deletionPolicy:
                description: Whether deleting the SteadySet deletes the StatefulSet
                  (Delete) or leaves it running (Orphan). If unset, Delete for a set
                  that the operator created and Orphan for one that it took over.
                enum:
                - Delete
                - Orphan
                type: string
              drain:
                description: Hooks that empty a pod before a scale-down or a deletion
                  stops it. Its claims are deleted only if that succeeded.
                properties:
                  cancel:
                    description: Called when the pod is to stay after all.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  check:
                    description: Called every two seconds until it passes.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  onTimeout:
                    description: Wait, the default, goes on checking as Stalled. KeepVolumes
                      stops the pod and keeps its claims.
                    enum:
                    - Wait
                    - KeepVolumes
                    type: string
                  start:
                    description: Called first, until it passes. It may be called more
                      than once.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  timeout:
                    description: How long one pod may take, such as 90s or 1h30m.
                      The default is 30m.
                    minLength: 2
                    pattern: ^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$
                    type: string
                required:
                - check
                type: object
              expansion:
                description: Limits on growing volumes.
                properties:
                  maxGrowthFactor:
                    description: Growth cannot be undone, so growing a claim to more
                      than this many times its size waits for approval. The default
                      is 10.
                    minimum: 1
                    type: number
                type: object
              health:
                description: How pods that run but are dead inside are found, and
                  what is done about a failure.
                properties:
                  failureLogLines:
                    description: Plain substrings. An unready pod whose current log
                      holds one is a zombie at once.
                    items:
                      maxLength: 256
                      minLength: 1
                      type: string
                    maxItems: 32
                    type: array
                  onFailure:
                    description: Report, the default, only reports. Restart replaces
                      a zombie, up to five times. Rollback returns to the last template
                      on which all pods were ready.
                    enum:
                    - Report
                    - Restart
                    - Rollback
                    type: string
                  unreadyTimeout:
                    description: A running pod that is unready for longer is a zombie.
                      The default is 10m.
                    minLength: 2
                    pattern: ^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$
                    type: string
                type: object
              minReadySeconds:
                description: How long a new pod must be ready before it counts as
                  available.
                format: int32
                minimum: 0
                type: integer
              ordinals:
                description: How the pods are numbered.
                properties:
                  start:
                    description: The first pod's ordinal.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
                x-kubernetes-preserve-unknown-fields: true
              paused:
                description: If true, the operator finishes the step under way and
                  then only reports.
                type: boolean
              persistentVolumeClaimRetentionPolicy:
                description: Whether claims are deleted with their pods; both default
                  to Retain. The operator enforces it, so that a claim goes only after
                  its pod has been drained.
                properties:
                  whenDeleted:
                    description: What happens to the claims when the set is deleted.
                    enum:
                    - Retain
                    - Delete
                    type: string
                  whenScaled:
                    description: What happens to the claims of pods that are scaled
                      away.
                    enum:
                    - Retain
                    - Delete
                    type: string
                type: object
              podManagementPolicy:
                description: Whether pods start and stop in order. It can change with
                  no restart.
                enum:
                - OrderedReady
                - Parallel
                type: string
              replicas:
                description: The number of pods, at most 1000. If omitted, the count
                  is left to whoever scales the StatefulSet. An autoscaler that targets
                  the SteadySet needs it set.
                format: int32
                maximum: 1000
                minimum: 0
                type: integer
              restarts:
                description: When and in which order pods are restarted.
                properties:
                  check:
                    description: A hook that has to pass on every other member but
                      the leader before a pod is stopped.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  handOver:
                    description: A hook that is called on the leader until it no longer
                      leads. Only then is that pod stopped.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  inPlaceAnnotations:
                    description: Template annotations that change on running pods,
                      such as prometheus.io/*. Any other annotation restarts them.
                    items:
                      maxLength: 317
                      pattern: ^[^*]*(\*[^*]*){0,3}$
                      type: string
                    maxItems: 64
                    type: array
                  lastPods:
                    description: Selects the leader, such as a database's primary,
                      which is stopped last. The pods' labels are read afresh before
                      each step.
                    properties:
                      matchExpressions:
                        description: Further requirements, as in any label selector.
                        items:
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: The test.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values for In and NotIn.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that such a pod has.
                        type: object
                    type: object
                  leader:
                    description: A hook that passes only on the leader, for an application
                      that labels no pod.
                    properties:
                      body:
                        description: The request's body. Here, in the path and in
                          headers, $(POD_NAME) and $(POD_IP) are the pod that is asked
                          about.
                        maxLength: 8192
                        type: string
                      command:
                        description: Runs in a Job with the container's image, user,
                          environment, Secrets and ConfigMaps, and passes with exit
                          code 0. The variables POD_NAME and POD_IP are the pod that
                          is asked about.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                      container:
                        description: The container for a command. The default is the
                          first.
                        maxLength: 63
                        type: string
                      equals:
                        description: The value with which the hook passes, such as
                          "0".
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: Headers to send.
                        items:
                          properties:
                            name:
                              description: The header's name.
                              pattern: ^[-A-Za-z0-9_]+$
                              type: string
                            value:
                              description: Its value.
                              pattern: ^([!-~][ -~]*)?$
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        maxItems: 16
                        type: array
                      jsonPointer:
                        description: Where in the JSON answer a value is, such as
                          /queue/length. Without it, any 2xx passes.
                        maxLength: 256
                        pattern: ^(/.*)?$
                        type: string
                      method:
                        description: The default is POST for start and handOver, DELETE
                          for cancel, and else GET.
                        enum:
                        - GET
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        type: string
                      path:
                        description: The path, with a query if any. The default is
                          /.
                        maxLength: 2048
                        pattern: ^/[!-~]*$
                        type: string
                      port:
                        description: For an HTTP call, a TCP port that a container
                          declares, by number or name.
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: HTTP by default. As in a probe, the certificate
                          is not verified.
                        enum:
                        - HTTP
                        - HTTPS
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give either port, for an HTTP call, or command
                      rule: has(self.port) != has(self.command)
                    - message: a command takes only container; the other fields are
                        for an HTTP call
                      rule: '!has(self.command) || !(has(self.path) || has(self.method)
                        || has(self.scheme) || has(self.httpHeaders) || has(self.body)
                        || has(self.jsonPointer))'
                    - message: container is for a command
                      rule: has(self.command) || !has(self.container)
                    - message: jsonPointer and equals go together
                      rule: has(self.jsonPointer) == has(self.equals)
                  policy:
                    description: With Manual, the part of a change that restarts pods
                      waits for approval. The default is IfRequired.
                    enum:
                    - IfRequired
                    - Manual
                    type: string
                  underOnDelete:
                    description: If true, the operator also replaces the outdated
                      pods of a set with updateStrategy OnDelete.
                    type: boolean
                  window:
                    description: When a pod may begin to stop. A pod that has failed
                      is replaced at any time.
                    properties:
                      duration:
                        description: How long it stays open, such as 90m or 4h.
                        minLength: 2
                        pattern: ^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$
                        type: string
                      schedule:
                        description: When the window opens, as a cron expression of
                          five fields, such as "0 1 * * 1-4".
                        maxLength: 256
                        pattern: ^ *[-0-9*,/]+( +[-0-9*,/]+){2}( +[-0-9A-Za-z*,/]+){2}
                          *$
                        type: string
                      timeZone:
                        description: Such as Europe/Berlin. The default is UTC.
                        maxLength: 64
                        type: string
                    required:
                    - schedule
                    - duration
                    type: object
                type: object
                x-kubernetes-validations:
                - message: handOver needs lastPods or leader, to know which pod leads
                  rule: '!has(self.handOver) || has(self.lastPods) || has(self.leader)'
              revisionHistoryLimit:
                description: How many earlier revisions of the template are kept.
                format: int32
                type: integer
              selector:
                description: The labels of the pods. It can change with no restart.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              serviceName:
                description: The Service that gives the pods their DNS names. A headless
                  one is created if there is none. It can change; each pod moves to
                  the new name when it next restarts.
                maxLength: 63
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                type: string
              services:
                description: Further Services. A selector defaults to the set's.
                items:
                  properties:
                    metadata:
                      description: The Service's name, labels and annotations.
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: The Service's annotations.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: The Service's labels.
                          type: object
                        name:
                          description: The Service's name.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    spec:
                      description: See kubectl explain service.spec.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - metadata
                  - spec
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-validations:
                - message: each Service needs a name of its own
                  rule: self.all(a, self.exists_one(b, a.metadata.name == b.metadata.name))
              template:
                description: The pod template. See kubectl explain statefulset.spec.template.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              updateStrategy:
                description: How a changed template reaches the pods, as in a StatefulSet.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              volumeClaimTemplates:
                description: The claims of each pod. Size, labels, annotations and
                  volumeAttributesClassName can change with no restart. A size is
                  a minimum, so no claim shrinks.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                maxItems: 32
                type: array
            required:
            - selector
            - template
            type: object
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-validations:
            - message: drain needs replicas, because pods cannot be drained when others
                scale the StatefulSet
              rule: '!has(self.drain) || has(self.replicas)'
          status:
            default:
              observedGeneration: -1
            description: What the operator has seen, and all it needs to finish an
              operation after a restart.
            properties:
              bridge:
                description: While the selector changes, the temporary label that
                  the Services select by.
                properties:
                  phase:
                    description: Labelling, Bridged or Leaving.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              conditions:
                description: Ready, Reconciling, Stalled, RestartPending, ClaimsOversized
                  and ClaimsOutdated.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The field, the cause and the way out.
                      type: string
                    observedGeneration:
                      description: The generation that it describes.
                      format: int64
                      type: integer
                    reason:
                      description: The cause in one word.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: What the condition is about.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              drain:
                description: The pod that is being drained.
                properties:
                  cancel:
                    description: The call that undoes the start.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  instance:
                    description: Its UID and restart count when it was told to start.
                    type: string
                  message:
                    description: How the last call ended.
                    type: string
                  phase:
                    description: Starting, Draining or Cancelling.
                    type: string
                  pod:
                    description: The pod's name.
                    type: string
                  startedAt:
                    description: When the drain or its cancelling began.
                    format: date-time
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              ending:
                description: During a deletion, whether the StatefulSet is to Delete
                  or to HandBack.
                type: string
              expansion:
                description: Progress of the changes to claims.
                properties:
                  claims:
                    description: Each claim of each ordinal.
                    items:
                      properties:
                        capacity:
                          description: The size that it has.
                          type: string
                        error:
                          description: What the driver last reported, while it goes
                            on trying.
                          type: string
                        lowering:
                          description: An unfulfilled request that is being taken
                            back.
                          type: string
                        name:
                          description: The claim's name.
                          type: string
                        requested:
                          description: The size that it is to have.
                          type: string
                        state:
                          description: Pending, WaitingForBinding, Resizing, FileSystemResizePending,
                            Modifying, Done or Failed.
                          type: string
                      type: object
                    type: array
                  phase:
                    description: Validating, Patching, Resizing, Done or Failed.
                    type: string
                  since:
                    description: When this phase began.
                    format: date-time
                    type: string
                  startedAt:
                    description: When the expansion began.
                    format: date-time
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              footprint:
                description: The set's selector, claim templates and past ordinals,
                  by which its claims are found.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              health:
                description: What is remembered about failing pods, and the template
                  to roll back to.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              held:
                description: Whether the StatefulSet controller is kept from deleting
                  the pods.
                type: boolean
              ledger:
                description: The pods as they were when work on the plan began.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              leftovers:
                description: Whether what a recreate put on other objects is still
                  to be removed.
                type: boolean
              namespaceUid:
                description: The Namespace, which is the second owner of the StatefulSet
                  and the Services.
                type: string
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              origin:
                description: Whether the StatefulSet was Created or TakenOver.
                type: string
              orphanMarker:
                description: Whether the ControllerRevision exists that shows the
                  cascade of a deletion.
                type: boolean
              phase:
                description: Ready, Progressing, AwaitingApproval, Stalled, Paused
                  or Terminating.
                type: string
              plan:
                description: The plan being carried out, or else the last one.
                properties:
                  changes:
                    description: Each field that changes.
                    items:
                      properties:
                        approval:
                          description: Why it needs approval.
                          type: string
                        cause:
                          description: The reason label that it is counted under.
                          type: string
                        detail:
                          description: What else there is to know.
                          type: string
                        field:
                          description: The field's path.
                          type: string
                        from:
                          description: Its live value, cut short, if it has one.
                          type: string
                        method:
                          description: How the change is made.
                          type: string
                        pods:
                          description: The pods that it restarts.
                          items:
                            type: string
                          type: array
                        restarts:
                          description: How many pods it restarts.
                          type: integer
                        to:
                          description: Its wanted value, cut short, if it has one.
                          type: string
                      type: object
                    type: array
                  deselected:
                    description: Your Services, PodDisruptionBudgets and NetworkPolicies
                      that stop selecting the pods.
                    items:
                      type: string
                    type: array
                  digest:
                    description: Identifies the spec that the plan is for.
                    type: string
                  done:
                    description: Whether nothing of it is left to do.
                    type: boolean
                  id:
                    description: The value for the annotation steadyset.io/approve.
                    type: string
                  restarts:
                    description: How many pods it restarts.
                    type: integer
                  serial:
                    description: How many plans there have been.
                    format: int64
                    type: integer
                type: object
                x-kubernetes-map-type: atomic
              readyReplicas:
                description: The pods that are ready.
                format: int32
                type: integer
              recreation:
                description: Progress of replacing the StatefulSet around its pods,
                  with the saved set.
                properties:
                  phase:
                    description: Preparing, Orphaning, Creating or Adopting.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              refusedRecreation:
                description: A recreate that was undone, because its new StatefulSet
                  was refused after a good dry run.
                properties:
                  attempts:
                    description: How often in a row it was refused.
                    type: integer
                  cause:
                    description: The API server's answer.
                    type: string
                  changes:
                    description: A digest of what was to change.
                    type: string
                  retryAt:
                    description: When it is tried again.
                    type: string
                type: object
              replicas:
                description: The pods that exist.
                format: int32
                type: integer
              restartsAvoided:
                description: Pods kept running through changes that a plain StatefulSet
                  needs new pods for.
                format: int64
                type: integer
              rollout:
                description: A template change during which the set's update strategy
                  is held, with the strategy to give back.
                properties:
                  phase:
                    description: Holding, Patching, Restoring or Replacing.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              selector:
                description: The pods' label selector, for autoscalers.
                type: string
              stop:
                description: What the next stop of a pod waits for, and who leads.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              uid:
                description: The SteadySet that this status was written for. It differs
                  after a restore.
                type: string
              updatedReplicas:
                description: The pods on the newest revision.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name may have at most 52 characters, or Kubernetes cannot
            label the pods with their revision
          rule: size(self.metadata.name) <= 52
        - message: metadata.name may not contain a dot, because it becomes the pods'
            host name
          rule: '!self.metadata.name.contains(''.'')'
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: volumeautoscalers.steadyset.io
spec:
  group: steadyset.io
  names:
    kind: VolumeAutoscaler
    listKind: VolumeAutoscalerList
    plural: volumeautoscalers
    shortNames:
    - volscaler
    singular: volumeautoscaler
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .spec.maxSize
      name: Max
      type: string
    - jsonPath: .status.claimCount
      name: Claims
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Grows the claims of StatefulSets before they fill. It changes
          no StatefulSet and restarts no pod.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Which claims grow, when, and how far.
            properties:
              cooldown:
                default: 10m
                description: The time between two growths of one claim. A volume that
                  is nearly full does not wait for it.
                maxLength: 24
                minLength: 2
                pattern: ^([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,6}s)?$
                type: string
              growPercent:
                default: 20
                description: The smallest step. It is at least 1Gi, and larger where
                  the present rate would use it up within the cooldown.
                maximum: 1000
                minimum: 1
                type: integer
              horizon:
                default: 30m
                description: It grows sooner if at the present rate it is full within
                  this. 0s turns that off.
                maxLength: 24
                minLength: 2
                pattern: ^([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,6}s)?$
                type: string
              maxSize:
                description: No claim grows past this, such as 500Gi.
                maxLength: 16
                type: string
                x-kubernetes-validations:
                - message: write it with a unit, like 500Gi or 2T
                  rule: self.matches('^[0-9]{1,9}([.][0-9]{1,3})?([MGTP]i?)$')
              mode:
                default: Grow
                description: Recommend changes no claim, and says in the status and
                  in Events what Grow would do.
                enum:
                - Grow
                - Recommend
                type: string
              selector:
                description: Selects StatefulSets of this namespace by their own labels.
                  An empty one selects all.
                properties:
                  matchExpressions:
                    description: Further requirements.
                    items:
                      properties:
                        key:
                          description: The label.
                          maxLength: 317
                          type: string
                        operator:
                          description: How it relates to the values.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: For In and NotIn.
                          items:
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                            type: string
                          maxItems: 256
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    maxItems: 64
                    type: array
                  matchLabels:
                    additionalProperties:
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: Labels that a StatefulSet must have.
                    maxProperties: 64
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              usedPercent:
                default: 80
                description: A claim grows when this much of its bytes, or of its
                  inodes, is used.
                maximum: 99
                minimum: 1
                type: integer
              volumes:
                description: The names of the claim templates. The default is all.
                items:
                  maxLength: 63
                  minLength: 1
                  type: string
                maxItems: 64
                minItems: 1
                type: array
                x-kubernetes-list-type: set
            required:
            - selector
            - maxSize
            type: object
          status:
            default:
              observedGeneration: -1
            description: What it has decided. Usage is in the metrics.
            properties:
              claimCount:
                description: How many claims it looks after.
                type: integer
              conditions:
                description: Ready, Reconciling and Stalled.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The field, the cause and the way out.
                      type: string
                    observedGeneration:
                      description: The generation that it describes.
                      format: int64
                      type: integer
                    reason:
                      description: The cause in one word.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: What the condition is about.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              growths:
                description: The last growth or recommendation of each claim, for
                  the latest 500.
                items:
                  properties:
                    at:
                      description: When that was decided.
                      format: date-time
                      type: string
                    from:
                      description: Its size before.
                      type: string
                    name:
                      description: The claim.
                      type: string
                    reason:
                      description: Threshold, Inodes, Rate or NewMember.
                      type: string
                    state:
                      description: Recommended, Growing or Grown.
                      type: string
                    to:
                      description: Its size after.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              phase:
                description: Ready, Progressing or Stalled.
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: volumemigrations.steadyset.io
spec:
  group: steadyset.io
  names:
    kind: VolumeMigration
    listKind: VolumeMigrationList
    plural: volumemigrations
    shortNames:
    - volmig
    singular: volumemigration
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.statefulSetName
      name: StatefulSet
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Complete")].status
      name: Complete
      type: string
    - jsonPath: .status.conditions[?(@.type=="Failed")].status
      name: Failed
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.plan.id
      name: Plan
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Gives a StatefulSet's claims new volumes of another size, class,
          node or zone, one pod at a time and under the same names. The old volumes
          stay.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What to move. It cannot be edited.
            properties:
              allowRestarts:
                description: Unless this is true, a migration that stops pods waits
                  for approval.
                type: boolean
              bandwidth:
                description: How much is read in a second while the pod runs, such
                  as 100Mi. The last copy has no limit.
                maxLength: 16
                type: string
                x-kubernetes-validations:
                - message: write it in bytes a second with a unit, like 100Mi
                  rule: self.matches('^[0-9]{1,6}([.][0-9]{1,3})?([MG]i?|Ki|k)$')
                    && !self.matches('^[0.]+[A-Za-z]')
              copyWhileRunning:
                description: With false, no Job mounts a volume while its pod runs,
                  and all of it is copied with the pod down. The default is true.
                type: boolean
              job:
                description: What a namespace's policies ask of the migration's Jobs,
                  pods and claims.
                properties:
                  annotations:
                    additionalProperties:
                      maxLength: 4096
                      type: string
                    description: For the same objects.
                    maxProperties: 50
                    type: object
                  labels:
                    additionalProperties:
                      maxLength: 63
                      type: string
                    description: For the Jobs, their pods, and the incoming and previous
                      claims.
                    maxProperties: 50
                    type: object
                  resources:
                    description: The requests and limits of each Job. The default
                      fits the namespace's LimitRanges and quotas.
                    properties:
                      limits:
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                        description: As for a container.
                        maxProperties: 10
                        type: object
                      requests:
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                        description: As for a container.
                        maxProperties: 10
                        type: object
                    type: object
                type: object
              keepPrevious:
                description: How long each old volume stays, such as 168h. Unless
                  it is set, one stays until you delete its claim.
                maxLength: 24
                minLength: 2
                pattern: ^([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,6}s)?$
                type: string
              maxDowntime:
                description: A pod that is expected to be down for longer, such as
                  60s, is not stopped.
                maxLength: 24
                minLength: 2
                pattern: ^([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,6}s)?$
                type: string
              ordinals:
                description: The members to move. The default is all whose claims
                  differ, the highest first.
                items:
                  format: int32
                  minimum: 0
                  type: integer
                maxItems: 1000
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              ownerPaused:
                description: A StatefulSet that has another owner than a SteadySet
                  is refused unless this is true, or the set has the label steadyset.io/enabled.
                type: boolean
              placement:
                description: Where the members are to run. Those whose volumes cannot
                  be mounted there get new ones. Set one of the three.
                maxProperties: 1
                minProperties: 1
                properties:
                  node:
                    description: The node to move to.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  offNode:
                    description: The node to leave.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  zone:
                    description: The value of topology.kubernetes.io/zone to move
                      to.
                    maxLength: 63
                    pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                    type: string
                type: object
              runAsRoot:
                description: Copy as root, for files that the workload's own user
                  cannot read or own.
                type: boolean
              source:
                default: Copy
                description: Copy copies the data. Empty gives the pod a new, empty
                  volume, and Previous the one that was last moved out; both always
                  wait for approval.
                enum:
                - Copy
                - Empty
                - Previous
                type: string
              statefulSetName:
                description: The StatefulSet, in the same namespace. It may be a SteadySet's.
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              to:
                description: What the new volumes are to be. The claim template stays
                  as it is. Without this, the claims are brought in line with the
                  live claim template.
                minProperties: 1
                properties:
                  size:
                    description: Such as 20Gi. The default is the claim's own size,
                      or its template's if that is larger.
                    maxLength: 16
                    type: string
                    x-kubernetes-validations:
                    - message: write it with a unit, like 20Gi or 500G
                      rule: self.matches('^[0-9]{1,9}([.][0-9]{1,3})?([MGTP]i?|Ki|k)$')
                        && !self.matches('^[0.]+[A-Za-z]')
                  storageClassName:
                    description: The default is the claim template's, or else the
                      claim's own.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                type: object
              volume:
                description: The claim template. The default is all, in one stop for
                  each pod.
                maxLength: 63
                minLength: 1
                type: string
            required:
            - statefulSetName
            type: object
            x-kubernetes-validations:
            - message: the spec is immutable; create another VolumeMigration
              rule: self == oldSelf
            - message: source Empty and source Previous need ordinals
              rule: self.source == 'Copy' || has(self.ordinals)
            - message: source Empty takes one ordinal, since the other members must
                fill it first
              rule: self.source != 'Empty' || !has(self.ordinals) || size(self.ordinals)
                == 1
            - message: source Previous takes the old volume as it is, so leave out
                to
              rule: self.source != 'Previous' || !has(self.to)
            - message: source Previous takes the old volume where it is, so leave
                out placement
              rule: self.source != 'Previous' || !has(self.placement)
          status:
            default:
              observedGeneration: -1
            description: How far it has come.
            properties:
              claims:
                description: Each claim that moves.
                items:
                  properties:
                    bytesCopied:
                      description: How much is copied and compared.
                      format: int64
                      type: integer
                    bytesTotal:
                      description: The size of its files.
                      format: int64
                      type: integer
                    estimatedSecondsDown:
                      description: The same, as it is expected before the stop.
                      format: int64
                      type: integer
                    name:
                      description: The claim.
                      type: string
                    previous:
                      description: The claim that has the old volume.
                      type: string
                    secondsDown:
                      description: From the eviction until the pod was ready.
                      format: int64
                      type: integer
                    secondsLeft:
                      description: Until the Job that runs has done with this claim.
                      format: int64
                      type: integer
                    state:
                      description: Pending, Checking, Copying, Stopping, Syncing,
                        Swapping, Starting, Done or Failed.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: Complete or Failed once it has ended, and Ready, Reconciling
                  and Stalled.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: The field, the cause and the way out.
                      type: string
                    observedGeneration:
                      description: The generation that it describes.
                      format: int64
                      type: integer
                    reason:
                      description: The cause in one word.
                      type: string
                    status:
                      description: True or False.
                      type: string
                    type:
                      description: What the condition is about.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              migration:
                description: What the operator needs to finish the move that is under
                  way.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                type: integer
              phase:
                description: Ready, Progressing, AwaitingApproval, Stalled or Terminating.
                type: string
              plan:
                description: Each claim that moves, and the pod that it restarts.
                type: object
                x-kubernetes-map-type: atomic
                x-kubernetes-preserve-unknown-fields: true
              startedAt:
                description: When it got its turn on the StatefulSet.
                format: date-time
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset
  namespace: steadyset-system
---
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-stats
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-lease
  namespace: steadyset-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - steadyset
  resources:
  - leases
  verbs:
  - get
  - update
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-stats
  namespace: steadyset-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - steadyset-stats
  resources:
  - serviceaccounts/token
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-webhook
  namespace: steadyset-system
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - steadyset-webhook
  resources:
  - secrets
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset
rules:
- apiGroups:
  - steadyset.io
  resources:
  - steadysets
  - volumemigrations
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - steadyset.io
  resources:
  - statefulsetchanges
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - steadyset.io
  resources:
  - volumeautoscalers
  - statefulsetpolicies
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - steadyset.io
  resources:
  - steadysets/status
  - statefulsetchanges/status
  - volumemigrations/status
  - volumeautoscalers/status
  - statefulsetpolicies/status
  verbs:
  - patch
- apiGroups:
  - steadyset.io
  resources:
  - steadysets/finalizers
  verbs:
  - update
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - '*'
  resources:
  - '*/finalizers'
  verbs:
  - update
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - controllerrevisions
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - watch
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods/resize
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - pods/eviction
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-checks
rules:
- apiGroups:
  - ""
  resources:
  - pods
  - persistentvolumeclaims
  verbs:
  - create
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - list
- apiGroups:
  - networking.k8s.io
  resources:
  - networkpolicies
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - resourcequotas
  - limitranges
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-cleanup
rules:
- apiGroups:
  - steadyset.io
  resources:
  - steadysets
  - statefulsetchanges
  - volumemigrations
  verbs:
  - list
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-cluster
rules:
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - get
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - steadysets.steadyset.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: steadyset-edit
rules:
- apiGroups:
  - steadyset.io
  resources:
  - steadysets
  - steadysets/scale
  - statefulsetchanges
  - volumemigrations
  - volumeautoscalers
  - statefulsetpolicies
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-endpointslices
rules:
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - list
  - create
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-hold
rules:
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - steadyset-hold-policy
  - steadyset-hold-policy-startup
  - steadyset-hold-steadyset
  - steadyset-hold-steadyset-startup
  - steadyset-hold-migration
  - steadyset-hold-migration-startup
  resources:
  - validatingadmissionpolicies
  - validatingadmissionpolicybindings
  verbs:
  - get
  - create
  - patch
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - steadyset-hold
  resources:
  - clusterroles
  verbs:
  - get
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - statefulsetpolicies.steadyset.io
  - steadysets.steadyset.io
  - volumemigrations.steadyset.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
- apiGroups:
  - steadyset.io
  resources:
  - statefulsetpolicies
  - steadysets
  - volumemigrations
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-migration
rules:
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - get
  - list
  - patch
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims/status
  verbs:
  - patch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - list
  - create
  - delete
- apiGroups:
  - ""
  resources:
  - pods
  - persistentvolumeclaims
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-namespaces
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-recreate
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - serviceaccounts
  verbs:
  - list
  - patch
  - delete
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - list
  - create
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-stats
rules:
- apiGroups:
  - ""
  resources:
  - nodes/stats
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-usage
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
- apiGroups:
  - ""
  resourceNames:
  - kubelet-serving-ca
  resources:
  - configmaps
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: steadyset-view
rules:
- apiGroups:
  - steadyset.io
  resources:
  - steadysets
  - steadysets/status
  - steadysets/scale
  - statefulsetchanges
  - statefulsetchanges/status
  - volumemigrations
  - volumemigrations/status
  - volumeautoscalers
  - volumeautoscalers/status
  - statefulsetpolicies
  - statefulsetpolicies/status
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-webhook
rules:
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - steadyset-webhook
  resources:
  - mutatingwebhookconfigurations
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-lease
  namespace: steadyset-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: steadyset-lease
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-stats
  namespace: steadyset-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: steadyset-stats
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-webhook
  namespace: steadyset-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: steadyset-webhook
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-checks
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-checks
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-cleanup
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-cleanup
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-cluster
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-cluster
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-endpointslices
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-endpointslices
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-hold
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-hold
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-migration
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-migration
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-namespaces
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-namespaces
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-recreate
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-recreate
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-stats
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-stats
subjects:
- kind: ServiceAccount
  name: steadyset-stats
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-usage
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-usage
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-webhook
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: steadyset-webhook
subjects:
- kind: ServiceAccount
  name: steadyset
  namespace: steadyset-system
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-metrics
  namespace: steadyset-system
spec:
  ports:
  - name: metrics
    port: 8080
    targetPort: http
  selector:
    app.kubernetes.io/name: steadyset
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-webhook
  namespace: steadyset-system
spec:
  ports:
  - name: webhook
    port: 443
    targetPort: webhook
  selector:
    app.kubernetes.io/name: steadyset
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset
  namespace: steadyset-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: steadyset
  template:
    metadata:
      labels:
        app.kubernetes.io/name: steadyset
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: kubernetes.io/arch
                operator: In
                values:
                - amd64
                - arm64
      containers:
      - args:
        - operator
        env:
        - name: STEADYSET_LEASE
          value: steadyset
        - name: STEADYSET_WEBHOOK_PORT
          value: "9443"
        - name: STEADYSET_NAMESPACES
          value: ""
        image: localhost/steadyset:0.1.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /q/health/live
            port: http
          timeoutSeconds: 5
        name: operator
        ports:
        - containerPort: 8080
          name: http
        - containerPort: 9443
          name: webhook
        readinessProbe:
          httpGet:
            path: /q/health/ready
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            cpu: "1"
            memory: 384Mi
          requests:
            cpu: 50m
            memory: 192Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 120
          httpGet:
            path: /q/health/live
            port: http
          periodSeconds: 1
        terminationMessagePolicy: FallbackToLogsOnError
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: steadyset
      terminationGracePeriodSeconds: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset-webhook
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: steadyset-webhook
      namespace: steadyset-system
  failurePolicy: Ignore
  name: statefulsets.steadyset.io
  objectSelector:
    matchLabels:
      steadyset.io/enabled: "true"
  rules:
  - apiGroups:
    - apps
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - statefulsets
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: steadyset-webhook
      namespace: steadyset-system
      path: /guard
  failurePolicy: Ignore
  matchConditions:
  - expression: '!has(request.options.fieldManager) || request.options.fieldManager
      != ''steadyset'''
    name: not-the-operator
  - expression: request.kind.kind == 'Scale' || (oldObject != null && ( (has(oldObject.metadata.labels)
      && 'steadyset.io/owner' in oldObject.metadata.labels) || (has(oldObject.metadata.finalizers)
      && 'steadyset.io/recreate-guard' in oldObject.metadata.finalizers) || (has(oldObject.metadata.annotations)
      && 'steadyset.io/replaces' in oldObject.metadata.annotations)))
    name: scaled-owned-or-being-recreated
  name: guard.steadyset.io
  rules:
  - apiGroups:
    - apps
    apiVersions:
    - v1
    operations:
    - UPDATE
    - DELETE
    resources:
    - statefulsets
  - apiGroups:
    - apps
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - statefulsets/scale
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: steadyset-webhook
      namespace: steadyset-system
  failurePolicy: Ignore
  matchConditions:
  - expression: request.operation == "CREATE" || object.spec != oldObject.spec
    name: new-spec
  name: resources.steadyset.io
  rules:
  - apiGroups:
    - steadyset.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - steadysets
    - statefulsetchanges
    - statefulsetpolicies
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: steadyset-webhook
      namespace: steadyset-system
      path: /helm
  failurePolicy: Fail
  name: helm-needs-the-operator.steadyset.io
  objectSelector:
    matchLabels:
      app.kubernetes.io/managed-by: Helm
  rules:
  - apiGroups:
    - steadyset.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    resources:
    - steadysets
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: steadyset-webhook
      namespace: steadyset-system
  failurePolicy: Ignore
  matchConditions:
  - expression: '![object, oldObject].exists(set, set != null && has(set.metadata.labels)
      && "steadyset.io/enabled" in set.metadata.labels && set.metadata.labels["steadyset.io/enabled"]
      == "true")'
    name: not-labelled
  name: marked.steadyset.io
  objectSelector:
    matchLabels:
      steadyset.io/enabled-by-namespace: "true"
  rules:
  - apiGroups:
    - apps
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - statefulsets
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: steadyset-webhook
      namespace: steadyset-system
  failurePolicy: Ignore
  matchConditions:
  - expression: '![object, oldObject].exists(set, set != null && has(set.metadata.labels)
      && ["steadyset.io/enabled", "steadyset.io/enabled-by-namespace"].exists( key,
      key in set.metadata.labels && set.metadata.labels[key] == "true"))'
    name: not-opted-in-yet
  name: namespaces.steadyset.io
  namespaceSelector:
    matchLabels:
      steadyset.io/enabled: "true"
  objectSelector:
    matchExpressions:
    - key: steadyset.io/enabled
      operator: DoesNotExist
  rules:
  - apiGroups:
    - apps
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - statefulsets
  sideEffects: None
  timeoutSeconds: 5
