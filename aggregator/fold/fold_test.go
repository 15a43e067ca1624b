package fold

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr/pedersen"
	groth16bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/constraint"
	cs "github.com/consensys/gnark/constraint/bw6-761"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/frontend/cs/scs"

	"github.com/turnfold/turnfold/internal/circuittest"
)

// The other classes are tested under the build tag slow.
func TestNarrowestClass(t *testing.T) {
	circuittest.SkipIfShort(t)
	testClassFolds(t, Classes()[0])
}

func testClassFolds(t *testing.T, class Class) {
	k := class.Slots()
	system := compile(class.Circuit())
	if got := system.GetNbConstraints(); got != class.Constraints() {
		t.Errorf("got %d constraints, want %d", got, class.Constraints())
	}
	if len(system.GetCommitments().CommitmentIndexes()) != 0 {
		t.Error("the circuit has a commitment")
	}

	leaves := ours().chain(k + 1)
	for _, n := range []int{1, k - 1, k} {
		wantAccepted(t, solve(system, must(class.Assign(ours().key, leaves[:n]))))
	}
	if _, err := class.Assign(ours().key, leaves); err == nil {
		t.Errorf("assigned %d leaves to %d slots", len(leaves), k)
	}

	// The widest sums come from the last state in every slot.
	last := ours().span(-1, -1)
	wantAccepted(t, solve(system, must(class.Assign(ours().key, slices.Repeat(last, k)))))

	leaves[k-1].Proof = leaves[0].Proof
	wantRefused(t, solve(system, must(class.Assign(ours().key, leaves[:k]))))
}

func TestUnknownClass(t *testing.T) {
	if _, err := Class(3).Assign(ours().key, ours().chain(1)); err == nil {
		t.Error("assigned to a class that does not exist")
	}
}

func TestHonestFolds(t *testing.T) {
	p := ours()
	for name, c := range map[string]struct {
		leaves []Leaf
		spans  []Span
	}{
		"one leaf":             {p.span(5, 6), []Span{span(5, 6)}},
		"one slot spare":       {p.span(5, 6, 7, 8), []Span{span(5, 8)}},
		"full":                 {p.span(5, 6, 7, 8, 9), []Span{span(5, 9)}},
		"all zero":             {p.span(0, 0, 0, 0, 0), []Span{span(0, 0)}},
		"all one":              {p.span(1, 1), []Span{span(1, 1)}},
		"from zero":            {p.span(0, -1), []Span{span(0, -1)}},
		"to zero":              {p.span(-1, 0), []Span{span(-1, 0)}},
		"edges in turn":        {p.span(0, 1, -1, -1, 0), []Span{span(0, 0)}},
		"two spans":            {slices.Concat(p.span(1, 2, 3), p.span(7, 8, 9)), []Span{span(1, 3), span(7, 9)}},
		"two spans and a pad":  {slices.Concat(p.span(1, 2, 3), p.span(7, 8)), []Span{span(1, 3), span(7, 8)}},
		"spans that meet":      {slices.Concat(p.span(1, 2), p.span(2, 3)), []Span{span(1, 2), span(2, 3)}},
		"a span in every slot": {slices.Repeat(p.span(1, 2), narrow), slices.Repeat([]Span{span(1, 2)}, narrow)},
		"first leaf unmarked":  {p.span(4, 5, 6, 7)[1:], []Span{span(5, 7)}},
	} {
		t.Run(name, func(t *testing.T) {
			fold := narrowFold(c.leaves)
			public := PublicInputs(p.key, c.spans)
			fold.KeyDigest = public[0]
			fold.SpansDigest = public[1]
			wantAccepted(t, solve(narrowSystem(), fold))
		})
	}
}

// alteredKey returns a changed copy of our leaves' key.
func alteredKey(change func(*groth16Key)) *groth16Key {
	key := *ours().key
	key.G1.K = slices.Clone(key.G1.K)
	change(&key)
	return &key
}

func TestAssignRefusals(t *testing.T) {
	key := ours().key
	leaves := ours().span(1, 2, 3, 4)
	committed := *leaves[0].Proof
	committed.Commitments = make([]bls12377.G1Affine, 1)
	committedKey := alteredKey(func(k *groth16Key) { k.CommitmentKeys = make([]pedersen.VerifyingKey, 1) })

	for _, c := range []struct {
		want   string
		key    *groth16Key
		leaves []Leaf
	}{
		{"got 0 leaves", key, nil},
		{"leaf 1 does not start where leaf 0 ends", key, []Leaf{leaves[0], leaves[2]}},
		{"leaf 0 needs a proof", key, []Leaf{{}}},
		{"without commitments", key, []Leaf{{Proof: &committed}}},
		{"no verifying key", nil, leaves},
		{"has 1 public inputs", alteredKey(func(k *groth16Key) { k.G1.K = k.G1.K[:2] }), leaves},
		{"has 3 public inputs", alteredKey(func(k *groth16Key) { k.G1.K = append(k.G1.K, k.G1.Alpha) }), leaves},
		{"has a commitment", committedKey, leaves},
		{"unconstrained", alteredKey(func(k *groth16Key) { k.G1.K[2].SetInfinity() }), leaves},
	} {
		t.Run(c.want, func(t *testing.T) {
			if _, err := Classes()[0].Assign(c.key, c.leaves); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
			// A cheating prover does not call Assign, so the verifier must refuse too.
			if c.key != key && PublicInputs(c.key, nil)[0].Sign() != 0 {
				t.Error("an unfit key has a digest that a fold could match")
			}
		})
	}
}

// Stored proofs verify only while these values stay the same.
func TestPublicInputsArePinned(t *testing.T) {
	var key groth16bls12377.VerifyingKey
	_, _, p, q := bls12377.Generators()
	key.G1.Alpha = p
	key.G1.K = []bls12377.G1Affine{p, p, p}
	key.G2.Beta = q
	key.G2.Gamma = q
	key.G2.Delta = q

	got := fmt.Sprintf("%x", PublicInputs(&key, []Span{span(0, 1), span(2, -1)}))
	want := "[1212f4b3a6718c27078640e63f80bf872e695affc7d1554d8f490dc81bc4a53e9c0a8786655f1d414539809af949a3c " +
		"89646c1c84bcdf5420fb9f337961bde6f7a79bd0f326c7ba9ec65653366b0403a044dc05165cb01b645af2f5c04e46]"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCompilesToTheSameBytesAndLoads(t *testing.T) {
	circuittest.SkipIfShort(t)
	var first, second bytes.Buffer
	must(narrowSystem().WriteTo(&first))
	must(compileFold(narrow).WriteTo(&second))
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("two compilations differ")
	}
	loaded := new(cs.R1CS)
	must(loaded.ReadFrom(&first))
	wantAccepted(t, solve(loaded, narrowFold(ours().chain(2))))
}

func TestCompilesOnlyToR1CSOverBW6761(t *testing.T) {
	for name, compile := range map[string]func() (constraint.ConstraintSystem, error){
		"PLONK": func() (constraint.ConstraintSystem, error) {
			return frontend.Compile(ecc.BW6_761.ScalarField(), scs.NewBuilder, Classes()[0].Circuit())
		},
		"BN254": func() (constraint.ConstraintSystem, error) {
			return frontend.Compile(ecc.BN254.ScalarField(), r1cs.NewBuilder, Classes()[0].Circuit())
		},
	} {
		if _, err := compile(); err == nil || !strings.Contains(err.Error(), "only to R1CS over BW6-761") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		compile(Class(17).Circuit())
	}
}

func BenchmarkSolve(b *testing.B) {
	class := Class(17)
	system := compile(class.Circuit())
	fold := must(class.Assign(ours().key, ours().chain(class.Slots())))
	for b.Loop() {
		check(solve(system, fold))
	}
}

func BenchmarkPublicInputs(b *testing.B) {
	key := ours().key
	spans := []Span{span(-1, -2)}
	for b.Loop() {
		PublicInputs(key, spans)
	}
}
