{{- if .Values.monitoring.enabled }}
{{- range include "steadyset.objects" (list $ "monitoring" "ServiceMonitor" "PrometheusRule" "ConfigMap") | fromJsonArray }}
{{- $_ := merge .metadata.labels $.Values.monitoring.labels }}
{{- if eq .kind "ServiceMonitor" }}
  {{- $_ := set .spec.selector "matchLabels" (include "steadyset.labels" $ | fromYaml) }}
{{- else if eq .kind "PrometheusRule" }}
  {{- range (first .spec.groups).rules }}
    {{- $_ := set .annotations "runbook_url" (printf "%s#%s" $.Values.monitoring.runbookUrl (lower .alert)) }}
  {{- end }}
{{- end }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
