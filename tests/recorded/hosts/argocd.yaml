start:
  edit:
    top/root.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-root, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: hosts}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
    hosts/one.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-one, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: c}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
cases:
- name: a cluster leaves its Application
  steps:
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [2]
    always: true
- name: only a MachineDeployment leaves
  steps:
  - edit: {c/web.yaml: null}
    deleted: [0]
    may: 2
    always: true
- name: Prune=false is merged first
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/infra.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/small.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [0]
    always: true
- name: Prune=false is on all but the Cluster
  base:
    edit:
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/infra.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/small.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
  steps:
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [2]
- name: Prune=false is on the Cluster alone
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
  steps:
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [0]
    may: 2
- name: 'the Application gets Prune=false first, and loses it later'
  steps:
  - edit: {hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Prune=false]}}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {syncPolicy: {syncOptions: []}}}}
    deleted: [0]
    unknown: [delete]
- name: Prune=false comes with the removal
  steps:
  - edit:
      hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Prune=false]}}}
      c/cluster.yaml: null
      c/web.yaml: null
      c/infra.yaml: null
      c/small.yaml: null
    deleted: [2]
- name: Delete=false does not stop pruning
  base:
    edit: {hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Delete=false]}}}}
  steps:
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [2]
- name: Helm's keep does not stop pruning
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      c/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      c/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      c/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
  steps:
  - edit: {c/cluster.yaml: null, c/web.yaml: null, c/infra.yaml: null, c/small.yaml: null}
    deleted: [2]
- name: pruning with the orphan policy
  base:
    edit: {hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [PrunePropagationPolicy=orphan]}}}}
  steps:
  - edit: {c/cluster.yaml: null}
    deleted: [2]
- name: an Application goes with its finalizer
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [2]
    always: true
- name: it has the background finalizer
  base:
    edit:
      hosts/one.yaml: {metadata: {finalizers: [resources-finalizer.argocd.argoproj.io/background]}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [2]
- name: the finalizer is taken off first
  steps:
  - edit: {hosts/one.yaml: {metadata: {finalizers: null}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
    always: true
- name: it is taken off by a server-side apply
  base:
    edit: {top/root.yaml: {spec: {syncPolicy: {syncOptions: [ServerSideApply=true]}}}}
  steps:
  - edit: {hosts/one.yaml: {metadata: {finalizers: null}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: Prune=false does not stop a cascade
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/infra.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/small.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [2]
    always: true
- name: Delete=false on the objects stops it
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
      c/infra.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
      c/small.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: Delete=false on the Application stops it
  steps:
  - edit: {hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Delete=false]}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
    always: true
- name: Helm's keep stops it
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      c/web.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      c/infra.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
      c/small.yaml: {metadata: {annotations: {helm.sh/resource-policy: keep}}}
  steps:
  - edit: {hosts/one.yaml: null}
    deleted: [0]
- name: an Application with only workers goes
  base:
    move: {c/web.yaml: d/web.yaml}
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
  steps:
  - edit: {hosts/two.yaml: null}
    deleted: [0]
    may: 2
- name: the parent goes
  steps:
  - edit: {top/root.yaml: null}
    deleted: [2]
- name: the parent spares the Application
  base:
    edit:
      hosts/one.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
  steps:
  - edit: {top/root.yaml: null}
    deleted: [0]
- name: the parent is renamed
  steps:
  - edit: {top/root.yaml: {metadata: {name: app-top}}}
    deleted: [2]
    always: true
- name: a parent that delivers itself drops its own file
  base:
    copy: {top/root.yaml: hosts/root.yaml}
  steps:
  - edit: {hosts/root.yaml: null}
    deleted: [0]
    may: 2
    always: true
- name: an Application is renamed
  steps:
  - edit: {hosts/one.yaml: {metadata: {name: app-new}}}
    deleted: [2]
    always: true
- name: it is renamed without its finalizer
  steps:
  - edit: {hosts/one.yaml: {metadata: {finalizers: null}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {metadata: {name: app-new}}}
    deleted: [0]
- name: it is renamed under Delete=false
  steps:
  - edit: {hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Delete=false]}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {metadata: {name: app-new}}}
    deleted: [0]
    always: true
- name: an Application moves to another parent
  base:
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
  steps:
  - move: {hosts/one.yaml: d/one.yaml}
    deleted: [2]
- name: a cluster moves to another Application
  base:
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
  steps:
  - move: {c/cluster.yaml: d/cluster.yaml, c/web.yaml: d/web.yaml, c/infra.yaml: d/infra.yaml, c/small.yaml: d/small.yaml}
    deleted: [2]
    always: true
- name: it moves under Prune=false
  base:
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/infra.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/small.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
    deleted: [0]
  - move: {c/cluster.yaml: d/cluster.yaml, c/web.yaml: d/web.yaml, c/infra.yaml: d/infra.yaml, c/small.yaml: d/small.yaml}
    deleted: [0]
- name: the folder is renamed with the path
  steps:
  - move: {c: e}
    edit: {hosts/one.yaml: {spec: {source: {path: e}}}}
    deleted: [0]
- name: 'the path follows the cluster, and the old folder stays'
  steps:
  - move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml}
    edit: {hosts/one.yaml: {spec: {source: {path: e}}}}
    deleted: [2]
    always: true
- name: 'the path follows the cluster, and the old folder holds no object'
  base:
    edit: {c/README.md: 'Clusters

      '}
  steps:
  - move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml, c/note.yaml: e/note.yaml}
    edit: {hosts/one.yaml: {spec: {source: {path: e}}}}
    deleted: [0]
- name: the cluster moves into a subfolder as recurse is set
  steps:
  - move: {c/cluster.yaml: c/shop/cluster.yaml, c/web.yaml: c/shop/web.yaml, c/infra.yaml: c/shop/infra.yaml, c/small.yaml: c/shop/small.yaml}
    edit: {hosts/one.yaml: {spec: {source: {directory: {recurse: true}}}}}
    deleted: [2]
- name: Force and Replace recreate
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: 'Force=true,Replace=true'}}}
    deleted: [2]
    always: true
- name: Force on the object and Replace on the Application
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Force=true}}}
  steps:
  - edit:
      hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Replace=true]}}}
      c/note.yaml: {data: {text: b}}
    deleted: [0]
    may: 2
    always: true
- name: Replace takes the place of Force
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Force=true}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Replace=true}}}
    deleted: [2]
- name: both are taken off in Git alone
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: 'Force=true,Replace=true'}}}
  steps:
  - edit: {c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: null}}}}
    deleted: [0]
    may: 2
    always: true
- name: Replace alone updates
  steps:
  - edit:
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Replace=true}}, spec: {template: {spec: {version: v1.33.2}}}}
    deleted: [0]
    rolled: [web]
- name: Force on the Application is not read
  steps:
  - edit:
      hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Force=true]}}}
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Replace=true}}, spec: {template: {spec: {version: v1.33.2}}}}
    deleted: [0]
    rolled: [web]
- name: a forced object is refused
  base:
    edit: {c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Force=true}}}}
  steps:
  - edit: {c/web.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [2]
    always: true
- name: a Cluster becomes a hook
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: Sync}}}
      c/note.yaml: {data: {text: b}}
    deleted: [2]
    always: true
- name: 'a Cluster is a hook, and something else changes'
  base:
    edit: {c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: Sync}}}}
  steps:
  - edit: {c/note.yaml: {data: {text: b}}}
    deleted: [2]
- name: the hook Skip holds an edit back
  steps:
  - edit:
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: Skip}}, spec: {template: {spec: {version: v1.33.2}}}}
    deleted: [0]
- name: the hook Skip does not stop pruning
  steps:
  - edit: {c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: Skip}}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null}
    deleted: [2]
- name: the Namespace goes
  base:
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
      d/namespace.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
  steps:
  - edit: {d/namespace.yaml: null}
    deleted: [2]
    always: true
- name: the Namespace is spared
  base:
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
      d/namespace.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
  steps:
  - edit:
      d/namespace.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
    deleted: [0]
  - edit: {d/namespace.yaml: null}
    deleted: [0]
- name: the Application of the Namespace is renamed
  base:
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
      d/namespace.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
  steps:
  - edit: {hosts/two.yaml: {metadata: {name: app-new}}}
    deleted: [2]
- name: ignoreDifferences alone holds nothing back
  base:
    edit:
      hosts/one.yaml: {spec: {ignoreDifferences: [{group: cluster.x-k8s.io, kind: MachineDeployment, jsonPointers: [/spec/template/spec/version]}]}}
  steps:
  - edit: {c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
    missed: 'The edit starts no sync, and the plan is that of the next one.'
- name: 'it is respected, until the path is taken out'
  base:
    edit:
      hosts/one.yaml: {spec: {ignoreDifferences: [{group: cluster.x-k8s.io, kind: MachineDeployment, jsonPointers: [/spec/template/spec/version]}], syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}}}
  steps:
  - edit: {c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {spec: {ignoreDifferences: null}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: 'an Application has skip-reconcile, and loses it'
  steps:
  - edit: {hosts/one.yaml: {metadata: {annotations: {argocd.argoproj.io/skip-reconcile: 'true'}}}}
    deleted: [0]
  - edit: {c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: {metadata: {annotations: {argocd.argoproj.io/skip-reconcile: null}}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: a refusal in an earlier wave
  base:
    copy: {c/web.yaml: c/batch.yaml}
    edit:
      c/batch.yaml: {metadata: {name: batch, annotations: {argocd.argoproj.io/sync-wave: '-1'}}, spec: {replicas: 3, selector: {matchLabels: {pool: batch}}, template: {metadata: {labels: {pool: batch}}}}}
  steps:
  - edit:
      c/batch.yaml: {spec: {template: {spec: {version: newest}}}}
      c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}
    deleted: [0]
- name: Force is taken off in the cluster as well
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: 'Force=true,Replace=true'}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: null}}}
      c/note.yaml: {data: {text: b}}
    by_hand: {c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: null}}}}
    deleted: [0]
    may: 2
- name: an Application has Force and Replace
  steps:
  - edit:
      hosts/one.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: 'Force=true,Replace=true'}}}
    deleted: [2]
- name: 'the old folder holds no object, and the Application may be empty'
  base:
    edit:
      c/README.md: 'Clusters

    '
      hosts/one.yaml: {spec: {syncPolicy: {automated: {allowEmpty: true}}}}
  steps:
  - move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml, c/note.yaml: e/note.yaml}
    edit: {hosts/one.yaml: {spec: {source: {path: e}}}}
    deleted: [2]
- name: the path follows the cluster under Prune=false
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/infra.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
      c/small.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}
    deleted: [0]
  - move: {c/cluster.yaml: e/cluster.yaml, c/web.yaml: e/web.yaml, c/infra.yaml: e/infra.yaml, c/small.yaml: e/small.yaml}
    edit: {hosts/one.yaml: {spec: {source: {path: e}}}}
    deleted: [0]
- name: the finalizer is taken off under a parent that replaces
  base:
    edit: {top/root.yaml: {spec: {syncPolicy: {syncOptions: [Replace=true]}}}}
  steps:
  - edit: {hosts/one.yaml: {metadata: {finalizers: null}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [2]
    always: true
- name: Delete=false arrives under a parent that replaces
  base:
    edit: {top/root.yaml: {spec: {syncPolicy: {syncOptions: [Replace=true]}}}}
  steps:
  - edit: {hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Delete=false]}}}}
    deleted: [0]
  - edit: {hosts/one.yaml: null}
    deleted: [0]
    always: true
- name: 'both are taken off in Git alone, and something else changes later'
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: 'Force=true,Replace=true'}}}
  steps:
  - edit: {c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: null}}}}
    deleted: [0]
    may: 2
  - edit: {c/note.yaml: {data: {text: b}}}
    deleted: [2]
    missed: Only the live object has the options.
- name: Force is taken off first
  base:
    edit: {c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Force=true}}}}
  steps:
  - edit: {c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: null}}}}
    deleted: [0]
  - edit: {c/web.yaml: {spec: {template: {spec: {version: newest}}}}}
    deleted: [0]
- name: a cluster leaves nothing behind in its Application
  base:
    edit: {c/README.md: 'Clusters

      '}
  steps:
  - edit:
      c/cluster.yaml: null
      c/web.yaml: null
      c/infra.yaml: null
      c/small.yaml: null
      c/note.yaml: null
    deleted: [0]
    may: 2
    always: true
- name: ignoreDifferences lets an edit through when something else starts a sync
  base:
    edit:
      hosts/one.yaml: {spec: {ignoreDifferences: [{group: cluster.x-k8s.io, kind: MachineDeployment, jsonPointers: [/spec/template/spec/version]}]}}
  steps:
  - edit:
      c/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}
      c/note.yaml: {data: {text: b}}
    deleted: [0]
    rolled: [web]
- name: 'Replace comes to the Application of a forced object, and something changes later'
  base:
    edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Force=true}}}
  steps:
  - edit: {hosts/one.yaml: {spec: {syncPolicy: {syncOptions: [Replace=true]}}}}
    deleted: [0]
    may: 2
  - edit: {c/note.yaml: {data: {text: b}}}
    deleted: [2]
- name: Delete=false comes with the removal of the Application
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
      c/web.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
      c/infra.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
      c/small.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: Delete=false}}}
      hosts/one.yaml: null
    deleted: [0]
    may: 2
    always: true
- name: the Application of the Namespace is renamed under Delete=false
  base:
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
      d/namespace.yaml: {apiVersion: v1, kind: Namespace, metadata: {name: fleet}}
  steps:
  - edit:
      d/namespace.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: 'Prune=false,Delete=false'}}}
    deleted: [0]
  - edit: {hosts/two.yaml: {metadata: {name: app-new}}}
    deleted: [0]
- name: an Application with both marks moves to another parent
  base:
    edit:
      hosts/two.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-two, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: d}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
  steps:
  - edit:
      hosts/one.yaml: {metadata: {annotations: {argocd.argoproj.io/sync-options: 'Prune=false,Delete=false'}}}
    deleted: [0]
  - move: {hosts/one.yaml: d/one.yaml}
    deleted: [0]
- name: a Cluster stops being a hook in Git alone
  base:
    edit: {c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: Sync}}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: null}}}
      c/note.yaml: {data: {text: b}}
    deleted: [0]
- name: a Cluster stops being a hook in the cluster as well
  base:
    edit: {c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: Sync}}}}
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: null}}}
      c/note.yaml: {data: {text: b}}
    by_hand: {c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: null}}}}
    deleted: [0]
- name: Prune=false does not reach an object with the hook Skip
  steps:
  - edit:
      c/cluster.yaml: {metadata: {annotations: {argocd.argoproj.io/hook: Skip, argocd.argoproj.io/sync-options: Prune=false}}}
    deleted: [0]
  - edit: {c/cluster.yaml: null}
    deleted: [2]
