states:
  wanted: {spec/selector/matchLabels/app: new, spec/template/metadata/labels/app: new}
  labelling: {status/bridge: {phase: Labelling, since: $now-2, keys: [app]}}
  labelled: {db-0/metadata/labels: {steadyset.io/bridge: u}, db-1/metadata/labels: {steadyset.io/bridge: u}}
  bridged: {status/bridge/phase: Bridged, svc-db/spec/selector: {app: null, steadyset.io/bridge: u}}
  deleted: {resource/metadata/deletionTimestamp: $now}
  leaving: {status/bridge/phase: Leaving}
  restored: {set: null, status/footprint: null, db-0/metadata/ownerReferences: []}

CHANGE_SELECTOR:
  has nothing to do:
    steps: idle
  starts with the labels that change:
    from: [wanted]
    steps: acted ChangingSelector
    then: {status/bridge: {phase: Labelling, since: $now, keys: [app]}}
  needs no temporary label without a Service of ours:
    from: [wanted]
    given: {svc-db: null}
    steps: idle
  Labelling gives the endpoints controller a moment:
    from: [wanted, labelling, labelled]
    given: {status/bridge/since: $now-1}
    steps: wait ChangingSelector
  Labelling leads to Bridged:
    from: [wanted, labelling, labelled]
    steps: acted ChangingSelector
    then: {status/bridge/phase: Bridged}
  Labelling holds the recreate while a pod refuses the label:
    from: [wanted, labelling]
    refuse: {change db-1: policy}
    steps: change db-0 labels, change db-1 labels!, problem RequestRefused, blocked RECREATE
    then: {status/bridge/phase: Labelling}
  Bridged lets the recreate start:
    from: [wanted, labelling, labelled, bridged]
    steps: idle
  Bridged leads to Leaving once the set has its selector:
    from: [labelling, labelled, bridged]
    steps: acted ChangingSelector
    then: {status/bridge/phase: Leaving}
  Leaving removes the label:
    from: [labelling, labelled, leaving]
    steps: change db-0 labels, change db-1 labels, idle
    then: {status/bridge: null, db-0/metadata/labels/steadyset.io~1bridge: null}
  Leaving starts again for another selector:
    from: [wanted, labelling, labelled, leaving]
    steps: acted ChangingSelector
    then: {status/bridge/phase: Labelling}

TEMPORARY_LABEL:
  starts the pause after the last write, however slow:
    given: {status/bridge: {phase: Labelling, since: $now, keys: [app]}}
    secondsPerLine: 3
    steps: change db-0 labels, change db-1 labels, idle
    then: {status/bridge/since: $now+6}
  labels a pod that has started meanwhile:
    from: [labelling, bridged]
    given: {db-0/metadata/labels: {steadyset.io/bridge: u}}
    steps: change db-1 labels, idle
    then: {status/bridge/since: $now}
  labels none once no Service selects by it:
    from: [labelling, leaving]
    steps: idle
  holds up nothing if it is refused:
    from: [labelling]
    refuse: {change db-0: policy}
    steps: change db-0 labels!, blocked NOTHING

ABANDON_SELECTOR:
  gives the Service the labels that the pods have:
    from: [wanted, labelling, labelled, bridged, deleted]
    steps: change svc-db selector, acted ChangingSelector
    then: {svc-db/spec/selector: {app: db}, status/bridge/phase: Leaving}
  keeps the pods' label while that is refused:
    from: [labelling, labelled, bridged, deleted]
    refuse: {change svc: policy}
    steps: change svc-db selector!, abort
  then removes the label:
    from: [labelling, labelled, leaving]
    refuse: {change db-1: policy}
    steps: change db-0 labels, change db-1 labels!, abort
    then: {status/bridge/phase: Leaving}

RESTORED_PODS:
  relabels an orphan that has the temporary label:
    from: [wanted, labelled, restored]
    steps: change db-0 labels, idle
    then: {db-0/metadata/labels/app: new}
  creates no set while that is refused:
    from: [wanted, labelled, restored]
    refuse: {change db-0: policy}
    steps: change db-0 labels!, abort
  touches no pod during a pause:
    from: [wanted, labelled, restored]
    given: {spec/paused: true}
    steps: idle
