format: 1
about: What often lies in the same repositories. The releases read are cert-manager v1.21.1, External Secrets v2.9.0, KEDA v2.20.2 and Kyverno v1.19.0.
rules:
  - id: neighbours/zero-values
    type: omitted
    kinds: ["cert-manager.io/{Certificate,Issuer,ClusterIssuer}", "external-secrets.io/{ExternalSecret,ClusterExternalSecret,PushSecret}"]
    paths: ["spec.**"]
    reason: In a field that is no pointer, a zero means unset, and a trip through the Go types adds or drops it.
    source: cert-manager pkg/apis/certmanager/v1; external-secrets apis/externalsecrets/v1
    cases: [{at: spec.isCA, noise: false, real: true}]
  - id: neighbours/durations
    type: equivalent
    comparator: duration
    rewrite: always
    kinds: [cert-manager.io/Certificate, "external-secrets.io/{ExternalSecret,PushSecret}"]
    paths: ["spec.{duration,renewBefore,refreshInterval}"]
    reason: A duration comes back in Go's spelling.
    source: cert-manager pkg/apis/certmanager/v1; external-secrets apis/externalsecrets/v1
    cases: [{at: spec.renewBefore, live: 360h0m0s, noise: 360h, real: 360m}]
  - id: neighbours/keda-replicas
    type: delegated
    kinds: ["apps/{Deployment,StatefulSet}"]
    paths: [spec.replicas]
    when: {test: {scaled-by: {kind: keda.sh/ScaledObject, low: "minReplicaCount:-0", high: "maxReplicaCount:-100"}}}
    reason: KEDA sets the count, down to zero. Each sync still resets it, so drop replicas from Git.
    source: keda apis/keda/v1alpha1/scaledobject_types.go
    cases:
      - {at: spec.replicas, live: 0, noise: 1, real_live: 6, real: 1,
         context: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: a, namespace: fleet},
                    spec: {maxReplicaCount: 5, scaleTargetRef: {name: example}}}]}
  - id: neighbours/kyverno-empty-structs
    type: omitted
    kinds: {"kyverno.io/{ClusterPolicy,Policy}": "spec.rules[*]"}
    paths: ["{match,exclude}.{,any[*].,all[*].}resources", "{exclude,mutate,generate,validate}", "generate.{clone,cloneList}"]
    reason: Kyverno up to 1.12 adds these empty mappings to each rule. An empty `deny` does mean something, and is not among them.
    source: kyverno api/kyverno/v1/rule_types.go
    cases:
      - {at: "spec.rules[*]", version: v1, live: &filled {name: a, mutate: {}, generate: {clone: {}}}, applied: *filled, noise: {name: a},
         real_live: &denying {name: a, validate: {deny: {}}}, real_applied: *denying, real: {name: a}}
