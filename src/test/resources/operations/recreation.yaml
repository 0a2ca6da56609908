states:
  wanted: {spec/podManagementPolicy: OrderedReady}
  reselected: {spec/selector/matchLabels/app: new, spec/template/metadata/labels/app: new}
  orphaning:
    status/recreation:
      phase: Orphaning
      startedAt: $now
      cause: PodManagementPolicy
      changes: {podManagementPolicy: OrderedReady}
      uid: s
      template: $template
      pods: {db-0: db-0, db-1: db-1}
      finalizers: []
  relabelling:
    status/recreation/changes: {selector: {matchLabels: {app: new}}}
    status/recreation/relabel: {pods: {app: new}, claims: {app: new}}
  deleted: {set/metadata: {deletionTimestamp: $now, finalizers: [steadyset.io/recreate-guard]}}
  orphaned: {db-0/metadata/ownerReferences: [], db-1/metadata/ownerReferences: [], revision/metadata/ownerReferences: []}
  creating: {status/recreation: {phase: Creating, saved: $set}, set: null}
  adopting:
    status/recreation: {phase: Adopting, saved: $set}
    set/metadata: {uid: s2, creationTimestamp: $now, annotations: {steadyset.io/replaces: s}}
    set/spec: {podManagementPolicy: OrderedReady, updateStrategy: {type: OnDelete}}
    db-0/metadata/ownerReferences: [{uid: s2, controller: true}]
    db-1/metadata/ownerReferences: [{uid: s2, controller: true}]
  shared-budget:
    pdb-all: {spec: {maxUnavailable: 1, selector: {}}, status: {expectedPods: 5}}
    status/recreation/precautions: {dependents: [], budgets: {all: 5}, prunable: false}
  second-budget: {pdb-all-second/metadata/labels: {steadyset.io/statefulset: db}}
  owned-configmap:
    cm-conf: {}
    status/recreation/precautions: {dependents: [{resource: configmaps, uid: cm-conf, reference: {uid: s}}], budgets: {}, prunable: false}
  automatic: {resource/metadata/labels: {steadyset.io/automatic: 0123abcd}}

START_RECREATE:
  has nothing to do without an immutable change:
    steps: idle
  dry-runs every write, stores its intent, guards and orphans:
    from: [wanted]
    steps: dry-run change db-0 ownerReferences, dry-run change db-1 ownerReferences, dry-run change revision ownerReferences,
      dry-run change set finalizers, dry-run orphan set, dry-run create set,
      event Recreating, store Orphaning, change set finalizers, orphan set, wait Recreating
    then: {status/recreation/changes: {podManagementPolicy: OrderedReady}, set/metadata/finalizers: [steadyset.io/recreate-guard, orphan]}
  keeps the start of a preparation that has lasted:
    from: [wanted, orphaning]
    given: {status/recreation: {phase: Preparing, startedAt: $now-60}, set/metadata/generation: 2}
    steps: wait Recreating
    then: {status/recreation/startedAt: $now-60}
  waits for a pod to be adopted:
    from: [wanted]
    given: {db-1/metadata/ownerReferences: []}
    steps: wait Recreating
    then: {status/recreation/phase: Preparing}
  waits for a quiet period:
    kind: StatefulSetChange
    given: {spec/patch/podManagementPolicy: OrderedReady}
    notYet: QuietPeriod
    steps: wait QuietPeriod
    then: {status/recreation: null}
  lets a SteadySet scale while it waits for a window:
    from: [wanted]
    notYet: WaitingForWindow
    steps: wait WaitingForWindow RECREATE
    then: {status/recreation: null}
  reports a foreign finalizer:
    from: [wanted]
    given: {set/metadata/finalizers: [example.com/backup]}
    steps: problem HeldByFinalizer, blocked NOTHING
  reports a partitioned rollout:
    from: [wanted]
    given: {spec/updateStrategy/rollingUpdate/partition: 1, set/spec/updateStrategy/rollingUpdate/partition: 1, set/status/currentRevision: db-r0}
    steps: problem PartitionedRollout, blocked NOTHING
  touches nothing if the collector could not orphan a pod:
    from: [wanted]
    refuse: {dry-run change db-0: policy}
    steps: dry-run change db-0 ownerReferences!, problem RequestRefused, blocked NOTHING
  touches nothing if its intent cannot be stored:
    from: [wanted]
    refuse: {store: policy}
    steps: dry-run change db-0 ownerReferences, dry-run change db-1 ownerReferences, dry-run change revision ownerReferences,
      dry-run change set finalizers, dry-run orphan set, dry-run create set, event Recreating, store Orphaning!, abort
    then: {status/recreation/phase: Preparing}
  backs out if the guard is refused after all:
    from: [wanted]
    refuse: {change set: policy}
    steps: dry-run change db-0 ownerReferences, dry-run change db-1 ownerReferences, dry-run change revision ownerReferences,
      dry-run change set finalizers, dry-run orphan set, dry-run create set, event Recreating, store Orphaning,
      change set finalizers!, store Preparing, problem RequestRefused, wait Recreating
  backs out if the delete is refused after all:
    from: [wanted]
    refuse: {orphan set: policy}
    steps: dry-run change db-0 ownerReferences, dry-run change db-1 ownerReferences, dry-run change revision ownerReferences,
      dry-run change set finalizers, dry-run orphan set, dry-run create set, event Recreating, store Orphaning,
      change set finalizers, orphan set!, change set finalizers, store Preparing, problem RequestRefused, wait Recreating
    then: {set/metadata/finalizers: []}

RECREATE:
  Adopting stalls if the new set never adopts a pod:
    from: [orphaning, adopting]
    given: {set/metadata/creationTimestamp: $now-121, db-0/metadata/ownerReferences: []}
    steps: problem RequestRefused, wait Recreating
  leaves Preparing to the plan:
    from: [orphaning]
    given: {status/recreation/phase: Preparing}
    steps: idle
  Orphaning resumes with the delete:
    from: [orphaning]
    given: {set/metadata/finalizers: [steadyset.io/recreate-guard]}
    steps: orphan set, wait Recreating
  Orphaning goes on though the resource is being deleted:
    from: [orphaning]
    given: {resource/metadata/deletionTimestamp: $now, spec/paused: true}
    steps: change set finalizers, orphan set, wait Recreating
  Orphaning saves a plain set before and after its delete:
    kind: StatefulSetChange
    from: [orphaning]
    steps: change set finalizers, store Orphaning, orphan set, store Orphaning, wait Recreating
    then: {status/recreation/saved/metadata/deletionTimestamp: $now}
  Orphaning lifts the guard from a plain set that it cannot save:
    kind: StatefulSetChange
    from: [orphaning]
    refuse: {"store#1": policy}
    steps: change set finalizers, store Orphaning!, change set finalizers, store Preparing, problem RequestRefused, wait Recreating
  Orphaning never backs out of a delete that has landed:
    kind: StatefulSetChange
    from: [orphaning]
    refuse: {"store#2": policy}
    steps: change set finalizers, store Orphaning, orphan set, store Orphaning!, abort
    then: {status/recreation/phase: Orphaning}
  Orphaning backs out of a refused delete:
    from: [orphaning]
    refuse: {orphan set: role}
    steps: change set finalizers, orphan set!, change set finalizers, store Preparing, problem RequestRefused, wait Recreating
  Orphaning reads again after a conflict:
    from: [orphaning]
    refuse: {change set: conflict}
    steps: change set finalizers!, abort
  Orphaning backs out for a rollout restart:
    from: [orphaning]
    given: {set/spec/template/metadata/annotations: {restartedAt: now}}
    steps: store Preparing, acted Recreating
  Orphaning closes a shared budget first:
    from: [orphaning, shared-budget]
    steps: create pdb-all-second, change set finalizers, orphan set, wait Recreating
  Orphaning goes on without a precaution that is refused:
    from: [orphaning, shared-budget]
    refuse: {create pdb: policy}
    steps: create pdb-all-second!, warning PrecautionRefused, change set finalizers, orphan set, wait Recreating
  Orphaning waits for the garbage collector:
    from: [orphaning, deleted]
    given: {set/metadata/finalizers: [steadyset.io/recreate-guard, orphan]}
    steps: wait Recreating
  Orphaning stalls if the garbage collector never comes:
    from: [orphaning, deleted]
    given: {set/metadata: {deletionTimestamp: $now-46, finalizers: [steadyset.io/recreate-guard, orphan]}}
    steps: problem HeldByFinalizer, wait Recreating
  Orphaning strips a missed reference, saves, lifts the guard and creates at once:
    from: [orphaning, deleted, orphaned]
    given: {db-1/metadata/ownerReferences: [{uid: s}]}
    steps: change db-1 ownerReferences, store Orphaning, change set finalizers, create set, store Adopting, wait Recreating
    then: {set/spec/updateStrategy: {type: OnDelete}, set/spec/podManagementPolicy: OrderedReady}
  Orphaning keeps the guard while a reference is left:
    from: [orphaning, deleted]
    refuse: {change db-1: policy}
    steps: change db-0 ownerReferences, change db-1 ownerReferences!, abort
  Orphaning keeps the guard until the set is saved:
    from: [orphaning, deleted, orphaned]
    refuse: {store: policy}
    steps: store Orphaning!, abort
  Orphaning creates nothing while another finalizer holds the old set:
    from: [orphaning, deleted, orphaned]
    given: {set/metadata/finalizers: [example.com/backup, steadyset.io/recreate-guard]}
    steps: store Orphaning, change set finalizers, acted Recreating
  Orphaning lets a plain set go that its owner has deleted:
    kind: StatefulSetChange
    from: [orphaning, deleted]
    steps: change set finalizers, warning Superseded, count RECREATION SUPERSEDED, acted Recreating
    then: {set: null, status/recreation: null}
  Orphaning goes on from the saved set if the old one has gone:
    from: [orphaning, orphaned]
    given: {status/recreation/saved: $set, set: null}
    steps: store Creating, acted Recreating
  Orphaning ends if the set has gone unsaved:
    from: [orphaning]
    given: {set: null}
    steps: warning Superseded, count RECREATION SUPERSEDED, acted Recreating
  Creating relabels pods, revisions and claims before the create:
    from: [orphaning, relabelling, creating, orphaned]
    steps: change db-0 labels, change db-1 labels, change revision labels, change data-db-0 labels, change data-db-1 labels,
      create set, store Adopting, wait Recreating
    then: {db-0/metadata/labels/app: new, set/spec/template/metadata/labels/app: new}
  Creating relabels them for an equal set that someone else has created:
    from: [orphaning, relabelling, orphaned]
    given:
      status/recreation: {phase: Creating, saved: $set}
      set/metadata/uid: theirs
      set/spec: {podManagementPolicy: OrderedReady, selector: {matchLabels: {app: new}}}
    steps: change db-0 labels, change db-1 labels, change revision labels, change data-db-0 labels, change data-db-1 labels,
      store Adopting, acted Recreating
  Creating restores the old set if the new one is refused:
    from: [orphaning, creating]
    refuse: {create set: policy}
    steps: create set!, dry-run create set, warning RecreateRefused, store Creating, acted Recreating
    then: {status/recreation/changes: {}, status/refusedRecreation/attempts: 1, status/refusedRecreation/retryAt: $now+30}
  Creating gives the old labels back if a revision refuses the new ones:
    from: [orphaning, relabelling, creating, orphaned]
    refuse: {change revision: policy}
    steps: change db-0 labels, change db-1 labels, change revision labels!, dry-run create set, change db-0 labels, change db-1 labels,
      warning RecreateRefused, store Creating, acted Recreating
    then: {db-0/metadata/labels/app: db}
  Creating gives the old labels back if a claim refuses the new ones:
    from: [orphaning, relabelling, creating, orphaned]
    refuse: {change data-db-0: policy}
    steps: change db-0 labels, change db-1 labels, change revision labels, change data-db-0 labels!, dry-run create set,
      change db-0 labels, change db-1 labels, change revision labels, warning RecreateRefused, store Creating, acted Recreating
  Creating keeps the change if the old set is refused too:
    from: [orphaning, creating]
    refuse: {create set: policy, dry-run create set: policy}
    steps: create set!, dry-run create set!, abort
    then: {status/recreation/changes: {podManagementPolicy: OrderedReady}}
  Creating keeps the change through a missing role:
    from: [orphaning, creating]
    refuse: {create set: role}
    steps: create set!, abort
  Creating ends with its namespace:
    from: [orphaning, creating]
    refuse: {create set: namespace}
    steps: create set!, warning Superseded, count RECREATION SUPERSEDED, acted Recreating
  Creating finds its own create whose answer was lost:
    from: [orphaning, adopting]
    given: {status/recreation/phase: Creating}
    steps: store Adopting, acted Recreating
  Creating gives way to a different set:
    from: [orphaning]
    given: {status/recreation: {phase: Creating, saved: $set}, set/metadata/uid: s3}
    steps: warning Superseded, count RECREATION SUPERSEDED, acted Recreating
  Adopting waits for the last pod:
    from: [orphaning, adopting]
    given: {db-1/metadata/ownerReferences: []}
    steps: wait Recreating
  Adopting gives the strategy back, and unmarks the set last:
    from: [orphaning, adopting]
    steps: change set updateStrategy, change set annotations, event Recreated, count RECREATION SUCCESS, acted Recreating
    then: {set/spec/updateStrategy: {type: RollingUpdate}, status/recreation: null}
  Adopting counts nothing while the strategy is refused:
    from: [orphaning, adopting]
    refuse: {change set: policy}
    steps: change set updateStrategy!, abort
  Adopting reports a webhook that undoes the strategy:
    from: [orphaning, adopting]
    undone: true
    steps: change set updateStrategy, abort RequestRefused
  Adopting restores a template that a webhook has changed:
    from: [orphaning, adopting]
    given: {set/spec/template/metadata/labels/injected: "yes"}
    steps: change set template, acted Recreating
  Adopting moves the pods to a renamed revision before any can roll:
    from: [orphaning, adopting]
    given: {set/status/updateRevision: db-r2}
    steps: change db-0 labels, change db-1 labels, wait Recreating
    then: {db-1/metadata/labels/controller-revision-hash: db-r2, set/spec/updateStrategy/type: OnDelete}
  Adopting has a shared budget count again:
    from: [orphaning, adopting, shared-budget]
    given: {pdb-all/status/expectedPods: 3}
    refuse: {"change pdb#2": policy}
    steps: change pdb-all annotations, change pdb-all annotations!, wait Recreating
  Adopting has it count again however long the adoption took:
    from: [orphaning, adopting, shared-budget]
    given: {pdb-all/status/expectedPods: 3, set/metadata/creationTimestamp: $now-120}
    steps: change pdb-all annotations, change pdb-all annotations, wait Recreating
    then: {status/recreation/precautions/recountedAt: $now}
  Adopting gives up on a budget that has had its time:
    from: [orphaning, adopting, shared-budget]
    given: {pdb-all/status/expectedPods: 3, status/recreation/precautions/recountedAt: $now-30}
    steps: change set updateStrategy, change set annotations, event Recreated, count RECREATION SUCCESS, acted Recreating
  Adopting ends though the second budget cannot be deleted:
    from: [orphaning, adopting, shared-budget, second-budget]
    refuse: {delete pdb: policy}
    steps: change set updateStrategy, change set annotations, delete pdb-all-second!, problem RequestRefused,
      event Recreated, count RECREATION SUCCESS, acted Recreating
    then: {status/leftovers: true}
  Adopting gives the new set what the old one owned:
    from: [orphaning, adopting, owned-configmap]
    steps: change set updateStrategy, change set annotations, change cm-conf ownerReferences, event Recreated, count RECREATION SUCCESS, acted Recreating
    then: {cm-conf/metadata/ownerReferences: [{uid: s2}]}
  Adopting warns of what refuses its new owner:
    from: [orphaning, adopting, owned-configmap]
    refuse: {change cm: policy}
    steps: change set updateStrategy, change set annotations, change cm-conf ownerReferences!, warning OwnerLost,
      event Recreated, count RECREATION SUCCESS, acted Recreating
  Adopting creates a SteadySet's set again:
    from: [orphaning, adopting]
    given: {set: null}
    steps: store Creating, acted Recreating
  Adopting leaves a plain set deleted:
    kind: StatefulSetChange
    from: [orphaning, adopting]
    given: {set: null}
    steps: warning Superseded, count RECREATION SUPERSEDED, acted Recreating

CURTAIL_RECREATE:
  leaves a change alone that a user made:
    kind: StatefulSetChange
    from: [orphaning]
    steps: idle
  leaves a change alone that is still pending:
    kind: StatefulSetChange
    from: [orphaning, automatic]
    given: {set/metadata/annotations: {steadyset.io/wanted: '{"id": "0123abcd", "spec": {"serviceName": "new"}}'}}
    steps: idle
  backs out before the delete:
    kind: StatefulSetChange
    from: [orphaning, automatic]
    given: {set/metadata/finalizers: [steadyset.io/recreate-guard]}
    steps: change set finalizers, store Preparing, acted Recreating
  stays committed while the guard cannot be lifted:
    kind: StatefulSetChange
    from: [orphaning, automatic]
    given: {set/metadata/finalizers: [steadyset.io/recreate-guard]}
    refuse: {change set: policy}
    steps: change set finalizers!, abort
    then: {status/recreation/phase: Orphaning}
  drops the template after the delete:
    kind: StatefulSetChange
    from: [orphaning, automatic, deleted]
    given: {status/recreation/changes/template: {metadata: {}}}
    steps: store Orphaning, acted Recreating
    then: {status/recreation/changes: {podManagementPolicy: OrderedReady}}

LEFTOVERS:
  unmarks a set that a backup has brought back:
    given: {set/metadata: {finalizers: [steadyset.io/recreate-guard], annotations: {steadyset.io/replaces: old}}}
    steps: change set annotations finalizers, acted Updating
  goes no further while that is refused:
    given: {set/metadata/finalizers: [steadyset.io/recreate-guard]}
    refuse: {change set: policy}
    steps: change set finalizers!, abort
  deletes a second budget:
    from: [second-budget]
    given: {status/leftovers: true}
    steps: delete pdb-all-second, idle
    then: {status/leftovers: null}
  remembers one that it cannot delete:
    from: [second-budget]
    given: {status/leftovers: true}
    refuse: {delete pdb: policy}
    steps: delete pdb-all-second!, problem RequestRefused, blocked NOTHING
    then: {status/leftovers: true}
