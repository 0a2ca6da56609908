{{- $name := include "steadyset.name" . }}
{{- $roles := mergeOverwrite (deepCopy .Values.roles) (dict "stats" .Values.roles.usage "view" false "edit" false) }}
{{- range include "steadyset.objects" (list $ "base" "ServiceAccount" "ClusterRole" "ClusterRoleBinding" "Role" "RoleBinding") | fromJsonArray }}
{{- $object := . }}
{{- $role := trimPrefix $name .metadata.name | trimPrefix "-" }}
{{- /* With cert-manager, it keeps no Secret of its own. */}}
{{- $unneeded := and (eq $role "webhook") $.Values.webhook.certManager.enabled (has .kind (list "Role" "RoleBinding")) }}
{{- if and (not $unneeded) (or (not (hasKey $roles $role)) (get $roles $role)) }}
{{- range .rules }}
  {{- if and .resourceNames (hasPrefix "steadyset" (first .resourceNames)) (not (has "customresourcedefinitions" .resources)) }}
    {{- $names := list }}
    {{- range .resourceNames }}{{ $names = append $names (include "steadyset.rename" (list $ .)) }}{{ end }}
    {{- $_ := set . "resourceNames" $names }}
  {{- end }}
{{- end }}
{{- if .roleRef }}
  {{- $_ := set .roleRef "name" .metadata.name }}
  {{- $_ := set . "subjects" (list (dict "kind" "ServiceAccount" "name" (include "steadyset.rename" (list $ (first .subjects).name)) "namespace" $.Release.Namespace)) }}
{{- end }}
{{- if and $.Values.watchNamespaces (eq .kind "ClusterRoleBinding") (has $role (list "" "endpointslices" "checks" "recreate" "migration")) }}
{{- range $.Values.watchNamespaces }}
---
{{ toYaml (mergeOverwrite (deepCopy $object) (dict "kind" "RoleBinding" "metadata" (dict "namespace" .))) }}
{{- end }}
{{- if eq $role "migration" }}
{{- /* PersistentVolumes and nodes are in no namespace. */}}
{{- $volumes := printf "%s-volumes" $name }}
---
{{ toYaml (mergeOverwrite (deepCopy $object) (dict "metadata" (dict "name" $volumes) "roleRef" (dict "name" $volumes))) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ dict "name" $volumes "labels" .metadata.labels | toJson }}
rules:
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [get, list, patch]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
{{- end }}
{{- else }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
{{- end }}
