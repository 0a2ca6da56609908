# Made by scripts/bundle. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/name: "steadyset"
  name: "steadysets.steadyset.io"
spec:
  group: "steadyset.io"
  names:
    kind: "SteadySet"
    listKind: "SteadySetList"
    plural: "steadysets"
    shortNames:
    - "sset"
    singular: "steadyset"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.phase"
      name: "Phase"
      type: "string"
    - jsonPath: ".status.readyReplicas"
      name: "Ready"
      type: "integer"
    - jsonPath: ".status.replicas"
      name: "Pods"
      type: "integer"
    - jsonPath: ".status.restartsAvoided"
      name: "Restarts Avoided"
      type: "integer"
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
        description: "A StatefulSet whose immutable fields can be changed and whose volumes can grow, with a pod restarted only when nothing else will do."
        properties:
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
          spec:
            description: "A StatefulSet's spec, field for field, with some optional additions. Fields of a newer Kubernetes are passed on. At most 128 KiB as JSON."
            properties:
              dataVolume:
                description: "A claim template called data, of 1Gi, with its mount. One of that name under volumeClaimTemplates overrides it. fsGroup defaults to 1000, except on OpenShift."
                properties:
                  container:
                    description: "The container that mounts it. The default is the first."
                    type: "string"
                  mountPath:
                    description: "Where it is mounted."
                    minLength: 1
                    type: "string"
                required:
                - "mountPath"
                type: "object"
              deletionPolicy:
                description: "Whether deleting the SteadySet deletes the StatefulSet (Delete) or leaves it running (Orphan). If unset, Delete for a set that the operator created and Orphan for one that it took over."
                enum:
                - "Delete"
                - "Orphan"
                type: "string"
              drain:
                description: "Hooks that empty a pod before a scale-down or a deletion stops it. Its claims are deleted only if that succeeded."
                properties:
                  cancel:
                    description: "Called when the pod is to stay after all."
                    properties:
                      body:
                        description: "The request's body. Here, in the path and in headers, $(POD_NAME) and $(POD_IP) are the pod that is asked about."
                        maxLength: 8192
                        type: "string"
                      command:
                        description: "Runs in a Job with the container's image, user, environment, Secrets and ConfigMaps, and passes with exit code 0. The variables POD_NAME and POD_IP are the pod that is asked about."
                        items:
                          maxLength: 8192
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                      container:
                        description: "The container for a command. The default is the first."
                        maxLength: 63
                        type: "string"
                      equals:
                        description: "The value with which the hook passes, such as \"0\"."
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: "Headers to send."
                        items:
                          properties:
                            name:
                              description: "The header's name."
                              pattern: "^[-A-Za-z0-9_]+$"
                              type: "string"
                            value:
                              description: "Its value."
                              pattern: "^([!-~][ -~]*)?$"
                              type: "string"
                          required:
                          - "name"
                          - "value"
                          type: "object"
                        maxItems: 16
                        type: "array"
                      jsonPointer:
                        description: "Where in the JSON answer a value is, such as /queue/length. Without it, any 2xx passes."
                        maxLength: 256
                        pattern: "^(/.*)?$"
                        type: "string"
                      method:
                        description: "The default is POST for start and handOver, DELETE for cancel, and else GET."
                        enum:
                        - "GET"
                        - "POST"
                        - "PUT"
                        - "PATCH"
                        - "DELETE"
                        type: "string"
                      path:
                        description: "The path, with a query if any. The default is /."
                        maxLength: 2048
                        pattern: "^/[!-~]*$"
                        type: "string"
                      port:
                        description: "For an HTTP call, a TCP port that a container declares, by number or name."
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: "HTTP by default. As in a probe, the certificate is not verified."
                        enum:
                        - "HTTP"
                        - "HTTPS"
                        type: "string"
                    type: "object"
                    x-kubernetes-validations:
                    - message: "give either port, for an HTTP call, or command"
                      rule: "has(self.port) != has(self.command)"
                    - message: "a command takes only container; the other fields are for an HTTP call"
                      rule: "!has(self.command) || !(has(self.path) || has(self.method) || has(self.scheme) || has(self.httpHeaders) || has(self.body) || has(self.jsonPointer))"
                    - message: "container is for a command"
                      rule: "has(self.command) || !has(self.container)"
                    - message: "jsonPointer and equals go together"
                      rule: "has(self.jsonPointer) == has(self.equals)"
                  check:
                    description: "Called every two seconds until it passes."
                    properties:
                      body:
                        description: "The request's body. Here, in the path and in headers, $(POD_NAME) and $(POD_IP) are the pod that is asked about."
                        maxLength: 8192
                        type: "string"
                      command:
                        description: "Runs in a Job with the container's image, user, environment, Secrets and ConfigMaps, and passes with exit code 0. The variables POD_NAME and POD_IP are the pod that is asked about."
                        items:
                          maxLength: 8192
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                      container:
                        description: "The container for a command. The default is the first."
                        maxLength: 63
                        type: "string"
                      equals:
                        description: "The value with which the hook passes, such as \"0\"."
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: "Headers to send."
                        items:
                          properties:
                            name:
                              description: "The header's name."
                              pattern: "^[-A-Za-z0-9_]+$"
                              type: "string"
                            value:
                              description: "Its value."
                              pattern: "^([!-~][ -~]*)?$"
                              type: "string"
                          required:
                          - "name"
                          - "value"
                          type: "object"
                        maxItems: 16
                        type: "array"
                      jsonPointer:
                        description: "Where in the JSON answer a value is, such as /queue/length. Without it, any 2xx passes."
                        maxLength: 256
                        pattern: "^(/.*)?$"
                        type: "string"
                      method:
                        description: "The default is POST for start and handOver, DELETE for cancel, and else GET."
                        enum:
                        - "GET"
                        - "POST"
                        - "PUT"
                        - "PATCH"
                        - "DELETE"
                        type: "string"
                      path:
                        description: "The path, with a query if any. The default is /."
                        maxLength: 2048
                        pattern: "^/[!-~]*$"
                        type: "string"
                      port:
                        description: "For an HTTP call, a TCP port that a container declares, by number or name."
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: "HTTP by default. As in a probe, the certificate is not verified."
                        enum:
                        - "HTTP"
                        - "HTTPS"
                        type: "string"
                    type: "object"
                    x-kubernetes-validations:
                    - message: "give either port, for an HTTP call, or command"
                      rule: "has(self.port) != has(self.command)"
                    - message: "a command takes only container; the other fields are for an HTTP call"
                      rule: "!has(self.command) || !(has(self.path) || has(self.method) || has(self.scheme) || has(self.httpHeaders) || has(self.body) || has(self.jsonPointer))"
                    - message: "container is for a command"
                      rule: "has(self.command) || !has(self.container)"
                    - message: "jsonPointer and equals go together"
                      rule: "has(self.jsonPointer) == has(self.equals)"
                  onTimeout:
                    description: "Wait, the default, goes on checking as Stalled. KeepVolumes stops the pod and keeps its claims."
                    enum:
                    - "Wait"
                    - "KeepVolumes"
                    type: "string"
                  start:
                    description: "Called first, until it passes. It may be called more than once."
                    properties:
                      body:
                        description: "The request's body. Here, in the path and in headers, $(POD_NAME) and $(POD_IP) are the pod that is asked about."
                        maxLength: 8192
                        type: "string"
                      command:
                        description: "Runs in a Job with the container's image, user, environment, Secrets and ConfigMaps, and passes with exit code 0. The variables POD_NAME and POD_IP are the pod that is asked about."
                        items:
                          maxLength: 8192
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                      container:
                        description: "The container for a command. The default is the first."
                        maxLength: 63
                        type: "string"
                      equals:
                        description: "The value with which the hook passes, such as \"0\"."
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: "Headers to send."
                        items:
                          properties:
                            name:
                              description: "The header's name."
                              pattern: "^[-A-Za-z0-9_]+$"
                              type: "string"
                            value:
                              description: "Its value."
                              pattern: "^([!-~][ -~]*)?$"
                              type: "string"
                          required:
                          - "name"
                          - "value"
                          type: "object"
                        maxItems: 16
                        type: "array"
                      jsonPointer:
                        description: "Where in the JSON answer a value is, such as /queue/length. Without it, any 2xx passes."
                        maxLength: 256
                        pattern: "^(/.*)?$"
                        type: "string"
                      method:
                        description: "The default is POST for start and handOver, DELETE for cancel, and else GET."
                        enum:
                        - "GET"
                        - "POST"
                        - "PUT"
                        - "PATCH"
                        - "DELETE"
                        type: "string"
                      path:
                        description: "The path, with a query if any. The default is /."
                        maxLength: 2048
                        pattern: "^/[!-~]*$"
                        type: "string"
                      port:
                        description: "For an HTTP call, a TCP port that a container declares, by number or name."
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: "HTTP by default. As in a probe, the certificate is not verified."
                        enum:
                        - "HTTP"
                        - "HTTPS"
                        type: "string"
                    type: "object"
                    x-kubernetes-validations:
                    - message: "give either port, for an HTTP call, or command"
                      rule: "has(self.port) != has(self.command)"
                    - message: "a command takes only container; the other fields are for an HTTP call"
                      rule: "!has(self.command) || !(has(self.path) || has(self.method) || has(self.scheme) || has(self.httpHeaders) || has(self.body) || has(self.jsonPointer))"
                    - message: "container is for a command"
                      rule: "has(self.command) || !has(self.container)"
                    - message: "jsonPointer and equals go together"
                      rule: "has(self.jsonPointer) == has(self.equals)"
                  timeout:
                    description: "How long one pod may take, such as 90s or 1h30m. The default is 30m."
                    minLength: 2
                    pattern: "^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$"
                    type: "string"
                required:
                - "check"
                type: "object"
              expansion:
                description: "Limits on growing volumes."
                properties:
                  maxGrowthFactor:
                    description: "Growth cannot be undone, so growing a claim to more than this many times its size waits for approval. The default is 10."
                    minimum: 1
                    type: "number"
                type: "object"
              health:
                description: "How pods that run but are dead inside are found, and what is done about a failure."
                properties:
                  failureLogLines:
                    description: "Plain substrings. An unready pod whose current log holds one is a zombie at once."
                    items:
                      maxLength: 256
                      minLength: 1
                      type: "string"
                    maxItems: 32
                    type: "array"
                  onFailure:
                    description: "Report, the default, only reports. Restart replaces a zombie, up to five times. Rollback returns to the last template on which all pods were ready."
                    enum:
                    - "Report"
                    - "Restart"
                    - "Rollback"
                    type: "string"
                  unreadyTimeout:
                    description: "A running pod that is unready for longer is a zombie. The default is 10m."
                    minLength: 2
                    pattern: "^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$"
                    type: "string"
                type: "object"
              minReadySeconds:
                description: "How long a new pod must be ready before it counts as available."
                format: "int32"
                minimum: 0
                type: "integer"
              ordinals:
                description: "How the pods are numbered."
                properties:
                  start:
                    description: "The first pod's ordinal."
                    format: "int32"
                    minimum: 0
                    type: "integer"
                type: "object"
                x-kubernetes-preserve-unknown-fields: true
              paused:
                description: "If true, the operator finishes the step under way and then only reports."
                type: "boolean"
              persistentVolumeClaimRetentionPolicy:
                description: "Whether claims are deleted with their pods; both default to Retain. The operator enforces it, so that a claim goes only after its pod has been drained."
                properties:
                  whenDeleted:
                    description: "What happens to the claims when the set is deleted."
                    enum:
                    - "Retain"
                    - "Delete"
                    type: "string"
                  whenScaled:
                    description: "What happens to the claims of pods that are scaled away."
                    enum:
                    - "Retain"
                    - "Delete"
                    type: "string"
                type: "object"
              podManagementPolicy:
                description: "Whether pods start and stop in order. It can change with no restart."
                enum:
                - "OrderedReady"
                - "Parallel"
                type: "string"
              replicas:
                description: "The number of pods, at most 1000. If omitted, the count is left to whoever scales the StatefulSet. An autoscaler that targets the SteadySet needs it set."
                format: "int32"
                maximum: 1000
                minimum: 0
                type: "integer"
              restarts:
                description: "When and in which order pods are restarted."
                properties:
                  check:
                    description: "A hook that has to pass on every other member but the leader before a pod is stopped."
                    properties:
                      body:
                        description: "The request's body. Here, in the path and in headers, $(POD_NAME) and $(POD_IP) are the pod that is asked about."
                        maxLength: 8192
                        type: "string"
                      command:
                        description: "Runs in a Job with the container's image, user, environment, Secrets and ConfigMaps, and passes with exit code 0. The variables POD_NAME and POD_IP are the pod that is asked about."
                        items:
                          maxLength: 8192
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                      container:
                        description: "The container for a command. The default is the first."
                        maxLength: 63
                        type: "string"
                      equals:
                        description: "The value with which the hook passes, such as \"0\"."
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: "Headers to send."
                        items:
                          properties:
                            name:
                              description: "The header's name."
                              pattern: "^[-A-Za-z0-9_]+$"
                              type: "string"
                            value:
                              description: "Its value."
                              pattern: "^([!-~][ -~]*)?$"
                              type: "string"
                          required:
                          - "name"
                          - "value"
                          type: "object"
                        maxItems: 16
                        type: "array"
                      jsonPointer:
                        description: "Where in the JSON answer a value is, such as /queue/length. Without it, any 2xx passes."
                        maxLength: 256
                        pattern: "^(/.*)?$"
                        type: "string"
                      method:
                        description: "The default is POST for start and handOver, DELETE for cancel, and else GET."
                        enum:
                        - "GET"
                        - "POST"
                        - "PUT"
                        - "PATCH"
                        - "DELETE"
                        type: "string"
                      path:
                        description: "The path, with a query if any. The default is /."
                        maxLength: 2048
                        pattern: "^/[!-~]*$"
                        type: "string"
                      port:
                        description: "For an HTTP call, a TCP port that a container declares, by number or name."
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: "HTTP by default. As in a probe, the certificate is not verified."
                        enum:
                        - "HTTP"
                        - "HTTPS"
                        type: "string"
                    type: "object"
                    x-kubernetes-validations:
                    - message: "give either port, for an HTTP call, or command"
                      rule: "has(self.port) != has(self.command)"
                    - message: "a command takes only container; the other fields are for an HTTP call"
                      rule: "!has(self.command) || !(has(self.path) || has(self.method) || has(self.scheme) || has(self.httpHeaders) || has(self.body) || has(self.jsonPointer))"
                    - message: "container is for a command"
                      rule: "has(self.command) || !has(self.container)"
                    - message: "jsonPointer and equals go together"
                      rule: "has(self.jsonPointer) == has(self.equals)"
                  handOver:
                    description: "A hook that is called on the leader until it no longer leads. Only then is that pod stopped."
                    properties:
                      body:
                        description: "The request's body. Here, in the path and in headers, $(POD_NAME) and $(POD_IP) are the pod that is asked about."
                        maxLength: 8192
                        type: "string"
                      command:
                        description: "Runs in a Job with the container's image, user, environment, Secrets and ConfigMaps, and passes with exit code 0. The variables POD_NAME and POD_IP are the pod that is asked about."
                        items:
                          maxLength: 8192
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                      container:
                        description: "The container for a command. The default is the first."
                        maxLength: 63
                        type: "string"
                      equals:
                        description: "The value with which the hook passes, such as \"0\"."
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: "Headers to send."
                        items:
                          properties:
                            name:
                              description: "The header's name."
                              pattern: "^[-A-Za-z0-9_]+$"
                              type: "string"
                            value:
                              description: "Its value."
                              pattern: "^([!-~][ -~]*)?$"
                              type: "string"
                          required:
                          - "name"
                          - "value"
                          type: "object"
                        maxItems: 16
                        type: "array"
                      jsonPointer:
                        description: "Where in the JSON answer a value is, such as /queue/length. Without it, any 2xx passes."
                        maxLength: 256
                        pattern: "^(/.*)?$"
                        type: "string"
                      method:
                        description: "The default is POST for start and handOver, DELETE for cancel, and else GET."
                        enum:
                        - "GET"
                        - "POST"
                        - "PUT"
                        - "PATCH"
                        - "DELETE"
                        type: "string"
                      path:
                        description: "The path, with a query if any. The default is /."
                        maxLength: 2048
                        pattern: "^/[!-~]*$"
                        type: "string"
                      port:
                        description: "For an HTTP call, a TCP port that a container declares, by number or name."
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: "HTTP by default. As in a probe, the certificate is not verified."
                        enum:
                        - "HTTP"
                        - "HTTPS"
                        type: "string"
                    type: "object"
                    x-kubernetes-validations:
                    - message: "give either port, for an HTTP call, or command"
                      rule: "has(self.port) != has(self.command)"
                    - message: "a command takes only container; the other fields are for an HTTP call"
                      rule: "!has(self.command) || !(has(self.path) || has(self.method) || has(self.scheme) || has(self.httpHeaders) || has(self.body) || has(self.jsonPointer))"
                    - message: "container is for a command"
                      rule: "has(self.command) || !has(self.container)"
                    - message: "jsonPointer and equals go together"
                      rule: "has(self.jsonPointer) == has(self.equals)"
                  inPlaceAnnotations:
                    description: "Template annotations that change on running pods, such as prometheus.io/*. Any other annotation restarts them."
                    items:
                      maxLength: 317
                      pattern: "^[^*]*(\\*[^*]*){0,3}$"
                      type: "string"
                    maxItems: 64
                    type: "array"
                  lastPods:
                    description: "Selects the leader, such as a database's primary, which is stopped last. The pods' labels are read afresh before each step."
                    properties:
                      matchExpressions:
                        description: "Further requirements, as in any label selector."
                        items:
                          properties:
                            key:
                              description: "The label."
                              type: "string"
                            operator:
                              description: "The test."
                              enum:
                              - "In"
                              - "NotIn"
                              - "Exists"
                              - "DoesNotExist"
                              type: "string"
                            values:
                              description: "The values for In and NotIn."
                              items:
                                type: "string"
                              type: "array"
                          required:
                          - "key"
                          - "operator"
                          type: "object"
                        type: "array"
                      matchLabels:
                        additionalProperties:
                          type: "string"
                        description: "Labels that such a pod has."
                        type: "object"
                    type: "object"
                  leader:
                    description: "A hook that passes only on the leader, for an application that labels no pod."
                    properties:
                      body:
                        description: "The request's body. Here, in the path and in headers, $(POD_NAME) and $(POD_IP) are the pod that is asked about."
                        maxLength: 8192
                        type: "string"
                      command:
                        description: "Runs in a Job with the container's image, user, environment, Secrets and ConfigMaps, and passes with exit code 0. The variables POD_NAME and POD_IP are the pod that is asked about."
                        items:
                          maxLength: 8192
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                      container:
                        description: "The container for a command. The default is the first."
                        maxLength: 63
                        type: "string"
                      equals:
                        description: "The value with which the hook passes, such as \"0\"."
                        x-kubernetes-int-or-string: true
                      httpHeaders:
                        description: "Headers to send."
                        items:
                          properties:
                            name:
                              description: "The header's name."
                              pattern: "^[-A-Za-z0-9_]+$"
                              type: "string"
                            value:
                              description: "Its value."
                              pattern: "^([!-~][ -~]*)?$"
                              type: "string"
                          required:
                          - "name"
                          - "value"
                          type: "object"
                        maxItems: 16
                        type: "array"
                      jsonPointer:
                        description: "Where in the JSON answer a value is, such as /queue/length. Without it, any 2xx passes."
                        maxLength: 256
                        pattern: "^(/.*)?$"
                        type: "string"
                      method:
                        description: "The default is POST for start and handOver, DELETE for cancel, and else GET."
                        enum:
                        - "GET"
                        - "POST"
                        - "PUT"
                        - "PATCH"
                        - "DELETE"
                        type: "string"
                      path:
                        description: "The path, with a query if any. The default is /."
                        maxLength: 2048
                        pattern: "^/[!-~]*$"
                        type: "string"
                      port:
                        description: "For an HTTP call, a TCP port that a container declares, by number or name."
                        x-kubernetes-int-or-string: true
                      scheme:
                        description: "HTTP by default. As in a probe, the certificate is not verified."
                        enum:
                        - "HTTP"
                        - "HTTPS"
                        type: "string"
                    type: "object"
                    x-kubernetes-validations:
                    - message: "give either port, for an HTTP call, or command"
                      rule: "has(self.port) != has(self.command)"
                    - message: "a command takes only container; the other fields are for an HTTP call"
                      rule: "!has(self.command) || !(has(self.path) || has(self.method) || has(self.scheme) || has(self.httpHeaders) || has(self.body) || has(self.jsonPointer))"
                    - message: "container is for a command"
                      rule: "has(self.command) || !has(self.container)"
                    - message: "jsonPointer and equals go together"
                      rule: "has(self.jsonPointer) == has(self.equals)"
                  policy:
                    description: "With Manual, the part of a change that restarts pods waits for approval. The default is IfRequired."
                    enum:
                    - "IfRequired"
                    - "Manual"
                    type: "string"
                  underOnDelete:
                    description: "If true, the operator also replaces the outdated pods of a set with updateStrategy OnDelete."
                    type: "boolean"
                  window:
                    description: "When a pod may begin to stop. A pod that has failed is replaced at any time."
                    properties:
                      duration:
                        description: "How long it stays open, such as 90m or 4h."
                        minLength: 2
                        pattern: "^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$"
                        type: "string"
                      schedule:
                        description: "When the window opens, as a cron expression of five fields, such as \"0 1 * * 1-4\"."
                        maxLength: 256
                        pattern: "^ *[-0-9*,/]+( +[-0-9*,/]+){2}( +[-0-9A-Za-z*,/]+){2} *$"
                        type: "string"
                      timeZone:
                        description: "Such as Europe/Berlin. The default is UTC."
                        maxLength: 64
                        type: "string"
                    required:
                    - "schedule"
                    - "duration"
                    type: "object"
                type: "object"
                x-kubernetes-validations:
                - message: "handOver needs lastPods or leader, to know which pod leads"
                  rule: "!has(self.handOver) || has(self.lastPods) || has(self.leader)"
              revisionHistoryLimit:
                description: "How many earlier revisions of the template are kept."
                format: "int32"
                type: "integer"
              selector:
                description: "The labels of the pods. It can change with no restart."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              serviceName:
                description: "The Service that gives the pods their DNS names. A headless one is created if there is none. It can change; each pod moves to the new name when it next restarts."
                maxLength: 63
                pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$"
                type: "string"
              services:
                description: "Further Services. A selector defaults to the set's."
                items:
                  properties:
                    metadata:
                      description: "The Service's name, labels and annotations."
                      properties:
                        annotations:
                          additionalProperties:
                            type: "string"
                          description: "The Service's annotations."
                          type: "object"
                        labels:
                          additionalProperties:
                            type: "string"
                          description: "The Service's labels."
                          type: "object"
                        name:
                          description: "The Service's name."
                          maxLength: 63
                          pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                          type: "string"
                      required:
                      - "name"
                      type: "object"
                    spec:
                      description: "See kubectl explain service.spec."
                      type: "object"
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - "metadata"
                  - "spec"
                  type: "object"
                maxItems: 32
                type: "array"
                x-kubernetes-validations:
                - message: "each Service needs a name of its own"
                  rule: "self.all(a, self.exists_one(b, a.metadata.name == b.metadata.name))"
              template:
                description: "The pod template. See kubectl explain statefulset.spec.template."
                type: "object"
                x-kubernetes-preserve-unknown-fields: true
              updateStrategy:
                description: "How a changed template reaches the pods, as in a StatefulSet."
                type: "object"
                x-kubernetes-preserve-unknown-fields: true
              volumeClaimTemplates:
                description: "The claims of each pod. Size, labels, annotations and volumeAttributesClassName can change with no restart. A size is a minimum, so no claim shrinks."
                items:
                  type: "object"
                  x-kubernetes-preserve-unknown-fields: true
                maxItems: 32
                type: "array"
            required:
            - "selector"
            - "template"
            type: "object"
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-validations:
            - message: "drain needs replicas, because pods cannot be drained when others scale the StatefulSet"
              rule: "!has(self.drain) || has(self.replicas)"
          status:
            default:
              observedGeneration: -1
            description: "What the operator has seen, and all it needs to finish an operation after a restart."
            properties:
              bridge:
                description: "While the selector changes, the temporary label that the Services select by."
                properties:
                  phase:
                    description: "Labelling, Bridged or Leaving."
                    type: "string"
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              conditions:
                description: "Ready, Reconciling, Stalled, RestartPending, ClaimsOversized and ClaimsOutdated."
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
              drain:
                description: "The pod that is being drained."
                properties:
                  cancel:
                    description: "The call that undoes the start."
                    type: "object"
                    x-kubernetes-preserve-unknown-fields: true
                  instance:
                    description: "Its UID and restart count when it was told to start."
                    type: "string"
                  message:
                    description: "How the last call ended."
                    type: "string"
                  phase:
                    description: "Starting, Draining or Cancelling."
                    type: "string"
                  pod:
                    description: "The pod's name."
                    type: "string"
                  startedAt:
                    description: "When the drain or its cancelling began."
                    format: "date-time"
                    type: "string"
                type: "object"
                x-kubernetes-map-type: "atomic"
              ending:
                description: "During a deletion, whether the StatefulSet is to Delete or to HandBack."
                type: "string"
              expansion:
                description: "Progress of the changes to claims."
                properties:
                  claims:
                    description: "Each claim of each ordinal."
                    items:
                      properties:
                        capacity:
                          description: "The size that it has."
                          type: "string"
                        error:
                          description: "What the driver last reported, while it goes on trying."
                          type: "string"
                        lowering:
                          description: "An unfulfilled request that is being taken back."
                          type: "string"
                        name:
                          description: "The claim's name."
                          type: "string"
                        requested:
                          description: "The size that it is to have."
                          type: "string"
                        state:
                          description: "Pending, WaitingForBinding, Resizing, FileSystemResizePending, Modifying, Done or Failed."
                          type: "string"
                      type: "object"
                    type: "array"
                  phase:
                    description: "Validating, Patching, Resizing, Done or Failed."
                    type: "string"
                  since:
                    description: "When this phase began."
                    format: "date-time"
                    type: "string"
                  startedAt:
                    description: "When the expansion began."
                    format: "date-time"
                    type: "string"
                type: "object"
                x-kubernetes-map-type: "atomic"
              footprint:
                description: "The set's selector, claim templates and past ordinals, by which its claims are found."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              health:
                description: "What is remembered about failing pods, and the template to roll back to."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              held:
                description: "Whether the StatefulSet controller is kept from deleting the pods."
                type: "boolean"
              ledger:
                description: "The pods as they were when work on the plan began."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              leftovers:
                description: "Whether what a recreate put on other objects is still to be removed."
                type: "boolean"
              namespaceUid:
                description: "The Namespace, which is the second owner of the StatefulSet and the Services."
                type: "string"
              observedGeneration:
                description: "The generation that this status describes."
                format: "int64"
                type: "integer"
              origin:
                description: "Whether the StatefulSet was Created or TakenOver."
                type: "string"
              orphanMarker:
                description: "Whether the ControllerRevision exists that shows the cascade of a deletion."
                type: "boolean"
              phase:
                description: "Ready, Progressing, AwaitingApproval, Stalled, Paused or Terminating."
                type: "string"
              plan:
                description: "The plan being carried out, or else the last one."
                properties:
                  changes:
                    description: "Each field that changes."
                    items:
                      properties:
                        approval:
                          description: "Why it needs approval."
                          type: "string"
                        cause:
                          description: "The reason label that it is counted under."
                          type: "string"
                        detail:
                          description: "What else there is to know."
                          type: "string"
                        field:
                          description: "The field's path."
                          type: "string"
                        from:
                          description: "Its live value, cut short, if it has one."
                          type: "string"
                        method:
                          description: "How the change is made."
                          type: "string"
                        pods:
                          description: "The pods that it restarts."
                          items:
                            type: "string"
                          type: "array"
                        restarts:
                          description: "How many pods it restarts."
                          type: "integer"
                        to:
                          description: "Its wanted value, cut short, if it has one."
                          type: "string"
                      type: "object"
                    type: "array"
                  deselected:
                    description: "Your Services, PodDisruptionBudgets and NetworkPolicies that stop selecting the pods."
                    items:
                      type: "string"
                    type: "array"
                  digest:
                    description: "Identifies the spec that the plan is for."
                    type: "string"
                  done:
                    description: "Whether nothing of it is left to do."
                    type: "boolean"
                  id:
                    description: "The value for the annotation steadyset.io/approve."
                    type: "string"
                  restarts:
                    description: "How many pods it restarts."
                    type: "integer"
                  serial:
                    description: "How many plans there have been."
                    format: "int64"
                    type: "integer"
                type: "object"
                x-kubernetes-map-type: "atomic"
              readyReplicas:
                description: "The pods that are ready."
                format: "int32"
                type: "integer"
              recreation:
                description: "Progress of replacing the StatefulSet around its pods, with the saved set."
                properties:
                  phase:
                    description: "Preparing, Orphaning, Creating or Adopting."
                    type: "string"
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              refusedRecreation:
                description: "A recreate that was undone, because its new StatefulSet was refused after a good dry run."
                properties:
                  attempts:
                    description: "How often in a row it was refused."
                    type: "integer"
                  cause:
                    description: "The API server's answer."
                    type: "string"
                  changes:
                    description: "A digest of what was to change."
                    type: "string"
                  retryAt:
                    description: "When it is tried again."
                    type: "string"
                type: "object"
              replicas:
                description: "The pods that exist."
                format: "int32"
                type: "integer"
              restartsAvoided:
                description: "Pods kept running through changes that a plain StatefulSet needs new pods for."
                format: "int64"
                type: "integer"
              rollout:
                description: "A template change during which the set's update strategy is held, with the strategy to give back."
                properties:
                  phase:
                    description: "Holding, Patching, Restoring or Replacing."
                    type: "string"
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              selector:
                description: "The pods' label selector, for autoscalers."
                type: "string"
              stop:
                description: "What the next stop of a pod waits for, and who leads."
                type: "object"
                x-kubernetes-map-type: "atomic"
                x-kubernetes-preserve-unknown-fields: true
              uid:
                description: "The SteadySet that this status was written for. It differs after a restore."
                type: "string"
              updatedReplicas:
                description: "The pods on the newest revision."
                format: "int32"
                type: "integer"
            type: "object"
        required:
        - "spec"
        type: "object"
        x-kubernetes-validations:
        - message: "metadata.name may have at most 52 characters, or Kubernetes cannot label the pods with their revision"
          rule: "size(self.metadata.name) <= 52"
        - message: "metadata.name may not contain a dot, because it becomes the pods' host name"
          rule: "!self.metadata.name.contains('.')"
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: ".status.selector"
        specReplicasPath: ".spec.replicas"
        statusReplicasPath: ".status.replicas"
      status: {}
