# Every field under `spec` of the hosts, and of the objects that they refer to. A path stands for all that is beneath it,
# and passes through lists. A field that is in no list makes its source fail, as one under `not-understood` does.
#
#   modelled        It changes what is rendered, or what becomes of that.
#   harmless        It changes no delivered object, or at most delays one. An edit to it touches no source.
#   not-understood  It can change the objects in a way that is not modelled. Each has its reason.
#   parts           Its value has a type with lists of its own.
#
# `apiGroup` marks the types that are kinds.

Application:
  apiGroup: argoproj.io
  modelled:
    - project
    - destination.{name,namespace,server}
    - ignoreDifferences.{group,kind,name,namespace,jsonPointers,jqPathExpressions}
    - syncPolicy.{syncOptions,automated.enabled,automated.prune,automated.allowEmpty}
  harmless:
    - "{info,revisionHistoryLimit}"
    - ignoreDifferences.managedFieldsManagers
    - sourceHydrator.{hydrateTo,syncSource}
    - syncPolicy.{automated.selfHeal,managedNamespaceMetadata,retry}
  parts: {source: ApplicationSource, sources: ApplicationSource, sourceHydrator.drySource: ApplicationSource}

ApplicationSource:
  modelled:
    - "{repoURL,path,targetRevision,chart,ref}"
    - directory.{recurse,include,exclude,jsonnet}
    - helm.{releaseName,namespace,valueFiles,ignoreMissingValueFiles,values,valuesObject,kubeVersion,apiVersions}
    - helm.{skipCrds,skipSchemaValidation,skipTests}
    - helm.parameters.{name,value,forceString}
    - helm.fileParameters.{name,path}
    - kustomize.{namePrefix,nameSuffix,namespace,images,components,ignoreMissingComponents}
    - kustomize.{commonAnnotations,commonAnnotationsEnvsubst,forceCommonAnnotations}
    - kustomize.{commonLabels,forceCommonLabels,labelIncludeTemplates,labelWithoutSelector}
    - kustomize.patches.{options,patch,path,target}
    - kustomize.replicas.{name,count}
    - plugin.{name,env,parameters}
  harmless: [name, helm.passCredentials, helm.version, kustomize.version]
  not-understood:
    tagPrefix: the tag that it picks is known only to the Git server
    kustomize.{apiVersions,kubeVersion}: state it in the kustomization's helmCharts instead

ApplicationSet:
  apiGroup: argoproj.io
  modelled:
    - "{goTemplate,goTemplateOptions,templatePatch,ignoreApplicationDifferences,strategy.deletionOrder}"
    - syncPolicy.{applicationsSync,preserveResourcesOnDeletion}
  harmless: [applyNestedSelectors, preservedFields, strategy.type, strategy.rollingSync]
  parts: {generators: Generator, template: Template}

Template:
  modelled: ["metadata.{name,namespace,labels,annotations,finalizers}"]
  parts: {spec: Application}

Generator:
  modelled:
    - selector
    - clusters.{selector,values,flatList}
    - git.{repoURL,revision,pathParamPrefix,values,directories.path,directories.exclude,files.path,files.exclude}
    - list.{elements,elementsYaml}
    - merge.mergeKeys
  harmless: [git.requeueAfterSeconds]
  not-understood:
    "{clusterDecisionResource,plugin,pullRequest,scmProvider}": that generator needs more than Git
  parts:
    "{matrix,merge}.generators": Generator
    "{clusters,git,list,matrix,merge}.template": Template

Kustomization:
  apiGroup: kustomize.toolkit.fluxcd.io
  modelled:
    - "{path,targetNamespace,namePrefix,nameSuffix,components,ignoreMissingComponents,buildMetadata}"
    - "{prune,deletionPolicy,force,suspend}"
    - commonMetadata.{labels,annotations}
    - dependsOn.{name,namespace,readyExpr}
    - ignore.{paths,target}
    - images.{name,newName,newTag,digest}
    - kubeConfig.{secretRef,configMapRef}
    - patches.{patch,target}
    - postBuild.{substitute,substituteStrategy,substituteFrom.kind,substituteFrom.name,substituteFrom.optional}
    - sourceRef.{apiVersion,kind,name,namespace}
  harmless:
    - "{interval,retryInterval,timeout,wait,healthChecks,healthCheckExprs}"
    - "{decryption,serviceAccountName,validation}"
  not-understood:
    "{patchesStrategicMerge,patchesJson6902}": Flux has dropped it, so move it to `patches`

HelmRelease:
  apiGroup: helm.toolkit.fluxcd.io
  modelled:
    - "{releaseName,targetNamespace,storageNamespace,suspend,values}"
    - chartRef.{apiVersion,kind,name,namespace}
    - commonMetadata.{labels,annotations}
    - install.{crds,skipCRDs,disableSchemaValidation}
    - kubeConfig.{secretRef,configMapRef}
    - postRenderers.kustomize.images.{name,newName,newTag,digest}
    - postRenderers.kustomize.patches.{patch,target}
    - upgrade.{chartNameChangeStrategy,disableSchemaValidation}
    - upgrade.remediation.{strategy,retries,remediateLastFailure}
    - upgrade.strategy.name
    - valuesFrom.{kind,name,optional,valuesKey,targetPath,literal}
  harmless:
    - "{interval,timeout,dependsOn,healthCheckExprs,waitStrategy,maxHistory,persistentClient,serviceAccountName}"
    - "{driftDetection,postRenderStrategy,rollback,test}"
    - chart.metadata
    - install.{createNamespace,remediation,replace,strategy}
    - "{install,upgrade}.{disableHooks,disableOpenAPIValidation,disableTakeOwnership,disableWait,disableWaitForJobs}"
    - "{install,upgrade}.{serverSideApply,timeout}"
    - uninstall.{deletionPropagation,disableHooks,disableWait,keepHistory,timeout}
    - upgrade.{cleanupOnFail,crds,force,remediation.ignoreTestFailures,strategy.retryInterval}
  not-understood:
    upgrade.preserveValues: it keeps the values of earlier releases, which only the cluster holds
    postRenderers.kustomize.{patchesStrategicMerge,patchesJson6902}: Flux has dropped it, so move it to `patches`
  parts: {chart.spec: HelmChart}

HelmChart:
  apiGroup: source.toolkit.fluxcd.io
  modelled:
    - "{chart,version,valuesFiles,ignoreMissingValuesFiles,reconcileStrategy,suspend}"
    - sourceRef.{apiVersion,kind,name,namespace}
  harmless: [interval, verify, accessFrom]
  not-understood:
    valuesFile: Flux has dropped it, so move it to `valuesFiles`

GitRepository:
  apiGroup: source.toolkit.fluxcd.io
  modelled:
    - "{url,ignore,recurseSubmodules,sparseCheckout,suspend}"
    - include.{repository.name,fromPath,toPath}
    - ref.{branch,commit,name,semver,tag}
  harmless:
    - "{interval,timeout,provider,secretRef,proxySecretRef,serviceAccountName,verify,accessFrom,gitImplementation}"

OCIRepository:
  apiGroup: source.toolkit.fluxcd.io
  modelled: ["{url,ignore,insecure,suspend}", "layerSelector.{mediaType,operation}", "ref.{digest,semver,tag}"]
  harmless: ["{interval,timeout,provider,secretRef,certSecretRef,proxySecretRef,serviceAccountName,verify}"]
  not-understood:
    ref.semverFilter: helm cannot filter a registry's tags, so name a tag or a digest

HelmRepository:
  apiGroup: source.toolkit.fluxcd.io
  modelled: [url, insecure, suspend]
  harmless: ["{type,interval,timeout,provider,secretRef,certSecretRef,passCredentials,accessFrom}"]

Bucket:
  apiGroup: source.toolkit.fluxcd.io
  modelled: [bucketName, endpoint, prefix, ignore, suspend]
  harmless:
    - "{interval,timeout,provider,region,insecure,sts,secretRef,certSecretRef,proxySecretRef,serviceAccountName}"
    - accessFrom

FluxInstance:
  apiGroup: fluxcd.controlplane.io
  modelled: ["sync.{kind,name,path,ref,url}", "kustomize.patches.{patch,target}"]
  harmless:
    - "{cluster,commonMetadata,components,distribution,migrateResources,sharding,storage,wait}"
    - sync.{interval,provider,pullSecret}

ResourceSet:
  apiGroup: fluxcd.controlplane.io
  modelled:
    - "{inputs,resources,resourcesTemplate}"
    - commonMetadata.{labels,annotations}
    - inputsFrom.{apiVersion,kind,name,selector}
    - inputStrategy.{name,includeEmptyProviders}
    - steps.{name,resources,resourcesTemplate}
  harmless: [dependsOn, serviceAccountName, wait, steps.timeout]

ResourceSetInputProvider:
  apiGroup: fluxcd.controlplane.io
  modelled: [type, defaultValues]
  harmless: [certSecretRef, insecure, schedule, secretRef, serviceAccountName]
  not-understood:
    "{url,filter,selectors,skip}": its inputs come from a service, and only a Static provider is followed
