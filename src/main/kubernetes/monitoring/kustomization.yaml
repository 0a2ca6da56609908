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
