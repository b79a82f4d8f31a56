format: 1
about: The Helm add-on provider (CAAPH). Sources are in kubernetes-sigs/cluster-api-addon-provider-helm v0.6.4.
define:
  proxy: &proxy [addons.cluster.x-k8s.io/HelmChartProxy]
  hook: &hook api/v1alpha1/helmchartproxy_webhook.go
rules:
  - id: helm-addons/timeout
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: *proxy
    paths: [spec.options.timeout]
    reason: A duration comes back in Go's spelling.
    source: *hook
    cases: [{at: spec.options.timeout, live: 5m0s, noise: 5m, real: 5s}]
  - id: helm-addons/defaults
    type: filled
    kinds: *proxy
    defaults: {spec.namespace: default, spec.options.timeout: 10m0s}
    reason: The webhook fills in these defaults.
    source: *hook
    cases: [{at: spec.namespace, live: default, noise: "", real: kube-system}]
  - id: helm-addons/atomic-waits
    type: filled
    kinds: *proxy
    paths: [spec.options.wait]
    value: true
    blanks: [false]
    when: {desired: {spec.options.atomic: true}}
    despite_owner: true
    reason: The webhook makes an atomic release wait, whatever Git says.
    source: *hook
    cases: [{at: spec.options, live: {atomic: true, wait: true}, noise: {atomic: true, wait: false}, real_live: {wait: true}, real: {wait: false}}]
  - id: helm-addons/zero-values
    type: omitted
    kinds: *proxy
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and the webhook adds or drops it.
    source: api/v1alpha1/helmchartproxy_types.go
    cases: [{at: spec.options, live: {wait: true}, noise: {wait: true, skipCRDs: false}, real: {wait: true, skipCRDs: true}}]
  - id: helm-addons/immutable-strategy
    type: impact
    effect: immutable
    kinds: *proxy
    paths: [spec.reconcileStrategy]
    reason: The webhook refuses the update.
    source: *hook
    cases: [{at: spec.reconcileStrategy, live: Continuous, real: InstallOnce}]
  - id: helm-addons/upgrade
    type: impact
    effect: in-place
    kinds: *proxy
    paths: ["spec.{version,valuesTemplate,options,credentials,tlsConfig}.**"]
    reason: The release is upgraded in each selected cluster, and no machine is replaced.
    source: controllers/helmchartproxy/helmchartproxy_controller_phases.go
    cases: [{at: spec.version, live: 1.0.0, real: 1.1.0}]

  - id: helm-addons/reinstall
    type: impact
    effect: delete
    kinds: *proxy
    paths: ["spec.{repoURL,chartName,releaseName,namespace}.**"]
    reason: The release is uninstalled from each selected cluster, and then installed again.
    source: controllers/helmchartproxy/helmchartproxy_controller_phases.go, shouldReinstallHelmRelease
    cases: [{at: spec.chartName, live: a, real: b}]

  - id: helm-addons/other-clusters
    type: impact
    effect: delete
    kinds: *proxy
    paths: ["spec.clusterSelector.**"]
    reason: The release is uninstalled from each cluster that is no longer selected.
    source: controllers/helmchartproxy/helmchartproxy_controller_phases.go
    cases: [{at: spec.clusterSelector.matchLabels.cni, live: a, real: b}]

  - id: helm-addons/installed-once
    type: impact
    effect: deferred
    kinds: *proxy
    paths: ["spec.{version,valuesTemplate,repoURL,chartName,releaseName,namespace,options,credentials,tlsConfig,clusterSelector}.**"]
    when: {desired: {spec.reconcileStrategy: InstallOnce}}
    reason: The strategy is InstallOnce, so each cluster that has the release keeps it as it is.
    source: controllers/helmchartproxy/helmchartproxy_controller_phases.go
    cases: [{at: spec.version, both: {spec: {reconcileStrategy: InstallOnce}}, live: a, real: b}]
