package keys

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/rangecheck"

	"github.com/turnfold/turnfold/internal/snark"
)

func TestLocalSetMakesKeysOnce(t *testing.T) {
	home := t.TempDir()
	var made []string
	opts := Options{OnSetup: func(circuit string) { made = append(made, circuit) }}
	for range 2 {
		s := must(Open(home, Local, opts))
		proveAndVerify(t, s, s.Verifier(), leaf)
		proveAndVerify(t, s, s.Verifier(), fold)
	}
	if want := []string{leaf.Name, fold.Name}; !slices.Equal(made, want) {
		t.Errorf("made keys for %v, want %v", made, want)
	}
	list := must(open(home, Local).List())
	if len(list.Keys) != 2 || list.Imported {
		t.Fatalf("the listing is %+v", list)
	}
	if list.Keys[0].Constraints != 3 || list.Keys[1].Curve != "bw6-761" || !list.Keys[1].HasProvingKey {
		t.Errorf("the keys are %+v", list.Keys)
	}
}

func TestEnsureReadsNoProvingKeyAndCompilesNothing(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	overwrite(t, provingKeyPath(s, leaf), nil)
	check(t, os.RemoveAll(pathIn(s, "cache")))
	key := must(s.Ensure(t.Context(), Circuit{Name: leaf.Name}))
	if key.Key.NbPublicWitness() != 1 {
		t.Errorf("the key has %d inputs", key.Key.NbPublicWitness())
	}
}

// rangeChecked uses a gadget for which gnark adds a commitment.
type rangeChecked struct {
	X frontend.Variable `gnark:",public"`
}

func (c *rangeChecked) Define(api frontend.API) error {
	rangecheck.New(api).Check(c.X, 16)
	return nil
}

func TestCircuitWithACommitmentIsRefusedByName(t *testing.T) {
	s := open(t.TempDir(), Local)
	build := func() frontend.Circuit { return new(rangeChecked) }
	_, err := s.Ensure(t.Context(), Circuit{Name: "chess/1/action", Curve: ecc.BLS12_377, New: build})
	wantError(t, err, snark.ErrCommitment, "chess/1/action", "std/rangecheck")
	wantNoKeys(t, s)
}

func TestRacingSetupsMakeOnePairOfKeys(t *testing.T) {
	home := t.TempDir()
	var setups atomic.Int32
	opts := Options{OnSetup: func(string) { setups.Add(1) }}
	shared := must(Open(home, Local, opts))
	separate := must(Open(home, Local, opts))
	var users sync.WaitGroup
	for _, s := range []*Set{shared, shared, separate} {
		for _, c := range []Circuit{leaf, fold} {
			users.Go(func() { proveAndVerify(t, s, shared.Verifier(), c) })
		}
	}
	users.Wait()
	if setups.Load() != 2 {
		t.Errorf("%d setups ran for two circuits", setups.Load())
	}
}

func TestOnlyWritersWaitForTheLock(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := must(Open(newHome(t, leaf), Local, Options{OnWait: cancel}))
	lockHolder := must(s.beginUpdate(ctx))
	defer lockHolder.end()

	proveAndVerify(t, s, s.Verifier(), leaf)
	_, err := s.Ensure(ctx, fold)
	wantError(t, err, context.Canceled)
}
