rule_files: [rules.yaml]
tests:
  - name: a lasting stall fires and a brief one does not
    interval: 1m
    input_series:
      - {series: 'steadyset_phase{kind="SteadySet",resource_namespace="a",name="db",phase="Stalled"}', values: 1x10}
      - {series: 'steadyset_phase{kind="SteadySet",resource_namespace="a",name="brief",phase="Stalled"}', values: 1 1 0x8}
    alert_rule_test:
      - {eval_time: 4m, alertname: SteadySetStalled}
      - eval_time: 6m
        alertname: SteadySetStalled
        exp_alerts:
          - exp_labels: {severity: warning, kind: SteadySet, resource_namespace: a, name: db}
            exp_annotations: {summary: SteadySet a/db cannot do what its spec asks., runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetstalled"}
  - name: the first lost pod fires, for half an hour
    interval: 1m
    input_series:
      - {series: 'steadyset_pod_restarts_unexpected_total{kind="SteadySet",resource_namespace="a",name="db"}', values: 0x4 1x60}
    alert_rule_test:
      - {eval_time: 3m, alertname: SteadySetUnexpectedRestart}
      - eval_time: 6m
        alertname: SteadySetUnexpectedRestart
        exp_alerts:
          - exp_labels: {severity: warning, kind: SteadySet, resource_namespace: a, name: db}
            exp_annotations: {summary: SteadySet a/db lost a pod during a change that was planned to keep it., runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetunexpectedrestart"}
      - {eval_time: 40m, alertname: SteadySetUnexpectedRestart}
  - name: an operation is stuck after an hour, and waiting for approval is not
    interval: 1m
    input_series:
      - {series: 'steadyset_phase{kind="SteadySet",resource_namespace="a",name="db",phase="Progressing"}', values: 1x70}
      - {series: 'steadyset_phase{kind="SteadySet",resource_namespace="a",name="other",phase="AwaitingApproval"}', values: 1x70}
    alert_rule_test:
      - {eval_time: 55m, alertname: SteadySetOperationStuck}
      - eval_time: 65m
        alertname: SteadySetOperationStuck
        exp_alerts:
          - exp_labels: {severity: warning, kind: SteadySet, resource_namespace: a, name: db}
            exp_annotations: {summary: SteadySet a/db has not settled for an hour., runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetoperationstuck"}
  - name: the operator is down when one replica has gone and the other has no access
    interval: 1m
    input_series:
      - {series: 'steadyset_operator_healthy{pod="one"}', values: 1x9 stale}
      - {series: 'steadyset_operator_healthy{pod="two"}', values: 0x30}
    alert_rule_test:
      - {eval_time: 9m, alertname: SteadySetOperatorDown}
      - eval_time: 16m
        alertname: SteadySetOperatorDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No SteadySet operator is running with access to the cluster., runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetoperatordown"}
  - name: a zombie fires until it has gone
    interval: 1m
    input_series:
      - {series: 'steadyset_zombie_pods{kind="SteadySet",resource_namespace="a",name="db"}', values: 0 1 1 1 0}
    alert_rule_test:
      - eval_time: 3m
        alertname: SteadySetZombiePods
        exp_alerts:
          - exp_labels: {severity: critical, kind: SteadySet, resource_namespace: a, name: db}
            exp_annotations: {summary: SteadySet a/db has pods that run but are dead inside., runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetzombiepods"}
      - {eval_time: 4m, alertname: SteadySetZombiePods}
  - name: a pod that a migration has had down for ten minutes
    interval: 1m
    input_series:
      - {series: 'steadyset_migration_pod_down_seconds{kind="VolumeMigration",resource_namespace="a",name="move"}', values: 0+60x12 0}
    alert_rule_test:
      - {eval_time: 10m, alertname: SteadySetMigrationHoldsPod}
      - eval_time: 11m
        alertname: SteadySetMigrationHoldsPod
        exp_alerts:
          - exp_labels: {severity: critical, kind: VolumeMigration, resource_namespace: a, name: move}
            exp_annotations: {summary: VolumeMigration a/move has had a pod down for over ten minutes., runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetmigrationholdspod"}
      - {eval_time: 13m, alertname: SteadySetMigrationHoldsPod}
  - name: a volume fires when it fills and cannot grow, also after its pod has crashed
    interval: 1m
    input_series:
      - {series: 'steadyset_volume_used_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="crashed"}', values: 1000 1000 stale}
      - {series: 'steadyset_volume_available_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="crashed"}', values: 0 0 stale}
      - {series: 'steadyset_volume_capacity_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="crashed"}', values: 1000x20}
      - {series: 'steadyset_volume_growable{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="crashed"}', values: 0x20}
      - {series: 'steadyset_volume_used_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="full"}', values: 950x20}
      - {series: 'steadyset_volume_available_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="full"}', values: 50x20}
      - {series: 'steadyset_volume_capacity_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="full"}', values: 1000x20}
      - {series: 'steadyset_volume_growable{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="full"}', values: 0x20}
      - {series: 'steadyset_volume_used_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="rising"}', values: 720+5x20}
      - {series: 'steadyset_volume_available_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="rising"}', values: 280-5x20}
      - {series: 'steadyset_volume_capacity_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="rising"}', values: 1000x20}
      - {series: 'steadyset_volume_growable{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="rising"}', values: 0x20}
      - {series: 'steadyset_volume_used_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="level"}', values: 850x20}
      - {series: 'steadyset_volume_available_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="level"}', values: 150x20}
      - {series: 'steadyset_volume_capacity_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="level"}', values: 1000x20}
      - {series: 'steadyset_volume_growable{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="level"}', values: 0x20}
      - {series: 'steadyset_volume_used_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="autoscaled"}', values: 950x20}
      - {series: 'steadyset_volume_available_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="autoscaled"}', values: 50x20}
      - {series: 'steadyset_volume_capacity_bytes{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="autoscaled"}', values: 1000x20}
      - {series: 'steadyset_volume_growable{kind="StatefulSet",resource_namespace="a",name="db",statefulset="db",claim="autoscaled"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 3m, alertname: SteadySetVolumeFilling}
      - eval_time: 15m
        alertname: SteadySetVolumeFilling
        exp_alerts:
          - exp_labels: {severity: critical, resource_namespace: a, statefulset: db, claim: crashed}
            exp_annotations: {summary: "Claim a/crashed is filling, and no autoscaler can grow it.", runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetvolumefilling"}
          - exp_labels: {severity: critical, resource_namespace: a, statefulset: db, claim: full}
            exp_annotations: {summary: "Claim a/full is filling, and no autoscaler can grow it.", runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetvolumefilling"}
          - exp_labels: {severity: critical, resource_namespace: a, statefulset: db, claim: rising}
            exp_annotations: {summary: "Claim a/rising is filling, and no autoscaler can grow it.", runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetvolumefilling"}
  - name: an approval that nobody gives fires after four hours
    interval: 1m
    input_series:
      - {series: 'steadyset_phase{kind="StatefulSetChange",resource_namespace="a",name="db",phase="AwaitingApproval"}', values: 1x250}
    alert_rule_test:
      - {eval_time: 239m, alertname: SteadySetApprovalPending}
      - eval_time: 241m
        alertname: SteadySetApprovalPending
        exp_alerts:
          - exp_labels: {severity: warning, kind: StatefulSetChange, resource_namespace: a, name: db}
            exp_annotations: {summary: StatefulSetChange a/db has waited four hours for approval., runbook_url: "https://example.com/steadyset/docs/alerts.md#steadysetapprovalpending"}
