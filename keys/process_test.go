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

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/internal/snark"
)

// jobVariable names, in a child process's environment, which of childJobs it is to do.
const jobVariable = "KEYS_TEST_JOB"

var childJobs = map[string]func(context.Context, *Set){
	"setup":                 setUpFold,
	"prove":                 proveFoldToStdout,
	"verify":                verifyFoldFromStdin,
	"stall-in-key":          stallInKey,
	"stall-before-manifest": stallBeforeManifest,
}

// TestMain lets a test run this binary again, to do a job on the home in os.Args[1].
func TestMain(m *testing.M) {
	job, isChild := childJobs[os.Getenv(jobVariable)]
	if !isChild {
		os.Exit(m.Run())
	}
	job(context.Background(), open(os.Args[1], Local))
}

func child(t *testing.T, job, home string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), home)
	cmd.Env = append(os.Environ(), jobVariable+"="+job)
	cmd.Stderr = os.Stderr
	return cmd
}

func setUpFold(ctx context.Context, s *Set) { must(s.Ensure(ctx, fold)) }

func proveFoldToStdout(ctx context.Context, s *Set) {
	onlyCached := fold
	onlyCached.New = nil
	p := must(s.Prover(ctx, onlyCached))
	proof := must(p.Prove(ctx, cubeOfThree, ProveOptions{}))
	must(os.Stdout.Write(snark.EncodeProof(proof)))
}

func verifyFoldFromStdin(_ context.Context, s *Set) {
	proof := must(snark.DecodeProof(fold.Curve, must(io.ReadAll(os.Stdin))))
	key := must(s.Verifier().Key(fold.Name))
	err := snark.Verify(key.Key, proof, fr.NewElement(27))
	fmt.Print(err == nil)
}

func stallInKey(ctx context.Context, s *Set) {
	u := must(s.beginUpdate(ctx))
	defer u.end() // This keeps the collector from closing the lock's file.
	must(u.stage(provingKeyExtension, func(w io.Writer) error {
		must(w.Write(make([]byte, 1<<20)))
		stall()
		return nil
	}))
}

func stallBeforeManifest(ctx context.Context, s *Set) {
	u := must(s.beginUpdate(ctx))
	defer u.end()
	must(u.makeKeys(ctx, fold))
	stall()
}

// stall tells the parent how far the job has come, and waits to be killed.
func stall() {
	fmt.Println("stalled")
	must(io.Copy(io.Discard, os.Stdin))
}

func TestThreeProcessesShareOnlyFiles(t *testing.T) {
	home := t.TempDir()
	output := ""
	for _, job := range []string{"setup", "prove", "verify"} {
		cmd := child(t, job, home)
		cmd.Stdin = strings.NewReader(output)
		output = string(must(cmd.Output()))
	}
	if output != "true" {
		t.Errorf("the verifier printed %q", output)
	}
}

func TestKilledSetupLeavesNothingThatLoads(t *testing.T) {
	for _, job := range []string{"stall-in-key", "stall-before-manifest"} {
		home := t.TempDir()
		cmd := child(t, job, home)
		must(cmd.StdinPipe())
		output := bufio.NewReader(must(cmd.StdoutPipe()))
		check(t, cmd.Start())
		must(output.ReadString('\n'))

		waited := false
		killChild := func() {
			waited = true
			check(t, cmd.Process.Kill())
			_ = cmd.Wait()
			_, err := open(home, Local).Verifier().Key(fold.Name)
			wantError(t, err, ErrMissing)
		}
		s := must(Open(home, Local, Options{OnWait: killChild}))
		proveAndVerify(t, s, s.Verifier(), fold)
		if !waited {
			t.Errorf("%s: the setup did not wait for the lock", job)
		}
		if left := must(filepath.Glob(pathIn(s, "staging", "*"))); len(left) != 0 {
			t.Errorf("%s: %v is left over", job, left)
		}
	}
}
