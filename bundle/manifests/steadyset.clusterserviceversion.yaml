# Made by scripts/bundle. Do not edit.
apiVersion: "operators.coreos.com/v1alpha1"
kind: "ClusterServiceVersion"
metadata:
  name: "steadyset.v0.1.0"
  labels:
    operatorframework.io/arch.amd64: "supported"
    operatorframework.io/arch.arm64: "supported"
    operatorframework.io/os.linux: "supported"
  annotations:
    capabilities: "Basic Install"
    categories: "Storage,Database"
    description: "Grows volumes and changes immutable StatefulSet fields without restarting pods."
    operatorframework.io/suggested-namespace: "steadyset-system"
    features.operators.openshift.io/disconnected: "false"
    features.operators.openshift.io/fips-compliant: "false"
    features.operators.openshift.io/proxy-aware: "false"
    features.operators.openshift.io/tls-profiles: "false"
    features.operators.openshift.io/token-auth-aws: "false"
    features.operators.openshift.io/token-auth-azure: "false"
    features.operators.openshift.io/token-auth-gcp: "false"
    features.operators.openshift.io/cnf: "false"
    features.operators.openshift.io/cni: "false"
    features.operators.openshift.io/csi: "false"
    containerImage: "localhost/steadyset:0.1.0"
    alm-examples: |-
      [ {
        "apiVersion" : "steadyset.io/v1alpha1",
        "kind" : "SteadySet",
        "metadata" : {
          "name" : "steadyset-sample"
        },
        "spec" : {
          "replicas" : 1,
          "serviceName" : "steadyset-sample",
          "restarts" : {
            "policy" : "Manual"
          },
          "selector" : {
            "matchLabels" : {
              "app" : "steadyset-sample"
            }
          },
          "template" : {
            "metadata" : {
              "labels" : {
                "app" : "steadyset-sample"
              }
            },
            "spec" : {
              "containers" : [ {
                "name" : "app",
                "image" : "busybox:1.36",
                "command" : [ "sleep", "infinity" ]
              } ]
            }
          },
          "dataVolume" : {
            "mountPath" : "/data"
          }
        }
      }, {
        "apiVersion" : "steadyset.io/v1alpha1",
        "kind" : "StatefulSetChange",
        "metadata" : {
          "name" : "steadyset-sample"
        },
        "spec" : {
          "statefulSetName" : "choose-a-statefulset",
          "patch" : { }
        }
      }, {
        "apiVersion" : "steadyset.io/v1alpha1",
        "kind" : "VolumeMigration",
        "metadata" : {
          "name" : "steadyset-sample"
        },
        "spec" : {
          "statefulSetName" : "choose-a-statefulset",
          "allowRestarts" : false
        }
      }, {
        "apiVersion" : "steadyset.io/v1alpha1",
        "kind" : "VolumeAutoscaler",
        "metadata" : {
          "name" : "steadyset-sample"
        },
        "spec" : {
          "selector" : {
            "matchLabels" : {
              "app" : "steadyset-sample"
            }
          },
          "maxSize" : "10Gi",
          "mode" : "Recommend"
        }
      }, {
        "apiVersion" : "steadyset.io/v1alpha1",
        "kind" : "StatefulSetPolicy",
        "metadata" : {
          "name" : "steadyset-sample"
        },
        "spec" : {
          "selector" : {
            "matchLabels" : {
              "app" : "steadyset-sample"
            }
          },
          "restarts" : {
            "policy" : "IfRequired"
          }
        }
      } ]
spec:
  displayName: "SteadySet"
  version: "0.1.0"
  maturity: "alpha"
  minKubeVersion: "1.29.0"
  provider:
    name: "SteadySet"
  keywords:
  - "statefulset"
  - "volume expansion"
  - "persistent volume"
  - "database"
  description: |
    SteadySet changes running StatefulSets, including the fields that Kubernetes calls immutable,
    and restarts a pod only when nothing else will do.

    Change `apiVersion` and `kind` in a StatefulSet's manifest, and the running set is taken over in
    place. From then on a bigger volume or a new `serviceName` is an ordinary edit, and
    `status.plan` says which pods a change restarts.

    To keep the kind, as in someone else's chart, label the StatefulSet or its namespace `steadyset.io/enabled: "true"`.
    A StatefulSetPolicy does that too, and restarts the pods only when the application is ready for it.

    Before uninstalling, delete its CRDs while the operator still runs.
    Each StatefulSet is then handed back with its pods running.
  installModes:
  - type: "OwnNamespace"
    supported: true
  - type: "SingleNamespace"
    supported: true
  - type: "MultiNamespace"
    supported: true
  - type: "AllNamespaces"
    supported: true
  customresourcedefinitions:
    owned:
    - name: "steadysets.steadyset.io"
      version: "v1alpha1"
      kind: "SteadySet"
      displayName: "SteadySet"
      resources:
      - kind: "StatefulSet"
        version: "v1"
        name: ""
      - kind: "Service"
        version: "v1"
        name: ""
      - kind: "Pod"
        version: "v1"
        name: ""
      specDescriptors:
      - path: "replicas"
        displayName: "Pods"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:podCount"
        description: "The number of pods, at most 1000. If omitted, the count is left to whoever scales the StatefulSet. An autoscaler that targets the SteadySet needs it set."
      - path: "serviceName"
        displayName: "Service name"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:text"
        description: "The Service that gives the pods their DNS names. A headless one is created if there is none. It can change; each pod moves to the new name when it next restarts."
      - path: "paused"
        displayName: "Paused"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:booleanSwitch"
        description: "If true, the operator finishes the step under way and then only reports."
      - path: "deletionPolicy"
        displayName: "Deletion policy"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:select:Delete"
        - "urn:alm:descriptor:com.tectonic.ui:select:Orphan"
        description: "Whether deleting the SteadySet deletes the StatefulSet (Delete) or leaves it running (Orphan). If unset, Delete for a set that the operator created and Orphan for one that it took over."
      - path: "restarts.policy"
        displayName: "Restart policy"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:select:IfRequired"
        - "urn:alm:descriptor:com.tectonic.ui:select:Manual"
        description: "With Manual, the part of a change that restarts pods waits for approval. The default is IfRequired."
      - path: "health.onFailure"
        displayName: "When pods fail"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:select:Report"
        - "urn:alm:descriptor:com.tectonic.ui:select:Restart"
        - "urn:alm:descriptor:com.tectonic.ui:select:Rollback"
        description: "Report, the default, only reports. Restart replaces a zombie, up to five times. Rollback returns to the last template on which all pods were ready."
      - path: "expansion.maxGrowthFactor"
        displayName: "Growth without approval"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:number"
        - "urn:alm:descriptor:com.tectonic.ui:advanced"
        description: "Growth cannot be undone, so growing a claim to more than this many times its size waits for approval. The default is 10."
      statusDescriptors:
      - path: "phase"
        displayName: "Phase"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.phase"
        description: "Ready, Progressing, AwaitingApproval, Stalled, Paused or Terminating."
      - path: "conditions"
        displayName: "Conditions"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
        description: "Ready, Reconciling, Stalled, RestartPending, ClaimsOversized and ClaimsOutdated."
      - path: "readyReplicas"
        displayName: "Ready pods"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:podCount"
        description: "The pods that are ready."
      - path: "restartsAvoided"
        displayName: "Restarts avoided"
        x-descriptors:
        - "urn:alm:descriptor:text"
        description: "Pods kept running through changes that a plain StatefulSet needs new pods for."
      - path: "plan.id"
        displayName: "Plan"
        x-descriptors:
        - "urn:alm:descriptor:text"
        description: "The value for the annotation steadyset.io/approve."
      - path: "plan.restarts"
        displayName: "Pods that the plan restarts"
        x-descriptors:
        - "urn:alm:descriptor:text"
        description: "How many pods it restarts."
      description: "A StatefulSet whose immutable fields can be changed and whose volumes can grow, with a pod restarted only when nothing else will do."
    - name: "statefulsetchanges.steadyset.io"
      version: "v1alpha1"
      kind: "StatefulSetChange"
      displayName: "StatefulSet change"
      resources:
      - kind: "StatefulSet"
        version: "v1"
        name: ""
      specDescriptors:
      - path: "statefulSetName"
        displayName: "StatefulSet"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes:apps:v1:StatefulSet"
        description: "The StatefulSet, in the same namespace."
      - path: "allowRestarts"
        displayName: "Allow restarts"
        description: "Unless this is true, a change that restarts pods waits for approval. One that the operator made for a labelled set goes by that set's annotation steadyset.io/restarts instead."
      - path: "ownerPaused"
        displayName: "Its owner is paused"
        description: "A StatefulSet that has an owner reference is refused unless this is true, or the set has the label steadyset.io/enabled."
      statusDescriptors:
      - path: "phase"
        displayName: "Phase"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.phase"
        description: "Ready, Progressing, AwaitingApproval, Stalled or Terminating."
      - path: "conditions"
        displayName: "Conditions"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
        description: "Complete or Failed once it has ended, and those of a SteadySet."
      description: "A one-off change of immutable fields on a StatefulSet that belongs to someone else. It takes no ownership and leaves nothing behind."
    - name: "volumemigrations.steadyset.io"
      version: "v1alpha1"
      kind: "VolumeMigration"
      displayName: "Volume migration"
      resources:
      - kind: "PersistentVolumeClaim"
        version: "v1"
        name: ""
      - kind: "Job"
        version: "v1"
        name: ""
      specDescriptors:
      - path: "statefulSetName"
        displayName: "StatefulSet"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes:apps:v1:StatefulSet"
        description: "The StatefulSet, in the same namespace. It may be a SteadySet's."
      - path: "allowRestarts"
        displayName: "Allow restarts"
        description: "Unless this is true, a migration that stops pods waits for approval."
      statusDescriptors:
      - path: "phase"
        displayName: "Phase"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.phase"
        description: "Ready, Progressing, AwaitingApproval, Stalled or Terminating."
      - path: "conditions"
        displayName: "Conditions"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
        description: "Complete or Failed once it has ended, and Ready, Reconciling and Stalled."
      description: "Gives a StatefulSet's claims new volumes of another size, class, node or zone, one pod at a time and under the same names. The old volumes stay."
    - name: "volumeautoscalers.steadyset.io"
      version: "v1alpha1"
      kind: "VolumeAutoscaler"
      displayName: "Volume autoscaler"
      resources:
      - kind: "PersistentVolumeClaim"
        version: "v1"
        name: ""
      specDescriptors:
      - path: "selector"
        displayName: "StatefulSets"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:selector:apps:v1:StatefulSet"
        description: "Selects StatefulSets of this namespace by their own labels. An empty one selects all."
      - path: "mode"
        displayName: "Mode"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:select:Grow"
        - "urn:alm:descriptor:com.tectonic.ui:select:Recommend"
        description: "Recommend changes no claim, and says in the status and in Events what Grow would do."
      - path: "maxSize"
        displayName: "Largest size"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:text"
        description: "No claim grows past this, such as 500Gi."
      - path: "usedPercent"
        displayName: "Grow at this percentage"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:number"
        description: "A claim grows when this much of its bytes, or of its inodes, is used."
      statusDescriptors:
      - path: "phase"
        displayName: "Phase"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.phase"
        description: "Ready, Progressing or Stalled."
      - path: "conditions"
        displayName: "Conditions"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
        description: "Ready, Reconciling and Stalled."
      description: "Grows the claims of StatefulSets before they fill. It changes no StatefulSet and restarts no pod."
    - name: "statefulsetpolicies.steadyset.io"
      version: "v1alpha1"
      kind: "StatefulSetPolicy"
      displayName: "StatefulSet policy"
      resources:
      - kind: "StatefulSet"
        version: "v1"
        name: ""
      specDescriptors:
      - path: "selector"
        displayName: "StatefulSets"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:selector:apps:v1:StatefulSet"
        description: "Selects StatefulSets of this namespace by their labels or their pods'. An empty one selects all."
      - path: "restarts.policy"
        displayName: "Restart policy"
        x-descriptors:
        - "urn:alm:descriptor:com.tectonic.ui:select:IfRequired"
        - "urn:alm:descriptor:com.tectonic.ui:select:Manual"
        description: "With Manual, every restart of a pod that has not failed waits for approval. The default is IfRequired."
      statusDescriptors:
      - path: "phase"
        displayName: "Phase"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.phase"
        description: "Ready once the policy is in force; else Progressing or Stalled."
      - path: "conditions"
        displayName: "Conditions"
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
        description: "Ready, Reconciling and Stalled."
      description: "Has the operator restart, drain and heal the pods of someone else's StatefulSets, when the application is ready for that. Their chart does not change."
  icon:
  - mediatype: "image/svg+xml"
    base64data: "PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+PHJlY3Qgd2lkdGg9IjY0IiBoZWlnaHQ9IjY0IiByeD0iMTIiIGZpbGw9IiMxNzQ0NWMiLz48ZyBmaWxsPSIjN2ZkNmMyIj48cmVjdCB4PSIxMiIgeT0iMzIiIHdpZHRoPSIxMCIgaGVpZ2h0PSIxNCIgcng9IjIiLz48cmVjdCB4PSIyNyIgeT0iMjQiIHdpZHRoPSIxMCIgaGVpZ2h0PSIyMiIgcng9IjIiLz48cmVjdCB4PSI0MiIgeT0iMTQiIHdpZHRoPSIxMCIgaGVpZ2h0PSIzMiIgcng9IjIiLz48L2c+PHJlY3QgeD0iOSIgeT0iNDkiIHdpZHRoPSI0NiIgaGVpZ2h0PSI0IiByeD0iMiIgZmlsbD0iI2ZmZiIvPjwvc3ZnPgo="
  relatedImages:
  - name: "operator"
    image: "localhost/steadyset:0.1.0"
  install:
    strategy: "deployment"
    spec:
      permissions:
      - serviceAccountName: "steadyset"
        rules:
        - apiGroups:
          - "steadyset.io"
          resources:
          - "steadysets"
          - "volumemigrations"
          verbs:
          - "get"
          - "list"
          - "watch"
          - "patch"
        - apiGroups:
          - "steadyset.io"
          resources:
          - "statefulsetchanges"
          verbs:
          - "get"
          - "list"
          - "watch"
          - "create"
          - "patch"
          - "delete"
        - apiGroups:
          - "steadyset.io"
          resources:
          - "volumeautoscalers"
          - "statefulsetpolicies"
          verbs:
          - "get"
          - "list"
          - "watch"
        - apiGroups:
          - "steadyset.io"
          resources:
          - "steadysets/status"
          - "statefulsetchanges/status"
          - "volumemigrations/status"
          - "volumeautoscalers/status"
          - "statefulsetpolicies/status"
          verbs:
          - "patch"
        - apiGroups:
          - "steadyset.io"
          resources:
          - "steadysets/finalizers"
          verbs:
          - "update"
        - apiGroups:
          - ""
          resources:
          - "namespaces"
          verbs:
          - "get"
        - apiGroups:
          - "*"
          resources:
          - "*/finalizers"
          verbs:
          - "update"
        - apiGroups:
          - "apps"
          resources:
          - "statefulsets"
          verbs:
          - "get"
          - "list"
          - "watch"
          - "create"
          - "update"
          - "patch"
          - "delete"
        - apiGroups:
          - "apps"
          resources:
          - "controllerrevisions"
          verbs:
          - "get"
          - "list"
          - "watch"
          - "create"
          - "patch"
          - "delete"
        - apiGroups:
          - ""
          resources:
          - "pods"
          - "persistentvolumeclaims"
          verbs:
          - "get"
          - "list"
          - "watch"
          - "patch"
          - "delete"
        - apiGroups:
          - ""
          resources:
          - "pods/log"
          verbs:
          - "get"
        - apiGroups:
          - ""
          resources:
          - "pods/resize"
          verbs:
          - "patch"
        - apiGroups:
          - ""
          resources:
          - "pods/eviction"
          verbs:
          - "create"
        - apiGroups:
          - ""
          resources:
          - "services"
          verbs:
          - "get"
          - "list"
          - "watch"
          - "create"
          - "update"
          - "patch"
          - "delete"
        - apiGroups:
          - ""
          resources:
          - "events"
          verbs:
          - "create"
          - "list"
        - apiGroups:
          - "discovery.k8s.io"
          resources:
          - "endpointslices"
          verbs:
          - "list"
          - "create"
          - "patch"
          - "delete"
        - apiGroups:
          - ""
          resources:
          - "pods"
          - "persistentvolumeclaims"
          verbs:
          - "create"
        - apiGroups:
          - "policy"
          resources:
          - "poddisruptionbudgets"
          verbs:
          - "list"
        - apiGroups:
          - "networking.k8s.io"
          resources:
          - "networkpolicies"
          verbs:
          - "list"
        - apiGroups:
          - ""
          resources:
          - "resourcequotas"
          - "limitranges"
          verbs:
          - "list"
        - apiGroups:
          - ""
          resources:
          - "configmaps"
          - "serviceaccounts"
          verbs:
          - "list"
          - "patch"
          - "delete"
        - apiGroups:
          - "policy"
          resources:
          - "poddisruptionbudgets"
          verbs:
          - "list"
          - "create"
          - "patch"
          - "delete"
        - apiGroups:
          - ""
          resources:
          - "persistentvolumeclaims/status"
          verbs:
          - "patch"
        - apiGroups:
          - "batch"
          resources:
          - "jobs"
          verbs:
          - "list"
          - "create"
          - "delete"
        - apiGroups:
          - ""
          resources:
          - "pods"
          - "persistentvolumeclaims"
          verbs:
          - "create"
        - apiGroups:
          - "coordination.k8s.io"
          resources:
          - "leases"
          verbs:
          - "create"
        - apiGroups:
          - "coordination.k8s.io"
          resourceNames:
          - "steadyset"
          resources:
          - "leases"
          verbs:
          - "get"
          - "update"
          - "patch"
        - apiGroups:
          - ""
          resourceNames:
          - "steadyset-stats"
          resources:
          - "serviceaccounts/token"
          verbs:
          - "create"
      clusterPermissions:
      - serviceAccountName: "steadyset"
        rules:
        - apiGroups:
          - "storage.k8s.io"
          resources:
          - "storageclasses"
          verbs:
          - "get"
        - apiGroups:
          - "authorization.k8s.io"
          resources:
          - "subjectaccessreviews"
          verbs:
          - "create"
        - apiGroups:
          - "apiextensions.k8s.io"
          resourceNames:
          - "steadysets.steadyset.io"
          resources:
          - "customresourcedefinitions"
          verbs:
          - "get"
        - apiGroups:
          - ""
          resources:
          - "nodes"
          verbs:
          - "get"
        - apiGroups:
          - ""
          resourceNames:
          - "kubelet-serving-ca"
          resources:
          - "configmaps"
          verbs:
          - "get"
        - apiGroups:
          - ""
          resources:
          - "namespaces"
          verbs:
          - "get"
          - "list"
        - apiGroups:
          - "steadyset.io"
          resources:
          - "steadysets"
          - "statefulsetchanges"
          - "volumemigrations"
          verbs:
          - "list"
          - "patch"
        - apiGroups:
          - "admissionregistration.k8s.io"
          resourceNames:
          - "steadyset-hold-policy"
          - "steadyset-hold-policy-startup"
          - "steadyset-hold-steadyset"
          - "steadyset-hold-steadyset-startup"
          - "steadyset-hold-migration"
          - "steadyset-hold-migration-startup"
          resources:
          - "validatingadmissionpolicies"
          - "validatingadmissionpolicybindings"
          verbs:
          - "get"
          - "create"
          - "patch"
          - "delete"
        - apiGroups:
          - "rbac.authorization.k8s.io"
          resourceNames:
          - "steadyset-hold"
          resources:
          - "clusterroles"
          verbs:
          - "get"
        - apiGroups:
          - "apiextensions.k8s.io"
          resourceNames:
          - "statefulsetpolicies.steadyset.io"
          - "steadysets.steadyset.io"
          - "volumemigrations.steadyset.io"
          resources:
          - "customresourcedefinitions"
          verbs:
          - "get"
        - apiGroups:
          - "steadyset.io"
          resources:
          - "statefulsetpolicies"
          - "steadysets"
          - "volumemigrations"
          verbs:
          - "get"
        - apiGroups:
          - ""
          resources:
          - "persistentvolumes"
          verbs:
          - "get"
          - "list"
          - "patch"
        - apiGroups:
          - ""
          resources:
          - "nodes"
          verbs:
          - "get"
          - "list"
      - serviceAccountName: "steadyset-stats"
        rules:
        - apiGroups:
          - ""
          resources:
          - "nodes/stats"
          verbs:
          - "get"
      deployments:
      - name: "steadyset"
        label:
          app.kubernetes.io/name: "steadyset"
        spec:
          replicas: 1
          selector:
            matchLabels:
              app.kubernetes.io/name: "steadyset"
          template:
            metadata:
              labels:
                app.kubernetes.io/name: "steadyset"
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                    - matchExpressions:
                      - key: "kubernetes.io/arch"
                        operator: "In"
                        values:
                        - "amd64"
                        - "arm64"
              containers:
              - args:
                - "operator"
                env:
                - name: "STEADYSET_LEASE"
                  value: "steadyset"
                - name: "STEADYSET_WEBHOOK_PORT"
                  value: "9443"
                - name: "STEADYSET_NAMESPACES"
                  valueFrom:
                    fieldRef:
                      fieldPath: "metadata.annotations['olm.targetNamespaces']"
                image: "localhost/steadyset:0.1.0"
                imagePullPolicy: "IfNotPresent"
                livenessProbe:
                  failureThreshold: 6
                  httpGet:
                    path: "/q/health/live"
                    port: "http"
                  timeoutSeconds: 5
                name: "operator"
                ports:
                - containerPort: 8080
                  name: "http"
                - containerPort: 9443
                  name: "webhook"
                readinessProbe:
                  httpGet:
                    path: "/q/health/ready"
                    port: "http"
                  periodSeconds: 5
                  timeoutSeconds: 5
                resources:
                  limits:
                    cpu: "1"
                    memory: "384Mi"
                  requests:
                    cpu: "50m"
                    memory: "192Mi"
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - "ALL"
                  readOnlyRootFilesystem: true
                startupProbe:
                  failureThreshold: 120
                  httpGet:
                    path: "/q/health/live"
                    port: "http"
                  periodSeconds: 1
                terminationMessagePolicy: "FallbackToLogsOnError"
              enableServiceLinks: false
              nodeSelector:
                kubernetes.io/os: "linux"
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: "RuntimeDefault"
              serviceAccountName: "steadyset"
              terminationGracePeriodSeconds: 10
  webhookdefinitions:
  - admissionReviewVersions:
    - "v1"
    failurePolicy: "Ignore"
    rules:
    - apiGroups:
      - "apps"
      apiVersions:
      - "v1"
      operations:
      - "CREATE"
      - "UPDATE"
      resources:
      - "statefulsets"
    sideEffects: "None"
    timeoutSeconds: 5
    type: "MutatingAdmissionWebhook"
    generateName: "statefulsets.steadyset.io"
    deploymentName: "steadyset"
    containerPort: 443
    targetPort: 9443
    webhookPath: "/admit"
  - admissionReviewVersions:
    - "v1"
    failurePolicy: "Ignore"
    rules:
    - apiGroups:
      - "apps"
      apiVersions:
      - "v1"
      operations:
      - "UPDATE"
      - "DELETE"
      resources:
      - "statefulsets"
    - apiGroups:
      - "apps"
      apiVersions:
      - "v1"
      operations:
      - "UPDATE"
      resources:
      - "statefulsets/scale"
    sideEffects: "None"
    timeoutSeconds: 3
    type: "MutatingAdmissionWebhook"
    generateName: "guard.steadyset.io"
    deploymentName: "steadyset"
    containerPort: 443
    targetPort: 9443
    webhookPath: "/guard"
  - admissionReviewVersions:
    - "v1"
    failurePolicy: "Ignore"
    rules:
    - apiGroups:
      - "steadyset.io"
      apiVersions:
      - "v1alpha1"
      operations:
      - "CREATE"
      - "UPDATE"
      resources:
      - "steadysets"
      - "statefulsetchanges"
      - "statefulsetpolicies"
    sideEffects: "None"
    timeoutSeconds: 5
    type: "MutatingAdmissionWebhook"
    generateName: "resources.steadyset.io"
    deploymentName: "steadyset"
    containerPort: 443
    targetPort: 9443
    webhookPath: "/admit"
  - admissionReviewVersions:
    - "v1"
    failurePolicy: "Fail"
    objectSelector:
      matchLabels:
        app.kubernetes.io/managed-by: "Helm"
    rules:
    - apiGroups:
      - "steadyset.io"
      apiVersions:
      - "v1alpha1"
      operations:
      - "CREATE"
      resources:
      - "steadysets"
    sideEffects: "None"
    timeoutSeconds: 10
    type: "MutatingAdmissionWebhook"
    generateName: "helm-needs-the-operator.steadyset.io"
    deploymentName: "steadyset"
    containerPort: 443
    targetPort: 9443
    webhookPath: "/helm"
