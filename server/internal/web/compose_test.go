package web

import (
	"os/exec"
	"testing"
)

func TestClicksComposeActions(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("there is no node on PATH")
	}
	if output, err := exec.CommandContext(t.Context(), node, "testdata/compose.test.mjs").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
