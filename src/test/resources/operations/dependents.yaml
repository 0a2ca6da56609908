# What each dependent desires, and whether the object that is there matches.
states:
  recreate:
    status/recreation:
      phase: Orphaning
      startedAt: $now
      cause: PodManagementPolicy
      changes: {podManagementPolicy: OrderedReady}
      uid: s
      template: $template
      pods: {db-0: db-0, db-1: db-1}
      finalizers: []
  terminating: {set/metadata: {deletionTimestamp: $now, finalizers: [steadyset.io/recreate-guard]}}
  adopting:
    status/recreation: {phase: Adopting, saved: $set}
    set/metadata: {uid: s2, annotations: {steadyset.io/replaces: s}}
    set/spec: {podManagementPolicy: OrderedReady, updateStrategy: {type: OnDelete}}
  adopted:
    db-0/metadata/ownerReferences: [{uid: s2, controller: true}]
    db-1/metadata/ownerReferences: [{uid: s2, controller: true}]
  in-place:
    spec/template/metadata/labels/tier: a
    status/rollout:
      phase: Holding
      startedAt: $now
      strategy: {type: RollingUpdate}
      inPlace: {cause: PodMetadata, revision: db-r1, template: $template, metadata: {}, resize: {}, unpatched: [], staysHeld: false}
  overridden: {set/spec/updateStrategy/type: OnDelete}
  grown: {spec/volumeClaimTemplates/0/spec/resources/requests/storage: 2Gi}
  patching: {status/expansion: {phase: Patching, startedAt: $now, since: $now, claims: []}}
  client:
    spec/services: [{metadata: {name: client}, spec: {ports: [{port: 80}]}}]
  deleted: {resource/metadata/deletionTimestamp: $now}
  finalized: {resource/metadata/finalizers: [steadyset.io/finalizer]}
  complete: {status/conditions: [{type: Complete, status: 'True'}]}

DESIRED_SET:
  a settled set matches:
    steps: present set matches, rest untouched
  an absent set is desired present:
    given: {set: null, db-0: null, db-1: null}
    steps: 'present: create set, rest untouched'
  but not without a plan:
    goal: Paused
    given: {set: null}
    steps: rest untouched
  the mutable fields follow the spec:
    given: {spec/replicas: 3, spec/minReadySeconds: 5}
    steps: 'present: change set minReadySeconds replicas, rest untouched'
  an immutable field waits for the recreate:
    given: {spec/podManagementPolicy: OrderedReady}
    steps: present set matches, rest untouched
  and so does a template that needs a new selector:
    given: {spec/selector/matchLabels/app: new, spec/template/metadata/labels/app: new}
    steps: present set matches, rest untouched
  a pause keeps the spec and repairs the marks:
    goal: Paused
    given: {spec/replicas: 3, set/metadata/ownerReferences: null}
    steps: 'present: change set ownerReferences, rest untouched'
  a takeover changes nothing for the pods:
    given: {spec/replicas: 3, set/metadata: {ownerReferences: null, labels: null, annotations: null}, status/origin: null}
    steps: 'present: change set annotations labels ownerReferences, rest untouched'
  Orphaning desires it guarded, and then absent:
    from: [recreate]
    steps: 'present: change set finalizers, orphaned: orphan set, rest untouched'
  a plain set is not desired absent before it is saved:
    kind: StatefulSetChange
    goal: Finish
    from: [recreate]
    steps: 'present: change set finalizers, rest untouched'
  the guard stays until the last version is saved:
    from: [recreate, terminating]
    given: {status/recreation/saved: $set}
    steps: present set matches, rest untouched
  a namesake is not the old set:
    from: [recreate]
    given: {set/metadata/uid: other}
    steps: rest untouched
  Creating desires the saved set with its changes, on OnDelete:
    goal: Finish
    from: [recreate]
    given: {status/recreation: {phase: Creating, saved: $set}, set: null, spec/replicas: 9}
    steps: 'present: create set, rest untouched'
    then: {set/spec/podManagementPolicy: OrderedReady, set/spec/updateStrategy: {type: OnDelete}, set/spec/replicas: 2}
  Adopting leaves it on OnDelete until it owns the pods:
    goal: Finish
    from: [recreate, adopting]
    steps: rest untouched
  then gives it the user's strategy:
    goal: Finish
    from: [recreate, adopting, adopted]
    steps: 'present: change set updateStrategy, rest untouched'
    then: {set/spec/updateStrategy/type: RollingUpdate}
  and last removes its mark:
    goal: Finish
    from: [recreate, adopting, adopted]
    given: {set/spec/updateStrategy/type: RollingUpdate}
    steps: 'marked: change set annotations, rest untouched'
  Holding desires the template together with a strategy that rolls nothing:
    from: [in-place]
    steps: 'present: change set annotations template updateStrategy, rest untouched'
    then: {set/spec/updateStrategy: {type: OnDelete}}
  Restoring waits until the controller has counted the pods:
    goal: Finish
    from: [in-place, overridden]
    given: {status/rollout/phase: Restoring, set/status/updatedReplicas: 0}
    steps: rest untouched
  and then desires the user's strategy:
    goal: Finish
    from: [in-place, overridden]
    given: {status/rollout/phase: Restoring}
    steps: 'present: change set updateStrategy, rest untouched'
  a drained member leaves at the top:
    given: {status/drain: {phase: Stopping, pod: db-1, instance: '', startedAt: $now, message: ''}}
    steps: 'present: change set replicas, rest untouched'
  or at the bottom:
    given: {status/drain: {phase: Stopping, pod: db-0, instance: '', startedAt: $now, message: ''}}
    steps: 'present: change set ordinals replicas, rest untouched'
    then: {set/spec/ordinals/start: 1, set/spec/replicas: 1}
  a deletion desires it absent:
    goal: Delete
    steps: 'absent: delete set, rest untouched'
  and a terminating set matches that:
    goal: Delete
    from: [terminating]
    steps: absent set matches, rest untouched
  a hand-back desires it plain:
    goal: HandBack
    steps: 'present: change set annotations labels ownerReferences, rest untouched'

DESIRED_CLAIMS:
  no claim is named before Patching:
    from: [grown]
    steps: rest untouched
  in Patching each has its template's size:
    from: [grown, patching]
    given: {data-db-0/spec/resources/requests/storage: 2Gi}
    steps: 'present data-db-0 matches, present: change data-db-1 resources, rest untouched'
    then: {data-db-1/spec/resources/requests/storage: 2Gi}
  a larger claim matches, since a size is a minimum:
    from: [patching]
    given: {data-db-0: {spec: {resources: {requests: {storage: 5Gi}}}, status: {capacity: {storage: 5Gi}}}}
    steps: present data-db-0 matches, present data-db-1 matches, rest untouched
  each has its template's labels, under the selector's:
    from: [patching]
    given: {spec/volumeClaimTemplates/0/metadata/labels: {app: other, backup: daily}}
    steps: 'present: change data-db-0 labels, present: change data-db-1 labels, rest untouched'
    then: {data-db-0/metadata/labels: {app: db, backup: daily}}
  a claim that only has a like name is not named:
    from: [patching]
    given: {data-db-20240101: {}}
    steps: present data-db-0 matches, present data-db-1 matches, rest untouched
  a deletion names none:
    goal: Delete
    from: [grown, patching]
    steps: rest untouched

DESIRED_SERVICES:
  the headless one matches:
    steps: present svc-db matches, rest untouched
  the server's defaults are no difference:
    given: {svc-db/spec: {type: ClusterIP, sessionAffinity: None}}
    steps: present svc-db matches, rest untouched
  a selector that was edited is:
    given: {svc-db/spec/selector/extra: label}
    steps: 'present: change svc-db selector, rest untouched'
  a listed one is desired, and selects the pods:
    from: [client]
    steps: 'present: create svc-client, present svc-db matches, rest untouched'
    then: {svc-client/spec/selector: {app: db}}
  someone else's of that name is not named:
    from: [client]
    given: {svc-client: {}}
    steps: present svc-db matches, rest untouched
  one of ours that is no longer listed is desired absent:
    given: {svc-old/metadata/labels: {steadyset.io/owner: u}}
    steps: 'present svc-db matches, absent: delete svc-old, rest untouched'
  Bridged selects by the temporary label:
    given: {status/bridge: {phase: Bridged, since: $now, keys: [app]}}
    steps: 'present: change svc-db selector, rest untouched'
    then: {svc-db/spec/selector: {steadyset.io/bridge: u}}
  a pause names none:
    goal: Paused
    from: [client]
    steps: rest untouched
  a deletion desires ours absent:
    goal: Delete
    given: {svc-theirs: {}}
    steps: 'absent: delete svc-db, rest untouched'
  a hand-back desires them plain:
    goal: HandBack
    steps: 'present: change svc-db annotations labels ownerReferences, rest untouched'
  a change has none:
    kind: StatefulSetChange
    given: {svc-db: {}}
    steps: rest untouched

FINALIZERS:
  a SteadySet has ours:
    steps: 'present: change resource finalizers, rest untouched'
  and matches whatever other finalizers it has:
    given: {resource/metadata/finalizers: [other, steadyset.io/finalizer]}
    steps: present resource matches, rest untouched
  a deletion keeps it until all is cleaned up:
    from: [finalized, deleted]
    steps: rest untouched
  and then lifts only ours:
    from: [deleted]
    given: {resource/metadata/finalizers: [other, steadyset.io/finalizer]}
    cleanedUp: true
    steps: 'present: change resource finalizers, rest untouched'
    then: {resource/metadata/finalizers: [other]}
  a change has it while it works:
    kind: StatefulSetChange
    from: [finalized]
    steps: present resource matches, rest untouched
  and not once it has ended:
    kind: StatefulSetChange
    from: [finalized, complete]
    steps: 'present: change resource finalizers, rest untouched'
    then: {resource/metadata/finalizers: []}
  an autoscaler never has it:
    kind: VolumeAutoscaler
    steps: present resource matches, rest untouched
