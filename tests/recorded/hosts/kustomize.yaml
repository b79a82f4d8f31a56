start:
  edit:
    top/git.yaml: {apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: git, namespace: flux-system}, spec: {interval: 1h, url: 'https://git.example.com/platform/fleet.git', ref: {branch: main}}}
    top/root.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: root, namespace: flux-system}, spec: {interval: 1h, path: hosts, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
    hosts/one.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: one, namespace: flux-system}, spec: {interval: 1h, path: c, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
cases:
- name: a cluster leaves its Kustomization
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [2]
- name: only a MachineDeployment leaves
  base:
    copy: {c/web.yaml: c/batch.yaml}
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      c/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
  steps:
  - edit: {c/batch.yaml: null}
    deleted: [3]
- name: the mark is merged first
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [0]
    always: true
- name: the mark is a label
  base:
    edit:
      c/cluster.yaml: {metadata: {labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/web.yaml: {metadata: {labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/infra.yaml: {metadata: {labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/small.yaml: {metadata: {labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
  steps:
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [0]
- name: the mark is on all but the Cluster
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
  steps:
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [2]
- name: the mark comes from commonMetadata
  steps:
  - edit:
      hosts/one.yaml: {spec: {commonMetadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [0]
- name: 'reconcile: disabled in Git does not stop pruning'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [2]
- name: 'ssa: Ignore in Git does not stop a cascade'
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [2]
- name: 'the mark does not reach an object with ssa: IfNotPresent'
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [2]
    always: true
- name: 'prune is turned off first, and on again later'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {hosts/one.yaml: {spec: {prune: false}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {prune: true}}}
    deleted: [0]
- name: prune is turned off with the removal
  steps:
  - edit:
      hosts/one.yaml: {spec: {prune: false}}
      c/cluster.yaml: null
      c/web.yaml: null
      c/infra.yaml: null
      c/small.yaml: null
    deleted: [2, 2, 0]
- name: a Kustomization goes
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [2]
- name: it orphans
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {hosts/one.yaml: {spec: {deletionPolicy: Orphan}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: 'it orphans, and the cluster''s files go too'
  base:
    edit: {hosts/one.yaml: {spec: {deletionPolicy: Orphan}}}
  steps:
  - edit:
      hosts/one.yaml: null
      c/cluster.yaml: null
      c/web.yaml: null
      c/infra.yaml: null
      c/small.yaml: null
    deleted: [2, 2, 0]
- name: 'it orphans, and its whole folder goes too'
  base:
    edit: {hosts/one.yaml: {spec: {deletionPolicy: Orphan}}}
  steps:
  - edit: {hosts/one.yaml: null, c: null}
    deleted: [0]
- name: it goes with prune off
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      hosts/one.yaml: {spec: {prune: false}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: it deletes although prune is off
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      hosts/one.yaml: {spec: {prune: false, deletionPolicy: Delete}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [2]
- name: it waits for termination
  base:
    edit: {hosts/one.yaml: {spec: {prune: false, deletionPolicy: WaitForTermination}}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [2]
- name: it is suspended first
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {hosts/one.yaml: {spec: {suspend: true}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: the mark stops a cascade
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: the parent goes
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {top/root.yaml: null}
    deleted: [2]
- name: the parent is renamed
  steps:
  - edit: {top/root.yaml: {metadata: {name: top}}}
    deleted: [2]
- name: a parent that delivers itself drops its own file
  base:
    copy: {top/root.yaml: hosts/root.yaml}
  steps:
  - edit: {hosts/root.yaml: null}
    deleted: [2]
- name: a Kustomization is renamed
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {hosts/one.yaml: {metadata: {name: new}}}
    deleted: [2]
    always: true
- name: 'it orphans, and is renamed'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {hosts/one.yaml: {spec: {deletionPolicy: Orphan}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {metadata: {name: new}}}
    deleted: [0]
    always: true
- name: a Kustomization moves to another parent
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - move: {hosts/one.yaml: d/one.yaml}
    deleted: [2]
- name: a cluster moves to another Kustomization
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - move: {c/cluster.yaml: d/cluster.yaml, c/web.yaml: d/web.yaml, c/infra.yaml: d/infra.yaml, c/small.yaml: d/small.yaml}
    deleted: [0, 2, 0]
    always: true
- name: it moves with the mark
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
  - move: {c/cluster.yaml: d/cluster.yaml, c/web.yaml: d/web.yaml, c/infra.yaml: d/infra.yaml, c/small.yaml: d/small.yaml}
    deleted: [0]
- name: the first waits for the second
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit: {hosts/one.yaml: {spec: {dependsOn: [{name: two}]}}}
    deleted: [0, 0, 0]
  - move: {c/cluster.yaml: d/cluster.yaml, c/web.yaml: d/web.yaml, c/infra.yaml: d/infra.yaml, c/small.yaml: d/small.yaml}
    deleted: [0, 0, 0]
    always: true
- name: dependsOn comes with the move
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - move: {c/cluster.yaml: d/cluster.yaml, c/web.yaml: d/web.yaml, c/infra.yaml: d/infra.yaml, c/small.yaml: d/small.yaml}
    edit: {hosts/one.yaml: {spec: {dependsOn: [{name: two}]}}}
    deleted: [0]
    may: 2
- name: 'the first waits, and the second gets a new path'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      hosts/one.yaml: {spec: {dependsOn: [{name: two}]}}
  steps:
  - copy: {d: e}
    move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml}
    edit: {hosts/two.yaml: {spec: {path: e}}}
    deleted: [0]
    may: 2
- name: 'the first waits, and the second does not apply what exists'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      hosts/one.yaml: {spec: {dependsOn: [{name: two}]}}
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
  steps:
  - move: {c/cluster.yaml: d/cluster.yaml, c/web.yaml: d/web.yaml, c/infra.yaml: d/infra.yaml, c/small.yaml: d/small.yaml}
    deleted: [2]
- name: the folder is renamed with the path
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - move: {c: e}
    edit: {hosts/one.yaml: {spec: {path: e}}}
    deleted: [0, 0, 0]
- name: 'the path follows the cluster, and the old folder stays'
  steps:
  - move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml}
    edit: {hosts/one.yaml: {spec: {path: e}}}
    deleted: [2, 2, 0]
- name: 'the path follows the cluster, and the old folder holds no object'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      c/README.md: 'Clusters

    '
  steps:
  - move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml, c/note.yaml: e/note.yaml}
    edit: {hosts/one.yaml: {spec: {path: e}}}
    deleted: [2, 2, 0]
    always: true
- name: 'the path follows the cluster, and the Kustomization waits for its parent'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      hosts/one.yaml: {spec: {dependsOn: [{name: root}]}}
  steps:
  - move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml}
    edit: {hosts/one.yaml: {spec: {path: e}}}
    deleted: [0, 0, 0]
- name: a name moves into a variable
  base:
    edit: {hosts/one.yaml: {spec: {postBuild: {substitute: {zone: a}}}}}
  steps:
  - edit:
      hosts/one.yaml: {spec: {postBuild: {substitute: {pool: web}}}}
      c/web.yaml: {metadata: {name: '${pool:=default}'}}
    deleted: [2]
- name: a forced Kustomization has a refusal
  base:
    edit: {hosts/one.yaml: {spec: {force: true}}}
  steps:
  - edit: {c/web.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [2]
- name: 'a forced object is refused, though it has the mark'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/force: enabled, kustomize.toolkit.fluxcd.io/prune: disabled}}}
  steps:
  - edit: {c/web.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [2]
- name: force is turned off with the refusal
  base:
    edit: {hosts/one.yaml: {spec: {force: true}}}
  steps:
  - edit:
      hosts/one.yaml: {spec: {force: false}}
      c/web.yaml: {spec: {template: {spec: {version: newest}}}}
    deleted: [2, 2, 0]
    always: true
- name: the Namespace goes
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      d/namespace.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
  steps:
  - edit: {d/namespace.yaml: null}
    deleted: [2]
- name: the Namespace is spared
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      d/namespace.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
  steps:
  - edit:
      d/namespace.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
  - edit: {d/namespace.yaml: null}
    deleted: [0]
- name: 'the Namespace goes, and the cluster has the mark'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      d/namespace.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
  steps:
  - edit: {d/namespace.yaml: null}
    deleted: [2]
- name: the Namespace of a Kustomization goes
  base:
    edit:
      hosts/team.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet-team}}
      hosts/one.yaml: {metadata: {namespace: fleet-team}}
  steps:
  - edit: {hosts/team.yaml: null}
    deleted: [2]
- name: 'a Kustomization is suspended, and resumed'
  steps:
  - edit: {hosts/one.yaml: {spec: {suspend: true}}}
    deleted: [0]
  - edit: {c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {suspend: null}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: 'a suspended one keeps what leaves, until it is resumed'
  steps:
  - edit: {hosts/one.yaml: {spec: {suspend: true}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {suspend: null}}}
    deleted: [2]
    unknown: [delete]
- name: 'its source is suspended, and resumed'
  steps:
  - edit: {top/git.yaml: {spec: {suspend: true}}}
    deleted: [0]
  - edit: {c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {top/git.yaml: {spec: {suspend: false}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: 'reconcile: disabled holds an edit back, until it is removed'
  steps:
  - edit:
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}}, spec: {template: {spec: {version: v1.33.2}}}}
    deleted: [0]
  - edit: {c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: null}}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: 'ssa: IfNotPresent holds an edit back'
  base:
    edit: {c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}}
  steps:
  - edit: {c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
- name: 'ignore holds an edit back, until the path is taken out'
  base:
    edit: {hosts/one.yaml: {spec: {ignore: [{paths: [/spec/template/spec/version]}]}}}
  steps:
  - edit: {c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {ignore: null}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: 'a refusal stops the rest, until it is mended'
  base:
    copy: {c/web.yaml: c/batch.yaml}
    edit:
      c/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
  steps:
  - edit:
      c/batch.yaml: {spec: {template: {spec: {version: newest}}}}
      c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}
    deleted: [0]
  - edit: {c/batch.yaml: {spec: {template: {spec: {version: v1.33.1}}}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: 'a refusal stops pruning, until it is mended'
  base:
    copy: {c/web.yaml: c/batch.yaml}
    edit:
      c/batch.yaml: {metadata: {name: batch}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
  steps:
  - edit: {c/batch.yaml: {spec: {template: {spec: {version: newest}}}}, c/web.yaml: null}
    deleted: [0]
  - edit: {c/batch.yaml: {spec: {template: {spec: {version: v1.33.1}}}}}
    deleted: [2]
    unknown: [delete]
    always: true
- name: a Kustomization waits for one that is suspended
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      hosts/one.yaml: {spec: {dependsOn: [{name: two}]}}
  steps:
  - edit: {hosts/two.yaml: {spec: {suspend: true}}}
    deleted: [0]
  - edit: {c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {hosts/two.yaml: {spec: {suspend: null}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: 'the mark is set by hand on an object with ssa: IfNotPresent'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
  steps:
  - edit: {c/cluster.yaml: null}
    by_hand:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
    may: 2
- name: 'the path follows the cluster, which has the mark'
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/web.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/infra.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
      c/small.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
  - move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml}
    edit: {hosts/one.yaml: {spec: {path: e}}}
    deleted: [0]
- name: force is turned off first
  base:
    edit:
      hosts/two.yaml: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: two, namespace: flux-system}, spec: {interval: 1h, path: d, prune: true, sourceRef: {kind: GitRepository, name: git, namespace: flux-system}}}
      hosts/one.yaml: {spec: {force: true}}
  steps:
  - edit: {hosts/one.yaml: {spec: {force: false}}}
    deleted: [0]
  - edit: {c/web.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [0]
- name: 'the mark does not reach an object with reconcile: disabled'
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled, kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null}
    deleted: [2]
- name: 'the mark does not reach an object with ssa: Ignore'
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore, kustomize.toolkit.fluxcd.io/prune: disabled}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null}
    deleted: [2]
