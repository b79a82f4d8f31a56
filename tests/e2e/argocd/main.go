// A test-only program that lets Argo CD's own code judge: its plugin server, and its sync verdict.
//
//	judge generate CONFIG_DIR REPO APP_PATH [NAME=VALUE...]   prints the plugin's manifests, one a line
//	judge verdicts KUBECONFIG                                 answers each JSON question on stdin with a line
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/argoproj/argo-cd/v3/cmpserver"
	"github.com/argoproj/argo-cd/v3/cmpserver/apiclient"
	"github.com/argoproj/argo-cd/v3/cmpserver/plugin"
	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/util/argo/diff"
	"github.com/argoproj/argo-cd/v3/util/argo/normalizers"
	"github.com/argoproj/argo-cd/v3/util/cmp"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
)

func must[T any](value T, err error) T {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	return value
}

func generate(configDir, repo, appPath string, env []string) {
	config := must(plugin.ReadPluginConfig(configDir))
	server := must(must(cmpserver.NewServer(plugin.CMPServerInitConstants{PluginConfig: *config})).CreateGRPC())
	go server.Serve(must(net.Listen("unix", config.Address())))
	_, client, err := apiclient.NewConfigManagementPluginClientSet(config.Address()).NewConfigManagementPluginClient()
	stream := must(must(client, err).GenerateManifest(context.Background()))
	must(0, cmp.SendRepoStream(context.Background(), filepath.Join(repo, appPath), repo, stream, env, nil))
	for _, manifest := range must(stream.CloseAndRecv()).Manifests {
		fmt.Println(manifest)
	}
}

type dryRunner struct{ kubeconfig string }

func (r dryRunner) Run(_ context.Context, obj *unstructured.Unstructured, manager string) (string, error) {
	command := exec.Command("kubectl", "--kubeconfig="+r.kubeconfig, "apply", "--server-side", "--force-conflicts",
		"--dry-run=server", "--field-manager="+manager, "--show-managed-fields", "-o", "json", "-f", "-")
	command.Stdin, command.Stderr = bytes.NewReader(must(obj.MarshalJSON())), os.Stderr
	output, err := command.Output()
	return string(output), err
}

type question struct {
	Strategy      string
	Hooked        bool
	Live, Desired *unstructured.Unstructured
	Ignore        []v1alpha1.ResourceIgnoreDifferences
}

func verdicts(kubeconfig string) {
	_, parser, err := (&kube.KubectlCmd{}).LoadOpenAPISchema(must(clientcmd.BuildConfigFromFlags("", kubeconfig)))
	must(0, err)
	status := v1alpha1.OverrideIgnoreDiff{JSONPointers: []string{"/status"}}
	overrides := map[string]v1alpha1.ResourceOverride{"*/*": {IgnoreDifferences: status}}
	for questions := json.NewDecoder(os.Stdin); questions.More(); {
		var q question
		must(0, questions.Decode(&q))
		config := diff.NewDiffConfigBuilder().
			WithDiffSettings(q.Ignore, overrides, false, normalizers.IgnoreNormalizerOpts{}).
			WithTracking("app.kubernetes.io/instance", "annotation").WithNoCache().
			WithManager("argocd-controller").WithGVKParser(parser).
			WithStructuredMergeDiff(q.Strategy == "structured-merge").
			WithServerSideDiff(q.Strategy == "server-side").WithServerSideDryRunner(dryRunner{kubeconfig}).
			WithIgnoreMutationWebhook(!q.Hooked)
		result := must(diff.StateDiff(q.Live, q.Desired, must(config.Build())))
		fmt.Println(map[bool]string{true: "OutOfSync", false: "Synced"}[result.Modified])
	}
}

func main() {
	if os.Args[1] == "generate" {
		generate(os.Args[2], os.Args[3], os.Args[4], os.Args[5:])
	} else {
		verdicts(os.Args[2])
	}
}
