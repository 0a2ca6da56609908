states:
  holding:
    set/spec: {updateStrategy: {type: OnDelete}, template: {metadata: {labels: {tier: a}}}}
    set/status: {updateRevision: db-r2, updatedReplicas: 0}
    status/rollout:
      phase: Holding
      startedAt: $now
      strategy: {type: RollingUpdate}
      inPlace: {cause: PodMetadata, revision: db-r1, template: $template, metadata: {labels: {tier: a}}, resize: {}, unpatched: [], staysHeld: false}
  patching: {status/rollout/phase: Patching}
  resizing: {status/rollout/inPlace/resize: {spec: {containers: []}}}
  restoring:
    status/rollout/phase: Restoring
    db-0/metadata/labels/controller-revision-hash: db-r2
    db-1/metadata/labels/controller-revision-hash: db-r2
    set/status/updatedReplicas: 2
  replacing:
    spec/restarts/lastPods: {matchLabels: {role: primary}}
    spec/template/spec/containers/0/image: app:2
    set/spec/template/spec/containers/0/image: app:2
    set/spec/updateStrategy/type: OnDelete
    set/status: {updateRevision: db-r2, updatedReplicas: 0}
    status/rollout: {phase: Replacing, startedAt: $now, strategy: {type: RollingUpdate}}

UPDATE_IN_PLACE:
  Holding leads to Patching:
    from: [holding]
    steps: acted UpdatingInPlace
    then: {status/rollout/phase: Patching}
  Holding patches no pod for a template that is not ours:
    from: [holding]
    given: {set/spec/template/metadata/labels/tier: b}
    steps: acted UpdatingInPlace
    then: {status/rollout/phase: Restoring}
  Holding ends with its set:
    from: [holding]
    given: {set: null}
    steps: count IN_PLACE SUPERSEDED, acted UpdatingInPlace
  Patching waits for the name of the revision:
    from: [holding, patching]
    given: {set/metadata/generation: 2}
    steps: wait UpdatingInPlace
  Patching labels each pod after its resize:
    from: [holding, patching, resizing]
    steps: resize db-0, change db-0 labels, resize db-1, change db-1 labels, acted UpdatingInPlace
    then: {db-1/metadata/labels: {app: db, tier: a, controller-revision-hash: db-r2}, status/rollout/phase: Restoring}
  Patching tries a refused resize again:
    from: [holding, patching, resizing]
    refuse: {resize db-0: policy}
    steps: resize db-0!, resize db-1, change db-1 labels, wait UpdatingInPlace
  Patching marks a pod whose resize stays refused:
    from: [holding, patching, resizing]
    given: {status/rollout/startedAt: $now-20}
    refuse: {resize db-0: no-such-path}
    steps: resize db-0!, change db-0 annotations labels, resize db-1, change db-1 labels, acted UpdatingInPlace
    then: {db-0/metadata/annotations: {steadyset.io/resize-refused: "true"}}
  Patching restarts no pod for a missing role:
    from: [holding, patching, resizing]
    given: {status/rollout/startedAt: $now-600}
    refuse: {resize: role}
    steps: resize db-0!, abort
  Patching keeps the hold while a label is refused:
    from: [holding, patching]
    refuse: {change db-0: policy}
    steps: change db-0 labels!, abort
    then: {status/rollout/phase: Patching}
  Patching gives up for a deletion:
    from: [holding, patching]
    given: {resource/metadata/deletionTimestamp: $now}
    refuse: {change db-0: policy}
    steps: change db-0 labels!, acted UpdatingInPlace
    then: {status/rollout/phase: Restoring}
  Restoring waits until the controller has counted the pods:
    from: [holding, restoring]
    given: {set/status/updatedReplicas: 1}
    steps: wait UpdatingInPlace
  Restoring gives the strategy back:
    from: [holding, restoring]
    steps: change set updateStrategy, event UpdatedInPlace, count IN_PLACE SUCCESS, acted UpdatingInPlace
    then: {set/spec/updateStrategy: {type: RollingUpdate}, status/rollout: null}
  Restoring counts nothing while that is refused:
    from: [holding, restoring]
    refuse: {change set: policy}
    steps: change set updateStrategy!, abort
  Restoring keeps the hold for pods that are to be replaced:
    from: [holding, restoring]
    given: {status/rollout/inPlace/staysHeld: true}
    steps: event UpdatedInPlace, count IN_PLACE SUCCESS, acted UpdatingInPlace
    then: {status/rollout/phase: Replacing}
  leaves Replacing to the plan:
    from: [replacing]
    steps: idle

NOTE_INTENT:
  stores a hold before any pod is replaced:
    from: [replacing]
    steps: store intent, idle
    then: {status/rollout/strategy: {type: RollingUpdate}}

REPLACE_PODS:
  has nothing to do:
    steps: idle
  takes the highest ordinal first, if its successor can exist:
    from: [replacing]
    steps: dry-run create db-1-dry-run, evict db-1, event ReplacingPod, acted ReplacingPods
  takes lastPods last:
    from: [replacing]
    given: {db-1/metadata/labels/role: primary}
    steps: dry-run create db-0-dry-run, evict db-0, event ReplacingPod, acted ReplacingPods
  waits for the pod before:
    from: [replacing]
    given: {db-1: {metadata: {labels: {controller-revision-hash: db-r2}}, status: {conditions: []}}}
    steps: wait ReplacingPods
  stops no pod whose successor is refused:
    from: [replacing]
    refuse: {dry-run create: policy}
    steps: dry-run create db-1-dry-run!, abort PodsCannotBeCreated
  waits for a budget:
    from: [replacing]
    refuse: {evict: budget}
    steps: dry-run create db-1-dry-run, evict db-1!, wait DisruptionBudget
  announces no eviction that was refused:
    from: [replacing]
    refuse: {evict: policy}
    steps: dry-run create db-1-dry-run, evict db-1!, abort
