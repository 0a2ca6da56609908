# A SteadySet whose leader, db-1, is the last pod to replace. A row's reply has the answer of each pod and path.
states:
  replacing:
    spec/restarts: {lastPods: {matchLabels: {role: primary}}, check: {port: 1, path: /check}, handOver: {port: 1, path: /handOver}}
    spec/template/spec/containers/0/args: [two]
    spec/template/spec/containers/0/ports: [{containerPort: 1}]
    set/spec/template/spec/containers/0/args: [two]
    set/spec/template/spec/containers/0/ports: [{containerPort: 1}]
    set/spec/updateStrategy/type: OnDelete
    set/status: {updateRevision: db-r2, updatedReplicas: 1}
    status/rollout: {phase: Replacing, startedAt: $now, strategy: {type: RollingUpdate}}
    db-0/metadata/labels/controller-revision-hash: db-r2
    db-1/spec/containers/0/ports: [{containerPort: 1}]
    db-1/status/startTime: $now-7200
    db-1/metadata/labels/role: primary
  called: {status/stop: {pod: db-1, condition: ApplicationReady, since: $now-5, handOver: {firstCall: $now-5, lastCall: $now-5, outcome: it answers 200}}}
  switched: {db-1/metadata/labels/role: null, db-0/metadata/labels/role: primary}
  # The tables' clock says 01:00 UTC on 1 January 2030.
  shut: {spec/restarts/window: {schedule: "0 1 * * *", duration: 1h, timeZone: Europe/Berlin}}
  new-image:
    spec/template/spec/containers/0/image: app:2
    set/spec/template/spec/containers/0/image: app:2
    db-1/spec/nodeName: node
  cordoned:
    node/spec/unschedulable: true
    node/metadata/labels: {kubernetes.io/hostname: node}
    db-1/spec/nodeName: node
    data-db-1/spec/volumeName: pv-local
    pv-local/spec/nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topolvm.io/node, operator: In, values: [node]}]}]}}
  done:
    db-1/metadata/labels: {controller-revision-hash: db-r2, role: null}
    db-0/metadata/labels/role: primary
    status/stop: {stopped: db-1}
  held: {status/held: true, db-2: {}, spec/restarts/lastPods: {matchLabels: {role: primary}}}

REPLACE_PODS:
  waits for the answers:
    from: [replacing]
    steps: dry-run create db-1-dry-run, call db-0 /check, wait WaitingForApplication
  hands over no role while a check fails:
    from: [replacing]
    reply: false
    steps: dry-run create db-1-dry-run, call db-0 /check, wait WaitingForApplication
    then: {status/stop/hook: restarts.check, status/stop/objector: db-0}
  stalls after a minute of that:
    from: [replacing]
    given: {status/stop: {pod: db-1, condition: ApplicationReady, since: $now-61}}
    reply: false
    steps: dry-run create db-1-dry-run, call db-0 /check, abort HookFailed
  stores the hand-over before it calls:
    from: [replacing]
    reply: {db-0/check: true}
    steps: dry-run create db-1-dry-run, call db-0 /check, dry-run evict db-1, event HandingOver, store, call db-1 /handOver, wait WaitingForApplication
    then: {status/stop/handOver: {firstCall: $now, lastCall: $now, outcome: ""}}
  hands over no role for an eviction that a budget would refuse:
    from: [replacing]
    reply: true
    refuse: {dry-run evict: budget}
    steps: dry-run create db-1-dry-run, call db-0 /check, dry-run evict db-1!, wait DisruptionBudget
  goes by the role, and not by the answer:
    from: [replacing, called]
    reply: true
    steps: dry-run create db-1-dry-run, call db-0 /check, wait WaitingForApplication
  waits while nobody leads:
    from: [replacing, called]
    given: {db-1/metadata/labels/role: null}
    reply: true
    steps: dry-run create db-1-dry-run, call db-0 /check, wait WaitingForApplication
    then: {status/stop/hook: restarts.lastPods}
  evicts once another leads, and has stored which member is to pass its check:
    from: [replacing, called, switched]
    steps: dry-run create db-1-dry-run, store, evict db-1, event ReplacingPod, acted ReplacingPods
    then: {status/stop: {leaders: [db-0], stopped: db-1}}
  skips the hooks of a pod that is forced:
    from: [replacing]
    given: {db-1/metadata/annotations: {steadyset.io/force: $template}}
    steps: dry-run create db-1-dry-run, store, evict db-1, warning HooksSkipped, event ReplacingPod, acted ReplacingPods
  waits for the window:
    from: [replacing, shut]
    steps: wait WaitingForWindow
  goes on while it is open in its own zone:
    from: [replacing, shut, switched]
    given: {spec/restarts/window: {schedule: "0 12 * * *", timeZone: Australia/Sydney}}
    steps: dry-run create db-1-dry-run, store, evict db-1, event ReplacingPod, acted ReplacingPods
  finishes a member that has begun, past the window and with no turn:
    from: [replacing, shut, called, switched]
    turn: false
    steps: dry-run create db-1-dry-run, store, evict db-1, event ReplacingPod, acted ReplacingPods
  does not carry a failing hand-over past the window:
    from: [replacing, shut, called]
    given: {status/stop/handOver/firstCall: $now-600}
    steps: wait WaitingForWindow
  waits for a turn:
    from: [replacing]
    turn: false
    steps: wait Queued
  needs no turn to go on asking after a minute:
    from: [replacing]
    given: {status/stop: {pod: db-1, condition: ApplicationReady, since: $now-61}}
    turn: false
    reply: true
    steps: dry-run create db-1-dry-run, call db-0 /check, wait Queued
  waits for neither if it is hurried:
    from: [replacing, shut, switched]
    given: {db-1/metadata/annotations: {steadyset.io/now: $template}}
    turn: false
    steps: dry-run create db-1-dry-run, store, evict db-1, event ReplacingPod, acted ReplacingPods
  heals a failed leader with none of this:
    from: [replacing, shut, new-image]
    given: {db-1/status/conditions: []}
    turn: false
    steps: dry-run create db-1-dry-run, evict db-1, event ReplacingPod, acted ReplacingPods
  but pulls first for one that has failed only in part:
    from: [replacing, shut, new-image]
    given: {db-1/status: {conditions: [], containerStatuses: [{name: app, ready: true}]}}
    steps: dry-run create copier, create job, wait PullingImage
  stops no pod that could not come back to its cordoned node:
    from: [replacing, switched, cordoned]
    steps: abort Unschedulable
  but one whose volume is not bound to that node:
    from: [replacing, switched, cordoned]
    given: {pv-local/spec/nodeAffinity: null}
    steps: dry-run create db-1-dry-run, store, evict db-1, event ReplacingPod, acted ReplacingPods
  stops no ready pod while one that a migration has is unready:
    from: [replacing, switched]
    given: {db-0: {metadata: {labels: {controller-revision-hash: db-r1}}, status: {conditions: []}}, data-db-0/metadata/annotations: {steadyset.io/migrating: move}}
    steps: wait ReplacingPods
  pulls a new image first:
    from: [replacing, new-image]
    steps: dry-run create copier, create job, wait PullingImage
  stops no pod if that Job is refused with any resources:
    from: [replacing, new-image]
    refuse: {create job: quota}
    steps: dry-run create copier, create job!, dry-run create copier, create job!, dry-run create copier, create job!, abort QuotaExceeded
  waits for the last member to pass its check:
    from: [replacing, done]
    reply: false
    steps: call db-1 /check, wait WaitingForApplication
  then ends, and uses up what a person has allowed:
    from: [replacing, done]
    given: {db-0/metadata/annotations: {steadyset.io/force: $template}}
    reply: true
    steps: call db-1 /check, change db-0 annotations, idle
    then: {status/stop: null}
  does not end while that is refused:
    from: [replacing, done]
    given: {db-0/metadata/annotations: {steadyset.io/force: $template}}
    reply: true
    refuse: {change db-0: policy}
    steps: call db-1 /check, change db-0 annotations!, abort

SCALE_DOWN:
  leaves the pod to a controller that is not held:
    given: {db-2: {}}
    steps: idle
  deletes it as the controller would:
    from: [held]
    steps: delete db-2, acted ScalingDown
  reports a refusal:
    from: [held]
    refuse: {delete: policy}
    steps: delete db-2!, problem RequestRefused, blocked NOTHING
  takes all at once under Parallel:
    from: [held]
    given: {db-3: {}}
    steps: delete db-3, delete db-2, acted ScalingDown
  waits for an unready member under OrderedReady:
    from: [held]
    given: {set/spec/podManagementPolicy: OrderedReady, db-0/status/conditions: []}
    steps: wait ScalingDown NOTHING
  has a leader hand over first:
    from: [held]
    given: {spec/restarts/handOver: {port: 1, path: /handOver}, db-2/metadata/labels/role: primary, db-2/spec/containers/0/ports: [{containerPort: 1}]}
    steps: event HandingOver, store, call db-2 /handOver, wait ScalingDown NOTHING
  but not on the way to zero:
    from: [held]
    given: {spec/restarts/handOver: {port: 1, path: /handOver}, db-2/metadata/labels/role: primary, set/spec/replicas: 0}
    steps: delete db-2, delete db-1, delete db-0, acted ScalingDown
