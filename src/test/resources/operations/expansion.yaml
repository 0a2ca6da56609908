states:
  grown: {spec/volumeClaimTemplates/0/spec/resources/requests/storage: 2Gi}
  patched: {data-db-0/spec/resources/requests/storage: 2Gi, data-db-1/spec/resources/requests/storage: 2Gi}
  resizing: {status/expansion: {phase: Resizing, startedAt: $now-5, since: $now-5, claims: []}}
  resized: {data-db-0/status/capacity/storage: 2Gi, data-db-1/status/capacity/storage: 2Gi}

EXPAND:
  has nothing to do:
    steps: idle
    then: {status/expansion: null}
  dry-runs every patch before it makes one:
    from: [grown]
    steps: dry-run change data-db-0 resources, dry-run change data-db-1 resources, event Expanding, store Patching,
      change data-db-0 resources, change data-db-1 resources, watch Expanding
    then: {data-db-1/spec/resources/requests/storage: 2Gi}
  leaves a claim that is to get this size by a move:
    from: [grown]
    given: {data-db-0/metadata/annotations: {steadyset.io/moves-to: "3Gi,2048Mi"}, data-db-1/metadata/annotations: {steadyset.io/moves-to: "3Gi,junk"}}
    steps: dry-run change data-db-1 resources, event Expanding, store Patching, change data-db-1 resources, watch Expanding
  reads again after the patches, if no recreate follows:
    from: [grown]
    given: {set/spec/volumeClaimTemplates/0/spec/resources/requests/storage: 2Gi, data-db-0/spec/resources/requests/storage: 2Gi}
    steps: dry-run change data-db-1 resources, event Expanding, store Patching, change data-db-1 resources, acted Expanding
  has a recreate read the claims again, if their labels change:
    given: {spec/volumeClaimTemplates/0/metadata/labels/tier: a, data-db-0/metadata/labels/tier: a}
    steps: dry-run change data-db-1 labels, event Expanding, store Patching, change data-db-1 labels, acted Expanding
  patches none if one is refused, and keeps the claim template:
    from: [grown, resizing]
    given: {status/expansion/phase: Validating}
    refuse: {dry-run change data-db-1: policy}
    steps: dry-run change data-db-0 resources, dry-run change data-db-1 resources!, count EXPANSION FAILURE, problem RequestRefused, blocked RECREATE
    then: {status/expansion/phase: Failed}
  counts a failure once:
    from: [grown, resizing]
    given: {status/expansion/phase: Failed}
    refuse: {dry-run change: policy}
    steps: dry-run change data-db-0 resources!, problem RequestRefused, blocked RECREATE
  lets later claims have a size that the class cannot give these:
    from: [grown]
    refuse: {dry-run change: fixed-class}
    steps: dry-run change data-db-0 resources!, count EXPANSION FAILURE, problem ExpansionNotSupported, blocked NOTHING
  counts no failure for a missing role:
    from: [grown]
    refuse: {dry-run change: role}
    steps: dry-run change data-db-0 resources!, problem RequestRefused, blocked RECREATE
    then: {status/expansion: null}
  Patching resumes with the claims that are left:
    from: [grown, resizing]
    given: {status/expansion/phase: Patching, data-db-0/spec/resources/requests/storage: 2Gi}
    steps: dry-run change data-db-1 resources, store Patching, change data-db-1 resources, watch Expanding
  Patching stops at a patch that is refused after all:
    from: [grown]
    refuse: {change data-db-0: policy}
    steps: dry-run change data-db-0 resources, dry-run change data-db-1 resources, event Expanding, store Patching,
      change data-db-0 resources!, abort RequestRefused
  Resizing holds up nothing:
    from: [grown, patched, resizing]
    steps: watch Expanding
  Resizing stalls at its deadline:
    from: [grown, patched, resizing]
    given: {status/expansion/since: $now-600}
    steps: problem ExpansionStuck, watch Expanding
  Resizing fails if the driver gives up:
    from: [grown, patched, resizing]
    given: {data-db-0/status/allocatedResourceStatuses/storage: ControllerResizeInfeasible}
    steps: count EXPANSION FAILURE, problem ExpansionFailed, watch Expanding
  Resizing is not done until the last claim has its capacity:
    from: [grown, patched, resizing]
    given: {data-db-0/status/capacity/storage: 2Gi}
    steps: watch Expanding
    then: {status/expansion/phase: Resizing}
  Resizing ends:
    from: [grown, patched, resizing, resized]
    steps: event Expanded, count EXPANSION SUCCESS, idle
    then: {status/expansion/phase: Done}
  Done is counted once:
    from: [grown, patched, resizing, resized]
    given: {status/expansion/phase: Done}
    steps: idle
