package keys

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/internal/snark"
)

const roleVariable = "KEYS_TEST_ROLE"

// TestMain lets a test run this binary again, in a role, on the home in os.Args[1].
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	ctx := context.Background()
	s := open(os.Args[1], Local)
	switch role {
	case "setup":
		must(s.Ensure(ctx, fold))
	case "prove":
		p := must(s.Prover(ctx, Circuit{Name: fold.Name, Curve: fold.Curve})) // The cache must serve.
		must(os.Stdout.Write(snark.EncodeProof(must(p.Prove(ctx, cubeOfThree, ProveOptions{})))))
	case "verify":
		proof := must(snark.DecodeProof(fold.Curve, must(io.ReadAll(os.Stdin))))
		fmt.Print(snark.Verify(must(s.Verifier().Key(fold.Name)).Key, proof, fr761.NewElement(27)) == nil)
	case "setup-and-stall", "publish-and-stall":
		u := must(s.store.begin(ctx, nil))
		defer u.end() // Keeps the collector from closing the lock.
		stall := func(w io.Writer) error {
			must(w.Write(make([]byte, 1<<20)))
			fmt.Println("stalled")
			_, err := io.Copy(io.Discard, os.Stdin)
			return err
		}
		if role == "setup-and-stall" {
			must(u.stage(".pk", stall))
		}
		must(s.setUp(ctx, u, fold))
		must(0, stall(io.Discard))
	}
}

func process(t *testing.T, role, home string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), home)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	cmd.Stderr = os.Stderr
	return cmd
}

func TestThreeProcessesShareOnlyFiles(t *testing.T) {
	home := t.TempDir()
	output := ""
	for _, role := range []string{"setup", "prove", "verify"} {
		cmd := process(t, role, home)
		cmd.Stdin = strings.NewReader(output)
		output = string(must(cmd.Output()))
	}
	if output != "true" {
		t.Errorf("the verifier printed %q", output)
	}
}

// One process dies halfway through a key file, and one just short of the manifest.
func TestKilledSetupLeavesNothingThatLoads(t *testing.T) {
	for _, role := range []string{"setup-and-stall", "publish-and-stall"} {
		home := t.TempDir()
		cmd := process(t, role, home)
		must(cmd.StdinPipe())
		output := bufio.NewReader(must(cmd.StdoutPipe()))
		check(t, cmd.Start())
		must(output.ReadString('\n'))

		waited := false
		s := must(Open(home, Local, Options{OnWait: func() {
			waited = true
			check(t, cmd.Process.Kill())
			_ = cmd.Wait()
			_, err := open(home, Local).Verifier().Key(fold.Name)
			wantError(t, err, ErrMissing)
		}}))
		proveAndVerify(t, s, s.Verifier(), fold)
		if left := must(filepath.Glob(s.store.path("staging", "*"))); !waited || len(left) != 0 {
			t.Errorf("%s: waited for the lock: %t; left over: %v", role, waited, left)
		}
	}
}

func TestVerifyingLinksNoDatabase(t *testing.T) {
	dependencies := must(exec.CommandContext(t.Context(), "go", "list", "-deps").Output())
	for name := range strings.FieldsSeq(string(dependencies)) {
		if strings.Contains(name, "pebble") || strings.Contains(name, "temporal") {
			t.Errorf("keys depends on %s", name)
		}
	}
}
