{{- if .Values.monitor.enabled }}
{{- $repository := .Values.monitor.repository }}
{{- $locked := dict "readOnlyRootFilesystem" true "allowPrivilegeEscalation" false "capabilities" (dict "drop" (list "ALL")) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "capi-diff.monitorMetadata" . | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels:
      {{ include "capi-diff.monitorLabel" . }}
  template:
    metadata:
      labels:
        {{- merge (include "capi-diff.monitorLabel" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "capi-diff.monitorName" . | quote }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $field $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      initContainers:
        - name: git-sync
          restartPolicy: Always # It goes on running, and the monitor starts once it has the first commit.
          image: {{ .Values.monitor.gitSync.image | quote }}
          args:
            - {{ printf "--repo=%s" (required "Set monitor.repository.url to your repository." $repository.url) | quote }}
            - {{ printf "--ref=%s" $repository.ref | quote }}
            - --root=/git
            - --link=current
            - --period=1m
            - --max-failures=3 # A checkout that has gone stale then shows as a pod that is not ready.
            - --stale-worktree-timeout=15m # A run may still be reading the earlier commit.
            - --http-bind=:9465
          {{- with $repository.secretName }}
          envFrom:
            - secretRef: {name: {{ . | quote }}}
          {{- end }}
          startupProbe:
            httpGet: {path: /, port: 9465}
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /, port: 9465}
          resources:
            {{- toYaml .Values.monitor.gitSync.resources | nindent 12 }}
          securityContext: {{ toJson $locked }}
          volumeMounts:
            - {name: git, mountPath: /git}
            - {name: git-tmp, mountPath: /tmp}
      containers:
        - name: monitor
          image: {{ include "capi-diff.image" . }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - monitor
            - --host=0.0.0.0
            - --port=9464
            - --directory=/git/current
            - --interval={{ .Values.monitor.interval }}
            {{- range .Values.monitor.arguments }}
            - {{ . | quote }}
            {{- end }}
          ports:
            - {name: http, containerPort: 9464}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 10
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.monitor.resources | nindent 12 }}
          securityContext: {{ toJson $locked }}
          volumeMounts:
            - {name: git, mountPath: /git, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: git, emptyDir: {}}
        - {name: git-tmp, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "capi-diff.monitorMetadata" . | nindent 2 }}
spec:
  selector:
    {{ include "capi-diff.monitorLabel" . }}
  ports:
    - {name: http, port: 9464, targetPort: http}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "capi-diff.monitorMetadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{ include "capi-diff.monitorLabel" . }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {port: 9464, protocol: TCP}
      from:
        {{- toYaml .Values.monitor.from | nindent 8 }}
{{- end }}
{{- end }}
