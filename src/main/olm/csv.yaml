# What the catalogue shows. scripts/bundle adds the Deployment, the permissions, the image, the icon,
# the example, and each descriptor's text from the CRD.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: steadyset.v0.1.0
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  annotations:
    capabilities: Basic Install
    categories: Storage,Database
    description: Grows volumes and changes immutable StatefulSet fields without restarting pods.
    operatorframework.io/suggested-namespace: steadyset-system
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
spec:
  displayName: SteadySet
  version: 0.1.0
  maturity: alpha
  minKubeVersion: 1.29.0
  provider:
    name: SteadySet
  # scripts/release adds the links, from the repository that it runs for. A maintainer would need an address, so there is none.
  keywords: [statefulset, volume expansion, persistent volume, database]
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
    - {type: OwnNamespace, supported: true}
    - {type: SingleNamespace, supported: true}
    - {type: MultiNamespace, supported: true}
    - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
      - name: steadysets.steadyset.io
        version: v1alpha1
        kind: SteadySet
        displayName: SteadySet
        resources:
          - {kind: StatefulSet, version: v1, name: ""}
          - {kind: Service, version: v1, name: ""}
          - {kind: Pod, version: v1, name: ""}
        specDescriptors:
          - {path: replicas, displayName: Pods, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:podCount"]}
          - {path: serviceName, displayName: Service name, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]}
          - {path: paused, displayName: Paused, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]}
          - path: deletionPolicy
            displayName: Deletion policy
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:select:Delete
              - urn:alm:descriptor:com.tectonic.ui:select:Orphan
          - path: restarts.policy
            displayName: Restart policy
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:select:IfRequired
              - urn:alm:descriptor:com.tectonic.ui:select:Manual
          - path: health.onFailure
            displayName: When pods fail
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:select:Report
              - urn:alm:descriptor:com.tectonic.ui:select:Restart
              - urn:alm:descriptor:com.tectonic.ui:select:Rollback
          - path: expansion.maxGrowthFactor
            displayName: Growth without approval
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:number
              - urn:alm:descriptor:com.tectonic.ui:advanced
        statusDescriptors:
          - {path: phase, displayName: Phase, x-descriptors: ["urn:alm:descriptor:io.kubernetes.phase"]}
          - {path: conditions, displayName: Conditions, x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]}
          - {path: readyReplicas, displayName: Ready pods, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:podCount"]}
          - {path: restartsAvoided, displayName: Restarts avoided, x-descriptors: ["urn:alm:descriptor:text"]}
          - {path: plan.id, displayName: Plan, x-descriptors: ["urn:alm:descriptor:text"]}
          - {path: plan.restarts, displayName: Pods that the plan restarts, x-descriptors: ["urn:alm:descriptor:text"]}
      - name: statefulsetchanges.steadyset.io
        version: v1alpha1
        kind: StatefulSetChange
        displayName: StatefulSet change
        resources:
          - {kind: StatefulSet, version: v1, name: ""}
        specDescriptors:
          - {path: statefulSetName, displayName: StatefulSet, x-descriptors: ["urn:alm:descriptor:io.kubernetes:apps:v1:StatefulSet"]}
          # A switch would edit the immutable spec from the details page.
          - {path: allowRestarts, displayName: Allow restarts}
          - {path: ownerPaused, displayName: Its owner is paused}
        statusDescriptors:
          - {path: phase, displayName: Phase, x-descriptors: ["urn:alm:descriptor:io.kubernetes.phase"]}
          - {path: conditions, displayName: Conditions, x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]}
      - name: volumemigrations.steadyset.io
        version: v1alpha1
        kind: VolumeMigration
        displayName: Volume migration
        resources:
          - {kind: PersistentVolumeClaim, version: v1, name: ""}
          - {kind: Job, version: v1, name: ""}
        specDescriptors:
          - {path: statefulSetName, displayName: StatefulSet, x-descriptors: ["urn:alm:descriptor:io.kubernetes:apps:v1:StatefulSet"]}
          - {path: allowRestarts, displayName: Allow restarts}
        statusDescriptors:
          - {path: phase, displayName: Phase, x-descriptors: ["urn:alm:descriptor:io.kubernetes.phase"]}
          - {path: conditions, displayName: Conditions, x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]}
      - name: volumeautoscalers.steadyset.io
        version: v1alpha1
        kind: VolumeAutoscaler
        displayName: Volume autoscaler
        resources:
          - {kind: PersistentVolumeClaim, version: v1, name: ""}
        specDescriptors:
          - {path: selector, displayName: StatefulSets, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:selector:apps:v1:StatefulSet"]}
          - path: mode
            displayName: Mode
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:select:Grow
              - urn:alm:descriptor:com.tectonic.ui:select:Recommend
          - {path: maxSize, displayName: Largest size, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]}
          - {path: usedPercent, displayName: Grow at this percentage, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:number"]}
        statusDescriptors:
          - {path: phase, displayName: Phase, x-descriptors: ["urn:alm:descriptor:io.kubernetes.phase"]}
          - {path: conditions, displayName: Conditions, x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]}
      - name: statefulsetpolicies.steadyset.io
        version: v1alpha1
        kind: StatefulSetPolicy
        displayName: StatefulSet policy
        resources:
          - {kind: StatefulSet, version: v1, name: ""}
        specDescriptors:
          - {path: selector, displayName: StatefulSets, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:selector:apps:v1:StatefulSet"]}
          - path: restarts.policy
            displayName: Restart policy
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:select:IfRequired
              - urn:alm:descriptor:com.tectonic.ui:select:Manual
        statusDescriptors:
          - {path: phase, displayName: Phase, x-descriptors: ["urn:alm:descriptor:io.kubernetes.phase"]}
          - {path: conditions, displayName: Conditions, x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]}
