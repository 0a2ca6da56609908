image:
  repository: localhost/steadyset
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One leads, and all serve the webhook. With more than one, a PodDisruptionBudget lets one go at a time.
replicas: 1
resources:
  requests: {cpu: 50m, memory: 192Mi}
  limits: {cpu: "1", memory: 384Mi}
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []
priorityClassName: ""

# All if empty. Else the operator's rights on workloads, and its webhooks, are for these namespaces alone.
watchNamespaces: []

# The roles that it can do without. docs/security.md says what each is for.
roles:
  cluster: true
  endpointslices: true
  checks: true
  recreate: true
  migration: true
  hold: true
  namespaces: true
  usage: true
  cleanup: true

# The CRDs, which stay when the release is uninstalled, and the roles for users. Turn this off in all releases but one.
crds: true

webhook:
  # The API server of a private GKE cluster reaches only 443 and 10250.
  port: 9443
  # Unless cert-manager gives it a certificate, the operator makes its own.
  certManager:
    enabled: false
    # The default is a self-signed Issuer.
    issuerRef: {}

# Further settings, such as STEADYSET_PROMETHEUS_URL, and the files that they name.
env: {}
volumes: []
volumeMounts: []

# A ServiceMonitor, a PrometheusRule and a dashboard. The first two need the Prometheus Operator's CRDs.
monitoring:
  enabled: false
  # kube-prometheus-stack takes only what has its label, such as {release: monitoring}.
  labels: {}
  # Where your people can read docs/alerts.md.
  runbookUrl: https://example.com/steadyset/docs/alerts.md
