// It stands in for an envtest suite when the commands of docs/serve.md are run. It finds the cluster
// as envtest does, but with the standard library alone, so that nothing has to be downloaded.
package project

import (
	"net/http"
	"os"
	"regexp"
	"testing"
)

func TestTheEnvironmentLeadsToACluster(t *testing.T) {
	if os.Getenv("USE_EXISTING_CLUSTER") != "true" {
		t.Fatal("envtest would start an API server of its own")
	}
	kubeconfig, err := os.ReadFile(os.Getenv("KUBECONFIG"))
	if err != nil {
		t.Fatal(err)
	}
	server := regexp.MustCompile(`http://[0-9.:]+`).Find(kubeconfig)
	answer, err := http.Get(string(server) + "/api/v1/namespaces/default")
	if err != nil || answer.StatusCode != http.StatusOK {
		t.Fatal(answer, err)
	}
}
