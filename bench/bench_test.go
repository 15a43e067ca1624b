package bench

import (
	"bytes"
	"errors"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/compass"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(x, y float64) bool { return math.Abs(x-y) <= 1e-6*max(x, y) }

func stageNames(c Comparison) (names []string) {
	for _, s := range c.Stages {
		names = append(names, s.Name)
	}
	return names
}

// checkReport tests what holds of any run with its baselines.
func checkReport(t *testing.T, r *Report, runs int) {
	t.Helper()
	for _, c := range r.Comparisons {
		if len(c.Ours.Runs) != runs || len(c.Theirs.Runs) != runs || c.Ours.PeakBytes == 0 || !near(c.Speedup*c.Seconds, c.BaselineSeconds) {
			t.Errorf("%s does not add up: %+v", c.Name, c)
		}
		total := 0.0
		for _, s := range c.Stages {
			total += s.Seconds
		}
		if !near(total, c.Seconds) {
			t.Errorf("the stages of %s come to %g s, not %g", c.Name, total, c.Seconds)
		}
	}
	for _, c := range r.Circuits {
		total := 0
		for _, s := range c.Sections {
			total += s.Constraints
		}
		if total != c.Constraints || len(c.Sections) < 5 {
			t.Errorf("the sections of %s do not divide its %d constraints: %v", c.Name, c.Constraints, c.Sections)
		}
	}
	if read := must(ReadReport(bytes.NewReader(must(r.Marshal())))); !reflect.DeepEqual(read, r) {
		t.Errorf("the report reads back as %+v", read)
	}
}

func TestRun(t *testing.T) {
	home := t.TempDir()
	scratch := t.TempDir()
	threads := runtime.GOMAXPROCS(0)
	t.Setenv("TMPDIR", scratch)
	r := must(Run(t.Context(), Options{
		Game: nim.Game, Only: []string{"game-packed", "prove-action"}, Count: 1, Threads: threads + 1,
		Actions: 9, Lengths: []int{9, 2}, BaselineDomain: 15, KeysHome: home,
	}))
	checkReport(t, r, 1)
	if r.Machine.Threads != threads+1 || runtime.GOMAXPROCS(0) != threads {
		t.Errorf("it ran on %d threads and left %d", r.Machine.Threads, runtime.GOMAXPROCS(0))
	}
	if left := must(os.ReadDir(scratch)); len(left) > 0 {
		t.Errorf("it left %v behind", left)
	}

	packed := r.find("game-packed")
	if want := 1 << 15 / r.Circuits[0].Constraints; packed.Actions != 9 || packed.BaselineActions != want {
		t.Errorf("the baseline proved %d of %d actions, not %d of 9", packed.BaselineActions, packed.Actions, want)
	}
	if l := packed.Lengths; len(l) != 2 || l[0].Actions != 2 || l[1] != (Length{9, packed.Seconds}) {
		t.Errorf("the lengths are %v", l)
	}
	for _, stage := range []string{"replay", "key load", "leaf solve", "leaf msm-b2", "fold fft", "fold check", "store"} {
		if !slices.Contains(stageNames(*packed), stage) {
			t.Errorf("%q is not among %q", stage, stageNames(*packed))
		}
	}

	// Counting sections must not change a circuit.
	set := must(keys.Open(home, "bench", keys.Options{}))
	var names []string
	for _, c := range r.Circuits {
		names = append(names, c.Name)
		if c.Name == foldName(measuredFold) {
			continue // Every report has it, and these comparisons make no keys for it.
		}
		if key := must(set.Verifier().Key(c.Name)); key.CircuitDigest != c.Digest {
			t.Errorf("%s was proved as %s, but reported as %s", c.Name, key.CircuitDigest, c.Digest)
		}
	}
	if want := []string{"nim/1/action", "fold/17", "nim/1/pack", "fold/15.5"}; !slices.Equal(names, want) {
		t.Errorf("it reports the circuits %v, not %v", names, want)
	}
}

func TestOptionsAreChecked(t *testing.T) {
	for mention, opts := range map[string]Options{
		"no comparison": {Game: nim.Game, Only: []string{"setup", ""}},
		"secrets":       {Game: compass.Game, Only: []string{"game-packed"}},
		"domain":        {Game: nim.Game, BaselineDomain: 40},
		"negative":      {Game: nim.Game, Count: -1},
		"a match has":   {Game: nim.Game, Lengths: []int{5, 0}},
	} {
		if _, err := Run(t.Context(), opts); !errors.Is(err, ErrOptions) || !strings.Contains(err.Error(), mention) {
			t.Errorf("got %v, want an error that says %q", err, mention)
		}
	}
}

func TestSecretsAreNeverPacked(t *testing.T) {
	chosen := must(Options{Game: compass.Game}.contests())
	if len(chosen) != len(contests)-1 || slices.ContainsFunc(chosen, func(c contest) bool { return c.name == "game-packed" }) {
		t.Errorf("it would run %v", chosen)
	}
}
