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
		{proofs: ProofsToMakeTables - 1},
		{proofs: ProofsToMakeTables, used: true, written: true},
		{proofs: proofsToLoadTables - 1},
		{proofs: proofsToLoadTables, used: true},
	} {
		memory, disk := s.TableCost(entry, step.proofs)
		p := expecting(t, s, step.proofs)
		if p.UsesTables() != step.used {
			t.Errorf("%+v: the tables are in use: %v", step, p.UsesTables())
		}
		if (memory >= p.TableBytes()) != step.used || (disk > 0) != step.written {
			t.Errorf("%+v: the forecast was %d bytes of memory and %d of disk", step, memory, disk)
		}
	}

	p := expecting(t, s, proofsToLoadTables-1)
	check(t, p.Expect(t.Context(), 1))
	if !p.UsesTables() {
		t.Error("proofs that come one by one do not add up")
	}
}

func TestTablesMadeAheadAreLoaded(t *testing.T) {
	s := open(t.TempDir(), Local)
	check(t, s.MakeTables(t.Context(), leaf))
	if !expecting(t, s, proofsToLoadTables).UsesTables() {
		t.Error("the tables are not in use")
	}
}

func TestDamagedTablesAreIgnoredAndThenMadeAgain(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	other := open(newHome(t, leaf), Local)
	tablesOf := func(s *Set) (path string, data []byte) {
		p := expecting(t, s, ProofsToMakeTables)
		path = pathIn(s, "cache", p.vk.tablesFile())
		return path, must(os.ReadFile(path))
	}
	path, whole := tablesOf(s)
	_, ofAnotherKey := tablesOf(other)
	last := len(whole) - 1
	for _, bad := range [][]byte{nil, whole[:last], flipped(whole, 0), flipped(whole, last), ofAnotherKey} {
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
	blockCache(t, s)
	if !expecting(t, s, ProofsToMakeTables).UsesTables() {
		t.Error("the tables are not in use")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, expecting(t, s, 0).Expect(ctx, ProofsToMakeTables), context.Canceled)
}
