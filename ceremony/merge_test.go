package ceremony

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

func namesOf(circuits []keys.Circuit) (names []string) {
	for _, c := range circuits {
		names = append(names, c.Name)
	}
	return names
}

func TestScopes(t *testing.T) {
	action := keys.ActionCircuit(nim.Game).Name
	known := namesOf(KnownCircuits(game.Games{nim.Game}))
	for scope, want := range map[Scope][]string{
		{Game: nim.Game}:              {action, "fold/17"},
		{Game: nim.Game, Merge: true}: {action, "fold/17", "lift/1", "join/1"},
		{Merge: true}:                 {"lift/1", "join/1"},
	} {
		if got := namesOf(scope.Circuits()); !slices.Equal(got, want) {
			t.Errorf("a scope has %v, want %v", got, want)
		}
		if slices.ContainsFunc(want, func(name string) bool { return !slices.Contains(known, name) }) {
			t.Errorf("not all of %v are known", want)
		}
	}
}

// mergeStandIns have the names, curves and roles of the lift and the join.
func mergeStandIns() []keys.Circuit {
	standIns := aggregator.MergeCircuits()
	for i := range standIns {
		standIns[i].New = func() frontend.Circuit { return &cube{Offset: 5} }
	}
	return standIns
}

// version1 has a key set that a ceremony of the first release gave.
const version1 = "../cmd/turnfold/testdata/v1/squares.tar"

func TestASecondCeremonyExtendsASetOfVersion1(t *testing.T) {
	ctx := t.Context()
	set := must(keys.Open(t.TempDir(), "cup", keys.Options{}))
	exported := must(os.Open(version1))
	defer func() { _ = exported.Close() }()
	released := must(set.Import(ctx, exported, nil)).Keys[0]

	f := Folder{Dir: t.TempDir(), Known: mergeStandIns()}
	must(f.Init(f.Known, ""))
	must(f.Contribute(ctx, "red"))
	must(f.Finish(ctx, "4 8 15"))
	must(f.Contribute(ctx, "red"))
	from, pairs := must(f.Finish(ctx, "16 23 42")).Keys()
	check(t, set.Adopt(ctx, from, pairs))

	if got := must(set.Origin(released.Circuit)); got != released.ClaimedOrigin() {
		t.Errorf("%s is now %q", released.Circuit, got)
	}
	for _, c := range f.Known {
		if got := must(set.Origin(c.Name)); got != (keys.Origin{Ceremony: from, FirstHand: true}) {
			t.Errorf("%s is %q", c.Name, got)
		}
		_, err := must(set.Prover(ctx, c)).Prove(ctx, &cube{X: 3, Y: 32}, keys.ProveOptions{})
		check(t, err)
	}
}

// longChain has enough constraints that the few points of a step's proofs hardly count.
type longChain struct{ X frontend.Variable }

func (c *longChain) Define(api frontend.API) error {
	for range 100 {
		c.X = api.Mul(c.X, c.X)
	}
	return nil
}

func TestInitForeseesTheSizeOfTheFolder(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs a ceremony of its own")
	}
	ctx := t.Context()
	lift := aggregator.LiftCircuit()
	lift.New = func() frontend.Circuit { return new(longChain) }
	f := Folder{Dir: t.TempDir(), Known: []keys.Circuit{lift}}
	cost := must(f.Init(f.Known, "")).Cost
	for _, beacon := range []string{"4 8 15", "16 23 42"} {
		for range contributorsPerPhase {
			must(f.Contribute(ctx, "red"))
		}
		must(f.Finish(ctx, beacon))
	}
	var size int64
	for _, step := range must(f.Read()).Steps {
		size += step.pointBytes
	}
	if math.Abs(float64(cost.FolderBytes)/float64(size)-1) > 0.02 {
		t.Errorf("the points take %d bytes, and init said %d", size, cost.FolderBytes)
	}
}
