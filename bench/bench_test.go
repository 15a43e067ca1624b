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

	"github.com/turnfold/turnfold/aggregator"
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
		if len(c.Ours.Runs) != runs || len(c.Theirs.Runs) != runs {
			t.Errorf("%s was not run %d times on each side: %+v", c.Name, runs, c)
		}
		if c.Ours.PeakBytes == 0 || !near(c.Speedup*c.Seconds, c.BaselineSeconds) {
			t.Errorf("%s does not add up: %+v", c.Name, c)
		}
		checkStages(t, c)
	}
	for _, c := range r.Circuits {
		checkSections(t, c)
	}
	saved := must(r.Marshal())
	if read := must(ReadReport(bytes.NewReader(saved))); !reflect.DeepEqual(read, r) {
		t.Errorf("the report reads back as %+v", read)
	}
}

func checkStages(t *testing.T, c Comparison) {
	t.Helper()
	total := 0.0
	for _, s := range c.Stages {
		total += s.Seconds
	}
	if !near(total, c.Seconds) {
		t.Errorf("the stages of %s come to %g s, not %g", c.Name, total, c.Seconds)
	}
}

func checkSections(t *testing.T, c Circuit) {
	t.Helper()
	total := 0
	for _, s := range c.Sections {
		total += s.Constraints
	}
	if total != c.Constraints || len(c.Sections) < 5 {
		t.Errorf("the sections of %s do not divide its %d constraints: %v", c.Name, c.Constraints, c.Sections)
	}
}

func TestRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes keys and proofs on both sides")
	}
	home := t.TempDir()
	scratch := t.TempDir()
	threads := runtime.GOMAXPROCS(0)
	t.Setenv("TMPDIR", scratch)
	var cpuProfile bytes.Buffer
	r := must(Run(t.Context(), Options{
		Game:           nim.Game,
		Only:           []string{"game-packed", "prove-action"},
		Count:          1,
		Threads:        threads + 1,
		Actions:        9,
		Lengths:        []int{9, 2},
		BaselineDomain: 15,
		KeysHome:       home,
		CPUProfile:     &cpuProfile,
	}))
	checkReport(t, r, 1)
	if r.Machine.Threads != threads+1 || runtime.GOMAXPROCS(0) != threads {
		t.Errorf("it ran on %d threads and left %d", r.Machine.Threads, runtime.GOMAXPROCS(0))
	}
	if left := must(os.ReadDir(scratch)); len(left) > 0 {
		t.Errorf("it left %v behind", left)
	}
	if cpuProfile.Len() == 0 {
		t.Error("it wrote no profile")
	}

	packed := r.findComparison("game-packed")
	want := (1 << 15) / r.Circuits[0].Constraints
	if packed.Actions != 9 || packed.BaselineActions != want {
		t.Errorf("the baseline proved %d of %d actions, not %d of 9", packed.BaselineActions, packed.Actions, want)
	}
	if l := packed.Lengths; len(l) != 2 || l[0].Actions != 2 || l[1] != (Length{Actions: 9, Seconds: packed.Seconds}) {
		t.Errorf("the lengths are %v", l)
	}
	wantStages := []string{"replay", "key load", "leaf solve", "leaf msm-b2", "fold fft", "fold check", "store"}
	for _, stage := range wantStages {
		if !slices.Contains(stageNames(*packed), stage) {
			t.Errorf("%q is not among %q", stage, stageNames(*packed))
		}
	}
	checkCircuitsAreThoseProved(t, r, must(keys.Open(home, "bench", keys.Options{})))
}

// checkCircuitsAreThoseProved shows that counting a circuit's sections does not change it.
func checkCircuitsAreThoseProved(t *testing.T, r *Report, set *keys.Set) {
	t.Helper()
	var names []string
	for _, c := range r.Circuits {
		names = append(names, c.Name)
		if c.Name == aggregator.FoldCircuit(measuredFold).Name {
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
		_, err := Run(t.Context(), opts)
		if !errors.Is(err, ErrOptions) || !strings.Contains(err.Error(), mention) {
			t.Errorf("got %v, want an error that says %q", err, mention)
		}
	}
}

func TestSecretsAreNeverPacked(t *testing.T) {
	chosen := Options{Game: compass.Game}.chosenJobs()
	isPacked := func(j job) bool { return j.name == "game-packed" }
	if len(chosen) != len(Options{Game: nim.Game}.chosenJobs())-1 || slices.ContainsFunc(chosen, isPacked) {
		t.Errorf("it would run %v", chosen)
	}
}
