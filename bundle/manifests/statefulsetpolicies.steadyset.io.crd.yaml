# Made by scripts/bundle. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/name: "steadyset"
  name: "statefulsetpolicies.steadyset.io"
spec:
  group: "steadyset.io"
  names:
    kind: "StatefulSetPolicy"
    listKind: "StatefulSetPolicyList"
    plural: "statefulsetpolicies"
    shortNames:
    - "stspolicy"
    singular: "statefulsetpolicy"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.setCount"
      name: "Sets"
      type: "integer"
    - jsonPath: ".status.phase"
      name: "Phase"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
      name: "Reason"
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      type: "date"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      name: "Message"
      priority: 1
      type: "string"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "Has the operator restart, drain and heal the pods of someone else's StatefulSets, when the application is ready for that. Their chart does not change."
        properties:
          apiVersion:
            type: "string"
          kind:
            type: "string"
          metadata:
            type: "object"
          spec:
            description: "Which StatefulSets, and how their pods are stopped."
            properties:
              drain:
                description: "Hooks that empty a pod before a scale-down stops it."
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
                    description: "Report, the default, only reports. Restart replaces a zombie, up to five times."
                    enum:
                    - "Report"
                    - "Restart"
                    type: "string"
                  unreadyTimeout:
                    description: "A running pod that is unready for longer is a zombie. The default is 10m."
                    minLength: 2
                    pattern: "^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$"
                    type: "string"
                type: "object"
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
                    description: "With Manual, every restart of a pod that has not failed waits for approval. The default is IfRequired."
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
              selector:
                description: "Selects StatefulSets of this namespace by their labels or their pods'. An empty one selects all."
                properties:
                  matchExpressions:
                    description: "Further requirements."
                    items:
                      properties:
                        key:
                          description: "The label."
                          maxLength: 317
                          type: "string"
                        operator:
                          description: "How it relates to the values."
                          enum:
                          - "In"
                          - "NotIn"
                          - "Exists"
                          - "DoesNotExist"
                          type: "string"
                        values:
                          description: "For In and NotIn."
                          items:
                            maxLength: 63
                            pattern: "^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$"
                            type: "string"
                          maxItems: 256
                          type: "array"
                      required:
                      - "key"
                      - "operator"
                      type: "object"
                    maxItems: 64
                    type: "array"
                  matchLabels:
                    additionalProperties:
                      maxLength: 63
                      pattern: "^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$"
                      type: "string"
                    description: "Labels that a StatefulSet or its pods must have."
                    maxProperties: 64
                    type: "object"
                type: "object"
                x-kubernetes-map-type: "atomic"
            required:
            - "selector"
            type: "object"
          status:
            default:
              observedGeneration: -1
            description: "The sets that the policy has."
            properties:
              conditions:
                description: "Ready, Reconciling and Stalled."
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
              observedGeneration:
                description: "The generation that this status describes."
                format: "int64"
                type: "integer"
              phase:
                description: "Ready once the policy is in force; else Progressing or Stalled."
                type: "string"
              setCount:
                description: "How many StatefulSets it has."
                format: "int32"
                type: "integer"
              sets:
                description: "Each StatefulSet, and what it waits for."
                items:
                  properties:
                    held:
                      description: "Whether the StatefulSet controller was seen to be kept from deleting its pods."
                      type: "boolean"
                    message:
                      description: "What it waits for."
                      type: "string"
                    name:
                      description: "The StatefulSet."
                      type: "string"
                    reason:
                      description: "Settled, or in one word what it waits for."
                      type: "string"
                    work:
                      description: "The StatefulSetChange or VolumeMigration that is at work on it."
                      type: "string"
                  required:
                  - "name"
                  type: "object"
                  x-kubernetes-preserve-unknown-fields: true
                type: "array"
                x-kubernetes-list-type: "atomic"
            type: "object"
            x-kubernetes-preserve-unknown-fields: true
        required:
        - "spec"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
