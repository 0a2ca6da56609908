states:
  grown: {spec/volumeClaimTemplates/0/spec/resources/requests/storage: 2Gi}
  draining:
    spec: {replicas: 1, drain: {check: {path: /check, port: 80}}}
    status/drain: {phase: Draining, pod: db-1, instance: db-1/0, startedAt: $now, message: none}
    data-db-1/metadata/annotations: {steadyset.io/drain: keep}
  deleted: {resource/metadata/deletionTimestamp: $now}

ALL:
  a settled set gets no write:
    steps: settled
  a claim that keeps its drain mark holds a scale-up back, but not a growth:
    from: [grown]
    given: {spec/replicas: 3, data-db-1/metadata/annotations: {steadyset.io/drain: keep}, data-db-1/spec/resources/requests/storage: 2Gi}
    refuse: {change data-db-1: policy}
    steps: change data-db-1 annotations!, problem RequestRefused, dry-run change data-db-0 resources, event Expanding, store Patching,
      change data-db-0 resources, acted Expanding
  a Service comes before the set that names it:
    given: {set: null, db-0: null, db-1: null, svc-db: null}
    steps: store intent, create svc-db, store intent, create set, event Created, acted Creating
  a refused Service keeps no pod from running:
    given: {set: null, db-0: null, db-1: null, svc-db: null}
    refuse: {create svc: policy}
    steps: store intent, create svc-db!, problem RequestRefused, store intent, create set, event Created, acted Creating
  a refused Service holds a new serviceName back, but not a scale-up:
    given: {spec/serviceName: peers, spec/replicas: 3}
    refuse: {create svc: policy}
    steps: store intent, create svc-peers!, problem RequestRefused, store intent, change set replicas, acted Updating
  a refused claim patch holds the recreate back:
    from: [grown]
    refuse: {dry-run change data: policy}
    steps: dry-run change data-db-0 resources!, count EXPANSION FAILURE, problem RequestRefused, wait Recreating
  a drain holds up no other edit:
    from: [draining]
    given: {spec/minReadySeconds: 5}
    steps: call db-1 /check, store intent, change set minReadySeconds, acted Updating
  a drain is shown before an expansion:
    from: [draining, grown]
    given:
      set/spec/volumeClaimTemplates/0/spec/resources/requests/storage: 2Gi
      data-db-0/spec/resources/requests/storage: 2Gi
      data-db-1/spec/resources/requests/storage: 2Gi
    steps: call db-1 /check, wait Draining
  no pod is replaced while the set refuses its hold:
    given: {spec/restarts/lastPods: {matchLabels: {role: primary}}, spec/template/spec/containers/0/image: app:2}
    refuse: {change set: policy}
    steps: store intent, change set annotations template updateStrategy!, problem RequestRefused, settled
  a deletion takes no set that is draining:
    goal: Delete
    from: [draining, deleted]
    steps: call db-1 /check, wait Draining
  a deletion takes no claim and no Service while the pods stop:
    goal: Delete
    from: [deleted]
    given:
      set: null
      spec/persistentVolumeClaimRetentionPolicy/whenDeleted: Delete
      data-db-1/metadata/annotations: {steadyset.io/deletable: db/data-db-1/u/whenDeleted}
      db-1: null
    steps: wait Deleting
