// These tests build the real command, have it build its engine, and run that under Node and in Chromium.
package browser_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// shared is a folder for whatever is slow to make, and serves every test.
var shared string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "turnfold")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	shared = dir
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runOrPanic is for what several tests share, and so belongs to none of them.
func runOrPanic(name string, args ...string) {
	cmd := exec.Command(name, args...)
	if output, err := cmd.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %v: %s", cmd, err, output))
	}
}

// binary returns the path of the turnfold command.
var binary = sync.OnceValue(func() string {
	path := filepath.Join(shared, "turnfold.exe")
	runOrPanic("go", "build", "-o", path, "../cmd/turnfold")
	return path
})

// builtPackage returns the folder that "browser build" writes.
var builtPackage = sync.OnceValue(func() string {
	folder := filepath.Join(shared, "js")
	runOrPanic(binary(), "browser", "build", folder)
	return folder
})

// turnfold runs the command on a home, and returns its output.
func turnfold(t testing.TB, home string, args ...string) string {
	t.Helper()
	var complaint strings.Builder
	cmd := exec.CommandContext(t.Context(), binary(), append([]string{"--home", home}, args...)...)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v: %s", args, err, &complaint)
	}
	return string(output)
}

// runNodeTests runs one file of js/test on the built package. The environment tells it where things are.
func runNodeTests(t *testing.T, file string, env ...string) {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("there is no node on PATH")
	}
	cmd := exec.CommandContext(t.Context(), node, "--test-reporter=spec", filepath.Join("js", "test", file))
	cmd.Env = append(append(os.Environ(), "TURNFOLD_PACKAGE="+builtPackage()), env...)
	output, err := cmd.CombinedOutput()
	t.Logf("%s", output)
	check(t, err)
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("building WebAssembly is slow")
	}
}
