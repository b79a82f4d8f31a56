# What the webhook refuses in a variable's definition. Each refusal was watched on Cluster API v1.14.0.
define:
  - &schema ClusterClass/standard /spec/variables/-
cases:
  - name: additionalProperties is a switch
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: object, additionalProperties: true}}}}
    refused: {ClusterClass/standard: additionalProperties must be a mapping}
  - name: A property says that it is required
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, required: true}}}}}}
    refused: {ClusterClass/standard: required must be of type array}
  - name: A nested minimum is a fraction
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: number, minimum: 0.5}}}}}}
    refused: {ClusterClass/standard: minimum must be of type integer}
  - name: An alternative has a type
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: string, oneOf: [{type: string}]}}}}
    refused: {ClusterClass/standard: may not state `type`}
  - name: The alternatives of an integer or string have theirs
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}}}}
    passes: [refused]
  - name: A label of its metadata is invalid
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: string, x-metadata: {labels: {a: b c}}}}}}
    refused: {ClusterClass/standard: may hold only 63 letters}
  - name: A rule compares a string with a number
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: string, x-kubernetes-validations: [{rule: self > 1}]}}}}
    refused: {ClusterClass/standard: uses a value as one of another type}
  - name: A rule gives a number
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: string, x-kubernetes-validations: [{rule: self.size()}]}}}}
    refused: {ClusterClass/standard: gives no bool}
  - name: A rule of two lines has no message
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: integer, x-kubernetes-validations: [{rule: "self > 1 &&\nself < 9"}]}}}}
    refused: {ClusterClass/standard: "several lines, and no message"}
  - name: A rule stands at the top of a list
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: array, items: {type: string}, x-kubernetes-validations: [{rule: self.size() > 0}]}}}}
    refused: {ClusterClass/standard: stands at the top of a list}
  - name: A rule reads the old value of an item
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: array, items: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}}}}
    refused: {ClusterClass/standard: reads oldSelf inside a list}
  - name: A pattern over the items of a list with no bound may cost too much
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: array, items: &matching {type: string, x-kubernetes-validations: [{rule: "self.matches('^a')"}]}}}}}
    warns: estimated cost was not checked
    gates: [refused]
  - name: With a bound it does not
    edit: {*schema : {name: v, required: false, schema: {openAPIV3Schema: {type: array, maxItems: 5, items: *matching}}}}
    passes: [refused]
  - name: A sound rule over an object is admitted
    edit:
      *schema :
        name: v
        required: false
        schema:
          openAPIV3Schema:
            type: object
            properties: {least: {type: integer}, most: {type: integer}}
            x-kubernetes-validations:
              - {rule: "!has(self.most) || self.least <= self.most", fieldPath: .most, messageExpression: "'below ' + string(self.least)"}
    passes: [refused]
  - name: A keyword that Cluster API drops holds no value back
    base:
      *schema :
        name: v
        required: false
        schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, items: {type: string}, x-kubernetes-list-type: set}}}}
    edit: {Cluster/stage /spec/topology/variables: [{name: v, value: {a: [b, b]}}]}
    passes: [refused]
  - name: An item of a list gets the new default, since a sync replaces the list
    base:
      *schema :
        name: v
        required: false
        schema: {openAPIV3Schema: {type: array, items: {type: object, properties: {id: {type: string}, key: {type: string, default: old}}}}}
      ClusterClass/standard /spec/patches/0/definitions/0/jsonPatches/-: {op: add, path: /spec/template/spec/sshKeyName, valueFrom: {template: "{{ range .v }}{{ .key }}{{ else }}none{{ end }}"}}
      Cluster/stage /spec/topology/variables: [{name: v, value: [{id: a, key: old}]}]
    edit:
      ClusterClass/standard /spec/variables/2/schema/openAPIV3Schema/items/properties/key/default: new
      Cluster/stage /spec/topology/variables/0/value/0/key: null
    groups: {stage/web: rollout 2}
