{{/* The objects come from the kustomize bases, by way of files/. The templates change what the values say. */}}

{{- define "steadyset.name" -}}
{{- $name := ternary .Release.Name (printf "%s-steadyset" .Release.Name) (contains "steadyset" .Release.Name) -}}
{{- /* A Service's name starts with a letter. */ -}}
{{ regexReplaceAll "^([0-9])" $name "r${1}" | replace "." "-" | trunc 44 | trimSuffix "-" }}
{{- end }}

{{/* The name in this release of what the base calls steadyset or steadyset-something. */}}
{{- define "steadyset.rename" -}}
{{ include "steadyset.name" (first .) }}{{ trimPrefix "steadyset" (last .) }}
{{- end }}

{{/* With the default name, these two are the base's, so that a release can take over that install. */}}
{{- define "steadyset.selector" -}}
app.kubernetes.io/name: {{ include "steadyset.name" . }}
{{- end }}

{{- define "steadyset.labels" -}}
app.kubernetes.io/name: steadyset
{{- if ne (include "steadyset.name" .) "steadyset" }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}
{{- end }}

{{/* Takes the context, a file and some kinds. Gives those objects as a JSON list, with this release's names and labels. */}}
{{- define "steadyset.objects" -}}
{{- $ := first . }}
{{- $kinds := slice . 2 }}
{{- $found := list }}
{{- range splitList "\n---\n" ($.Files.Get (printf "files/%s.yaml" (index . 1))) }}
  {{- $object := fromYaml . }}
  {{- if has $object.kind $kinds }}
    {{- if ne $object.kind "CustomResourceDefinition" }}
      {{- $_ := set $object.metadata "name" (include "steadyset.rename" (list $ $object.metadata.name)) }}
      {{- $_ := merge $object.metadata.labels (include "steadyset.labels" $ | fromYaml) }}
    {{- end }}
    {{- if $object.metadata.namespace }}
      {{- $_ := set $object.metadata "namespace" $.Release.Namespace }}
    {{- end }}
    {{- $found = append $found $object }}
  {{- end }}
{{- end }}
{{- toJson $found }}
{{- end }}
