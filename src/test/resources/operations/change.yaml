states:
  recreates: {spec/patch/podManagementPolicy: OrderedReady}
  held:
    set/spec/updateStrategy/type: OnDelete
    set/metadata/annotations: {steadyset.io/own-strategy: '{"change": "earlier", "strategy": {"type": "RollingUpdate"}}'}
  pending:
    resource/metadata/labels: {steadyset.io/automatic: 0123abcd}
    set/metadata/annotations: {steadyset.io/wanted: '{"id": "0123abcd", "spec": {"serviceName": "db"}}'}

NOTE_STRATEGY:
  notes it before a recreate:
    kind: StatefulSetChange
    from: [recreates]
    steps: change set annotations, acted Applying
  notes nothing while the recreate waits:
    kind: StatefulSetChange
    from: [recreates]
    notYet: QuietPeriod
    steps: idle
  holds up nothing if it is refused:
    kind: StatefulSetChange
    from: [recreates]
    refuse: {change set: policy}
    steps: change set annotations!, blocked NOTHING

INHERIT_STRATEGY:
  takes over the hold of a change whose status is lost:
    kind: StatefulSetChange
    from: [held]
    steps: store Replacing, idle
    then: {status/rollout/strategy: {type: RollingUpdate}}
  leaves the user's own OnDelete:
    kind: StatefulSetChange
    given: {set/spec/updateStrategy/type: OnDelete}
    steps: idle

LEAVE_SET:
  gives the strategy back before it removes the note of it:
    kind: StatefulSetChange
    from: [held]
    given: {status/rollout: {phase: Replacing, startedAt: $now, strategy: {type: RollingUpdate}}}
    steps: change set updateStrategy, change set annotations, idle
    then: {status/rollout: null, set/metadata/annotations: {}}
  remembers the hold while that is refused:
    kind: StatefulSetChange
    from: [held]
    given: {status/rollout: {phase: Replacing, startedAt: $now, strategy: {type: RollingUpdate}}}
    refuse: {change set: policy}
    steps: change set updateStrategy!, abort
    then: {status/rollout/phase: Replacing}
  removes a pending change that is carried out:
    kind: StatefulSetChange
    from: [pending]
    carriedOut: true
    steps: change set annotations, idle
  keeps one that has failed:
    kind: StatefulSetChange
    from: [pending]
    steps: idle
