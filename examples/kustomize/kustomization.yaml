resources: [workers.yaml]
transformers: [normalize.yaml]
