{{- if .Values.monitor.enabled }}
{{- $name := include "capi-diff.monitorName" . }}
{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "capi-diff.monitorMetadata" . | nindent 2 }}
    {{- with omit (.Values.serviceMonitor.labels | default dict) "app.kubernetes.io/name" }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{ include "capi-diff.monitorLabel" . }}
  endpoints:
    - port: http
      interval: {{ .Values.serviceMonitor.interval | quote }}
      honorLabels: true # The label `namespace` is the drifted object's, and not the monitor's own.
{{- end }}
{{- if .Values.alerts.enabled }}
{{- $ours := printf "service=%q" $name }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "capi-diff.monitorMetadata" . | nindent 2 }}
    {{- with omit (.Values.alerts.labels | default dict) "app.kubernetes.io/name" }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: capi-diff-monitor
      rules:
        - alert: CapiDiffDrift
          expr: sum by (namespace, cluster, effect) (capi_diff_drifted_objects{ {{- $ours -}} }) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: Objects of a cluster differ from Git.
            description: The label `effect` says what a sync would do. The monitor's page /report lists the objects.
        - alert: CapiDiffMonitorIsBlind
          expr: absent(capi_diff_last_run_whole{ {{- $ours -}} } == 1)
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: capi-diff's monitor is down, or cannot read everything.
            description: Drift may go unseen until it can. Its log and its page /report give the cause.
        - alert: CapiDiffCheckoutIsStale
          expr: increase(kube_pod_init_container_status_restarts_total{namespace={{ .Release.Namespace | quote }}, pod=~"{{ $name }}-.*"}[30m]) > 1
          labels: {severity: warning}
          annotations:
            summary: capi-diff's monitor cannot fetch the repository.
            description: It compares the cluster with an earlier commit. The log of its container git-sync gives the cause.
        - alert: CapiDiffWaiverExpiresSoon
          expr: capi_diff_waiver_expiry_timestamp_seconds{ {{- $ours -}} } - time() < 7 * 86400
          labels: {severity: info}
          annotations:
            summary: A waiver ends within a week.
            description: Its drift counts again after that. Mend the drift, or extend the waiver in .capi-diff.yaml.
{{- end }}
{{- if .Values.monitor.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "capi-diff.monitorMetadata" . | nindent 2 }}
    {{- toYaml .Values.monitor.dashboard.labels | nindent 4 }}
data:
  capi-diff.json: {{ .Files.Get "dashboard.json" | quote }}
{{- end }}
{{- end }}
