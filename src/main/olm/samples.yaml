# What the console's forms start from. A form submits the fields that it does not show as well, so none of these
# changes a StatefulSet that someone chooses in it, and the SteadySet's name is not one that a real set has.
apiVersion: steadyset.io/v1alpha1
kind: SteadySet
metadata: {name: steadyset-sample}
spec:
  replicas: 1
  serviceName: steadyset-sample
  restarts: {policy: Manual}
  selector: {matchLabels: {app: steadyset-sample}}
  template:
    metadata: {labels: {app: steadyset-sample}}
    spec:
      containers:
        - {name: app, image: "busybox:1.36", command: [sleep, infinity]}
  dataVolume: {mountPath: /data}
---
apiVersion: steadyset.io/v1alpha1
kind: StatefulSetChange
metadata: {name: steadyset-sample}
spec:
  statefulSetName: choose-a-statefulset
  patch: {}
---
apiVersion: steadyset.io/v1alpha1
kind: VolumeMigration
metadata: {name: steadyset-sample}
spec:
  statefulSetName: choose-a-statefulset
  allowRestarts: false
---
apiVersion: steadyset.io/v1alpha1
kind: VolumeAutoscaler
metadata: {name: steadyset-sample}
spec:
  selector: {matchLabels: {app: steadyset-sample}}
  maxSize: 10Gi
  mode: Recommend
---
apiVersion: steadyset.io/v1alpha1
kind: StatefulSetPolicy
metadata: {name: steadyset-sample}
spec:
  selector: {matchLabels: {app: steadyset-sample}}
  restarts: {policy: IfRequired}
