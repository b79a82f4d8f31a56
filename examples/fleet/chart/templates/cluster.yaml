apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: {{ .Release.Name }}
spec:
  topology:
    classRef:
      name: standard
    version: {{ .Values.version }}
    controlPlane:
      replicas: {{ .Values.controlPlane }}
    workers:
      machineDeployments: {{ toJson .Values.workers }}
    {{- with .Values.variables }}
    variables: {{ toJson . }}
    {{- end }}
