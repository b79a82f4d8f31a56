{{/* A name that a Service and a label can take, whatever the release is called. */}}
{{- define "capi-diff.base" -}}
{{- $name := .Release.Name | replace "." "-" -}}
{{- if not (hasPrefix "capi-diff" $name) -}}
  {{- $name = printf "capi-diff-%s" $name -}}
{{- end -}}
{{- if or (gt (len $name) 55) (contains "." .Release.Name) -}}
  {{- $name = printf "%s-%s" (trunc 46 $name) (sha256sum .Release.Name | trunc 8) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{- define "capi-diff.name" -}}
{{- .Values.fullnameOverride | default (printf "%s-webhook" (include "capi-diff.base" .)) -}}
{{- end }}

{{/* Objects that have no namespace carry the release's in their names, so that two releases do not collide. */}}
{{- define "capi-diff.clusterName" -}}
{{- $base := include "capi-diff.base" . -}}
{{- eq $base .Release.Namespace | ternary $base (printf "%s.%s" $base .Release.Namespace) -}}
{{- end }}

{{- define "capi-diff.host" -}}
{{- include "capi-diff.name" . }}.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "capi-diff.secretName" -}}
{{- .Values.tls.secretName | default (printf "%s-certificate" (include "capi-diff.name" .)) -}}
{{- end }}

{{- define "capi-diff.label" -}}
app.kubernetes.io/name: {{ include "capi-diff.base" . }}-webhook
{{- end }}

{{/* All of a namespaced object's metadata but its name. More labels may follow. */}}
{{- define "capi-diff.metadata" -}}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{ include "capi-diff.label" . }}
{{- end }}

{{/* Each rule pack's text by its file's name. The webhook learns of `extraAppliers` from a pack too. */}}
{{- define "capi-diff.packs" -}}
{{- $packs := dict -}}
{{- range $name, $pack := .Values.rules -}}
  {{- $_ := set $packs (printf "%s.yaml" $name) (kindIs "string" $pack | ternary $pack (toYaml $pack)) -}}
{{- end -}}
{{- with .Values.extraAppliers -}}
  {{- $_ := set $packs "extra.appliers.yaml" (toYaml (dict "format" 1 "managers" (dict "appliers" .))) -}}
{{- end -}}
{{- toJson $packs -}}
{{- end }}

{{- define "capi-diff.image" -}}
{{- if .Values.image.digest -}}
{{- printf "%s@%s" .Values.image.repository .Values.image.digest | quote -}}
{{- else -}}
{{- printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote -}}
{{- end -}}
{{- end }}

{{- define "capi-diff.monitorName" -}}
{{- include "capi-diff.base" . }}-monitor
{{- end }}

{{- define "capi-diff.monitorLabel" -}}
app.kubernetes.io/name: {{ include "capi-diff.monitorName" . }}
{{- end }}

{{/* All of the metadata of one of the monitor's namespaced objects. More labels may follow. */}}
{{- define "capi-diff.monitorMetadata" -}}
name: {{ include "capi-diff.monitorName" . | quote }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{ include "capi-diff.monitorLabel" . }}
{{- end }}
