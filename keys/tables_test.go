package keys

import (
	"bytes"
	"context"
	"os"
	"testing"
)

// expecting returns a fresh prover that has been told of so many proofs, and has made one.
func expecting(t *testing.T, s *Set, proofs int) *Prover {
	t.Helper()
	p := must(s.Prover(t.Context(), leaf))
	check(t, p.Expect(t.Context(), proofs))
	must(p.Prove(t.Context(), cubeOfThree, ProveOptions{}))
	return p
}

func TestTablesAreMadeAndLoadedOnlyForEnoughProofs(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	entry := must(s.entry(leaf.Name))
	for _, step := range []struct {
		proofs        int
		used, written bool
	}{
		{ProofsToMakeTables - 1, false, false},
		{ProofsToMakeTables, true, true},
		{proofsToLoadTables - 1, false, false},
		{proofsToLoadTables, true, false},
	} {
		memory, disk := s.TableCost(entry, step.proofs)
		p := expecting(t, s, step.proofs)
		if p.UsesTables() != step.used || (memory >= p.TableBytes()) != step.used || (disk > 0) != step.written {
			t.Errorf("%+v: in use %v, after a forecast of %d bytes of memory and %d of disk", step, p.UsesTables(), memory, disk)
		}
	}

	p := expecting(t, s, proofsToLoadTables-1)
	check(t, p.Expect(t.Context(), 1))
	if !p.UsesTables() {
		t.Error("proofs that come one by one do not add up")
	}
}

func TestDamagedTablesAreIgnoredAndThenMadeAgain(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	other := open(newHome(t, leaf), Local)
	tablesOf := func(s *Set) (path string, data []byte) {
		path = s.store.tablesPath(expecting(t, s, ProofsToMakeTables).vk.Entry)
		return path, must(os.ReadFile(path))
	}
	path, whole := tablesOf(s)
	_, ofAnotherKey := tablesOf(other)
	for _, bad := range [][]byte{nil, whole[:len(whole)-1], flipped(whole, 0), flipped(whole, len(whole)-1), ofAnotherKey} {
		overwrite(t, path, bad)
		if expecting(t, s, proofsToLoadTables).UsesTables() {
			t.Error("damaged tables are in use")
		}
		if _, again := tablesOf(s); !bytes.Equal(again, whole) {
			t.Error("the tables were not made again")
		}
	}
}

func TestTablesNeedNoCacheAndCanBeCancelled(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	check(t, os.RemoveAll(s.store.path("cache")))
	overwrite(t, s.store.path("cache"), nil) // A file in its place stops even root from writing there.
	if !expecting(t, s, ProofsToMakeTables).UsesTables() {
		t.Error("the tables are not in use")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, expecting(t, s, 0).Expect(ctx, ProofsToMakeTables), context.Canceled)
}
