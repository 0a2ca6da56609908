# Applied beside either kind of install. It needs the Prometheus Operator's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: steadyset-system
labels:
  - pairs:
      app.kubernetes.io/name: steadyset
resources:
  - service-monitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: steadyset-dashboard
    files: [steadyset.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
  # Where your people can read docs/alerts.md. No copy of it is published.
  - name: steadyset-runbook
    literals: [url=https://example.com/steadyset/docs/alerts.md]
    options:
      annotations:
        config.kubernetes.io/local-config: "true"
replacements:
  - source: {kind: ConfigMap, name: steadyset-runbook, fieldPath: data.url}
    targets:
      - select: {kind: PrometheusRule}
        fieldPaths: [spec.groups.*.rules.*.annotations.runbook_url]
        options: {delimiter: "#", index: 0}
