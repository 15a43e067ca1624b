// These tests build the real program and run it as its users do. A test that needs only
// commands and their output is a script in testdata/script. The others are written in Go,
// and start from newUser or newVersion1User.
package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// repositoryRoot is relative to this package's folder, in which the tests run.
const repositoryRoot = "../.."

// binary is the path of the real program. The tests cannot call main in their own process,
// because gnark behaves differently inside a test binary.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "turnfold")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	// Package browser tests the engine for browsers, which each server here would otherwise build.
	if err := os.Setenv("TURNFOLD_NO_BROWSER", "1"); err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "turnfold.exe")
	out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput()
	if err != nil {
		panic(string(out))
	}
	m.Run()
}

// sharedKeys returns a keys folder with the keys of every game and of the narrowest fold.
// Keys are slow to make, so the first caller makes them for all.
var sharedKeys = sync.OnceValues(func() (string, error) {
	home := filepath.Join(filepath.Dir(binary), "home")
	for _, game := range []string{"arena", "compass", "wolf"} {
		setup := exec.Command(binary, "--home", home, "setup", "--game", game, "--max-actions", "1")
		out, err := setup.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("%w: %s", err, out)
		}
	}
	return filepath.Join(home, "keys"), nil
})

// linkSharedKeys makes a home's keys folder a link to the shared one. Any wider fold that
// the home then makes keys for is shared too.
func linkSharedKeys(home string) error {
	keys, err := sharedKeys()
	if err != nil {
		return err
	}
	return os.Symlink(keys, filepath.Join(home, "keys"))
}

// skipIfShort leaves a slow test out of "go test -short". The reason says what makes it slow.
func skipIfShort(t *testing.T, reason string) {
	t.Helper()
	if testing.Short() {
		t.Skip(reason)
	}
}

// check ends the test if there is an error.
func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
