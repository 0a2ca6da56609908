states:
  deleted: {resource/metadata/deletionTimestamp: $now}
  unmarked: {marker: null, status/orphanMarker: null}
  plain: {set/metadata: {ownerReferences: null, labels: null, annotations: null}, status/origin: null}
  restored:
    status/origin: null
    set/metadata: {ownerReferences: null, labels: {steadyset.io/owner: former}}
    svc-db/metadata: {ownerReferences: null, labels: {steadyset.io/owner: former}}
    marker/metadata/name: steadyset-former

ORPHAN_MARKER:
  has nothing to do:
    steps: idle
  is made first:
    from: [unmarked]
    steps: create marker, idle
    then: {status/orphanMarker: true}
  is done without if a policy objects:
    from: [unmarked]
    refuse: {create marker: policy}
    steps: create marker!, idle
    then: {status/orphanMarker: null}
  is not made again once the deletion has taken it:
    from: [deleted]
    given: {marker: null}
    steps: acted Deleting

REQUIRE_MARKER:
  holds up a recreate, and nothing else:
    from: [unmarked]
    given: {spec/podManagementPolicy: OrderedReady}
    refuse: {create marker: policy}
    steps: create marker!, problem RequestRefused, blocked RECREATE
  is optional under Retain:
    from: [unmarked]
    steps: idle
  is not where claims would go with the resource:
    from: [unmarked]
    given: {spec/persistentVolumeClaimRetentionPolicy/whenDeleted: Delete}
    refuse: {create marker: policy}
    steps: create marker!, problem RequestRefused, blocked ALL_BUT_EXPANSION
  is made again if someone has deleted it:
    given: {marker: null, spec/persistentVolumeClaimRetentionPolicy/whenDeleted: Delete}
    steps: create marker, idle
  is not made again once a foreground deletion has taken it:
    from: [deleted]
    given: {marker: null, spec/persistentVolumeClaimRetentionPolicy/whenDeleted: Delete}
    steps: acted Deleting
  is not made again for a recreate either:
    from: [deleted]
    given: {marker: null, spec/podManagementPolicy: OrderedReady}
    steps: acted Deleting

OWNERS:
  has nothing to do:
    steps: idle
  leaves a plain set to the takeover:
    from: [plain]
    steps: idle
    then: {status/origin: null}
  succeeds a SteadySet that has just handed its set back:
    from: [plain]
    given: {event: {}}
    steps: idle
    then: {status/origin: Created}
  marks what a restore has brought back, the set last:
    from: [restored]
    steps: store Created, change svc-db labels ownerReferences, delete marker, change set labels ownerReferences, acted Updating
    then: {status/leftovers: true}
  leaves a refused Service to the plan:
    from: [restored]
    refuse: {change svc: policy}
    steps: store Created, change svc-db labels ownerReferences!, blocked NOTHING
  leaves a refused marker to the plan:
    from: [restored]
    refuse: {delete marker: policy}
    steps: store Created, change svc-db labels ownerReferences, delete marker!, blocked NOTHING
  tries again after an outage:
    from: [restored]
    refuse: {change set: outage}
    steps: store Created, change svc-db labels ownerReferences, delete marker, change set labels ownerReferences!, abort
  lets the plan go on if the outage lasts:
    from: [restored]
    failing: true
    refuse: {change set: outage}
    steps: store Created, change svc-db labels ownerReferences, delete marker, change set labels ownerReferences!, blocked NOTHING
  tries a refused note of the takeover again:
    given: {status/origin: TakenOver, set/metadata/annotations: {steadyset.io/origin: db/TakenOver}}
    refuse: {change resource: policy}
    steps: change resource annotations!, try again later, idle

CHOOSE_ENDING:
  deletes a set that it created:
    from: [deleted]
    steps: idle
    then: {status/ending: Delete}
  hands back one that it took over:
    from: [deleted]
    given: {status/origin: TakenOver}
    steps: store HandBack, idle
  hands back for an orphan cascade whose finalizer has gone:
    from: [deleted]
    given: {marker/metadata/ownerReferences: []}
    steps: store HandBack, idle
  deletes for a foreground cascade whose finalizer has gone:
    from: [deleted]
    given: {marker: null, set/metadata/ownerReferences: []}
    steps: idle
    then: {status/ending: Delete}
  hands back in doubt:
    from: [deleted, unmarked]
    given: {set/metadata/ownerReferences: []}
    steps: store HandBack, idle
  hands back in an uninstall:
    from: [deleted]
    given: {crd/metadata/deletionTimestamp: $now}
    steps: store HandBack, idle
  hands back a set that Helm has put in its place:
    from: [deleted]
    given: {set/metadata/annotations: {meta.helm.sh/release-name: db}}
    steps: store HandBack, idle
  never revises a hand-back:
    from: [deleted]
    given: {status/ending: HandBack}
    steps: idle
    then: {status/ending: HandBack}

DELETE_SET:
  stores its choice first:
    from: [deleted]
    steps: store, delete set, wait Deleting
  keeps the finalizer while that is refused:
    from: [deleted]
    refuse: {delete set: policy}
    steps: store, delete set!, abort
  waits for a new set to adopt its pods:
    from: [deleted]
    given: {set/metadata/creationTimestamp: $now, set/status/observedGeneration: 0, db-0/metadata/ownerReferences: []}
    steps: wait Deleting
  does not wait for that for good:
    from: [deleted]
    given: {set/metadata/creationTimestamp: $now-60, set/status/observedGeneration: 0, db-0/metadata/ownerReferences: []}
    steps: store, delete set, wait Deleting
  waits for the pods:
    from: [deleted]
    given: {set: null}
    steps: wait Deleting
  waits for no orphan, and for no pod on a lost node:
    from: [deleted]
    given: {set: null, db-0/metadata/ownerReferences: [], db-1/metadata/deletionTimestamp: $now-61}
    steps: idle

HAND_BACK:
  leaves a plain set with the user's policy:
    from: [deleted]
    given: {spec/persistentVolumeClaimRetentionPolicy/whenScaled: Delete}
    steps: change set annotations labels ownerReferences persistentVolumeClaimRetentionPolicy, event HandedBack, event Orphaned, idle
  keeps Retain while an undrained pod stops:
    from: [deleted]
    given:
      spec: {deletionPolicy: Orphan, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}
      set/spec/replicas: 1
      data-db-1/metadata/annotations: {steadyset.io/drain: keep}
    steps: change set annotations labels ownerReferences, warning ClaimsKept, event HandedBack, idle
  gives a held set its strategy back:
    from: [deleted]
    given: {set/spec/updateStrategy/type: OnDelete, status: {origin: TakenOver, rollout: {phase: Replacing, startedAt: $now, strategy: {type: RollingUpdate}}}}
    steps: change set annotations labels ownerReferences updateStrategy, warning HandedBackMidRollout, event HandedBack, idle
  announces nothing while it is refused:
    from: [deleted]
    refuse: {change set: policy}
    steps: change set annotations labels ownerReferences!, abort

RELEASE_REST:
  deletes the Services with the set:
    steps: delete svc-db, delete marker, idle
  keeps the marker while that is refused:
    refuse: {delete svc: policy}
    steps: delete svc-db!, abort
  hands the Services back with it:
    goal: HandBack
    refuse: {delete marker: policy}
    steps: change svc-db annotations labels ownerReferences, delete marker!, abort
  keeps the marker while a Service refuses that:
    goal: HandBack
    refuse: {change svc: policy}
    steps: change svc-db annotations labels ownerReferences!, abort

RECONCILE:
  does not try a refused orphan marker again:
    from: [unmarked]
    markerRefused: true
    steps: dry-run create set, wait PodsNotReady
  tries it in a new process:
    from: [unmarked]
    steps: create marker, dry-run create set, wait PodsNotReady
