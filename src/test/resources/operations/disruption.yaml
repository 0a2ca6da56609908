# May db-1 stop? A row gives the purpose, and expects the first condition that does not hold.
kind: VolumeMigration
states:
  other-unready: {db-0/status/conditions: []}
  itself-unready: {db-1/status/conditions: []}
  ordered: {set/spec/podManagementPolicy: OrderedReady}
  moving: {data-db-1/metadata/annotations: {steadyset.io/migrating: move}}

MAY_STOP:
  a replacement needs a successor that is admitted:
    purpose: REPLACE
    steps: dry-run create db-1-dry-run, may stop
  a move also asks the budgets first:
    purpose: MOVE
    steps: dry-run create db-1-dry-run, dry-run evict db-1, may stop
  not while the operator is being removed:
    purpose: MOVE
    given: {resource/metadata/annotations: {steadyset.io/no-stop-before: $now+60}}
    steps: OperatorStays awaits the operator's removal, or until 2030-01-01T01:01:00Z,
  not while another pod has the volume:
    purpose: MOVE_WITHOUT_POD
    given: {other/spec/volumes: [{persistentVolumeClaim: {claimName: data-db-1}}]}
    steps: VolumesUnshared awaits pod other to let go of the volume
  not while a snapshot keeps the claim:
    purpose: MOVE
    given: {data-db-1/metadata/finalizers: [kubernetes.io/pvc-protection, snapshot]}
    steps: VolumesUnshared awaits the finalizer snapshot on data-db-1 to go
  not before the controller has seen the set:
    purpose: MOVE
    given: {set/metadata/generation: 2}
    steps: ControllerCaughtUp awaits the StatefulSet controller
  not during a change's in-place update:
    purpose: MOVE
    given: {change-first/status: {startedAt: $now, rollout: {phase: Patching}}}
    steps: NoOtherOperation awaits StatefulSetChange first
  no replacement of a member that is being moved:
    purpose: REPLACE
    from: [moving]
    steps: MemberNotMoving awaits a VolumeMigration
  unless the move waits for it to get its volume:
    purpose: REPLACE
    from: [moving]
    given: {db-1/spec/volumes: []}
    steps: dry-run create db-1-dry-run, may stop
  no drain before the last member has gone:
    purpose: DRAIN
    given: {db-2: {}}
    steps: ScaleDownOver awaits db-2 to stop
  one member is down at a time:
    purpose: REPLACE
    from: [other-unready]
    steps: OtherMembersAvailable awaits db-0
  a member that is not available yet counts as down:
    purpose: MOVE
    given: {set/spec/minReadySeconds: 30, db-0/status/conditions: [{type: Ready, status: 'True', lastTransitionTime: $now-5}]}
    steps: OtherMembersAvailable awaits db-0
  a pod that is still to be replaced may be unready:
    purpose: REPLACE
    from: [other-unready]
    due: [db-0, db-1]
    steps: dry-run create db-1-dry-run, may stop
  but not on its way out:
    purpose: REPLACE
    given: {db-0/metadata/deletionTimestamp: $now}
    due: [db-0, db-1]
    excused: [db-0]
    steps: OtherMembersAvailable awaits db-0
  a pod that is down already may move:
    purpose: MOVE
    from: [other-unready, itself-unready]
    steps: dry-run create db-1-dry-run, dry-run evict db-1, may stop
  unless the controller would not bring it back:
    purpose: MOVE
    from: [other-unready, itself-unready, ordered]
    steps: OtherMembersAvailable awaits db-0
  and it never loses its data while another member is down:
    purpose: EMPTY
    from: [other-unready, itself-unready]
    steps: OtherMembersAvailable awaits db-0
  a scale-down waits only where the controller would:
    purpose: SCALE_DOWN
    from: [other-unready]
    steps: may stop
  which is under OrderedReady:
    purpose: SCALE_DOWN
    from: [other-unready, ordered]
    steps: OtherMembersAvailable awaits db-0
  no move in the middle of a rollout:
    purpose: MOVE
    given: {set/status/updateRevision: db-r2}
    steps: RolloutOver awaits the rollout to reach db-0
  no move in the middle of a growth:
    purpose: MOVE
    from: [moving]
    given: {data-db-1/spec/resources/requests/storage: 2Gi, set/metadata/creationTimestamp: $now-10}
    steps: VolumesNotGrowing awaits data-db-1 to finish growing
  no stop without a successor:
    purpose: REPLACE
    refuse: {dry-run create: policy}
    steps: dry-run create db-1-dry-run!, SuccessorAdmitted awaits a successor that is admitted
  no move against a budget:
    purpose: MOVE
    refuse: {dry-run evict: budget}
    steps: dry-run create db-1-dry-run, dry-run evict db-1!, DisruptionBudget awaits db-1
