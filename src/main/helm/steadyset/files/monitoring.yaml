# Made by scripts/bundle. Do not edit.
apiVersion: v1
data:
  steadyset.json: |
    {
      "uid": "steadyset",
      "title": "SteadySet",
      "tags": [
        "kubernetes",
        "steadyset"
      ],
      "schemaVersion": 39,
      "refresh": "30s",
      "time": {
        "from": "now-24h",
        "to": "now"
      },
      "templating": {
        "list": [
          {
            "name": "datasource",
            "label": "Data source",
            "type": "datasource",
            "query": "prometheus"
          }
        ]
      },
      "panels": [
        {
          "id": 1,
          "title": "Restarts avoided",
          "description": "Pods kept running through changes that a plain StatefulSet needs new pods for, in the time range.",
          "type": "stat",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 0,
            "w": 8,
            "h": 5
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "decimals": 0,
              "thresholds": {
                "mode": "absolute",
                "steps": [
                  {
                    "color": "green",
                    "value": null
                  }
                ]
              }
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "round(sum(increase(steadyset_namespace_pod_restarts_avoided_total[$__range])))",
              "legendFormat": "avoided",
              "instant": true
            }
          ],
          "options": {
            "reduceOptions": {
              "calcs": [
                "lastNotNull"
              ]
            },
            "colorMode": "value",
            "graphMode": "none"
          }
        },
        {
          "id": 2,
          "title": "Restarts made",
          "description": "Pods replaced as planned, in the time range.",
          "type": "stat",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 8,
            "y": 0,
            "w": 8,
            "h": 5
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "decimals": 0,
              "thresholds": {
                "mode": "absolute",
                "steps": [
                  {
                    "color": "blue",
                    "value": null
                  }
                ]
              }
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "round(sum(increase(steadyset_namespace_pod_restarts_total[$__range])))",
              "legendFormat": "made",
              "instant": true
            }
          ],
          "options": {
            "reduceOptions": {
              "calcs": [
                "lastNotNull"
              ]
            },
            "colorMode": "value",
            "graphMode": "none"
          }
        },
        {
          "id": 3,
          "title": "Unexpected restarts",
          "description": "Pods lost during a change that was planned to keep them, in the time range.",
          "type": "stat",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 16,
            "y": 0,
            "w": 8,
            "h": 5
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "decimals": 0,
              "thresholds": {
                "mode": "absolute",
                "steps": [
                  {
                    "color": "green",
                    "value": null
                  },
                  {
                    "color": "red",
                    "value": 1
                  }
                ]
              }
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "round(sum(increase(steadyset_namespace_pod_restarts_unexpected_total[$__range])))",
              "legendFormat": "unexpected",
              "instant": true
            }
          ],
          "options": {
            "reduceOptions": {
              "calcs": [
                "lastNotNull"
              ]
            },
            "colorMode": "value",
            "graphMode": "none"
          }
        },
        {
          "id": 4,
          "title": "Operations under way",
          "description": "SteadySets and StatefulSetChanges in each phase other than Ready.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 5,
            "w": 8,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "decimals": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (phase) (max by (kind, resource_namespace, name, phase) (steadyset_phase{phase!=\"Ready\"}))",
              "legendFormat": "{{phase}}"
            }
          ]
        },
        {
          "id": 5,
          "title": "Operations ended",
          "description": "By kind and result.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 8,
            "y": 5,
            "w": 8,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "decimals": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (kind, operation, result) (increase(steadyset_operations_total[$__rate_interval]))",
              "legendFormat": "{{kind}} {{operation}} {{result}}"
            }
          ]
        },
        {
          "id": 6,
          "title": "Operation duration, 95th percentile",
          "description": "Over the last hour.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 16,
            "y": 5,
            "w": 8,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "s"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "histogram_quantile(0.95, sum by (le, operation) (increase(steadyset_operation_duration_seconds_bucket[1h])))",
              "legendFormat": "{{operation}}"
            }
          ]
        },
        {
          "id": 7,
          "title": "Requested against real capacity",
          "description": "All claims of each SteadySet, and of each StatefulSetChange under way.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 13,
            "w": 12,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "bytes"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (kind, resource_namespace, name) (steadyset_volume_requested_bytes)",
              "legendFormat": "{{kind}} {{resource_namespace}}/{{name}} requested"
            },
            {
              "refId": "B",
              "expr": "sum by (kind, resource_namespace, name) (steadyset_volume_capacity_bytes)",
              "legendFormat": "{{kind}} {{resource_namespace}}/{{name}} real"
            }
          ]
        },
        {
          "id": 8,
          "title": "Capacity still to come",
          "description": "What the storage driver has yet to deliver.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 12,
            "y": 13,
            "w": 12,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "bytes"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (kind, resource_namespace, name) (clamp_min(steadyset_volume_requested_bytes - steadyset_volume_capacity_bytes, 0))",
              "legendFormat": "{{kind}} {{resource_namespace}}/{{name}}"
            }
          ]
        },
        {
          "id": 9,
          "title": "Healthy operator replicas",
          "description": "Replicas that reach the API server and have the CRD and their permissions.",
          "type": "stat",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 21,
            "w": 6,
            "h": 6
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "decimals": 0,
              "thresholds": {
                "mode": "absolute",
                "steps": [
                  {
                    "color": "red",
                    "value": null
                  },
                  {
                    "color": "green",
                    "value": 1
                  }
                ]
              }
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "sum(steadyset_operator_healthy)",
              "legendFormat": "healthy",
              "instant": true
            }
          ],
          "options": {
            "reduceOptions": {
              "calcs": [
                "lastNotNull"
              ]
            },
            "colorMode": "value",
            "graphMode": "none"
          }
        },
        {
          "id": 10,
          "title": "Operator heap",
          "description": "In use, for each replica.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 6,
            "y": 21,
            "w": 9,
            "h": 6
          },
          "fieldConfig": {
            "defaults": {
              "unit": "bytes"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (instance) (jvm_memory_used_bytes{area=\"heap\"}) and on (instance) steadyset_operator_healthy",
              "legendFormat": "{{instance}}"
            }
          ]
        },
        {
          "id": 11,
          "title": "Operator uptime",
          "description": "A drop to zero is a restart of the operator.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 15,
            "y": 21,
            "w": 9,
            "h": 6
          },
          "fieldConfig": {
            "defaults": {
              "unit": "s"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "process_uptime_seconds and on (instance) steadyset_operator_healthy",
              "legendFormat": "{{instance}}"
            }
          ]
        },
        {
          "id": 12,
          "title": "Zombie pods",
          "description": "Pods that run but are dead inside.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 27,
            "w": 24,
            "h": 6
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "decimals": 0
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (kind, resource_namespace, name) (steadyset_zombie_pods)",
              "legendFormat": "{{kind}} {{resource_namespace}}/{{name}}"
            }
          ]
        },
        {
          "id": 13,
          "title": "Data moved",
          "description": "The size of the files on the volumes that were moved.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 33,
            "w": 8,
            "h": 6
          },
          "fieldConfig": {
            "defaults": {
              "unit": "bytes"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "sum(increase(steadyset_volume_migrated_bytes_total[$__range]))",
              "legendFormat": "moved"
            }
          ]
        },
        {
          "id": 14,
          "title": "Time down in a migration",
          "description": "From a pod's eviction until it was ready on its new volume; the longest of the last minutes.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 8,
            "y": 33,
            "w": 8,
            "h": 6
          },
          "fieldConfig": {
            "defaults": {
              "unit": "s"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "max(steadyset_migration_downtime_seconds_max)",
              "legendFormat": "longest"
            }
          ]
        },
        {
          "id": 15,
          "title": "Pods down for a migration",
          "description": "How long each migration has had its pod down.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 16,
            "y": 33,
            "w": 8,
            "h": 6
          },
          "fieldConfig": {
            "defaults": {
              "unit": "s"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "max by (resource_namespace, name) (steadyset_migration_pod_down_seconds) or vector(0)",
              "legendFormat": "{{resource_namespace}}/{{name}}"
            }
          ]
        },
        {
          "id": 16,
          "title": "Use against capacity",
          "description": "The 20 fullest claims, as df has it.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 39,
            "w": 12,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "percentunit"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, max by (resource_namespace, statefulset, claim) (steadyset_volume_used_bytes / (steadyset_volume_used_bytes + steadyset_volume_available_bytes)))",
              "legendFormat": "{{resource_namespace}}/{{claim}}"
            }
          ]
        },
        {
          "id": 17,
          "title": "Days until full",
          "description": "The 20 claims that fill first, at the rate of the last six hours and with no growth.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 12,
            "y": 39,
            "w": 12,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "d"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "bottomk(20, max by (resource_namespace, statefulset, claim) (steadyset_volume_available_bytes / (deriv(steadyset_volume_used_bytes[6h]) > 0) / 86400))",
              "legendFormat": "{{resource_namespace}}/{{claim}}"
            }
          ]
        },
        {
          "id": 18,
          "title": "Wasted bytes",
          "description": "Capacity beyond twice the use, and claims left by a scale-down.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 0,
            "y": 47,
            "w": 12,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "bytes"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "topk(20, sum by (resource_namespace, statefulset) (max by (resource_namespace, statefulset, claim) (steadyset_volume_wasted_bytes)))",
              "legendFormat": "{{resource_namespace}}/{{statefulset}}"
            }
          ]
        },
        {
          "id": 19,
          "title": "Automatic growths",
          "description": "Claims that a VolumeAutoscaler has grown in the last hour.",
          "type": "timeseries",
          "datasource": {
            "type": "prometheus",
            "uid": "${datasource}"
          },
          "gridPos": {
            "x": 12,
            "y": 47,
            "w": 12,
            "h": 8
          },
          "fieldConfig": {
            "defaults": {
              "unit": "short"
            },
            "overrides": []
          },
          "targets": [
            {
              "refId": "A",
              "expr": "round(sum by (reason) (increase(steadyset_volume_autoscale_total[1h])))",
              "legendFormat": "{{reason}}"
            }
          ]
        }
      ]
    }
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/name: steadyset
    grafana_dashboard: "1"
  name: steadyset-dashboard
  namespace: steadyset-system
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset
  namespace: steadyset-system
spec:
  groups:
  - name: steadyset
    rules:
    - alert: SteadySetStalled
      annotations:
        runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetstalled
        summary: '{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name
          }} cannot do what its spec asks.'
      expr: max by (kind, resource_namespace, name) (steadyset_phase{phase="Stalled"})
        == 1
      for: 5m
      labels:
        severity: warning
    - alert: SteadySetUnexpectedRestart
      annotations:
        runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetunexpectedrestart
        summary: '{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name
          }} lost a pod during a change that was planned to keep it.'
      expr: sum by (kind, resource_namespace, name) (increase(steadyset_pod_restarts_unexpected_total[30m]))
        > 0
      labels:
        severity: warning
    - alert: SteadySetOperationStuck
      annotations:
        runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetoperationstuck
        summary: '{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name
          }} has not settled for an hour.'
      expr: |
        max by (kind, resource_namespace, name) (steadyset_phase{phase=~"Progressing|Terminating"}) == 1
        unless on (resource_namespace, name) steadyset_waiting_for_window == 1
      for: 1h
      labels:
        severity: warning
    - alert: SteadySetZombiePods
      annotations:
        runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetzombiepods
        summary: '{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name
          }} has pods that run but are dead inside.'
      expr: max by (kind, resource_namespace, name) (steadyset_zombie_pods) > 0
      for: 1m
      labels:
        severity: critical
    - alert: SteadySetMigrationHoldsPod
      annotations:
        runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetmigrationholdspod
        summary: '{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name
          }} has had a pod down for over ten minutes.'
      expr: max by (kind, resource_namespace, name) (steadyset_migration_pod_down_seconds)
        > 600
      labels:
        severity: critical
    - alert: SteadySetVolumeFilling
      annotations:
        runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetvolumefilling
        summary: Claim {{ $labels.resource_namespace }}/{{ $labels.claim }} is filling,
          and no autoscaler can grow it.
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
      labels:
        severity: critical
    - alert: SteadySetApprovalPending
      annotations:
        runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetapprovalpending
        summary: '{{ $labels.kind }} {{ $labels.resource_namespace }}/{{ $labels.name
          }} has waited four hours for approval.'
      expr: max by (kind, resource_namespace, name) (steadyset_phase{phase="AwaitingApproval"})
        == 1
      for: 4h
      labels:
        severity: warning
    - alert: SteadySetOperatorDown
      annotations:
        runbook_url: https://example.com/steadyset/docs/alerts.md#steadysetoperatordown
        summary: No SteadySet operator is running with access to the cluster.
      expr: absent(steadyset_operator_healthy == 1)
      for: 5m
      labels:
        severity: critical
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/name: steadyset
  name: steadyset
  namespace: steadyset-system
spec:
  endpoints:
  - interval: 30s
    path: /q/metrics
    port: metrics
  selector:
    matchLabels:
      app.kubernetes.io/name: steadyset
