# A plain set that has opted in: its pending change, its own reconcile, and the webhook's reviews.
kind: StatefulSetChange
states:
  labelled: {set/metadata/labels: {steadyset.io/enabled: 'true'}}
  pending: {set/metadata/annotations: {steadyset.io/wanted: '{"id": "0123abcd", "spec": {"podManagementPolicy": "OrderedReady"}}'}}
  stuck: {set/status/updateRevision: db-r2, db-1/status/conditions: []}
  recreating:
    set/metadata/finalizers: [steadyset.io/recreate-guard]
    change-first/status: {startedAt: $now, recreation: {phase: Orphaning}}
  overridden:
    set/spec/updateStrategy/type: OnDelete
    change-first/status: {startedAt: $now, rollout: {phase: Replacing, strategy: {type: RollingUpdate}}}

PENDING:
  a set has none:
    steps: none
  it names the fields that are still to change:
    from: [pending]
    steps: 0123abcd podManagementPolicy
  and none once the set has them:
    from: [pending]
    given: {set/spec/podManagementPolicy: OrderedReady}
    steps: 0123abcd
  it never holds a mutable field:
    given: {set/metadata/annotations: {steadyset.io/wanted: '{"id": "0123abcd", "spec": {"replicas": 9}}'}}
    steps: 0123abcd
  the first stored form is a patch:
    given: {set/metadata/annotations: {steadyset.io/wanted: '{"id": "0123abcd", "patch": {"serviceName": "peers"}}'}}
    steps: 0123abcd serviceName
  text that is no pending change is none:
    given: {set/metadata/annotations: {steadyset.io/wanted: '{"id": "../x"}'}}
    steps: none

OPTED_IN:
  a settled set needs nothing:
    steps: idle
  a pending change gets a StatefulSetChange:
    from: [pending]
    steps: create change, looks again
    then: {change/metadata/name: db-0123abcd, change/spec/patch: {podManagementPolicy: OrderedReady}}
  only one:
    from: [pending]
    given: {change-db-0123abcd: {}}
    steps: looks again
  a stuck pod gets one too, and is not evicted here:
    from: [stuck]
    steps: create change, looks again
    then: {change/spec: {replaceStuckPods: true, statefulSetName: db}}
  again only one:
    from: [stuck]
    given: {change-first/spec/replaceStuckPods: true}
    steps: looks again
  a partition that an earlier version added gets one:
    given: {set/metadata/annotations: {steadyset.io/partition-added: 'true'}}
    steps: create change, looks again
  no pod is replaced in the middle of a recreate:
    from: [stuck, recreating]
    steps: idle

REVIEW:
  a set that has not opted in passes:
    sent: {spec: {podManagementPolicy: OrderedReady}}
    steps: pass
  a mutable field is stored at once:
    from: [labelled]
    sent: {spec: {replicas: 3}}
    steps: pass
  an immutable field becomes the pending change:
    from: [labelled]
    sent: {spec: {podManagementPolicy: OrderedReady, replicas: 3}}
    steps: dry-run create set, warn SteadySet applies podManagementPolicy, pending podManagementPolicy
    then: {set/spec/podManagementPolicy: Parallel, set/spec/replicas: 3}
  a template that needs a new selector waits with it:
    from: [labelled]
    sent: {spec: {selector: {matchLabels: {app: new}}, template: {metadata: {labels: {app: new}}}}}
    steps: dry-run create set, warn SteadySet applies selector,, pending selector template
    then: {set/spec/template/metadata/labels/app: db}
  an edit that is bound to fail is refused:
    from: [labelled]
    sent: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {volumeMode: Block, resources: {requests: {storage: 1Gi}}}}]}}
    steps: dry-run create set, refuse volumeClaimTemplates[data].spec.volumeMode
  an unrelated edit keeps the pending change:
    from: [labelled, pending]
    sent: {spec: {replicas: 3}}
    steps: warn SteadySet applies podManagementPolicy, pending podManagementPolicy
  opting out withdraws it:
    from: [labelled, pending]
    sent: {metadata: {labels: null}}
    steps: warn The pending change
  the operator's override of the strategy stays:
    from: [labelled, overridden]
    sent: {spec: {updateStrategy: {type: RollingUpdate}}}
    steps: warn updateStrategy stays OnDelete
    then: {set/spec/updateStrategy/type: OnDelete}
  and a partition that would be lost is refused:
    from: [labelled, overridden]
    sent: {spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}}
    steps: refuse updateStrategy

GUARD:
  a delete in the middle of a recreate is refused:
    from: [recreating]
    steps: refuse StatefulSet db is
  any other passes:
    steps: pass
  a count that the SteadySet would undo is refused:
    kind: SteadySet
    sent: {spec: {replicas: 3}}
    steps: refuse replicas
  unless it is paused:
    kind: SteadySet
    given: {spec/paused: true}
    sent: {spec: {replicas: 3}}
    steps: pass
  or leaves the count to others:
    kind: SteadySet
    given: {spec/replicas: null}
    sent: {spec: {replicas: 3}}
    steps: pass

RESOURCE_REVIEW:
  an edit that restarts pods warns of that:
    kind: SteadySet
    sent: {spec: {template: {spec: {priorityClassName: high}}}}
    steps: dry-run create set, dry-run change set template, warn This restarts db-0,
  a value of the wrong type is left to the schema:
    kind: SteadySet
    sent: {spec: {paused: [1]}}
    steps: pass
  a change of a mutable field is refused:
    sent: {spec: {patch: {replicas: 3}}}
    steps: refuse patch.replicas
  a change for no set warns:
    given: {set: null}
    sent: {}
    steps: warn There is no
