{{- $name := include "steadyset.name" . }}
{{- $selector := include "steadyset.selector" . | fromYaml }}
{{- $deployment := include "steadyset.objects" (list $ "base" "Deployment") | fromJsonArray | first }}
{{- $pod := $deployment.spec.template.spec }}
{{- $container := first $pod.containers }}
{{- $image := printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) }}

{{- $env := dict "STEADYSET_LEASE" $name "STEADYSET_WEBHOOK_PORT" (int .Values.webhook.port) "STEADYSET_NAMESPACES" (join "," .Values.watchNamespaces) }}
{{- $_ := set $env "STEADYSET_WEBHOOK_NAME" (printf "%s-webhook" $name) }}
{{- $_ := set $env "STEADYSET_STATS_ACCOUNT" (printf "%s-stats" $name) }}
{{- $_ := set $env "STEADYSET_HOLD_NAME" (printf "%s-hold" $name) }}
{{- /* With watched namespaces, it may not read its own pod. */}}
{{- $_ := set $env "STEADYSET_COPY_IMAGE" $image }}
{{- $variables := list }}
{{- range $key, $value := mergeOverwrite $env .Values.env }}
  {{- $variables = append $variables (dict "name" $key "value" (toString $value)) }}
{{- end }}

{{- $volumes := .Values.volumes }}
{{- $mounts := .Values.volumeMounts }}
{{- if .Values.webhook.certManager.enabled }}
  {{- $volumes = append $volumes (dict "name" "certificate" "secret" (dict "secretName" (printf "%s-certificate" $name))) }}
  {{- $mounts = append $mounts (dict "name" "certificate" "mountPath" "/tmp/k8s-webhook-server/serving-certs" "readOnly" true) }}
{{- end }}

{{- $_ := set $container "env" $variables }}
{{- $_ := set (last $container.ports) "containerPort" (int .Values.webhook.port) }}
{{- $_ := mergeOverwrite $container (dict "image" $image "imagePullPolicy" .Values.image.pullPolicy) }}
{{- $_ := set $container "resources" .Values.resources }}
{{- if $mounts }}{{ $_ := set $container "volumeMounts" $mounts }}{{ end }}
{{- range $key, $value := set (pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" "priorityClassName") "volumes" $volumes }}
  {{- if $value }}{{ $_ := mergeOverwrite $pod (dict $key $value) }}{{ end }}
{{- end }}
{{- $_ := set $pod "serviceAccountName" $name }}
{{- $_ := set $deployment.spec "replicas" (int .Values.replicas) }}
{{- $_ := set $deployment.spec.selector "matchLabels" $selector }}
{{- $_ := set $deployment.spec.template.metadata "labels" $selector }}
{{ toYaml $deployment }}
{{- range include "steadyset.objects" (list $ "base" "Service") | fromJsonArray }}
{{- $_ := set .spec "selector" $selector }}
---
{{ toYaml . }}
{{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{ toJson $deployment.metadata }}
spec:
  maxUnavailable: 1
  selector: {{ toJson $deployment.spec.selector }}
{{- end }}
