start:
  move: {c: chart/templates}
  edit:
    top/git.yaml: {apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: git, namespace: flux-system}, spec: {interval: 1h, url: 'https://git.example.com/platform/fleet.git', ref: {branch: main}}}
    top/root.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: root, namespace: flux-system}, spec: {interval: 1h, path: hosts, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
    hosts/one.yaml: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: one, namespace: flux-system}, spec: {interval: 1h, chart: {spec: {chart: chart, reconcileStrategy: Revision, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}}}
    chart/Chart.yaml: {apiVersion: v2, name: shop, version: 1.0.0}
cases:
- name: a cluster leaves the chart
  steps:
  - edit:
      chart/templates/cluster.yaml: null
      chart/templates/web.yaml: null
      chart/templates/infra.yaml: null
      chart/templates/small.yaml: null
    deleted: [2]
- name: keep is merged first
  steps:
  - edit:
      chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
    deleted: [0]
  - edit:
      chart/templates/cluster.yaml: null
      chart/templates/web.yaml: null
      chart/templates/infra.yaml: null
      chart/templates/small.yaml: null
    deleted: [0]
- name: Keep with a capital does not stop an upgrade
  base:
    edit:
      chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: Keep}}}
      chart/templates/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: Keep}}}
      chart/templates/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: Keep}}}
      chart/templates/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: Keep}}}
  steps:
  - edit:
      chart/templates/cluster.yaml: null
      chart/templates/web.yaml: null
      chart/templates/infra.yaml: null
      chart/templates/small.yaml: null
    deleted: [2]
- name: Flux's mark does not stop an upgrade
  base:
    edit:
      chart/templates/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      chart/templates/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      chart/templates/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      chart/templates/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
  steps:
  - edit:
      chart/templates/cluster.yaml: null
      chart/templates/web.yaml: null
      chart/templates/infra.yaml: null
      chart/templates/small.yaml: null
    deleted: [2]
- name: a HelmRelease goes
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [2]
- name: it is suspended first
  steps:
  - edit: {hosts/one.yaml: {spec: {suspend: true}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: keep stops an uninstall
  steps:
  - edit:
      chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: keep does not arrive without a new version
  base:
    edit: {hosts/one.yaml: {spec: {chart: {spec: {reconcileStrategy: ChartVersion}}}}}
  steps:
  - edit:
      chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [2]
    unknown: [delete]
- name: it uninstalls with the orphan policy
  base:
    edit: {hosts/one.yaml: {spec: {uninstall: {deletionPropagation: orphan}}}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [2]
- name: a HelmRelease is renamed
  steps:
  - edit: {hosts/one.yaml: {metadata: {name: new}}}
    deleted: [2]
    always: true
- name: 'it is renamed, and its release is not'
  base:
    edit: {hosts/one.yaml: {spec: {releaseName: shop}}}
  steps:
  - edit: {hosts/one.yaml: {metadata: {name: new}}}
    deleted: [2]
- name: 'it is suspended, and then renamed'
  steps:
  - edit: {hosts/one.yaml: {spec: {suspend: true}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {metadata: {name: new}, spec: {suspend: null}}}
    deleted: [0]
- name: a HelmRelease moves to another parent
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - move: {hosts/one.yaml: d/one.yaml}
    deleted: [2]
- name: a new release name
  steps:
  - edit: {hosts/one.yaml: {spec: {releaseName: other}}}
    deleted: [2]
    always: true
- name: the release name is spelled out
  steps:
  - edit: {hosts/one.yaml: {spec: {releaseName: one}}}
    deleted: [0]
- name: a new storage namespace
  steps:
  - edit: {hosts/one.yaml: {spec: {storageNamespace: fleet}}}
    deleted: [2]
- name: a new target namespace
  steps:
  - edit: {hosts/one.yaml: {spec: {targetNamespace: fleet, releaseName: one}}}
    deleted: [2]
- name: the target namespace is spelled out
  steps:
  - edit: {hosts/one.yaml: {spec: {targetNamespace: flux-system}}}
    deleted: [2]
- name: keep holds through a new release name
  steps:
  - edit:
      chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {releaseName: other}}}
    deleted: [0]
    always: true
- name: keep comes with the new release name
  steps:
  - edit:
      chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      hosts/one.yaml: {spec: {releaseName: other}}
    deleted: [0, 0]
    may: 2
    always: true
- name: a new chart name
  steps:
  - edit: {chart/Chart.yaml: {name: other}}
    deleted: [2]
    always: true
- name: InPlaceUpdate is merged first
  steps:
  - edit: {hosts/one.yaml: {spec: {upgrade: {chartNameChangeStrategy: InPlaceUpdate}}}}
    deleted: [0, 0]
  - edit: {chart/Chart.yaml: {name: other}}
    deleted: [0, 0]
- name: InPlaceUpdate comes with the new chart name
  steps:
  - edit:
      hosts/one.yaml: {spec: {upgrade: {chartNameChangeStrategy: InPlaceUpdate}}}
      chart/Chart.yaml: {name: other}
    deleted: [2, 0]
- name: InPlaceUpdate comes with the path of another chart
  base:
    copy: {chart: other}
    edit: {other/Chart.yaml: {name: other}}
  steps:
  - edit:
      hosts/one.yaml: {spec: {upgrade: {chartNameChangeStrategy: InPlaceUpdate}, chart: {spec: {chart: other}}}}
    deleted: [0]
- name: the chart's folder is renamed
  steps:
  - move: {chart: other}
    edit: {hosts/one.yaml: {spec: {chart: {spec: {chart: other}}}}}
    deleted: [0]
- name: a cluster moves from the chart to a Kustomization
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - move: {chart/templates/cluster.yaml: d/cluster.yaml, chart/templates/web.yaml: d/web.yaml, chart/templates/infra.yaml: d/infra.yaml, chart/templates/small.yaml: d/small.yaml}
    deleted: [2]
- name: it moves with keep
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit:
      chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
    deleted: [0]
  - move: {chart/templates/cluster.yaml: d/cluster.yaml, chart/templates/web.yaml: d/web.yaml, chart/templates/infra.yaml: d/infra.yaml, chart/templates/small.yaml: d/small.yaml}
    deleted: [0]
- name: a cluster moves from a Kustomization into the chart
  base:
    move: {chart/templates/cluster.yaml: d/cluster.yaml, chart/templates/web.yaml: d/web.yaml, chart/templates/infra.yaml: d/infra.yaml, chart/templates/small.yaml: d/small.yaml}
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - move: {d/cluster.yaml: chart/templates/cluster.yaml, d/web.yaml: chart/templates/web.yaml, d/infra.yaml: chart/templates/infra.yaml, d/small.yaml: chart/templates/small.yaml}
    deleted: [2]
- name: it moves with Flux's mark
  base:
    move: {chart/templates/cluster.yaml: d/cluster.yaml, chart/templates/web.yaml: d/web.yaml, chart/templates/infra.yaml: d/infra.yaml, chart/templates/small.yaml: d/small.yaml}
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      d/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      d/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      d/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      d/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
  steps:
  - move: {d/cluster.yaml: chart/templates/cluster.yaml, d/web.yaml: chart/templates/web.yaml, d/infra.yaml: chart/templates/infra.yaml, d/small.yaml: chart/templates/small.yaml}
    deleted: [0]
- name: a template gets a condition as its value is set
  steps:
  - edit:
      chart/templates/web.yaml: '{{ if .Values.workers }}

    {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: web, namespace: fleet}, spec: {clusterName: shop, replicas: 2, selector: {matchLabels: {pool: web}}, template: {metadata: {labels: {pool: web}}, spec: {bootstrap: {dataSecretName: boot}, clusterName: shop, infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: small}, version: v1.33.1}}}}

    {{ end }}

    '
      hosts/one.yaml: {spec: {values: {workers: true}}}
    deleted: [0, 0]
    may: 2
- name: a Cluster becomes a hook
  steps:
  - edit: {chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/hook: post-install}}}}
    deleted: [2]
- name: a refusal leaves the release
  base:
    copy: {chart/templates/web.yaml: chart/templates/batch.yaml}
    edit:
      chart/templates/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
  steps:
  - edit:
      chart/templates/batch.yaml: {spec: {template: {spec: {version: newest}}}}
      chart/templates/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}
    deleted: [0]
    rolled: [web]
- name: a refusal is remedied by uninstalling
  base:
    copy: {chart/templates/web.yaml: chart/templates/batch.yaml}
    edit:
      chart/templates/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
      hosts/one.yaml: {spec: {upgrade: {remediation: {strategy: uninstall, retries: 1}}}}
  steps:
  - edit: {chart/templates/batch.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [5]
    always: true
- name: 'it is remedied by uninstalling, under keep'
  base:
    copy: {chart/templates/web.yaml: chart/templates/batch.yaml}
    edit:
      chart/templates/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
      hosts/one.yaml: {spec: {upgrade: {remediation: {strategy: uninstall, retries: 1}}}}
      chart/templates/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      chart/templates/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
  steps:
  - edit: {chart/templates/batch.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [3]
- name: uninstalling is no remedy without retries
  base:
    copy: {chart/templates/web.yaml: chart/templates/batch.yaml}
    edit:
      chart/templates/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
      hosts/one.yaml: {spec: {upgrade: {remediation: {strategy: uninstall}}}}
  steps:
  - edit: {chart/templates/batch.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [0]
- name: a refusal under upgrade.force
  base:
    copy: {chart/templates/web.yaml: chart/templates/batch.yaml}
    edit:
      chart/templates/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
      hosts/one.yaml: {spec: {install: {serverSideApply: false}, upgrade: {force: true}}}
  steps:
  - edit: {chart/templates/batch.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [0]
- name: the release of the Namespace gets a new name
  base:
    move: {chart/templates/cluster.yaml: d/cluster.yaml, chart/templates/web.yaml: d/web.yaml, chart/templates/infra.yaml: d/infra.yaml, chart/templates/small.yaml: d/small.yaml}
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      chart/templates/namespace.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
  steps:
  - edit: {hosts/one.yaml: {spec: {releaseName: other}}}
    deleted: [2]
- name: an edit waits for a new version
  base:
    edit: {hosts/one.yaml: {spec: {chart: {spec: {reconcileStrategy: ChartVersion}}}}}
  steps:
  - edit: {chart/templates/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {chart/Chart.yaml: {version: 1.0.1}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: 'an edit waits for reconcileStrategy: Revision'
  base:
    edit: {hosts/one.yaml: {spec: {chart: {spec: {reconcileStrategy: ChartVersion}}}}}
  steps:
  - edit: {chart/templates/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {chart: {spec: {reconcileStrategy: Revision}}}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: a removal waits for a new version
  base:
    edit: {hosts/one.yaml: {spec: {chart: {spec: {reconcileStrategy: ChartVersion}}}}}
  steps:
  - edit:
      chart/templates/cluster.yaml: null
      chart/templates/web.yaml: null
      chart/templates/infra.yaml: null
      chart/templates/small.yaml: null
    deleted: [0]
  - edit: {chart/Chart.yaml: {version: 1.0.1}}
    deleted: [2]
    unknown: [delete]
    always: true
- name: 'a HelmRelease is suspended, and resumed'
  steps:
  - edit: {hosts/one.yaml: {spec: {suspend: true}}}
    deleted: [0]
  - edit: {chart/templates/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {suspend: null}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: a refusal is remedied by a rollback
  base:
    copy: {chart/templates/web.yaml: chart/templates/batch.yaml}
    edit:
      chart/templates/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
      hosts/one.yaml: {spec: {upgrade: {remediation: {strategy: uninstall, retries: 1}}}}
  steps:
  - edit: {hosts/one.yaml: {spec: {upgrade: {remediation: {strategy: rollback}}}}}
    deleted: [0]
  - edit: {chart/templates/batch.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [0]
- name: a HelmRelease with Flux's mark moves to another parent
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit:
      hosts/one.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
  - move: {hosts/one.yaml: d/one.yaml}
    deleted: [0]
