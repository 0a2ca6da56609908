kind: VolumeMigration

states:
  smaller:
    set/spec/volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 500Mi}}}}]
    data-db-1/spec/volumeName: pv-old
    data-db-1/metadata/finalizers: [kubernetes.io/pvc-protection]
    db-1/spec/nodeName: node
    spec/ordinals: [1]
  measured:
    status/claims: [{name: data-db-1, bytesUsed: 1000, inodesUsed: 1}]
  moving:
    status/plan: {id: p1, changes: [{field: data-db-1, pods: [db-1]}]}
    status/claims: [{name: data-db-1}]
    status/migration/move:
      ordinal: 1
      since: $now
      evidence: Marked
      watchedFrom: '1'
      watchedAt: $now
      node: node
      parts:
        - claim: data-db-1
          uid: data-db-1
          template: data
          wanted: $wanted
          incoming: data-db-1-incoming
          previous: data-db-1-previous
          from: pv-old
          to: pv-new
          newClaim: {metadata: {name: data-db-1}, spec: {volumeName: pv-new, storageClassName: fast}}
          previousClaim: {metadata: {name: data-db-1-previous}, spec: {volumeName: pv-old}}
    pv-old/spec: {claimRef: {name: data-db-1, uid: data-db-1}, capacity: {storage: 1Gi}}
    pv-new/spec: {claimRef: {name: data-db-1-incoming, uid: data-db-1-incoming}, capacity: {storage: 500Mi}}
  filled:
    data-db-1/metadata/annotations: {steadyset.io/migrating: move}
    data-db-1-incoming: {metadata: {labels: {steadyset.io/migration: u}, finalizers: [kubernetes.io/pvc-protection]}, spec: {volumeName: pv-new}}
  job:
    job/metadata: {name: db-1-bulk-$id, labels: {steadyset.io/migration: u}, creationTimestamp: $now}
    copier/metadata: {labels: {steadyset.io/migration: u}, ownerReferences: [{uid: job}]}
  succeeded:
    copier/status: {phase: Succeeded, containerStatuses: [{name: copy, state: {terminated: {exitCode: 0, message: '{"done": true, "volumes": [{}]}'}}}]}
  stopping: {status/migration/move/phase: Stopping}
  held:
    db-1: {metadata: {finalizers: [steadyset.io/migration], deletionTimestamp: $now}, status: {phase: Succeeded}}
    status/migration/move: {pod: db-1, stoppedAt: $now, phase: Syncing}
  swapping: {status/migration/move/phase: Swapping}
  fenced:
    pv-old: {metadata: {labels: {steadyset.io/migration: u}, annotations: {steadyset.io/swap: '{"reclaimPolicy": "Delete"}'}}, spec: {persistentVolumeReclaimPolicy: Retain, claimRef: {name: data-db-1-previous, uid: null}}}
    pv-new: {metadata: {labels: {steadyset.io/migration: u}, annotations: {steadyset.io/swap: '{"reclaimPolicy": "Delete"}'}}, spec: {persistentVolumeReclaimPolicy: Retain}}
  recorded:
    pv-old/metadata/annotations: {steadyset.io/swap: '{"reclaimPolicy": "Delete", "namespaceUid": "n", "move": {"parts": [{"uid": "data-db-1"}]}}'}
    pv-new/metadata/annotations: {steadyset.io/swap: '{"reclaimPolicy": "Delete", "capacity": "500Mi", "namespaceUid": "n", "move": {"parts": [{"uid": "data-db-1"}]}}'}
  shared:
    pv-old/spec/nfs: {server: a, path: /export/data-db-1}
    pv-new/spec/nfs: {server: a, path: /export/data-db-1}
  committed: {pv-new/spec/claimRef: {name: data-db-1, uid: null}}
  renamed:
    data-db-1-incoming: null
    data-db-1: {metadata: {uid: next}, spec: {volumeName: pv-new}}
    pv-new/spec/claimRef: {name: data-db-1, uid: next}
    status/migration/move/phase: Starting
  kept:
    data-db-1-previous: {metadata: {annotations: {steadyset.io/previous-of: data-db-1}}, spec: {volumeName: pv-old}}
    pv-old/spec/claimRef/uid: data-db-1-previous
  back: {db-1: {metadata: {uid: new, finalizers: null, deletionTimestamp: null}, status: {phase: Running}}}
  returning: {status/migration/move/phase: Returning}
  expired:
    spec/keepPrevious: 1h
    status/claims: [{name: data-db-1, state: Done, previous: data-db-1-previous, movedAt: $now-3600}]

INTERRUPT_MOVE:
  leaves no reservation and no Retain in a namespace that ends, and lets the pod go last:
    from: [smaller, moving, filled, held, swapping, fenced, committed, recorded]
    given: {namespace/metadata/deletionTimestamp: $now}
    steps: change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, change pv-new annotations labels claimRef persistentVolumeReclaimPolicy, change db-1 finalizers, acted Failed
    then: {pv-new/spec/claimRef/uid: data-db-1, pv-new/spec/persistentVolumeReclaimPolicy: Delete, status/migration/move: null}
  keeps the pod, and so the namespace, until the volumes are seen to:
    from: [smaller, moving, filled, held, swapping, fenced, committed, recorded]
    given: {namespace/metadata/deletionTimestamp: $now}
    refuse: {change pv: policy}
    steps: change pv-old annotations labels claimRef persistentVolumeReclaimPolicy!, abort
  stalls while the finalizer stays there:
    from: [smaller, moving, filled, held]
    given: {namespace/metadata/deletionTimestamp: $now}
    refuse: {change db: policy}
    steps: change db-1 finalizers!, abort
  lets a move go on:
    from: [smaller, moving, filled]
    steps: idle
  turns back when the migration is deleted:
    from: [smaller, moving, filled, held]
    given: {resource/metadata/deletionTimestamp: $now}
    steps: acted Returning
  plans again after an edit of the template:
    from: [smaller, moving, filled]
    given: {set/spec/volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 600Mi}}}}]}
    steps: event Replanning, acted Returning
    then: {status/migration/failure/reason: null}
  but not for ever:
    from: [smaller, moving, filled]
    given: {status/migration/replans: 3, set/spec/volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 600Mi}}}}]}
    steps: acted Returning
    then: {status/migration/failure/reason: Superseded}
  nor once the pod is evicted:
    from: [smaller, moving, filled, held, stopping]
    given: {status/migration/move/stoppedAt: null, set/spec/volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 600Mi}}}}]}
    steps: idle
  begins again where an earlier version has checked nothing:
    from: [smaller, moving, filled, stopping]
    given: {status/migration/move/evidence: null}
    steps: acted Returning
    then: {status/migration/failure/reason: null}
  finishes such a move if the pod is down and the volume is filled:
    from: [smaller, moving, filled, held]
    given: {status/migration/move/evidence: null}
    steps: idle
  but writes to no volume that it has not looked at:
    from: [smaller, moving, filled, held]
    given: {status/migration/move/evidence: null, data-db-1/spec/accessModes: [ReadWriteOncePod]}
    steps: acted Returning
  fails when the set has gone:
    from: [smaller, moving, filled]
    given: {set: null}
    steps: acted Returning
    then: {status/migration/failure/reason: StatefulSetNotFound}
  fails when someone deletes the claim of a member:
    from: [smaller, moving, filled, held]
    given: {data-db-1/metadata/deletionTimestamp: $now}
    steps: acted Returning
    then: {status/migration/failure/reason: MigrationInterrupted}
  never turns a swap back:
    from: [smaller, moving, filled, held, swapping]
    given: {resource/metadata/deletionTimestamp: $now}
    steps: idle

CHECK:
  is not complete if nothing was asked for and nothing differs:
    given: {data-db-0/spec/accessModes: [ReadWriteOnce], data-db-1/spec/accessModes: [ReadWriteOnce]}
    steps: acted Failed
    then: {status/migration/failure/reason: NothingToMove}
  nor if the template has gone back since the plan:
    given: {status/plan: {id: p1, changes: [{field: data-db-1}]}, data-db-0/spec/accessModes: [ReadWriteOnce], data-db-1/spec/accessModes: [ReadWriteOnce]}
    steps: acted Failed
    then: {status/migration/failure/reason: Superseded}
  has nothing to do for claims that are as it says:
    given: {spec/to: {size: 1Gi}, data-db-0/spec/accessModes: [ReadWriteOnce], data-db-1/spec/accessModes: [ReadWriteOnce]}
    steps: idle
  lowers no size for a new class alone:
    from: [smaller, measured]
    given: {spec/to: {storageClassName: other}}
    steps: event Moving, acted Copying
    then: {status/plan/changes/0/to: "1Gi other "}
  asks again if the template is not the one that was confirmed:
    from: [smaller, measured]
    given: {resource/metadata/annotations: {steadyset.io/confirmed: another}}
    steps: wait AwaitingApproval
  moves a claim whose driver cannot finish its growth:
    from: [measured]
    given:
      spec: {ordinals: [1], to: {size: 2Gi}}
      data-db-1: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}, status: {conditions: [{type: NodeResizeError, status: "True"}]}}
    steps: event Moving, acted Copying
  asks before it stops a pod:
    from: [smaller]
    given: {spec/allowRestarts: false}
    steps: wait AwaitingApproval
  waits for a file system that is growing:
    from: [smaller]
    given:
      data-db-1: {spec: {resources: {requests: {storage: 2Gi}}}, status: {conditions: [{type: FileSystemResizePending, lastTransitionTime: $now-10}]}}
    steps: wait Checking
  does not wait for a growth that is stuck:
    from: [smaller, measured]
    given:
      set/metadata/creationTimestamp: $now-180
      data-db-1: {spec: {resources: {requests: {storage: 2Gi}}}, status: {conditions: [{type: Resizing, lastTransitionTime: $now-180}]}}
    steps: event Moving, acted Copying
  nor for one that has met an error:
    from: [smaller, measured]
    given:
      data-db-1: {spec: {resources: {requests: {storage: 2Gi}}}, status: {conditions: [{type: ControllerResizeError, lastTransitionTime: $now}]}}
    steps: event Moving, acted Copying
  asks for an empty volume even with allowRestarts:
    from: [smaller]
    given: {spec/source: Empty}
    steps: wait AwaitingApproval
  refuses an empty volume for the only member:
    from: [smaller]
    given: {spec/source: Empty, set/spec/replicas: 1}
    steps: acted Failed
    then: {status/migration/failure/reason: InvalidSpec}
  goes back only to a volume that a claim from the template would bind to:
    from: [kept]
    given:
      spec: {source: Previous, ordinals: [1]}
      data-db-1-previous: {metadata: {labels: {steadyset.io/statefulset: db}}, spec: {accessModes: [ReadWriteMany]}}
    steps: acted Failed
    then: {status/migration/failure/field: "volumeClaimTemplates[data]"}
  refuses a block volume:
    from: [smaller]
    given: {data-db-1/spec/volumeMode: Block}
    steps: acted Failed
    then: {status/migration/failure/reason: InvalidSpec}
  refuses another operator's set:
    from: [smaller]
    given: {set/metadata/ownerReferences: [{kind: Cluster, name: db}]}
    steps: acted Failed
    then: {status/migration/failure/reason: NameConflict}
  measures first:
    from: [smaller]
    steps: dry-run create copier, create job, wait Checking
  stalls while the Job is refused:
    from: [smaller]
    refuse: {create job: policy}
    steps: dry-run create copier, create job!, abort
  wants a tenth to spare:
    from: [smaller]
    given: {status/claims: [{name: data-db-1, bytesUsed: 490000000}]}
    steps: acted Failed
    then: {status/migration/failure/reason: DoesNotFit}
  begins the move:
    from: [smaller, measured]
    steps: event Moving, acted Copying
    then: {status/migration/move/parts/0/previous: data-db-1-$id-previous}
  does not call a claim moved whose template has changed again:
    from: [smaller]
    given: {status/claims: [{name: data-db-1, state: Done}]}
    steps: acted Failed
    then: {status/migration/failure/reason: Superseded}

COPY:
  notes which volumes a failed Job had found new:
    from: [smaller, moving, filled, job]
    given:
      copier/status: {phase: Failed, containerStatuses: [{name: copy, state: {terminated: {exitCode: 1, message: '{"fault": "Full", "volumes": [{"foundNew": true}]}'}}}]}
    steps: acted Returning
    then: {status/migration/move/parts/0/foundNew: true}
  marks the claim and starts the copy:
    from: [smaller, moving]
    steps: change data-db-1 annotations, create data-db-1-incoming, dry-run create copier, create job, wait Copying
  stalls while the mark is refused:
    from: [smaller, moving]
    refuse: {change data: policy}
    steps: change data-db-1 annotations!, abort
  stalls while the new claim is refused:
    from: [smaller, moving]
    refuse: {create data: policy}
    steps: change data-db-1 annotations, create data-db-1-incoming!, abort
  stalls while the Job is refused:
    from: [smaller, moving, filled]
    refuse: {create job: policy}
    steps: dry-run create copier, create job!, abort
  starts no Job on a volume that is the old one's folder:
    from: [smaller, moving, filled, shared]
    given: {status/migration/move/parts: [{claim: data-db-1, uid: data-db-1, incoming: data-db-1-incoming, from: pv-old}]}
    steps: acted Returning
    then: {status/migration/failure/reason: VolumeNotNew}
  shows the progress:
    from: [smaller, moving, filled, job]
    given: {copier/status/containerStatuses: [{name: copy, state: {running: {}}}], copier/metadata/annotations/log: '{"volumes": [{"bytesCopied": 3, "bytesTotal": 9}]}'}
    steps: wait Copying
    then: {status/claims/0/bytesCopied: 3}
  follows the pod to another node:
    from: [smaller, moving, filled, job]
    given: {db-1/spec/nodeName: other}
    steps: acted Copying
    then: {status/migration/attempt: 1}
  fails when the Job never starts:
    from: [smaller, moving, filled, job]
    given: {job/metadata/creationTimestamp: $now-601}
    steps: acted Returning
    then: {status/migration/failure/reason: CopyFailed}
  takes no exit code for a result:
    from: [smaller, moving, filled, job]
    given: {copier/status/containerStatuses: [{name: copy, state: {terminated: {exitCode: 0}}}]}
    steps: acted Returning
    then: {status/migration/failure/reason: CopyFailed}
  goes on to stop the pod:
    from: [smaller, moving, filled, job, succeeded]
    steps: acted Stopping

STOP_POD:
  holds the pod and evicts it:
    from: [smaller, moving, filled, stopping]
    steps: dry-run create db-1-dry-run, dry-run evict db-1, dry-run create copier, dry-run create job, dry-run change pv-new annotations labels persistentVolumeReclaimPolicy, dry-run change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, dry-run change pv-new claimRef, dry-run delete data-db-1-incoming, dry-run delete data-db-1, dry-run change data-db-1 finalizers, dry-run create data-db-1, dry-run create data-db-1-previous, change db-0 labels, change db-1 finalizers, store, evict db-1, acted Stopping
  waits for another pod:
    from: [smaller, moving, filled, stopping]
    given: {db-0/status/conditions: []}
    steps: wait Stopping
  waits for minReadySeconds:
    from: [smaller, moving, filled, stopping]
    given: {set/spec/minReadySeconds: 30, db-0/status/conditions: [{type: Ready, status: 'True', lastTransitionTime: $now-5}]}
    steps: wait Stopping
  waits for a pod of someone else that has the volume:
    from: [smaller, moving, filled, stopping]
    given: {other/spec/volumes: [{persistentVolumeClaim: {claimName: data-db-1}}]}
    steps: wait Stopping
  leaves no finalizer on the pod while a budget says no:
    from: [smaller, moving, filled, stopping]
    given: {db-1/metadata/finalizers: [steadyset.io/migration]}
    refuse: {dry-run evict: budget}
    steps: dry-run create db-1-dry-run, dry-run evict db-1!, change db-1 finalizers, wait DisruptionBudget
  stops no pod if a later write would be refused:
    from: [smaller, moving, filled, stopping]
    refuse: {dry-run change pv: policy}
    steps: dry-run create db-1-dry-run, dry-run evict db-1, dry-run create copier, dry-run create job, dry-run change pv-new annotations labels persistentVolumeReclaimPolicy!, abort
  turns back if the finalizer is refused:
    from: [smaller, moving, filled, stopping]
    refuse: {change db: policy}
    steps: dry-run create db-1-dry-run, dry-run evict db-1, dry-run create copier, dry-run create job, dry-run change pv-new annotations labels persistentVolumeReclaimPolicy, dry-run change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, dry-run change pv-new claimRef, dry-run delete data-db-1-incoming, dry-run delete data-db-1, dry-run change data-db-1 finalizers, dry-run create data-db-1, dry-run create data-db-1-previous, change db-0 labels!, change db-1 finalizers!, acted Returning
  turns back if the eviction is refused:
    from: [smaller, moving, filled, stopping]
    refuse: {evict: policy}
    steps: dry-run create db-1-dry-run, dry-run evict db-1, dry-run create copier, dry-run create job, dry-run change pv-new annotations labels persistentVolumeReclaimPolicy, dry-run change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, dry-run change pv-new claimRef, dry-run delete data-db-1-incoming, dry-run delete data-db-1, dry-run change data-db-1 finalizers, dry-run create data-db-1, dry-run create data-db-1-previous, change db-0 labels, change db-1 finalizers, store, evict db-1!, acted Returning
  evicts no pod whose finalizer admission has taken out:
    from: [smaller, moving, filled, stopping]
    undone: true
    steps: dry-run create db-1-dry-run, dry-run evict db-1, dry-run create copier, dry-run create job, dry-run change pv-new annotations labels persistentVolumeReclaimPolicy, dry-run change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, dry-run change pv-new claimRef, dry-run delete data-db-1-incoming, dry-run delete data-db-1, dry-run change data-db-1 finalizers, dry-run create data-db-1, dry-run create data-db-1-previous, change db-0 labels, change db-1 finalizers, acted Returning
  waits until the containers have stopped:
    from: [smaller, moving, filled, held, stopping]
    given: {db-1/status/phase: Running}
    steps: wait Stopping
  goes on once they have:
    from: [smaller, moving, filled, held, stopping]
    steps: acted Syncing
  holds the name of an ordinal that is scaled away:
    from: [smaller, moving, filled, stopping]
    given: {db-1: null, set/spec/replicas: 1}
    steps: dry-run create copier, dry-run create job, dry-run change pv-new annotations labels persistentVolumeReclaimPolicy, dry-run change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, dry-run change pv-new claimRef, dry-run delete data-db-1-incoming, dry-run delete data-db-1, dry-run change data-db-1 finalizers, dry-run create data-db-1, dry-run create data-db-1-previous, create db-1, acted Stopping
  stalls while that is refused:
    from: [smaller, moving, filled, stopping]
    given: {db-1: null, set/spec/replicas: 1}
    refuse: {create db: policy}
    steps: dry-run create copier, dry-run create job, dry-run change pv-new annotations labels persistentVolumeReclaimPolicy, dry-run change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, dry-run change pv-new claimRef, dry-run delete data-db-1-incoming, dry-run delete data-db-1, dry-run change data-db-1 finalizers, dry-run create data-db-1, dry-run create data-db-1-previous, create db-1!, abort

SYNC:
  starts the last copy:
    from: [smaller, moving, filled, held]
    steps: dry-run create copier, create job, wait Syncing
  returns the pod if that is refused:
    from: [smaller, moving, filled, held]
    refuse: {create job: policy}
    steps: dry-run create copier, create job!, acted Returning
  fails if another pod has had the name:
    from: [smaller, moving, filled, held, back]
    steps: acted Returning
    then: {status/migration/failure/reason: MigrationInterrupted}
  notes the claims to create:
    from: [smaller, moving, filled, held, job, succeeded]
    given: {job/metadata/name: db-1-sync-$id, data-db-1/metadata/ownerReferences: [{kind: StatefulSet, uid: s}]}
    steps: acted Swapping
    then: {status/migration/move/parts/0/newClaim/metadata/labels: {app: db}, status/migration/move/parts/0/newClaim/metadata/ownerReferences: null}

SWAP:
  retains both volumes before it reserves the new one:
    from: [smaller, moving, filled, held, swapping]
    steps: change pv-new annotations labels persistentVolumeReclaimPolicy, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, change db-1 annotations, change pv-new claimRef, acted Swapping
  has a smaller volume state the template's size:
    from: [smaller, moving, filled, held, swapping, fenced, recorded]
    given: {set/spec/volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}]}
    steps: change db-1 annotations, change pv-new capacity claimRef, acted Swapping
  puts that right before the pod starts:
    from: [smaller, moving, filled, held, fenced, renamed, swapping, recorded]
    given: {pv-new/spec/capacity/storage: 1Gi, data-db-1/spec/resources: null}
    steps: change pv-new capacity, change data-db-1 status, acted Starting
    then: {data-db-1/status/capacity/storage: 500Mi}
  copies again after another pod has had the volume:
    from: [smaller, moving, filled, held, swapping, fenced]
    given: {other: {spec: {volumes: [{persistentVolumeClaim: {claimName: data-db-1}}]}, status: {phase: Succeeded}}}
    steps: change db-1 annotations, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, warning CopyInterrupted, acted Syncing
  or if that is no longer known:
    from: [smaller, moving, filled, held, swapping, fenced]
    given: {status/migration/move/watchedFrom: forgotten}
    steps: change db-1 annotations, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, warning CopyInterrupted, acted Syncing
  but not for ever:
    from: [smaller, moving, filled, held, swapping, fenced]
    given: {status/migration/move: {watchedFrom: forgotten, resyncs: 3}}
    steps: change db-1 annotations, acted Returning
  turns back if it cannot find out:
    from: [smaller, moving, filled, held, swapping, fenced]
    refuse: {change db: policy}
    steps: change db-1 annotations!, acted Returning
  touches no volume that is bound to another claim:
    from: [smaller, moving, filled, held, swapping]
    given: {pv-old/spec/claimRef/uid: other}
    steps: acted Returning
  turns back if a volume refuses:
    from: [smaller, moving, filled, held, swapping]
    refuse: {change pv-old: policy}
    steps: change pv-new annotations labels persistentVolumeReclaimPolicy, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy!, acted Returning
  turns back if the held pod has gone:
    from: [smaller, moving, filled, held, swapping, fenced, back]
    steps: acted Returning
  replaces the claim:
    from: [smaller, moving, filled, held, swapping, fenced, committed]
    steps: delete data-db-1-incoming, change data-db-1-incoming finalizers, delete data-db-1, change data-db-1 finalizers, create data-db-1, wait Swapping
  keeps the pod down while the new claim is refused:
    from: [smaller, moving, filled, held, swapping, fenced, committed]
    refuse: {create data: policy}
    steps: delete data-db-1-incoming, change data-db-1-incoming finalizers, delete data-db-1, change data-db-1 finalizers, create data-db-1!, abort
  keeps it down while a delete is refused:
    from: [smaller, moving, filled, held, swapping, fenced, committed]
    refuse: {delete data: policy}
    steps: delete data-db-1-incoming!, abort
  keeps it down while a finalizer stays:
    from: [smaller, moving, filled, held, swapping, fenced, committed]
    refuse: {change data: policy}
    steps: delete data-db-1-incoming, change data-db-1-incoming finalizers!, abort
  gives a claim that the controller has made the old one's owners beside its own:
    from: [smaller, moving, filled, held, fenced, renamed, swapping, back]
    given:
      data-db-1/metadata/ownerReferences: [{uid: s, controller: true}]
      status/migration/move/parts:
        - claim: data-db-1
          uid: data-db-1
          incoming: data-db-1-incoming
          from: pv-old
          to: pv-new
          newClaim: {metadata: {name: data-db-1, ownerReferences: [{uid: backup, controller: true}]}}
    steps: change data-db-1 ownerReferences, acted Starting
    then: {data-db-1/metadata/ownerReferences: [{uid: s, controller: true}, {uid: backup}]}
  deletes no claim that a pod may have written to:
    from: [smaller, moving, filled, held, swapping, fenced, committed, back]
    given: {data-db-1-incoming: null, data-db-1: {metadata: {uid: made, annotations: {pv.kubernetes.io/bound-by-controller: 'yes'}}, spec: {volumeName: pv-empty}}}
    steps: abort MigrationInterrupted

START_POD:
  lets the pod go first:
    from: [smaller, moving, filled, held, fenced, renamed]
    steps: change db-1 finalizers, acted Starting
  gives the old volume its claim:
    from: [smaller, moving, filled, held, fenced, renamed, back]
    steps: create data-db-1-previous, wait Starting
  stalls while that is refused:
    from: [smaller, moving, filled, held, fenced, renamed, back]
    refuse: {create data: policy}
    steps: create data-db-1-previous!, abort
  stalls while the finalizer stays:
    from: [smaller, moving, filled, held, fenced, renamed]
    refuse: {change db: policy}
    steps: change db-1 finalizers!, abort
  keeps the pod down if the claim is not on the new volume:
    from: [smaller, moving, filled, held, fenced, renamed]
    given: {data-db-1: null}
    steps: acted Swapping
  restores the reclaim policies and ends:
    from: [smaller, moving, filled, held, fenced, renamed, kept, back]
    steps: change pv-old annotations labels persistentVolumeReclaimPolicy, change pv-new annotations labels persistentVolumeReclaimPolicy, change data-db-1 annotations, event Moved, count move, acted Checking
    then: {pv-old/spec/persistentVolumeReclaimPolicy: Delete, status/claims/0/state: Done}
  stalls while a policy stays:
    from: [smaller, moving, filled, held, fenced, renamed, kept, back]
    refuse: {change pv: policy}
    steps: change pv-old annotations labels persistentVolumeReclaimPolicy!, abort
  stalls while the mark stays:
    from: [smaller, moving, filled, held, fenced, renamed, kept, back]
    refuse: {change data: policy}
    steps: change pv-old annotations labels persistentVolumeReclaimPolicy, change pv-new annotations labels persistentVolumeReclaimPolicy, change data-db-1 annotations!, abort
  does not take a recreate for the end of the set:
    from: [smaller, moving, filled, held, renamed, back]
    given: {set: null, change-edit: {spec: {statefulSetName: db}, status: {startedAt: then, recreation: {}}}}
    steps: wait Starting
  stops at a pod that keeps exiting:
    from: [smaller, moving, filled, held, fenced, renamed, kept, back]
    given: {db-1/status: {conditions: [], containerStatuses: [{restartCount: 3}]}}
    steps: change pv-old annotations labels persistentVolumeReclaimPolicy, change pv-new annotations labels persistentVolumeReclaimPolicy, change data-db-1 annotations, event Moved, count move, acted Checking
    then: {status/migration/failure/reason: PodNotReadyAfterMove}

RETURN_POD:
  gives the old volume back before it lets the pod go:
    from: [smaller, moving, filled, held, fenced, returning]
    steps: change pv-new annotations labels persistentVolumeReclaimPolicy, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, change db-1 finalizers, delete data-db-1-incoming, change data-db-1 annotations, acted Checking
    then: {pv-old/spec/claimRef/uid: data-db-1}
  keeps the pod down until it has:
    from: [smaller, moving, filled, held, fenced, returning]
    refuse: {change pv: policy}
    steps: change pv-new annotations labels persistentVolumeReclaimPolicy!, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy!, abort
  stalls while the finalizer stays:
    from: [smaller, moving, filled, held, fenced, returning]
    refuse: {change db: policy}
    steps: change pv-new annotations labels persistentVolumeReclaimPolicy, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, change db-1 finalizers!, abort
  stalls while the copy stays:
    from: [smaller, moving, filled, held, fenced, returning]
    refuse: {delete data: policy}
    steps: change pv-new annotations labels persistentVolumeReclaimPolicy, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, change db-1 finalizers, delete data-db-1-incoming!, abort
  stalls while the mark stays:
    from: [smaller, moving, filled, held, fenced, returning]
    refuse: {change data: policy}
    steps: change pv-new annotations labels persistentVolumeReclaimPolicy, change pv-old annotations labels claimRef persistentVolumeReclaimPolicy, change db-1 finalizers, delete data-db-1-incoming, change data-db-1 annotations!, abort
  keeps the pod down while the reservation may still land:
    from: [smaller, moving, filled, held, fenced, returning]
    refuse: {change pv-new: conflict}
    steps: change pv-new annotations labels persistentVolumeReclaimPolicy!, abort
  keeps the copy of a claim that someone has deleted:
    from: [smaller, moving, filled, held, returning]
    given: {data-db-1: null, status/migration/failure: {reason: MigrationInterrupted}}
    steps: change db-1 finalizers, change data-db-1-incoming labels, acted Checking
  keeps a folder that may not be the claim's own:
    from: [smaller, moving, filled, returning]
    given: {status/migration/move/evidence: None, pv-new: {metadata: {annotations: {pv.kubernetes.io/provisioned-by: nfs}}, spec: {nfs: {server: a, path: /export/db}}}}
    steps: change pv-new persistentVolumeReclaimPolicy, warning VolumeRetained, delete data-db-1-incoming, change data-db-1 annotations, acted Checking
  frees such a folder if a failed Job had found it empty:
    from: [smaller, moving, filled, returning]
    given:
      status/migration/move/evidence: None
      status/migration/move/parts/0/foundNew: true
      pv-new/spec/nfs: {server: a, path: /export/db}
    steps: delete data-db-1-incoming, change data-db-1 annotations, acted Checking
  frees one that is named after it:
    from: [smaller, moving, filled, returning]
    given: {status/migration/move/evidence: None, pv-new: {metadata: {annotations: {pv.kubernetes.io/provisioned-by: nfs}}, spec: {nfs: {server: a, path: /export/ns-data-db-1-incoming}}}}
    steps: delete data-db-1-incoming, change data-db-1 annotations, acted Checking
  deletes a placeholder that has lost its finalizer:
    from: [smaller, moving, filled, returning]
    given: {db-1/spec/schedulingGates: [{name: steadyset.io/migration}]}
    steps: delete db-1, acted Starting
  stalls while that is refused:
    from: [smaller, moving, filled, returning]
    given: {db-1/spec/schedulingGates: [{name: steadyset.io/migration}]}
    refuse: {delete db: policy}
    steps: delete db-1!, abort
  goes on with a swap whose last write has landed after all:
    from: [smaller, moving, filled, held, fenced, returning, committed]
    steps: acted Swapping

EXPIRE_PREVIOUS:
  deletes the old claim when its time is over:
    from: [expired, kept]
    steps: delete data-db-1-previous, event ClaimDeleted, idle
  keeps its folder if a later claim has that too:
    from: [expired, kept, shared]
    steps: change pv-old persistentVolumeReclaimPolicy, warning VolumeRetained, delete data-db-1-previous, event ClaimDeleted, idle
  keeps the claim until it can:
    from: [expired, kept, shared]
    refuse: {change pv: policy}
    steps: change pv-old persistentVolumeReclaimPolicy!, warning ClaimsKept, blocked NOTHING
  waits until then:
    from: [expired, kept]
    given: {spec/keepPrevious: 2h}
    steps: watch Settled
  keeps it if it is the only copy:
    from: [expired, kept]
    given: {data-db-1: null}
    steps: idle
  keeps it while a migration goes back to it:
    from: [expired, kept]
    given: {data-db-1-previous/metadata/annotations: {steadyset.io/migrating: back}}
    steps: idle
  warns if that is refused:
    from: [expired, kept]
    refuse: {delete data: policy}
    steps: delete data-db-1-previous!, warning ClaimsKept, blocked NOTHING

YIELD_TO_MIGRATION:
  lets only claims grow while a pod is held:
    kind: SteadySet
    given: {db-1/metadata/finalizers: [steadyset.io/migration]}
    steps: wait Migrating ALL_BUT_EXPANSION
