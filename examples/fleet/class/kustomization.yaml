namespace: fleet
resources: [class.yaml, templates.yaml]
