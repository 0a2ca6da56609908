{{- /* They are templates, since Helm never upgrades those in crds/. Deleting one would end its resources. */}}
{{- if .Values.crds }}
{{- range include "steadyset.objects" (list $ "base" "CustomResourceDefinition" "ClusterRole") | fromJsonArray }}
{{- if or (eq .kind "CustomResourceDefinition") (hasKey .metadata.labels "rbac.authorization.k8s.io/aggregate-to-admin") }}
{{- if eq .kind "CustomResourceDefinition" }}
{{- $_ := set .metadata "annotations" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false") }}
{{- end }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
{{- end }}
