package rules

import (
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
	"github.com/turnfold/turnfold/internal/engine"
)

const (
	onceCapacity      = 16
	usedAgain    Code = "used_again"
)

// A onceTrial puts hashes of the test's own choosing to a Once, natively and in its circuit.
type onceTrial struct {
	t       *testing.T
	once    Once
	circuit arithtest.Circuit
}

func newOnceTrial(t *testing.T) *onceTrial {
	trial := &onceTrial{t: t}
	trial.empty()
	statement := func(s arith.Scope) { useOnce(s, trial.once, big.NewInt(1)) }
	trial.circuit = arithtest.Compile(t, len(arith.Run(statement).Advice), statement)
	return trial
}

func (o *onceTrial) empty() { o.once.clear(reflect.StructField{Tag: `rows:"16"`}) }

func useOnce(s arith.Scope, before Once, hash *big.Int) Once {
	after := arith.Open(s, "once", before)
	in := engine.Input{OpenID: s.Advise("hash", arithtest.Value(hash))}
	after.Use(Step{scope: s, in: &in}, usedAgain, "")
	return after
}

func (o *onceTrial) run(before Once, hash *big.Int) (after Once, trace *arith.Trace) {
	trace = arith.Run(func(s arith.Scope) { after = useOnce(s, before, hash) })
	return after, trace
}

// use returns "" if the hash is taken, and otherwise the code. The circuit must agree.
func (o *onceTrial) use(hash *big.Int) Code {
	o.t.Helper()
	after, trace := o.run(o.once, hash)
	if accepted := o.circuit.Accepts(trace); accepted != (trace.Violation == nil) {
		o.t.Fatalf("for %x the violation is %v, but the circuit's verdict is %t", hash, trace.Violation, accepted)
	}
	if trace.Violation != nil {
		return trace.Violation.Code
	}
	o.once = after
	return ""
}

func randomIDs(random *rand.Rand, count int) []*big.Int {
	var ids []*big.Int
	for range count {
		high := new(big.Int).SetUint64(random.Uint64() >> (128 - idBits))
		ids = append(ids, high.Lsh(high, 64).Add(high, new(big.Int).SetUint64(random.Uint64())))
	}
	return ids
}

func TestOnceTakesItsCapacityInAnyOrder(t *testing.T) {
	t.Parallel()
	random := randomIDs(rand.New(rand.NewPCG(1, 2)), onceCapacity)
	rising := slices.SortedFunc(slices.Values(random), (*big.Int).Cmp)
	falling := slices.Clone(rising)
	slices.Reverse(falling)
	greatest := new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), idBits), big.NewInt(1))
	neighbours := []*big.Int{greatest}
	for _, n := range []int64{8, 1, 15, 2, 14, 7, 9, 3, 13, 4, 12, 6, 5, 11, 10} {
		neighbours = append(neighbours, big.NewInt(n))
	}

	trial := newOnceTrial(t)
	orders := map[string][]*big.Int{"random": random, "rising": rising, "falling": falling, "neighbours": neighbours}
	for name, ids := range orders {
		trial.empty()
		for i, id := range ids {
			if code := trial.use(id); code != "" {
				t.Fatalf("%s: ID %d is refused as %s", name, i, code)
			}
		}
		for i, id := range ids {
			if code := trial.use(id); code != usedAgain {
				t.Errorf("%s: ID %d again gives %q", name, i, code)
			}
		}
		if code := trial.use(big.NewInt(1000)); code != BadAction {
			t.Errorf("%s: one more than the capacity gives %q", name, code)
		}
	}
}

// The prover names the gap and gives the hash's bits, so a cheat would try others.
func TestNoWitnessUsesAnActionAgain(t *testing.T) {
	t.Parallel()
	trial := newOnceTrial(t)
	ids := randomIDs(rand.New(rand.NewPCG(3, 4)), 5)
	for _, id := range ids {
		trial.use(id)
	}
	for _, id := range ids {
		for row := range onceCapacity {
			misled := trial.once
			misled.index = (*idIndex)(nil).with(id, row)
			if _, trace := trial.run(misled, id); trial.circuit.Accepts(trace) {
				t.Errorf("%x is taken again, in the gap of row %d", id, row)
			}
		}

		// This is the witness of the ID that the bits of hash + r would give.
		alias := new(big.Int).Add(id, fr.Modulus())
		alias.Mod(alias, new(big.Int).Lsh(big.NewInt(1), idBits))
		_, trace := trial.run(trial.once, alias)
		hash := slices.IndexFunc(trace.Advice, func(a arith.Advice) bool { return a.Name == "hash" })
		trace.Advice[hash].Value = arithtest.Value(id).Element()
		if trace.Violation != nil || trial.circuit.Accepts(trace, arithtest.Skew(fr.Modulus())) {
			t.Errorf("%x is taken again, under a second ID (%v)", id, trace.Violation)
		}
	}
}

func TestIndexFindsTheNextID(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	ids := randomIDs(random, 300)
	var index *idIndex
	for row, id := range ids {
		index = index.with(id, row)
	}
	sorted := slices.SortedFunc(slices.Values(ids), (*big.Int).Cmp)
	for _, id := range slices.Concat(ids, randomIDs(random, 300)) {
		want := 0
		if at, _ := slices.BinarySearchFunc(sorted, id, (*big.Int).Cmp); at < len(sorted) {
			want = slices.Index(ids, sorted[at])
		}
		if got := index.rowAtOrAbove(id); got != want {
			t.Fatalf("for %x, got row %d, want %d", id, got, want)
		}
	}
}
