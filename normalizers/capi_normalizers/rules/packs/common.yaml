format: 1
about: What holds for every kind, and the marks that GitOps tools leave.
managers:
  appliers: [argocd-controller, argocd-application-controller, kustomize-controller, helm-controller, helm, kubectl,
             kubectl-client-side-apply, kubectl-last-applied, kubectl-create, before-first-apply, fleetagent, kapp,
             flux-operator, Terraform]
  controllers: [manager, "*-controller-manager", "capi-*", "cluster-api-*", "cert-manager-*", cluster-autoscaler, cainjector,
                kube-apiserver, kube-scheduler, kubelet, k3s, keda, keda-operator, external-secrets, kyverno, gatekeeper,
                pilot-discovery, kube-webhook-certgen, baremetal-operator]
  people: ["kubectl*", oc, Mozilla, k9s, curl, dashboard, headlamp, "*lens", Lens, node-fetch, OpenAPI-Generator]
  likely_controllers: [controller, "*-manager", "*-controller", "*-controllers", "*-operator"]
rules:
  - id: common/empty-metadata
    type: omitted
    kinds: ["*"]
    paths: ["metadata.**"]
    reason: The API server does not store empty labels, annotations or finalizers.
    source: kubernetes/apimachinery pkg/apis/meta/v1/types.go
    cases: [{at: metadata.labels, noise: {}, real: {tier: ""}}]
  - id: common/flux-labels
    type: filled
    kinds: ["*"]
    paths: ['metadata.labels["{kustomize,helm}.toolkit.fluxcd.io/{name,namespace}"]']
    despite_owner: true
    reason: Flux labels what it applies.
    source: fluxcd/pkg ssa/manager.go
    cases:
      - {at: metadata.labels, live: &flux {kustomize.toolkit.fluxcd.io/name: a}, applied: *flux, noise: null,
         real: {kustomize.toolkit.fluxcd.io/name: b}}
  - id: common/tracking-annotations
    type: filled
    kinds: ["*"]
    paths:
      - metadata.annotations["argocd.argoproj.io/{tracking-id,installation-id}"]
      - metadata.labels["argocd.argoproj.io/instance"]
      - metadata.annotations["meta.helm.sh/release-{name,namespace}"]
    despite_owner: true
    reason: Argo CD and Helm mark what they apply.
    source: argoproj/argo-cd util/argo/resource_tracking.go; helm/helm pkg/action/validate.go
    cases:
      - {at: metadata.annotations, live: &argo {argocd.argoproj.io/tracking-id: a}, applied: *argo, noise: null,
         real_live: &wave {argocd.argoproj.io/sync-wave: "1"}, real_applied: *wave, real: null}
  - id: common/applier-marks
    type: filled
    kinds: ["*"]
    paths:
      - metadata.labels["{objectset.rio.cattle.io/hash,kapp.k14s.io/app,kapp.k14s.io/association}"]
      - metadata.labels["{resourceset.,}fluxcd.controlplane.io/{name,namespace}"]
      - metadata.annotations["objectset.rio.cattle.io/id"]
      - metadata.annotations["kapp.k14s.io/{identity,original,original-diff-md5}"]
    despite_owner: true
    reason: Fleet, kapp and Flux Operator mark what they apply.
    source: rancher/fleet internal/helmdeployer/postrender.go; carvel-dev/kapp pkg/kapp/resources; flux-operator internal/controller
    cases:
      - {at: metadata.annotations, live: &kapp {kapp.k14s.io/identity: a}, applied: *kapp, noise: null,
         real_live: &group {kapp.k14s.io/change-group: a}, real_applied: *group, real: null}
  - id: common/argocd-label
    type: filled
    kinds: ["*"]
    paths: ['metadata.labels["app.kubernetes.io/instance"]']
    when: {test: names-application}
    despite_owner: true
    reason: Under label and annotation+label tracking, Argo CD labels what it applies.
    source: argoproj/argo-cd util/argo/resource_tracking.go
    cases:
      - {at: metadata, managed_by: argocd-controller, live: {labels: {app.kubernetes.io/instance: a}}, noise: null, real: null,
         real_live: {labels: {app.kubernetes.io/instance: a}, annotations: {argocd.argoproj.io/tracking-id: "b:/A:n/a"}}}
      - {at: metadata, managed_by: argocd-controller, noise: null, real: {labels: {app.kubernetes.io/instance: b}},
         live: {labels: {app.kubernetes.io/instance: a}, annotations: {argocd.argoproj.io/tracking-id: "a:/A:n/a"}}}
  - id: common/conversion-data
    type: delegated
    kinds: ["*"]
    paths: ['metadata.annotations["cluster.x-k8s.io/conversion-data"]']
    when: {test: predicted}
    reason: Cluster API copies the whole stored object here, status included, whenever it serves an older version.
    source: kubernetes-sigs/cluster-api util/conversion/conversion.go
    cases: [{at: metadata.annotations, predicted: true, live: {cluster.x-k8s.io/conversion-data: a},
             noise: {cluster.x-k8s.io/conversion-data: b}, real: {team: a}}]
  - id: common/helm-label
    type: filled
    kinds: ["*"]
    paths: ['metadata.labels["app.kubernetes.io/managed-by"]']
    value: Helm
    when: {live: {'metadata.annotations["meta.helm.sh/release-name"]': "${*}"}}
    despite_owner: true
    reason: Helm labels what it installs.
    source: helm/helm pkg/action/validate.go
    cases:
      - {at: metadata, managed_by: helm, noise: null, real: {labels: {app.kubernetes.io/managed-by: me}},
         live: {labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: a}}}
  - id: common/metadata-in-place
    type: impact
    effect: in-place
    kinds: ["*"]
    paths: ["metadata.{labels,annotations}.**"]
    reason: An object's own labels and annotations change in place.
    source: Kubernetes API conventions, Metadata
    cases: [{at: metadata.labels.tier, live: a, real: b}]
