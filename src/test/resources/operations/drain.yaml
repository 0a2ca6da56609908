states:
  configured:
    spec/drain: {start: {path: /start, port: 80}, check: {path: /check, port: 80}, cancel: {path: /cancel, port: 80}}
  scaled: {spec/replicas: 1}
  starting:
    status/drain: {phase: Starting, pod: db-1, instance: db-1/0, startedAt: $now-5, message: none}
  draining: {status/drain/phase: Draining, data-db-1/metadata/annotations: {steadyset.io/drain: keep}}
  cancelling: {status/drain/phase: Cancelling}
  deleted: {resource/metadata/deletionTimestamp: $now}

DRAIN:
  has nothing to do without a drain:
    from: [scaled]
    steps: idle
  starts with the highest ordinal, if the set can lose it:
    from: [configured, scaled]
    steps: dry-run change set replicas, event Draining, acted Draining
    then: {status/drain/pod: db-1, status/drain/phase: Starting}
  closes no pod that could not be stopped:
    from: [configured, scaled]
    refuse: {dry-run change set: policy}
    steps: dry-run change set replicas!, problem RequestRefused, blocked NOTHING
  waits for the pod before to stop:
    from: [configured, scaled]
    given: {db-2: {}}
    steps: wait Draining NOTHING
  Starting marks the claims to be kept before it calls:
    from: [configured, scaled, starting]
    reply: true
    steps: change data-db-1 annotations, call db-1 /start, acted Draining
    then: {status/drain/phase: Draining, data-db-1/metadata/annotations: {steadyset.io/drain: keep}}
  Starting calls no pod whose claim refuses the mark:
    from: [configured, scaled, starting]
    refuse: {change data: policy}
    steps: change data-db-1 annotations!, problem RequestRefused, blocked NOTHING
  Starting stops a pod at once that never ran:
    from: [configured, scaled, starting]
    given: {db-1/status: null, data-db-1/status/phase: Pending}
    steps: change set replicas, count DRAIN SUCCESS, acted Draining
  Draining waits for a reply beside the rest of the plan:
    from: [configured, scaled, starting, draining]
    steps: call db-1 /check, wait Draining NOTHING
  Draining goes on while the check fails:
    from: [configured, scaled, starting, draining]
    reply: false
    steps: call db-1 /check, wait Draining NOTHING
    then: {status/drain/message: "check: as the row says"}
  Draining marks the claims and then scales down:
    from: [configured, scaled, starting, draining]
    reply: true
    steps: call db-1 /check, dry-run change set replicas, change data-db-1 annotations, change set replicas,
      event Drained, count DRAIN SUCCESS, acted Draining
    then: {set/spec/replicas: 1, data-db-1/metadata/annotations: {steadyset.io/drain: drained/u/db-1/0}}
  Draining is not counted while the scale-down is refused:
    from: [configured, scaled, starting, draining]
    reply: true
    refuse: {change set: policy}
    steps: call db-1 /check, dry-run change set replicas, change data-db-1 annotations, change set replicas!, problem RequestRefused, blocked NOTHING
    then: {status/drain/phase: Draining}
  Draining begins again for a pod that has restarted:
    from: [configured, scaled, starting, draining]
    given: {db-1/status/containerStatuses: [{restartCount: 1}]}
    steps: acted Draining
    then: {status/drain/phase: Starting, status/drain/instance: db-1/1}
  Draining stops no pod that an ordered set would leave running:
    from: [configured, scaled, starting, draining]
    given: {spec/podManagementPolicy: OrderedReady, set/spec/podManagementPolicy: OrderedReady, db-0/status/conditions: []}
    reply: true
    steps: call db-1 /check, wait Draining NOTHING
  Draining stalls at its timeout:
    from: [configured, scaled, starting, draining]
    given: {status/drain/startedAt: $now-1800}
    steps: call db-1 /check, problem DrainTimedOut, wait Draining NOTHING
  Draining stops the pod at its timeout if asked, and keeps the claims:
    from: [configured, scaled, starting, draining]
    given: {status/drain/startedAt: $now-1800, spec/drain/onTimeout: KeepVolumes}
    steps: call db-1 /check, change set replicas, warning DrainTimedOut, count DRAIN FAILURE, acted Draining
    then: {data-db-1/metadata/annotations: {steadyset.io/drain: keep}}
  Draining is skipped on request:
    from: [configured, scaled, starting, draining]
    given: {resource/metadata/annotations: {steadyset.io/skip-drain: db-1}}
    steps: dry-run change set replicas, change resource annotations, change set replicas, warning DrainSkipped, count DRAIN FAILURE, acted Draining
    then: {resource/metadata/annotations: {}}
  Draining stops no pod while the skip cannot be used up:
    from: [configured, scaled, starting, draining]
    given: {resource/metadata/annotations: {steadyset.io/skip-drain: db-1}}
    refuse: {change resource: policy}
    steps: dry-run change set replicas, change resource annotations!, problem RequestRefused, blocked NOTHING
  Draining announces no stop that is refused:
    from: [configured, scaled, starting, draining]
    given: {resource/metadata/annotations: {steadyset.io/skip-drain: db-1}}
    refuse: {change set: policy}
    steps: dry-run change set replicas, change resource annotations, change set replicas!, problem RequestRefused, blocked NOTHING
  Draining is cancelled if the pod is to stay:
    from: [configured, starting, draining]
    steps: acted Draining
    then: {status/drain/phase: Cancelling}
  Draining is cancelled by a pause:
    goal: Paused
    from: [configured, scaled, starting, draining]
    steps: acted Draining
    then: {status/drain/phase: Cancelling}
  Draining is cancelled by an invalid spec:
    goal: InvalidSpec
    from: [configured, scaled, starting, draining]
    steps: acted Draining
    then: {status/drain/phase: Cancelling}
  Cancelling ends with the pod's reply:
    from: [configured, starting, cancelling]
    reply: true
    steps: call db-1 /cancel, event DrainCancelled, count DRAIN SUPERSEDED, acted Draining
  Cancelling gives up after a minute:
    from: [configured, starting, cancelling]
    given: {status/drain/startedAt: $now-61}
    reply: false
    steps: call db-1 /cancel, warning DrainNotCancelled, count DRAIN FAILURE, acted Draining
  Cancelling holds up a hand-back:
    goal: HandBack
    from: [configured, starting, cancelling, deleted]
    steps: call db-1 /cancel, wait Draining
  drains every pod for a deletion:
    goal: Delete
    from: [configured, deleted]
    steps: dry-run change set replicas, event Draining, acted Draining
  holds up the deletion meanwhile:
    goal: Delete
    from: [configured, starting, draining, deleted]
    steps: call db-1 /check, wait Draining
  deletes a drained pod that the controller leaves running:
    goal: Delete
    from: [configured, deleted]
    given: {set/spec/replicas: 1}
    steps: delete db-1, wait Draining
  deletes no set while that is refused:
    goal: Delete
    from: [configured, deleted]
    given: {set/spec/replicas: 1}
    refuse: {delete db-1: policy}
    steps: delete db-1!, abort
