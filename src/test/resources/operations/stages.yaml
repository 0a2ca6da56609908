# Whole reconciles of a StatefulSetChange, by the stage that each starts in.
kind: StatefulSetChange
states:
  recreates: {spec/patch/podManagementPolicy: OrderedReady}
  started: {status: {uid: u, startedAt: $now}}
  available: {set/status/availableReplicas: 2}
  rolling: {set/status/updateRevision: db-r2}
  applied: {status/applied: true}
  deleted: {resource/metadata: {deletionTimestamp: $now, finalizers: [steadyset.io/finalizer]}}
  automatic: {resource/metadata/labels: {steadyset.io/automatic: 0123abcd}}
  pending: {set/metadata/annotations: {steadyset.io/wanted: '{"id": "0123abcd", "spec": {"podManagementPolicy": "OrderedReady"}}'}}
  overridden:
    set/spec/updateStrategy/type: OnDelete
    status/rollout: {phase: Replacing, startedAt: $now, strategy: {type: RollingUpdate}}
  earlier: {change-first/metadata/creationTimestamp: '2029-01-01T00:00:00Z'}
  complete: {status: {stage: Complete, conditions: [{type: Complete, status: 'True', lastTransitionTime: $now-60}]}}
  failed:
    status/conditions: [{type: Failed, status: 'True', lastTransitionTime: $now-60}, {type: Stalled, status: 'True'}]
  healing:
    spec: {patch: null, replaceStuckPods: true}
    resource/metadata/labels: {steadyset.io/automatic: stuck-pods}
    set/metadata/labels: {steadyset.io/enabled: 'true'}
  stuck: {set/status/updateRevision: db-r2, db-1/status/conditions: []}
  partition: {set/spec/updateStrategy/rollingUpdate: {partition: 0}}
  marked: {set/metadata/annotations: {steadyset.io/partition-added: 'true'}}
  planned: {status/plan: {id: p1, serial: 1, digest: '', changes: []}}

QUEUED:
  takes its turn:
    steps: acted Applying
    then: {status/stage: Applying, status/startedAt: $now}
  waits for an older change:
    from: [earlier]
    steps: wait Queued
    then: {status/stage: Queued}
  but not for one that only awaits its rollout:
    from: [earlier]
    given: {change-first/status/applied: true}
    steps: acted Applying
  nor for one that replaces stuck pods:
    from: [earlier]
    given: {change-first: {spec: {replaceStuckPods: true}, status: {startedAt: $now}}}
    steps: acted Applying

APPLYING:
  notes the strategy before its recreate:
    from: [recreates, started]
    steps: dry-run create set, change set annotations, acted Applying
  an automatic one waits for a quiet period:
    from: [recreates, started, automatic, pending, available]
    steps: dry-run create set, wait QuietPeriod
    then: {status/quiet/since: $now}
  and deletes itself if its pending change was withdrawn:
    from: [recreates, started, automatic]
    steps: dry-run create set, delete resource, settled
  fails without a set:
    from: [started]
    given: {set: null}
    steps: Failed StatefulSetNotFound
    then: {status/stage: Failed}
  fails on a SteadySet's set:
    from: [recreates, started]
    given: {set/metadata/labels: {steadyset.io/owner: someone}}
    steps: Failed NameConflict
  fails on a mutable field, and gives the strategy back:
    from: [started, overridden]
    given: {spec/patch/replicas: 3}
    steps: change set updateStrategy, Failed InvalidSpec
  completes when the set has it all:
    from: [started, available]
    steps: dry-run create set, event Complete, Complete
    then: {status/stage: Complete}
  goes on to RollingOut if its plan restarts pods:
    from: [started, planned, rolling]
    given: {status/plan/restarts: 2}
    steps: dry-run create set, wait RollingUpdate
    then: {status/stage: RollingOut}
  does not wait for a rollout that is not its own:
    from: [started, planned, rolling]
    steps: dry-run create set, event Complete, Complete
  fails if someone else has deleted the set in its recreate:
    from: [recreates, started]
    given:
      set: null
      status/recreation: {phase: Orphaning, startedAt: $now, cause: Other, changes: {}, uid: s, template: '', pods: {}, finalizers: []}
    steps: warning Superseded, count RECREATION SUPERSEDED, Failed Superseded

ROLLING_OUT:
  waits for the pods:
    from: [started, applied, rolling]
    steps: wait RollingUpdate
  completes with them:
    from: [started, applied, available]
    steps: event Complete, Complete
  is not complete while a later change keeps the pods from rolling:
    from: [started, applied, available]
    given: {set/spec/updateStrategy/type: OnDelete, change-later/status: {startedAt: $now, rollout: {phase: Replacing}}}
    steps: wait Updating
  waits for a later change's recreate:
    from: [started, applied]
    given: {set: null, change-later/status/startedAt: $now}
    steps: wait Updating
  fails if the set was deleted:
    from: [started, applied]
    given: {set: null}
    steps: Failed StatefulSetNotFound

WITHDRAWING:
  touches nothing if it never had its turn:
    from: [recreates, deleted]
    steps: settled
    then: {status/stage: Withdrawing}
  gives the strategy back, however long a new volume takes:
    from: [started, overridden, deleted]
    given: {resource/metadata/deletionTimestamp: $now-601}
    steps: change set updateStrategy, settled
    then: {set/spec/updateStrategy/type: RollingUpdate}

ENDED:
  a person's change stays:
    from: [complete]
    steps: settled
  an automatic one stays for an hour:
    from: [complete, automatic]
    steps: wait Settled
  and then goes:
    from: [complete, automatic]
    given: {status/conditions: [{type: Complete, status: 'True', lastTransitionTime: $now-3600}]}
    steps: delete resource, settled
  a failed one stays stalled:
    from: [recreates, failed]
    steps: settled
    then: {status/conditions/1/status: 'True'}
  until a later one has done its work:
    from: [recreates, failed]
    given:
      change-later/spec/patch: {podManagementPolicy: OrderedReady}
      change-later/status/conditions: [{type: Complete, status: 'True', lastTransitionTime: $now}]
    steps: settled
    then: {status/conditions/1/status: 'False', status/stage: Failed}

HEALING:
  first gives the set a partition, without which the pod would come back as it was:
    from: [healing, stuck]
    given: {db-1/status/conditions: [{type: Ready, status: 'True'}], db-0/status/conditions: []}
    steps: store intent, store intent, change set annotations updateStrategy, acted Updating
    then: {status/stage: Applying, status/plan/restarts: 1, set/spec/updateStrategy/rollingUpdate: {partition: 0}}
  stores its plan, and evicts the pod ahead of any other change:
    from: [healing, stuck, partition, earlier]
    steps: store intent, dry-run create db-1-dry-run, evict db-1, event ReplacingPod, acted ReplacingPods
  stalls on a budget:
    from: [healing, stuck, partition]
    refuse: {evict: budget}
    steps: store intent, dry-run create db-1-dry-run, evict db-1!, abort RequestRefused
  waits while a migration has a member down:
    from: [healing, stuck, partition]
    given: {db-0/metadata: {finalizers: [steadyset.io/migration], deletionTimestamp: $now}}
    steps: store intent, wait ReplacingPods
  but can be deleted meanwhile:
    from: [healing, stuck, deleted]
    given: {db-0/metadata: {finalizers: [steadyset.io/migration], deletionTimestamp: $now}}
    steps: settled
  is not complete while another change keeps pods from counting as stuck:
    from: [healing, stuck]
    given: {set/spec/updateStrategy/type: OnDelete, change-other/status/rollout: {phase: Replacing}}
    steps: wait Queued
  nor before the evicted pod has gone:
    from: [healing, stuck, partition, planned]
    given: {db-1/metadata/deletionTimestamp: $now}
    steps: wait ReplacingPods
  makes way for a pending template:
    from: [healing, stuck]
    given: {set/metadata/annotations: {steadyset.io/wanted: '{"id": "0123abcd", "spec": {"template": {}}}'}}
    steps: delete resource, settled
  unless an evicted pod may still need the partition:
    from: [healing, stuck, partition, marked]
    given: {set/metadata/annotations: {steadyset.io/wanted: '{"id": "0123abcd", "spec": {"template": {}}}'}}
    steps: wait Queued
  keeps the partition until the pod is back:
    from: [healing, planned, partition, marked]
    given: {db-1: null}
    steps: wait ReplacingPods
  then takes it away:
    from: [healing, planned, partition, marked]
    steps: store intent, change set annotations updateStrategy, acted Updating
    then: {set/spec/updateStrategy: {type: RollingUpdate}}
  also when it is deleted:
    from: [healing, stuck, partition, marked, deleted]
    steps: store intent, change set annotations updateStrategy, acted Updating
  and completes:
    from: [healing, planned]
    steps: event Complete, Complete
  or deletes itself if it found nothing to do:
    from: [healing]
    steps: delete resource, settled
