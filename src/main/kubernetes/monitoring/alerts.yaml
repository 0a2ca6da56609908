apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: steadyset
spec:
  groups:
    - name: steadyset
      rules:
        - alert: SteadySetStalled
          expr: max by (kind, resource_namespace, name) (steadyset_phase{phase="Stalled"}) == 1
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} cannot do what its spec asks."
            runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetstalled
        - alert: SteadySetUnexpectedRestart
          expr: sum by (kind, resource_namespace, name) (increase(steadyset_pod_restarts_unexpected_total[30m])) > 0
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} lost a pod during a change that was planned to keep it."
            runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetunexpectedrestart
        - alert: SteadySetOperationStuck
          expr: |
            max by (kind, resource_namespace, name) (steadyset_phase{phase=~"Progressing|Terminating"}) == 1
            unless on (resource_namespace, name) steadyset_waiting_for_window == 1
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} has not settled for an hour."
            runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetoperationstuck
        - alert: SteadySetZombiePods
          expr: max by (kind, resource_namespace, name) (steadyset_zombie_pods) > 0
          for: 1m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} has pods that run but are dead inside."
            runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetzombiepods
        - alert: SteadySetMigrationHoldsPod
          expr: max by (kind, resource_namespace, name) (steadyset_migration_pod_down_seconds) > 600
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} has had a pod down for over ten minutes."
            runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetmigrationholdspod
        - alert: SteadySetVolumeFilling
          expr: |
            max by (resource_namespace, statefulset, claim) (
              (
                steadyset_volume_available_bytes < 0.1 * (steadyset_volume_used_bytes + steadyset_volume_available_bytes)
                or
                steadyset_volume_available_bytes < 0.3 * (steadyset_volume_used_bytes + steadyset_volume_available_bytes)
                  and steadyset_volume_available_bytes < 4 * 3600 * deriv(steadyset_volume_used_bytes[1h])
                or
                # A kubelet reports nothing of a pod that crashes on a full disk.
                last_over_time(steadyset_volume_available_bytes[1h]) < 0.1 * steadyset_volume_capacity_bytes
                  unless steadyset_volume_available_bytes
              )
              and steadyset_volume_growable == 0
            )
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "Claim {{ $labels.resource_namespace }}/{{ $labels.claim }} is filling, and no autoscaler can grow it."
            runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetvolumefilling
        - alert: SteadySetApprovalPending
          expr: max by (kind, resource_namespace, name) (steadyset_phase{phase="AwaitingApproval"}) == 1
          for: 4h
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} has waited four hours for approval."
            runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetapprovalpending
        - alert: SteadySetOperatorDown
          expr: absent(steadyset_operator_healthy == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No SteadySet operator is running with access to the cluster.
            runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetoperatordown
