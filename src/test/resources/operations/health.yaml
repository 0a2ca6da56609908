states:
  unready:
    db-1/status:
      conditions: [{type: Ready, status: 'False', lastTransitionTime: $now-30}]
      containerStatuses: [{name: app, state: {running: {startedAt: $now-900}}}]
  zombie: {db-1/status/conditions: [{type: Ready, status: 'False', lastTransitionTime: $now-601}]}
  logged: {spec/health/failureLogLines: [FATAL], db-1/metadata/annotations: {log: 'a FATAL error'}}
  crashing: {db-1/status: {conditions: [], containerStatuses: [{name: app, state: {waiting: {reason: CrashLoopBackOff}}}]}}
  rolling: {set/status/updateRevision: db-r2, db-1/metadata/labels/controller-revision-hash: db-r2}
  missing:
    db-1: null
    event: {reason: FailedCreate, message: 'create Pod db-1 in StatefulSet db failed error: exceeded quota'}

HEALTH:
  ready pods are healthy:
    steps: healthy
  a pod gets its time to become ready:
    from: [unready]
    steps: healthy
  and is a zombie after that:
    from: [unready, zombie]
    steps: db-1 ZombiePods
    then: {status/health/restarts: null}
  or at once if its log has a failure line:
    from: [unready, logged]
    steps: db-1 ZombiePods
    then: {status/health/logMatches/db-1/line: FATAL}
  the log of a ready pod is no failure:
    from: [logged]
    steps: healthy
  Restart allows a zombie's replacement:
    from: [unready, zombie]
    given: {spec/health/onFailure: Restart}
    steps: db-1 ZombiePods
    then: {status/health/restarts/db-1/count: 1}
  but not during a pause:
    from: [unready, zombie]
    given: {spec/health/onFailure: Restart, spec/paused: true}
    steps: db-1 ZombiePods
    then: {status/health/restarts: null}
  a pod that a migration has down is no failure:
    from: [unready, zombie]
    given: {data-db-1/metadata/annotations: {steadyset.io/migrating: move}}
    steps: healthy
  a crash loop on the newest revision blames that revision:
    from: [crashing, rolling]
    steps: db-1 CrashLoop
    then: {status/health/blamed/revision: db-r2}
  one with no rollout blames none:
    from: [crashing]
    steps: db-1 CrashLoop
    then: {status/health/blamed: null}
  a failed create gets a moment, since its Event may be old:
    from: [missing]
    steps: healthy
    then: {status/health/missing/pod: db-1}
  and is then reported with its cause:
    from: [missing]
    given: {status/health/missing: {pod: db-1, generation: 1, since: $now-5}}
    steps: db-1 QuotaExceeded
  a pod past its grace period is reported:
    given: {db-1/metadata/deletionTimestamp: $now-61}
    steps: db-1 PodsNotStopping
