package keys

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// browserProgram is all of the engine that a browser runs, but for the games.
const browserProgram = "../browser"

var forWasm = []string{"GOOS=js", "GOARCH=wasm"}

// runGo runs the go command with extra environment variables, and returns its output.
func runGo(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	check(t, err)
	return strings.TrimSpace(string(output))
}

// wantNoDependency checks that no dependency in the output of "go list -deps" has one of the names.
func wantNoDependency(t *testing.T, listed string, names ...string) {
	t.Helper()
	for dependency := range strings.Lines(listed) {
		for _, name := range names {
			if strings.Contains(dependency, name) {
				t.Errorf("it depends on %s", strings.TrimSpace(dependency))
			}
		}
	}
}

func TestVerifyingLinksNoDatabase(t *testing.T) {
	wantNoDependency(t, runGo(t, nil, "list", "-deps"), "pebble", "temporal")
}

func TestOnlyKeydirTouchesFiles(t *testing.T) {
	for imported := range strings.FieldsSeq(runGo(t, nil, "list", "-f", `{{join .Imports " "}}`)) {
		if imported == "os" || strings.Contains(imported, "atomicfile") || strings.Contains(imported, "flock") {
			t.Errorf("package keys imports %s", imported)
		}
	}
}

func TestBrowserLinksNothingOfAServer(t *testing.T) {
	listed := runGo(t, forWasm, "list", "-deps", browserProgram)
	wantNoDependency(t, listed, "pebble", "temporal", "flock", "net/http")
	wantNoDependency(t, listed, "groth16/bn254", "groth16/bls12-381")
}

// gnark itself imports a profiler and the fields of all its curves, so a browser cannot be
// rid of those. No other package may add to them.
func TestOnlyGnarkBringsAProfilerOrOtherCurvesToABrowser(t *testing.T) {
	const importsByPackage = `{{.ImportPath}} {{join .Imports " "}}`
	listed := runGo(t, forWasm, "list", "-deps", "-f", importsByPackage, browserProgram)
	for line := range strings.Lines(listed) {
		importer, imports, _ := strings.Cut(line, " ")
		if importer == "runtime" || strings.HasPrefix(importer, "github.com/consensys/gnark") {
			continue
		}
		for _, unwanted := range []string{"pprof", "gnark/profile", "bn254", "bls12-381", "grumpkin"} {
			if strings.Contains(imports, unwanted) {
				t.Errorf("%s imports %s", importer, unwanted)
			}
		}
	}
}
