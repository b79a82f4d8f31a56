start:
  edit:
    top/root.yaml: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app-root, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: hosts}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}
    hosts/set.yaml: {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: app-set, namespace: argocd}, spec: {generators: [{list: {elements: [{name: one, folder: c}, {name: two, folder: d}]}}], template: {metadata: {name: 'app-{{name}}'}, spec: {project: default, source: {repoURL: 'https://git.example.com/platform/fleet.git', path: '{{folder}}'}, destination: {server: 'https://kubernetes.default.svc', namespace: fleet}, syncPolicy: {automated: {prune: true}}}}}}
cases:
- name: an element goes
  steps:
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [2]
    always: true
- name: the ApplicationSet goes
  steps:
  - edit: {hosts/set.yaml: null}
    deleted: [2]
- name: an element is renamed
  steps:
  - edit:
      hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: new, folder: c}, {name: two, folder: d}]}}]}}
    deleted: [2]
- name: the ApplicationSet is renamed
  steps:
  - edit: {hosts/set.yaml: {metadata: {name: app-newset}}}
    deleted: [2]
- name: a folder is renamed under the git generator
  base:
    move: {c: clusters/one}
    edit:
      hosts/set.yaml: {spec: {generators: [{git: {repoURL: 'https://git.example.com/platform/fleet.git', revision: HEAD, directories: [{path: clusters/*}]}}], template: {metadata: {name: 'app-{{path.basename}}'}, spec: {source: {path: '{{path}}'}}}}}
  steps:
  - move: {clusters/one: clusters/new}
    deleted: [2]
    always: true
- name: 'resources are preserved first, and the folder is renamed'
  base:
    move: {c: clusters/one}
    edit:
      hosts/set.yaml: {spec: {generators: [{git: {repoURL: 'https://git.example.com/platform/fleet.git', revision: HEAD, directories: [{path: clusters/*}]}}], template: {metadata: {name: 'app-{{path.basename}}'}, spec: {source: {path: '{{path}}'}}}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}
    deleted: [0]
  - move: {clusters/one: clusters/new}
    deleted: [0]
    always: true
- name: 'resources are preserved first, and an element goes'
  steps:
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [0]
- name: 'resources are preserved first, and the ApplicationSet goes'
  steps:
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: null}
    deleted: [0]
- name: 'resources are preserved first, and the ApplicationSet is renamed'
  steps:
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {metadata: {name: app-newset}}}
    deleted: [0]
- name: they are preserved too late
  steps:
  - edit:
      hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}, generators: [{list: {elements: [{name: two, folder: d}]}}]}}
    deleted: [2]
- name: the template's own finalizer beats preserving
  base:
    edit:
      hosts/set.yaml: {spec: {template: {metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [2]
    always: true
- name: the template's finalizer is taken off as well
  base:
    edit:
      hosts/set.yaml: {spec: {template: {metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}}}}
  steps:
  - edit:
      hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}, template: {metadata: {finalizers: null}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [0]
- name: preserving reaches no Application under create-delete
  base:
    edit: {hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-delete}}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [2]
    always: true
- name: a templatePatch keeps the finalizer
  base:
    edit:
      hosts/set.yaml: {spec: {goTemplate: true, templatePatch: 'metadata: {labels: {a: b}}', template: {metadata: {name: 'app-{{.name}}'}, spec: {source: {path: '{{.folder}}'}}}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [2]
- name: 'create-only keeps an Application, until it is sync again'
  base:
    edit: {hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: sync}}}}
    deleted: [2]
    unknown: [delete]
- name: create-only comes with the removal
  steps:
  - edit:
      hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}, generators: [{list: {elements: [{name: two, folder: d}]}}]}}
    deleted: [0]
- name: create-only comes with a renamed folder
  base:
    move: {c: clusters/one}
    edit:
      hosts/set.yaml: {spec: {generators: [{git: {repoURL: 'https://git.example.com/platform/fleet.git', revision: HEAD, directories: [{path: clusters/*}]}}], template: {metadata: {name: 'app-{{path.basename}}'}, spec: {source: {path: '{{path}}'}}}}}
  steps:
  - move: {clusters/one: clusters/new}
    edit: {hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}}}}
    deleted: [2]
- name: create-only does not outlive its set
  base:
    edit: {hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}}}}
  steps:
  - edit: {hosts/set.yaml: null}
    deleted: [0, 0]
    may: 2
    always: true
- name: a set with a finalizer is pruned in the foreground
  base:
    edit:
      hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}}, metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}}
  steps:
  - edit: {hosts/set.yaml: null}
    deleted: [0]
    may: 2
- name: a set with a finalizer is pruned in the background
  base:
    edit:
      hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}}, metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}}
      top/root.yaml: {spec: {syncPolicy: {syncOptions: [PrunePropagationPolicy=background]}}}
  steps:
  - edit: {hosts/set.yaml: null}
    deleted: [0]
- name: a set with a finalizer goes with its parent
  base:
    edit:
      hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}}, metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}}
      top/root.yaml: {spec: {syncPolicy: {syncOptions: [PrunePropagationPolicy=background]}}}
  steps:
  - edit: {top/root.yaml: null}
    deleted: [0]
    may: 2
- name: a set with a finalizer deletes in reverse order
  base:
    edit:
      hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-update}, strategy: {type: RollingSync, deletionOrder: Reverse, rollingSync: {steps: [{matchExpressions: []}]}}}, metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}}
      top/root.yaml: {spec: {syncPolicy: {syncOptions: [PrunePropagationPolicy=background]}}}
  steps:
  - edit: {hosts/set.yaml: null}
    deleted: [0]
    may: 2
    always: true
- name: a set is pruned with the orphan policy
  base:
    edit: {top/root.yaml: {spec: {syncPolicy: {syncOptions: [PrunePropagationPolicy=orphan]}}}}
  steps:
  - edit: {hosts/set.yaml: null}
    deleted: [0]
- name: 'create-only holds an edit back, until it is sync again'
  base:
    copy: {c: e}
    edit:
      hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}}}
      e/web.yaml: {spec: {template: {spec: {version: v1.33.2}}}}
  steps:
  - edit:
      hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: one, folder: e}, {name: two, folder: d}]}}]}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: sync}}}}
    deleted: [0]
    rolled: [web]
    unknown: [rollout]
- name: the generator's pattern follows the folders
  base:
    move: {c: clusters/one}
    edit:
      hosts/set.yaml: {spec: {generators: [{git: {repoURL: 'https://git.example.com/platform/fleet.git', revision: HEAD, directories: [{path: clusters/*}]}}], template: {metadata: {name: 'app-{{path.basename}}'}, spec: {source: {path: '{{path}}'}}}}}
  steps:
  - move: {clusters: sites}
    edit:
      hosts/set.yaml: {spec: {generators: [{git: {repoURL: 'https://git.example.com/platform/fleet.git', revision: HEAD, directories: [{path: sites/*}]}}]}}
    deleted: [2]
- name: ignoreApplicationDifferences keeps the finalizer
  base:
    edit:
      hosts/set.yaml: {spec: {ignoreApplicationDifferences: [{jsonPointers: [/metadata/finalizers]}]}}
  steps:
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [2]
- name: create-only does not outlive a deletion in the background
  base:
    edit:
      hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-only}}}
      top/root.yaml: {spec: {syncPolicy: {syncOptions: [PrunePropagationPolicy=background]}}}
  steps:
  - edit: {hosts/set.yaml: null}
    deleted: [2]
    always: true
- name: the template's finalizer is taken off under a parent that replaces
  base:
    edit:
      top/root.yaml: {spec: {syncPolicy: {syncOptions: [Replace=true]}}}
      hosts/set.yaml: {spec: {template: {metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}}, syncPolicy: {preserveResourcesOnDeletion: true}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {template: {metadata: {finalizers: null}}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [2]
    always: true
- name: the template gets Delete=false under a parent that replaces
  base:
    edit: {top/root.yaml: {spec: {syncPolicy: {syncOptions: [Replace=true]}}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {template: {spec: {syncPolicy: {syncOptions: [Delete=false]}}}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [0]
    always: true
- name: the finalizer is taken off by hand under create-delete
  base:
    edit: {hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-delete}}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    by_hand: {app-one: {metadata: {finalizers: null}}}
    deleted: [0]
    may: 2
- name: Delete=false reaches no Application under create-delete
  base:
    edit: {hosts/set.yaml: {spec: {syncPolicy: {applicationsSync: create-delete}}}}
  steps:
  - edit: {hosts/set.yaml: {spec: {template: {spec: {syncPolicy: {syncOptions: [Delete=false]}}}}}}
    deleted: [0]
  - edit: {hosts/set.yaml: {spec: {generators: [{list: {elements: [{name: two, folder: d}]}}]}}}
    deleted: [2]
