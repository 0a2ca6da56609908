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
        - alert: SteadySetUnexpectedRestart
          expr: sum by (kind, resource_namespace, name) (increase(steadyset_pod_restarts_unexpected_total[30m])) > 0
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} lost a pod during a change that was planned to keep it."
        - alert: SteadySetOperationStuck
          expr: max by (kind, resource_namespace, name) (steadyset_phase{phase=~"Progressing|Terminating"}) == 1
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} has not settled for an hour."
        - alert: SteadySetZombiePods
          expr: max by (kind, resource_namespace, name) (steadyset_zombie_pods) > 0
          for: 1m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} has pods that run but are dead inside."
        - alert: SteadySetMigrationHoldsPod
          expr: max by (kind, resource_namespace, name) (steadyset_migration_pod_down_seconds) > 600
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name }} has had a pod down for over ten minutes."
        - alert: SteadySetOperatorDown
          expr: absent(steadyset_operator_healthy == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No SteadySet operator is running with access to the cluster.
