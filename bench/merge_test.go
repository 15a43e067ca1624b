package bench

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"

	"github.com/turnfold/turnfold/internal/nim"
)

func TestMergeRunsOnlyIfNamed(t *testing.T) {
	isMerge := func(j job) bool { return j.name == "merge" }
	if slices.ContainsFunc(Options{Game: nim.Game}.chosenJobs(), isMerge) {
		t.Error("it runs by default")
	}
	if !slices.ContainsFunc(Options{Game: nim.Game, Only: []string{"merge"}}.chosenJobs(), isMerge) {
		t.Error("it does not run when it is named")
	}
}

func TestBaselineOfOneProofIsScaled(t *testing.T) {
	c := Comparison{Seconds: 4, Proofs: 2}
	c.addBaseline([]*stopwatch{{took: 30 * time.Second, peakBytes: 7}}, baseline{proofs: 1})
	if c.BaselineSeconds != 60 || c.Speedup != 15 || c.BaselineProofs != 1 || c.Theirs.PeakBytes != 7 {
		t.Errorf("got %+v", c)
	}
}

func TestBaselineIsRefusedWithoutItsMemory(t *testing.T) {
	r := new(runner)
	err := r.checkMemoryForEmulated(8e9)
	if !errors.Is(err, ErrOptions) || !strings.Contains(err.Error(), "13 GB of memory, and there is 8.0 GB") {
		t.Errorf("got %v", err)
	}
	for _, all := range []uint64{0, 16e9} {
		if err := r.checkMemoryForEmulated(all); err != nil {
			t.Errorf("with %d bytes, got %v", all, err)
		}
	}
}

func TestBaselineIsRefusedWithoutGo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := new(runner).buildEmulated()
	if !errors.Is(err, ErrOptions) || !strings.Contains(err.Error(), "install Go, or use --no-baseline") {
		t.Errorf("got %v", err)
	}
}

func TestBaselinePinsTheVersionsOfThisModule(t *testing.T) {
	for _, name := range []string{"go.mod", "go.sum"} {
		ours := strings.ReplaceAll(string(must(os.ReadFile("../"+name))), " // indirect", "")
		pinned := string(must(emulatedSource.ReadFile(emulatedSourceDir + "/" + name + ".txt")))
		for line := range strings.Lines(strings.TrimPrefix(pinned, "module "+emulatedName)) {
			if !slices.Contains(strings.SplitAfter(ours, "\n"), line) {
				t.Errorf("%s/%s.txt has %q, which %s has not", emulatedSourceDir, name, line, name)
			}
		}
	}
}

// committing stands in for gnark's emulated verifier. It too has a commitment.
type committing struct {
	Square frontend.Variable `gnark:",public"`
	Root   frontend.Variable
}

func (c *committing) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root), c.Square)
	commitment, err := api.(frontend.Committer).Commit(c.Root)
	api.AssertIsDifferent(commitment, c.Root)
	return err
}

// newStandInRunner builds the baseline's program with no network, and leaves a small circuit for it to prove.
func newStandInRunner(ctx context.Context, t *testing.T, opts Options) *runner {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds a program")
	}
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", "-mod=vendor")
	opts.Game = nim.Game
	r := must(newRunner(ctx, opts, t.TempDir()))
	if err := r.buildEmulated(); err != nil {
		t.Fatal(err)
	}
	field := ecc.BLS12_377.ScalarField()
	for name, value := range map[string]io.WriterTo{
		circuitFile: must(frontend.Compile(field, r1cs.NewBuilder, new(committing))),
		witnessFile: must(frontend.NewWitness(&committing{Square: 9, Root: 3}, field)),
	} {
		if err := writeEncoded(r.emulatedPath(name), value); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func TestBaselineProgramIsTimedAndKilled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := newStandInRunner(ctx, t, Options{})
	prove := must(r.emulatedSide())
	if w := must(runOnce(ctx, baselineLabel, prove)); w.took <= 0 || w.peakBytes == 0 {
		t.Errorf("it took %v and %d bytes", w.took, w.peakBytes)
	}

	wrong := must(frontend.NewWitness(&committing{Square: 9, Root: 4}, ecc.BLS12_377.ScalarField()))
	if err := writeEncoded(r.emulatedPath(witnessFile), wrong); err != nil {
		t.Fatal(err)
	}
	if err := prove(new(stopwatch)); err == nil || !strings.Contains(err.Error(), "not satisfied") {
		t.Errorf("with a wrong witness, got %v", err)
	}

	// The program waits for ever to read a pipe that nobody writes to.
	pipe := r.emulatedPath("pipe")
	if err := exec.Command("mkfifo", pipe).Run(); err != nil {
		t.Skipf("there is no named pipe to wait on: %v", err)
	}
	time.AfterFunc(100*time.Millisecond, cancel)
	if _, err := r.runEmulated("prove", pipe, pipe, pipe); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled, got %v", err)
	}
}

func TestKeysWithACommitmentAreKeptAndChecked(t *testing.T) {
	home := t.TempDir()
	var steps string
	opts := Options{KeysHome: home, OnStep: func(step string) { steps += step + "\n" }}
	r := newStandInRunner(t.Context(), t, opts)
	makesKeys := func() bool {
		steps = ""
		must(runOnce(t.Context(), baselineLabel, must(r.emulatedSide())))
		return strings.Contains(steps, "Making the baseline's keys")
	}

	if !makesKeys() {
		t.Fatalf("the first run made no keys:\n%s", steps)
	}
	if makesKeys() {
		t.Errorf("the second run made them again:\n%s", steps)
	}
	path := must(filepath.Glob(filepath.Join(home, "gnark-emulated-*.keys")))[0]
	altered := must(os.ReadFile(path))
	altered[len(altered)/2]++
	for name, damaged := range map[string][]byte{"altered": altered, "cut": altered[:100], "empty": nil} {
		if err := os.WriteFile(path, damaged, privateFile); err != nil {
			t.Fatal(err)
		}
		if !makesKeys() || !strings.Contains(steps, "damaged") {
			t.Errorf("the %s file was not replaced:\n%s", name, steps)
		}
	}
}
