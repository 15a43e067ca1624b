package player_test

import (
	"os"
	"os/exec"
	"regexp"
	"testing"
)

func TestABrowserNeedsNoFilesLocksOrStore(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	dependencies, err := list.Output()
	check(t, err)
	forbidden := regexp.MustCompile(`(?m)^.*(flock|pebble|atomicfile|turnfold/keys).*$`)
	if found := forbidden.Find(dependencies); found != nil {
		t.Errorf("package player depends on %s", found)
	}
}
