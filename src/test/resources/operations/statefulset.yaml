states:
  absent: {set: null, db-0: null, db-1: null}
  plain:
    set/metadata: {ownerReferences: null, labels: null, annotations: null}
    set/spec/persistentVolumeClaimRetentionPolicy/whenDeleted: Delete
    status/origin: null
  image: {spec/template/spec/containers/0/image: app:2}
  label: {spec/template/metadata/labels/tier: a}
  held: {status/rollout: {phase: Replacing, startedAt: $now, strategy: {type: RollingUpdate}}}

AWAIT_SET:
  has nothing to wait for:
    steps: idle
  waits for a change that is at work on a plain set:
    from: [plain]
    given: {change-first/status/startedAt: $now}
    steps: wait Queued
  waits for a set to go:
    given: {set/metadata/deletionTimestamp: $now}
    steps: wait StatefulSetTerminating

NOTE_INTENT:
  notes the pods that a plan starts from:
    from: [image]
    steps: idle
    then: {status/ledger/pods/1/uid: db-1, status/ledger/pods/1/planned: Template}
  notes a hold that the set has yet to get:
    from: [image]
    given: {spec/restarts/lastPods: {matchLabels: {role: primary}}}
    steps: idle
    then: {status/rollout/strategy: {type: RollingUpdate}}
  remembers a hold until the set has its strategy back:
    from: [held]
    given: {set/spec/updateStrategy/type: OnDelete}
    steps: idle
    then: {status/rollout/phase: Replacing}
  ends it then:
    from: [held]
    steps: count REPLACEMENT SUCCESS, idle
    then: {status/rollout: null}

CREATE:
  leaves a present set alone:
    steps: idle
  stores its intent first:
    from: [absent]
    steps: store intent, create set, event Created, acted Creating
  announces no create that was refused:
    from: [absent]
    refuse: {create set: policy}
    steps: store intent, create set!, abort

TAKE_OVER:
  leaves its own set alone:
    steps: idle
  changes only the marks and the retention policy:
    from: [plain]
    given: {spec/minReadySeconds: 5}
    steps: store intent, change set annotations labels ownerReferences persistentVolumeClaimRetentionPolicy, event TakenOver, acted TakingOver
  announces no takeover that was refused:
    from: [plain]
    refuse: {change set: policy}
    steps: store intent, change set annotations labels ownerReferences persistentVolumeClaimRetentionPolicy!, abort

UPDATE:
  has nothing to do:
    steps: idle
  writes the template:
    from: [image]
    steps: store intent, change set annotations template, acted Updating
  leaves the immutable fields to the recreate:
    given: {spec/podManagementPolicy: OrderedReady}
    steps: watch Recreating
  holds a template that is valid only beside a new selector:
    from: [image]
    given: {spec/selector/matchLabels/app: new, spec/template/metadata/labels/app: new, spec/replicas: 3}
    steps: store intent, change set replicas, acted Updating
  dry-runs and stores a hold for a change in place:
    from: [label]
    steps: dry-run change set annotations template updateStrategy, dry-run change db-0 labels, dry-run change db-1 labels,
      store Holding, change set annotations template updateStrategy, acted Updating
    then: {set/spec/updateStrategy: {type: OnDelete}}
  holds no set whose pods refuse the label:
    from: [label]
    refuse: {dry-run change db-0: policy}
    steps: dry-run change set annotations template updateStrategy, dry-run change db-0 labels!, problem RequestRefused, blocked EVERYTHING
  scales though the template is refused:
    from: [image]
    given: {spec/replicas: 3}
    refuse: {change set annotations: policy}
    steps: store intent, change set annotations replicas template!, problem RequestRefused, store intent, change set replicas, acted Updating
  makes no part of a StatefulSetChange's edit alone:
    kind: StatefulSetChange
    given: {spec: {allowRestarts: true, patch: {minReadySeconds: 5, template: {spec: {hostname: other}}}}}
    refuse: {change set: policy}
    steps: store intent, change set minReadySeconds template!, problem RequestRefused, blocked EVERYTHING
