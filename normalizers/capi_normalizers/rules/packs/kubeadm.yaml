format: 1
about: The kubeadm bootstrap and control plane providers. Sources are in kubernetes-sigs/cluster-api.
define:
  planes: &planes
    controlplane.cluster.x-k8s.io/KubeadmControlPlane: spec
    controlplane.cluster.x-k8s.io/KubeadmControlPlaneTemplate: spec.template.spec
  configs: &configs
    bootstrap.cluster.x-k8s.io/KubeadmConfig: spec
    bootstrap.cluster.x-k8s.io/KubeadmConfigTemplate: spec.template.spec
    controlplane.cluster.x-k8s.io/KubeadmControlPlane: spec.kubeadmConfigSpec
    controlplane.cluster.x-k8s.io/KubeadmControlPlaneTemplate: spec.template.spec.kubeadmConfigSpec
  all: &all
    - bootstrap.cluster.x-k8s.io/{KubeadmConfig,KubeadmConfigTemplate}
    - controlplane.cluster.x-k8s.io/{KubeadmControlPlane,KubeadmControlPlaneTemplate}
  plane: &plane [controlplane.cluster.x-k8s.io/KubeadmControlPlane]
  old: &old {versions: [v1beta1, v1alpha4, v1alpha3]}
  generations: &generations [v1beta1, v1beta2]
  stored: &stored {stored-at: {version: v1beta2}}
  types: &types cluster-api bootstrap/kubeadm/api/v1beta1/kubeadm_types.go
  hook: &hook cluster-api controlplane/kubeadm/internal/webhooks/kubeadm_control_plane.go
  conversion: &conversion cluster-api api/{bootstrap,controlplane}/kubeadm/v1beta1/conversion.go
  up-to-date: &up-to-date cluster-api controlplane/kubeadm UpToDate and PrepareKubeadmConfigsForDiff at v1.14.0
rules:
  - id: kubeadm/zero-values
    type: omitted
    rewrite: always
    kinds: *all
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the trip through Go types adds or drops it.
    source: *types
    cases: [{at: spec, version: v1beta1, live: {files: [{path: a}], users: [{name: a}]},
             noise: {files: [{path: a, append: false}], users: [{name: a}]}, real: {files: [{path: a}], users: [{name: a, lockPassword: false}]}}]
  - id: kubeadm/no-taints
    type: significant
    kinds: *configs
    paths: ["{init,join}Configuration.nodeRegistration.taints"]
    reason: An empty list means no taints, while an absent one means kubeadm's control plane taint.
    source: kubernetes-sigs/cluster-api#7149
    cases: [{at: spec.initConfiguration.nodeRegistration, version: v1beta1, live: {}, real: {taints: []}}]
  - id: kubeadm/zero-retry-period
    type: omitted
    value: 0s
    kinds: *planes
    paths: [remediationStrategy.retryPeriod]
    reason: The trip through Go types adds a retry period of zero, which is the default.
    source: *hook
    cases: [{at: spec.remediationStrategy, version: v1beta1, live: {maxRetry: 1}, noise: {maxRetry: 1, retryPeriod: 0s}, real: {maxRetry: 1, retryPeriod: 1s}}]
  - id: kubeadm/version-prefix
    type: equivalent
    comparator: version-prefix
    rewrite: always
    kinds: *plane
    paths: [spec.version]
    reason: The webhook puts a v before the version. Every patch level counts, since it replaces machines.
    source: *hook
    cases: [{at: spec.version, live: v1.31.4, noise: 1.31.4, real: v1.31.5}]
  - id: kubeadm/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *configs
    paths: &config-durations [clusterConfiguration.apiServer.timeoutForControlPlane, joinConfiguration.discovery.timeout, "initConfiguration.bootstrapTokens[*].ttl"]
    when: *old
    reason: A duration comes back in Go's spelling. A flag that looks like one is plain text.
    source: *types
    cases: [{at: spec.clusterConfiguration.apiServer, live: {timeoutForControlPlane: 2m0s, extraArgs: {t: 2m0s}},
             noise: {timeoutForControlPlane: 2m, extraArgs: {t: 2m0s}}, real: {timeoutForControlPlane: 2m, extraArgs: {t: 2m}}}]
  - id: kubeadm/control-plane-durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *planes
    paths: &plane-durations ["machineTemplate.node{Drain,VolumeDetach,Deletion}Timeout", "remediationStrategy.{retryPeriod,minHealthyPeriod}"]
    when: *old
    reason: A duration comes back in Go's spelling.
    source: *hook
    cases: [{at: spec.machineTemplate.nodeDrainTimeout, live: 10m0s, noise: 10m, real: 10s}]
  - id: kubeadm/whole-seconds
    type: equivalent
    comparator: whole-seconds
    kinds: *planes
    paths: *plane-durations
    when: {versions: [v1beta1], test: *stored}
    reason: v1beta2 stores whole seconds.
    source: *conversion
    cases: [{at: spec, live_version: v1beta2, live: {remediation: {retryPeriodSeconds: 1}},
             noise: {remediationStrategy: {retryPeriod: 1.5s}}, real: {remediationStrategy: {retryPeriod: 2s}}}]
  - id: kubeadm/timestamps
    type: equivalent
    comparator: timestamp
    rewrite: always
    kinds: {<<: *configs, "controlplane.cluster.x-k8s.io/{KubeadmControlPlane}": spec}
    paths: [rolloutAfter, rollout.after, "initConfiguration.bootstrapTokens[*].expires"]
    reason: A time comes back in UTC.
    source: *types
    cases: [{kind: controlplane.cluster.x-k8s.io/KubeadmControlPlane, at: spec.rollout.after, live: "2026-01-01T09:00:00Z",
             noise: "2026-01-01T10:00:00+01:00", real: "2026-01-01T10:00:00Z"}]
  - id: kubeadm/reference-version
    type: equivalent
    comparator: api-group
    kinds: *plane
    paths: [spec.machineTemplate.infrastructureRef.apiVersion]
    reason: The controller moves a reference to the highest version in the provider's contract label.
    source: "kubernetes-sigs/cluster-api#2774, #12764"
    cases: [{at: spec.machineTemplate.infrastructureRef.apiVersion, version: v1beta1, live: a.io/v1beta2, noise: a.io/v1beta1, real: b.io/v1beta2}]
  - id: kubeadm/reference-namespace
    type: filled
    kinds: *plane
    defaults: {spec.machineTemplate.infrastructureRef.namespace: "${metadata.namespace}"}
    reason: The webhook fills in the object's own namespace.
    source: *hook
    cases: [{at: spec.machineTemplate.infrastructureRef, version: v1beta1, live: {namespace: fleet}, noise: {}, real: {namespace: other}}]
  - id: kubeadm/config-defaults
    type: filled
    kinds: *configs
    defaults: {format: cloud-config, "{init,join}Configuration.nodeRegistration.imagePullPolicy": IfNotPresent}
    reason: Up to v1.10 the webhook fills in these defaults, and older objects keep them.
    source: cluster-api bootstrap/kubeadm/api/v1beta1/kubeadmconfig_types.go
    cases: [{at: spec.format, live: cloud-config, noise: "", real: ignition}]
  - id: kubeadm/control-plane-defaults
    type: filled
    kinds: *plane
    defaults:
      spec.replicas: 1
      spec.{rolloutStrategy,rollout.strategy}.type: RollingUpdate
      spec.{rolloutStrategy,rollout.strategy}.rollingUpdate.maxSurge: 1
    reason: The webhook defaults to one machine, and to adding one before it removes one.
    source: *hook
    cases: [{at: spec.replicas, live: 1, applied: 1, noise: null, real_live: 3, real_applied: 3, real: null}]
  - id: kubeadm/argument-order
    type: keyed
    order: kept
    kinds: *configs
    paths: ["clusterConfiguration.{apiServer,controllerManager,scheduler,etcd.local}.extraArgs", "{init,join}Configuration.nodeRegistration.kubeletExtraArgs"]
    when: {versions: [v1beta2], test: unconverted}
    reason: Flags are passed in order, and the controllers replace machines over a new order.
    source: *up-to-date
    cases: [{at: spec.clusterConfiguration.apiServer.extraArgs, live: [{name: a, value: "1"}, {name: b, value: "2"}],
             real: [{name: b, value: "2"}, {name: a, value: "1"}]}]
  - id: kubeadm/join-token
    type: filled
    kinds: [bootstrap.cluster.x-k8s.io/KubeadmConfig]
    paths: ["spec.joinConfiguration.discovery.bootstrapToken.{token,apiServerEndpoint,caCertHashes}"]
    reason: The bootstrap controller fills in how to join, and rotates the token.
    source: cluster-api kubeadmconfig_controller.go
    cases: [{at: spec.joinConfiguration.discovery.bootstrapToken.apiServerEndpoint, live: a, noise: "", real: b}]

  - id: kubeadm/v1beta2-control-plane
    type: moved
    between: *generations
    kinds: *planes
    paths:
      - {old: "machineTemplate.{infrastructureRef,readinessGates,taints}", new: "machineTemplate.spec.{infrastructureRef,readinessGates,taints}"}
      - old: "{rolloutAfter,rolloutBefore,rolloutStrategy,machineNamingStrategy,remediationStrategy.maxRetry}"
        new: "{rollout.after,rollout.before,rollout.strategy,machineNaming,remediation.maxRetry}"
    reason: v1beta2 renames these fields.
    source: *conversion
    cases: [{at: spec, live: {remediation: {maxRetry: 2}}, noise: {remediationStrategy: {maxRetry: 2}}, real: {remediationStrategy: {maxRetry: 3}}}]
  - id: kubeadm/v1beta2-control-plane-seconds
    type: moved
    between: *generations
    convert: seconds
    kinds: *planes
    paths:
      - {old: "machineTemplate.node{Drain,VolumeDetach,Deletion}Timeout", new: "machineTemplate.spec.deletion.node{Drain,VolumeDetach,Deletion}TimeoutSeconds"}
      - {old: "remediationStrategy.{retryPeriod,minHealthyPeriod}", new: "remediation.{retryPeriod,minHealthyPeriod}Seconds"}
    reason: v1beta2 holds these times as seconds.
    source: *conversion
    cases: [{at: spec.machineTemplate, live: {spec: {deletion: {nodeDrainTimeoutSeconds: 600}}}, noise: {nodeDrainTimeout: 10m}, real: {nodeDrainTimeout: 10s}}]
  - id: kubeadm/v1beta2-reference
    type: moved
    between: *generations
    convert: api-group
    kinds: *plane
    paths: [{old: spec.machineTemplate.infrastructureRef.apiVersion, new: spec.machineTemplate.spec.infrastructureRef.apiGroup}]
    reason: A v1beta2 reference holds a group and no version.
    source: *conversion
    cases: [{at: spec.machineTemplate, live: {spec: {infrastructureRef: {apiGroup: a.io}}}, noise: {infrastructureRef: {apiVersion: a.io/v1}},
             real: {infrastructureRef: {apiVersion: b.io/v1}}}]
  - id: kubeadm/v1beta2-reference-namespace
    type: omitted
    kinds: {controlplane.cluster.x-k8s.io/KubeadmControlPlane: "spec.machineTemplate.{,spec.}infrastructureRef"}
    paths: [namespace]
    value: ${metadata.namespace}
    when: {test: converted}
    reason: A v1beta2 reference holds no namespace, since it is always the object's own.
    source: *conversion
    cases: [{at: spec.machineTemplate, version: v1beta1, live_version: v1beta2, live: {spec: {infrastructureRef: {name: a}}},
             noise: {infrastructureRef: {name: a, namespace: fleet}}, real: {infrastructureRef: {name: a, namespace: other}}}]
  - id: kubeadm/v1beta2-arguments
    type: moved
    between: *generations
    convert: name-value-list
    kinds: *configs
    paths:
      - {old: &component "clusterConfiguration.{apiServer,controllerManager,scheduler,etcd.local}.extraArgs", new: *component}
      - {old: &kubelet "{init,join}Configuration.nodeRegistration.kubeletExtraArgs", new: *kubelet}
    reason: v1beta2 holds flags as a list of names and values.
    source: *conversion
    cases: [{at: spec.clusterConfiguration.scheduler.extraArgs, live: [{name: a, value: "1"}], noise: {a: "1"},
             real_live: [{name: a, value: "1"}, {name: a, value: "2"}], real: {a: "1"}}]
  - id: kubeadm/v1beta2-seconds
    type: moved
    between: *generations
    convert: seconds
    kinds: *configs
    paths:
      - {old: clusterConfiguration.apiServer.timeoutForControlPlane, new: initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds}
      - {old: clusterConfiguration.apiServer.timeoutForControlPlane, new: joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds}
      - {old: joinConfiguration.discovery.timeout, new: joinConfiguration.timeouts.tlsBootstrapSeconds}
      - {old: "initConfiguration.bootstrapTokens[*].ttl", new: "initConfiguration.bootstrapTokens[*].ttlSeconds"}
    reason: v1beta2 holds these times as seconds.
    source: *conversion
    cases: [{at: spec.joinConfiguration, live: {timeouts: {tlsBootstrapSeconds: 60}}, noise: {discovery: {timeout: 1m}}, real: {discovery: {timeout: 1s}}}]
  - id: kubeadm/v1beta2-reference-details
    type: omitted
    kinds: {controlplane.cluster.x-k8s.io/KubeadmControlPlane: spec.machineTemplate.infrastructureRef}
    paths: ["{uid,resourceVersion,fieldPath}"]
    value: ${*}
    when: {test: *stored}
    reason: A v1beta2 reference names its object by kind and name alone.
    source: *conversion
    cases: [{at: spec.machineTemplate, version: v1beta1, live_version: v1beta2, live: {spec: {infrastructureRef: {name: a}}},
             noise: {infrastructureRef: {name: a, uid: b}}, real: {infrastructureRef: {name: b, uid: b}}}]
  - id: kubeadm/v1beta2-gone
    type: omitted
    kinds: *configs
    paths: ["clusterConfiguration.{networking,networking.*,clusterName}"]
    value: ${*}
    when: {test: *stored}
    reason: v1beta2 does not store this field. kubeadm gets the Cluster's own name and its spec.clusterNetwork.
    source: *conversion
    cases: [{at: spec.clusterConfiguration, version: v1beta1, live_version: v1beta2, noise: {clusterName: a}, real: {imageRepository: a}}]
  - id: kubeadm/v1beta2-versions
    type: omitted
    kinds: *configs
    paths: [clusterConfiguration.kubernetesVersion, "{cluster,init,join}Configuration.{apiVersion,kind}"]
    value: ${*}
    when: {test: *stored}
    reason: v1beta2 does not store this field. It follows from the Kubernetes version of the machine.
    source: *conversion
    cases: [{at: spec.clusterConfiguration, version: v1beta1, live_version: v1beta2, noise: {kubernetesVersion: v1.33.1}, real: {imageRepository: a}}]
  - id: kubeadm/v1beta2-retry-join
    type: omitted
    kinds: *configs
    paths: [useExperimentalRetryJoin]
    value: ${*}
    when: {test: *stored}
    reason: v1beta2 does not store this field. kubeadm retries a join by itself.
    source: *conversion
    cases: [{at: spec, version: v1beta1, live_version: v1beta2, live: {}, noise: {useExperimentalRetryJoin: true}, real: {verbosity: 5}}]
  - id: kubeadm/v1beta2-strategy-type
    type: filled
    kinds: [controlplane.cluster.x-k8s.io/KubeadmControlPlaneTemplate]
    defaults: {spec.template.spec.rolloutStrategy.type: RollingUpdate}
    when: {test: *stored}
    reason: v1beta2 requires a strategy's type, so the conversion fills in the only one.
    source: *conversion
    cases: [{at: spec.template.spec, version: v1beta1, live_version: v1beta2, live: {rollout: {strategy: {type: RollingUpdate}}},
             noise: {rolloutStrategy: {type: ""}}, real: {rolloutStrategy: {type: OnDelete}}}]
  - id: kubeadm/v1beta2-empty-structs
    type: omitted
    kinds: *all
    paths: ["spec.**"]
    value: {}
    when: {test: {struct-stored-at: {version: v1beta2}}}
    reason: v1beta2 does not store an empty struct.
    source: *conversion
    cases: [{at: spec, version: v1beta1, live_version: v1beta2, live: {}, noise: {ntp: {}}, real: {ntp: {enabled: false}}}]

  - id: kubeadm/control-plane-rollout
    type: impact
    effect: rollout
    kinds: *plane
    paths: ["spec.{version,kubeadmConfigSpec}.**", spec.kubeadmConfigSpec.joinConfiguration.discovery.timeout, "spec.machineTemplate.{,spec.}infrastructureRef.**"]
    reason: The control plane's machines are no longer up to date, and may be replaced.
    source: *up-to-date
    cases: [{at: spec.version, live: v1.32.4, real: v1.33.1}]
  - id: kubeadm/control-plane-in-place
    type: impact
    effect: in-place
    kinds: {controlplane.cluster.x-k8s.io/KubeadmControlPlane: spec}
    paths:
      - machineTemplate.{metadata,node*Timeout,readinessGates,taints,spec.deletion,spec.readinessGates,spec.taints}.**
      - "{rolloutStrategy,rollout.strategy,remediation*,machineNaming*}.**"
      - kubeadmConfigSpec.{clusterConfiguration.{dns,apiServer.timeoutForControlPlane},joinConfiguration.discovery}.**
      - kubeadmConfigSpec.{init,join}Configuration.timeouts.controlPlaneComponentHealthCheckSeconds
    reason: This takes effect without replacing a machine.
    source: *up-to-date
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag, live: v1.11.1, real: v1.11.3}]
  - id: kubeadm/empty-join-control-plane
    type: impact
    effect: in-place
    kinds: *plane
    paths: [spec.kubeadmConfigSpec.joinConfiguration.controlPlane]
    when: {test: empty-or-absent}
    reason: The control plane's controller takes an empty controlPlane for none.
    source: *up-to-date
    cases: [{at: spec.kubeadmConfigSpec.joinConfiguration, live: {caCertPath: a}, real: {caCertPath: a, controlPlane: {}}}]
  - id: kubeadm/immutable-cluster-configuration
    type: impact
    effect: immutable
    kinds: *plane
    paths: ["spec.kubeadmConfigSpec.clusterConfiguration.{controlPlaneEndpoint,certificatesDir,caCertificateValidityPeriodDays,networking,clusterName}.**"]
    reason: The webhook refuses the update, since the running cluster depends on this.
    source: *hook
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration.certificatesDir, live: a, real: b}]
  - id: kubeadm/immutable-template
    type: impact
    effect: immutable
    kinds: [controlplane.cluster.x-k8s.io/KubeadmControlPlaneTemplate]
    paths: ["spec.template.spec.**"]
    reason: The template is immutable, so the sync will be refused. Make a template with a new name and move the reference.
    source: cluster-api controlplane/kubeadm/internal/webhooks/kubeadmcontrolplanetemplate.go
    cases: [{at: spec.template.spec.kubeadmConfigSpec.format, live: a, real: b}]
  - id: kubeadm/class-bootstrap-template
    type: impact
    effect: rollout
    kinds: [bootstrap.cluster.x-k8s.io/KubeadmConfigTemplate]
    paths: ["spec.template.**"]
    when: {test: used-by-class}
    reason: A ClusterClass uses this template, so each of its Clusters gets a new copy and may replace machines.
    source: cluster-api reconcile_state.go, reconcileReferencedTemplate
    cases:
      - {at: spec.template.spec.format, live: a, real: b,
         context: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, metadata: {name: a, namespace: fleet},
                    spec: {x: {templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: example}}}}]}
  - id: kubeadm/first-or-later-machines
    type: impact
    effect: rollout
    kinds: *plane
    paths: ["spec.kubeadmConfigSpec.{init,join}Configuration.**"]
    may_roll: true
    reason: It may roll. The machine that founded the cluster stays if only one of initConfiguration and joinConfiguration changes.
    source: *up-to-date
    cases: [{at: spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.name, live: a, real: b}]
  - id: kubeadm/even-control-plane
    type: impact
    effect: refused
    kinds: *plane
    paths: [spec.replicas]
    when: {test: even, unless_desired: {spec.kubeadmConfigSpec.clusterConfiguration.etcd.external: {}}}
    reason: A control plane that runs its own etcd needs an odd number of machines.
    source: &admission cluster-api v1.14.0, controlplane/kubeadm/webhooks/admission
    cases: [{at: spec.replicas, live: 1, real: 2}]
  - id: kubeadm/empty-control-plane
    type: impact
    effect: refused
    kinds: *plane
    paths: [spec.replicas]
    when: {test: {below: {least: "1"}}}
    reason: A control plane needs at least one machine.
    source: *admission
    cases: [{at: spec.replicas, live: 1, real: -1}]
  - id: kubeadm/no-machine-to-spare
    type: impact
    effect: refused
    kinds: *plane
    paths: ["spec.{rolloutStrategy,rollout.strategy}.rollingUpdate.maxSurge", spec.replicas]
    when: {desired: {"spec.{rolloutStrategy,rollout.strategy}.rollingUpdate.maxSurge": [0, "0", "${*}%"], spec.replicas: [null, 1, 2]}}
    reason: With a maxSurge of 0, which any percentage counts as, a control plane needs at least three machines.
    source: *admission
    cases: [{at: spec.rollout.strategy.rollingUpdate.maxSurge, live: 1, real: 0}]
  - id: kubeadm/etcd-moved
    type: impact
    effect: refused
    kinds: *plane
    paths: ["spec.kubeadmConfigSpec.clusterConfiguration.etcd.**"]
    when: {test: {comes-or-goes: {path: spec.kubeadmConfigSpec.clusterConfiguration.etcd.external}}}
    reason: A control plane cannot change between its own etcd and an external one.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration.etcd, live: {}, real: {external: {endpoints: [a]}}}]
  - id: kubeadm/file-twice
    type: impact
    effect: refused
    kinds: *configs
    paths: ["files.**"]
    when: {test: {items-repeat: {field: path}}}
    reason: Two files have the same path.
    source: &bootstrap-admission cluster-api v1.14.0, bootstrap/kubeadm/webhooks/admission
    cases: [{at: spec.files, live: [{path: a}], real: [{path: a}, {path: a}]}]
  - id: kubeadm/two-contents
    type: impact
    effect: refused
    kinds: *configs
    paths: ["files.**"]
    when: {test: {item-has-both: {one: content, other: contentFrom}}}
    reason: A file has either content or contentFrom.
    source: *bootstrap-admission
    cases: [{at: spec.files, live: [{content: a}], real: [{content: a, contentFrom: {secret: {name: a}}}]}]
  - id: kubeadm/two-passwords
    type: impact
    effect: refused
    kinds: *configs
    paths: ["users.**"]
    when: {test: {item-has-both: {one: passwd, other: passwdFrom}}}
    reason: A user has either passwd or passwdFrom.
    source: *bootstrap-admission
    cases: [{at: spec.users, live: [{passwd: a}], real: [{passwd: a, passwdFrom: {secret: {name: a}}}]}]

  - id: kubeadm/cluster-configuration-removed
    type: impact
    effect: refused
    kinds: *plane
    paths: ["spec.kubeadmConfigSpec.clusterConfiguration.**"]
    when: {test: {goes: {path: spec.kubeadmConfigSpec.clusterConfiguration}}}
    reason: A control plane cannot lose its whole clusterConfiguration. Keep one of its fields.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration, live: {imageRepository: a}, applied: {imageRepository: a}, real: null}]

  - id: kubeadm/init-configuration-removed
    type: impact
    effect: refused
    kinds: *plane
    paths: ["spec.kubeadmConfigSpec.initConfiguration.**"]
    when: {test: {goes: {path: spec.kubeadmConfigSpec.initConfiguration}}}
    reason: A control plane cannot lose its whole initConfiguration. Keep one of its fields.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.initConfiguration, live: {skipPhases: [a]}, applied: {skipPhases: [a]}, real: null}]

  - id: kubeadm/join-configuration-removed
    type: impact
    effect: refused
    kinds: *plane
    paths: ["spec.kubeadmConfigSpec.joinConfiguration.**"]
    when: {test: {goes: {path: spec.kubeadmConfigSpec.joinConfiguration}}}
    reason: A control plane cannot lose its whole joinConfiguration. Keep one of its fields.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.joinConfiguration, live: {skipPhases: [a]}, applied: {skipPhases: [a]}, real: null}]

  - id: kubeadm/coredns-lowered
    type: impact
    effect: refused
    kinds: *plane
    paths: [spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag]
    when: {test: lowers-release, unless_desired: {'metadata.annotations["controlplane.cluster.x-k8s.io/skip-coredns"]': "${*}"}}
    reason: CoreDNS cannot be migrated to an earlier version.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag, live: v1.11.3, real: v1.10.1}]

  - id: kubeadm/coredns-not-known
    type: impact
    effect: refused
    kinds: *plane
    paths: [spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag]
    when:
      test:
        release-unlike:
          pattern: '1\.(1\.[34]|2\.[0-6]|[37]\.[01]|4\.0|5\.[0-2]|6\.[0-79]|8\.[03-7]|(9|12)\.[0-4]|10\.[01]|11\.[0134]|13\.[0-2]|14\.[0-46])'
      unless_desired: {'metadata.annotations["controlplane.cluster.x-k8s.io/skip-coredns"]': "${*}"}
    reason: Cluster API v1.14.0 can migrate CoreDNS only between the releases that it knows, of which the last is 1.14.6.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag, live: v1.11.1, real: v1.11.2}]

  - id: kubeadm/bad-machine-name
    type: impact
    effect: refused
    kinds: *planes
    paths: ["{machineNaming,machineNamingStrategy}.template"]
    when: {test: {bad-machine-name: {holder: kubeadmControlPlane}}}
    reason: The template may read only .cluster.name, .kubeadmControlPlane.name and .random, and must give a valid name.
    source: *admission
    cases: [{at: spec.machineNaming.template, real: "CP-{{ .random }}"}]

  - id: kubeadm/coredns-tag
    type: impact
    effect: refused
    kinds: *planes
    paths: [kubeadmConfigSpec.clusterConfiguration.dns.imageTag]
    when: {test: {unlike: {pattern: "v?[0-9]+([.][0-9]+([.][0-9]+([-_][-A-Za-z0-9_.]+)?)?)?"}}}
    reason: The tag of CoreDNS must be a version.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag, live: v1.11.3, real: latest}]

  - id: kubeadm/etcd-tag
    type: impact
    effect: refused
    kinds: *planes
    paths: [kubeadmConfigSpec.clusterConfiguration.etcd.local.imageTag]
    when: {test: {unlike: {pattern: "[-A-Za-z0-9_.]+"}}}
    reason: An image's tag holds only letters, digits, `-`, `_` and `.`.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.imageTag, live: 3.5.1-0, real: 3.5.1+a}]

  - id: kubeadm/surge
    type: impact
    effect: refused
    kinds: *planes
    paths: ["{rolloutStrategy,rollout.strategy}.rollingUpdate.maxSurge"]
    when: {test: {outside: {least: "0", most: "1"}}}
    reason: A control plane's maxSurge is 0 or 1.
    source: *admission
    cases: [{at: spec.rollout.strategy.rollingUpdate.maxSurge, live: 1, real: 2}]

  - id: kubeadm/two-timeouts
    type: impact
    effect: refused
    kinds: *planes
    paths: ["kubeadmConfigSpec.{init,join}Configuration.timeouts.controlPlaneComponentHealthCheckSeconds"]
    when:
      test:
        differ:
          one: spec.{,template.spec.}kubeadmConfigSpec.initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds
          other: spec.{,template.spec.}kubeadmConfigSpec.joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds
    reason: initConfiguration and joinConfiguration must have the same controlPlaneComponentHealthCheckSeconds.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds, real: 60}]

  - id: kubeadm/certificates-outlive-authority
    type: impact
    effect: refused
    kinds: *plane
    paths: [spec.kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays]
    when: {test: {exceeds: {one: .certificateValidityPeriodDays, other: .caCertificateValidityPeriodDays}}}
    reason: Certificates cannot be valid for longer than their authority.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration, live: {caCertificateValidityPeriodDays: 90},
             real: {caCertificateValidityPeriodDays: 90, certificateValidityPeriodDays: 100}}]

  - id: kubeadm/ignition-without-format
    type: impact
    effect: refused
    kinds:
      bootstrap.cluster.x-k8s.io/KubeadmConfigTemplate: spec.template.spec
      bootstrap.cluster.x-k8s.io/KubeadmConfig: spec
      controlplane.cluster.x-k8s.io/KubeadmControlPlaneTemplate: spec.template.spec.kubeadmConfigSpec
    paths: ["{ignition,format}.**"]
    when:
      desired: {"spec.{,template.spec.}{,kubeadmConfigSpec.}ignition.containerLinuxConfig": {}}
      unless_desired: {"spec.{,template.spec.}{,kubeadmConfigSpec.}format": ignition}
    reason: With `ignition`, the format must be ignition.
    source: *bootstrap-admission
    cases: [{at: spec.template.spec.ignition.containerLinuxConfig.strict, real: true}]

  - id: kubeadm/control-plane-ignition-without-format
    type: impact
    effect: refused
    kinds: *plane
    paths: ["spec.kubeadmConfigSpec.{ignition,format}.**"]
    when: {desired: {spec.kubeadmConfigSpec.ignition.containerLinuxConfig: {}}, unless_desired: {spec.kubeadmConfigSpec.format: ignition}}
    reason: With `ignition`, the format must be ignition.
    source: *bootstrap-admission
    cases: [{at: spec.kubeadmConfigSpec.ignition.containerLinuxConfig.strict, real: true}]

  - id: kubeadm/field-not-for-ignition
    type: impact
    effect: refused
    kinds: *configs
    paths: ["{format,bootCommands,diskSetup.filesystems}.**"]
    when:
      desired:
        "spec.{,template.spec.}{,kubeadmConfigSpec.}format": ignition
        "spec.{,template.spec.}{,kubeadmConfigSpec.}{bootCommands[*],diskSetup.filesystems[*].{replaceFS,partition}}": "${*}"
    reason: The format ignition takes no bootCommands, and no replaceFS or partition for a file system.
    source: *bootstrap-admission
    cases: [{at: spec.bootCommands, both: {spec: {format: ignition}}, real: [a]}]

  - id: kubeadm/value-not-for-ignition
    type: impact
    effect: refused
    kinds: *configs
    paths: ["{format,files,users,diskSetup.partitions}.**"]
    when:
      desired:
        "spec.{,template.spec.}{,kubeadmConfigSpec.}format": ignition
        "spec.{,template.spec.}{,kubeadmConfigSpec.}{files[*].encoding,users[*].inactive,diskSetup.partitions[*].tableType}":
          [gzip, gzip+base64, true, mbr]
    reason: The format ignition takes no gzipped file, no inactive user and no mbr partition table.
    source: *bootstrap-admission
    cases: [{at: spec.files, both: {spec: {format: ignition}}, real: [{path: a, encoding: gzip}]}]

  - id: kubeadm/overfull-disk
    type: impact
    effect: refused
    kinds: *configs
    paths: ["diskSetup.partitions.**"]
    when: {test: {adds-up-beyond: {path: "diskLayout[*].percentage", most: "100"}}}
    reason: A disk's partitions add up to more than 100 percent.
    source: *bootstrap-admission
    cases: [{at: spec.diskSetup.partitions, real: [{device: a, diskLayout: [{percentage: 60}, {percentage: 60}]}]}]

  - id: kubeadm/two-ways-to-sign-in
    type: impact
    effect: refused
    kinds: *configs
    paths: ["joinConfiguration.discovery.file.kubeConfig.user.**"]
    when:
      desired:
        "spec.{,template.spec.}{,kubeadmConfigSpec.}joinConfiguration.discovery.file.kubeConfig.user": {authProvider: {}, exec: {}}
    reason: The user has either authProvider or exec.
    source: *bootstrap-admission
    cases: [{at: spec.joinConfiguration.discovery.file.kubeConfig.user, real: {authProvider: {name: a}, exec: {command: a}}}]

  - id: kubeadm/two-etcds
    type: impact
    effect: refused
    kinds: *planes
    paths: ["kubeadmConfigSpec.clusterConfiguration.etcd.local.**"]
    when:
      desired:
        "spec.{,template.spec.}kubeadmConfigSpec.clusterConfiguration.etcd.external": {}
        "spec.{,template.spec.}kubeadmConfigSpec.clusterConfiguration.etcd.local.*": "${*}"
    reason: A control plane has either its own etcd or an external one.
    source: *admission
    cases: [{at: spec.kubeadmConfigSpec.clusterConfiguration.etcd, live: {external: {endpoints: [a]}},
             real: {external: {endpoints: [a]}, local: {dataDir: a}}}]

  - id: kubeadm/rollout-for-ever
    type: impact
    effect: refused
    kinds: *planes
    paths: ["{rolloutBefore,rollout.before}.certificatesExpiryDays", kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays]
    when:
      # A template is checked only if it has a strategy. A control plane gets one by default.
      desired: {"spec.{kubeadmConfigSpec,template.spec.{rolloutStrategy,rollout.strategy}}": "${*}"}
      test:
        reaches:
          one: spec.{,template.spec.}{rolloutBefore,rollout.before}.certificatesExpiryDays
          other: spec.{,template.spec.}kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays
    reason: certificatesExpiryDays must be less than certificateValidityPeriodDays.
    source: *admission
    cases: [{at: spec.rollout.before.certificatesExpiryDays, real: 90,
             both: {spec: {kubeadmConfigSpec: {clusterConfiguration: {certificateValidityPeriodDays: 90}}}}}]

  - id: kubeadm/certificate-rollout
    type: impact
    effect: rollout
    kinds: *plane
    paths: ["spec.{rolloutBefore,rollout.before}.**"]
    may_roll: true
    reason: It may roll. Each machine whose certificates expire within that many days is replaced.
    source: *up-to-date
    cases: [{at: spec.rollout.before.certificatesExpiryDays, live: 7, real: 30}]

  - id: kubeadm/secret-read-at-boot
    type: impact
    effect: deferred
    kinds: [core/Secret]
    paths: ["{data,stringData}.**"]
    when:
      test:
        named-by:
          kinds: bootstrap.cluster.x-k8s.io/KubeadmConfig{,Template} controlplane.cluster.x-k8s.io/KubeadmControlPlane{,Template}
          path: spec.{,template.spec.}{,kubeadmConfigSpec.}{files[*].contentFrom,users[*].passwdFrom}.secret.name
    reason: A machine reads this once, when it boots. To deliver it, refer to a copy with a new name.
    source: cluster-api v1.14.0, bootstrap/kubeadm/reconcilers/kubeadmconfig
    cases:
      - {at: data.motd, live: YQ==, real: Yg==,
         context: [{apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfig, metadata: {name: a, namespace: fleet},
                    spec: {files: [{path: a, contentFrom: {secret: {name: example, key: motd}}}]}}]}

  - id: kubeadm/config
    type: impact
    effect: deferred
    kinds: [bootstrap.cluster.x-k8s.io/KubeadmConfig]
    paths:
      - "spec.{bootCommands,preKubeadmCommands,postKubeadmCommands,clusterConfiguration,initConfiguration,joinConfiguration}.**"
      - "spec.{diskSetup,files,format,ignition,mounts,ntp,users,verbosity}.**"
    reason: A machine reads this once, when it boots. Give the config a new name, or replace the machines, to deliver it.
    source: cluster-api v1.14.0, bootstrap/kubeadm/reconcilers/kubeadmconfig
    cases: [{at: spec.format, live: a, real: b}]
