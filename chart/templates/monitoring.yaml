{{- if .Values.webhook.enabled }}
{{- if and .Values.alerts.enabled (not .Values.serviceMonitor.enabled) }}
  {{- fail "alerts.enabled needs serviceMonitor.enabled, which scrapes the metrics that the alerts read." }}
{{- end }}
{{- $name := include "capi-diff.name" . }}
{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name | quote }}
  {{- include "capi-diff.metadata" . | nindent 2 }}
    {{- with omit (.Values.serviceMonitor.labels | default dict) "app.kubernetes.io/name" }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{ include "capi-diff.label" . }}
  endpoints:
    - port: https
      scheme: https
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval | quote }}
      tlsConfig:
        serverName: {{ include "capi-diff.host" . }}
        ca:
          secret: {name: {{ include "capi-diff.secretName" . | quote }}, key: ca.crt}
{{- end }}
{{- if .Values.alerts.enabled }}
{{- $ours := printf "namespace=%q, service=%q" .Release.Namespace $name }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name | quote }}
  {{- include "capi-diff.metadata" . | nindent 2 }}
    {{- with omit (.Values.alerts.labels | default dict) "app.kubernetes.io/name" }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: capi-diff-webhook
      rules:
        - alert: CapiDiffWebhookDown
          expr: absent(up{ {{- $ours -}} } == 1)
          for: 5m
          labels: {severity: {{ eq .Values.mode "observe" | ternary "warning" "critical" }}}
          annotations:
            summary: No replica of capi-diff's webhook answers.
            description: Except in observe mode, every sync of a Cluster API object waits until one does.
        - alert: CapiDiffWebhookFailsReviews
          expr: sum(increase(capi_diff_reviews_total{ {{- $ours -}} , action=~"error|malformed"}[15m])) > 0
          labels: {severity: warning}
          annotations:
            summary: capi-diff's webhook could not answer a review.
            description: That object's sync waits. The webhook's log gives the cause.
        - alert: CapiDiffWebhookInDoubt
          expr: sum(increase(capi_diff_reviews_total{ {{- $ours -}} , action="doubt"}[15m])) > 0
          labels: {severity: warning}
          annotations:
            summary: capi-diff's webhook left an apply as it was.
            description: That sync may undo what a provider or an autoscaler wrote. The webhook's log names the object.
        - alert: CapiDiffWebhookCannotReadCluster
          expr: sum by (kind) (increase(capi_diff_read_failures_total{ {{- $ours -}} }[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: capi-diff's webhook cannot read the cluster.
            description: It goes on without current CRDs, ClusterClasses or autoscalers. Check its ClusterRole and NetworkPolicy.
{{- end }}
{{- end }}
