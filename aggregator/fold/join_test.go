package fold

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"

	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/snark"
)

func TestFullJoin(t *testing.T) {
	circuittest.SkipIfShort(t)
	compiled := must(snark.Compile(ecc.BW6_761, JoinCircuit()))
	t.Run("pins", func(t *testing.T) {
		if got := compiled.System().GetNbConstraints(); got != JoinConstraints {
			t.Errorf("got %d constraints, want %d", got, JoinConstraints)
		}
		if got := fmt.Sprintf("%x", compiled.Digest()); got != JoinDigest {
			t.Errorf("got the digest %q, want %q", got, JoinDigest)
		}
	})

	lifts := []Lifted{ourFold(0, 1)}
	for from := int64(1); from < JoinSlots; from++ {
		lifts = append(lifts, fusing(ourFold(from, from+1)))
	}
	solveFirst := func(count int64) error {
		return solve(compiled.System(), must(AssignJoin(ourKeys().JoinKeys, run(span(0, count)), lifts[:count])))
	}
	wantAccepted(t, solveFirst(1))
	wantAccepted(t, solveFirst(JoinSlots))
	lifts[JoinSlots-1].Proof = lifts[0].Proof
	wantRefused(t, solveFirst(JoinSlots))
}

func TestHonestJoins(t *testing.T) {
	circuittest.SkipIfShort(t)
	k := ourKeys()
	first := run(span(1, 2))
	second := run(span(2, 3))
	twoSpans := []Span{span(4, 5), span(8, 9)}
	tree := parts(first, parts(second, first))
	for name, c := range map[string]struct {
		content Content
		lifts   []Lifted
	}{
		"one fold":            {first, []Lifted{ourFold(1, 2)}},
		"one join":            {tree, []Lifted{k.liftJoin(k, tree)}},
		"spans that meet":     {parts(first, second), []Lifted{ourFold(1, 2), ourFold(2, 3)}},
		"two fused":           {run(span(1, 3)), []Lifted{ourFold(1, 2), fusing(ourFold(2, 3))}},
		"edge states":         {run(span(0, 0)), []Lifted{ourFold(0, -1), fusing(ourFold(-1, 0))}},
		"a join of two trees": {parts(tree, tree), slices.Repeat([]Lifted{k.liftJoin(k, tree)}, 2)},
		"every kind of slot":  {parts(run(span(1, 3)), run(span(7, 8))), mixedLifts()},
		"a part in every slot": {
			parts(first, first, first, first), slices.Repeat([]Lifted{ourFold(1, 2)}, narrow),
		},
		"all fused": {
			run(span(1, 5)),
			[]Lifted{ourJoin(1, 2), fusing(ourFold(2, 3)), fusing(ourJoin(3, 4)), fusing(ourJoin(4, 5))},
		},
		"fused in pairs": {
			parts(run(span(1, 3)), run(span(7, 9))),
			[]Lifted{ourFold(1, 2), fusing(ourFold(2, 3)), ourFold(7, 8), fusing(ourFold(8, 9))},
		},
		"fused in the middle": {
			parts(tree, run(span(5, 7)), first),
			[]Lifted{k.liftJoin(k, tree), ourFold(5, 6), fusing(ourFold(6, 7)), ourFold(1, 2)},
		},
		"a fold of two spans": {
			parts(run(twoSpans...), first), []Lifted{k.liftFold(foldKey(), leafKey, twoSpans...), ourFold(1, 2)},
		},
		"two classes fused": {
			run(span(1, 3)), []Lifted{ourFold(1, 2), fusing(k.liftFold(secondFoldKey(), leafKey, span(2, 3)))},
		},
		"two games": {
			parts(first, RunContent(otherLeafKey, twoSpans)),
			[]Lifted{ourFold(1, 2), k.liftFold(foldKey(), otherLeafKey, twoSpans...)},
		},
	} {
		t.Run(name, func(t *testing.T) { wantAccepted(t, solveJoin(k.join(c.content, c.lifts...))) })
	}
}

func TestListsOfFoldsCanGrow(t *testing.T) {
	content := run(span(1, 2))
	k := ourKeys()
	earlier := k.liftJoin(k.withFolds(secondFoldKey()), content)
	full := k.withFolds(append(slices.Repeat([]*lift.Key{foldKey()}, MaxFoldKeys-1), secondFoldKey())...)
	wantAccepted(t, solveJoin(k.join(content, earlier)))

	// A full list has no zero, and the key that is needed comes last.
	lifts := []Lifted{earlier, k.liftFold(secondFoldKey(), leafKey, span(1, 2)), k.liftJoin(full, content)}
	wantAccepted(t, solveJoin(full.join(parts(content, content, content), lifts...)))

	t.Run("but not shrink", func(t *testing.T) {
		wantRefused(t, solveJoin(k.withFolds(foldKey()).join(content, earlier)))
	})
}

func TestAssignJoinRefusals(t *testing.T) {
	good := ourFold(1, 2)
	altered := func(change func(*Lifted)) []Lifted {
		lifted := good
		lifted.Proof = new(*good.Proof)
		change(&lifted)
		return []Lifted{lifted}
	}
	k := ourKeys()
	tooMany := slices.Repeat([]*lift.Key{foldKey()}, MaxFoldKeys+1)
	const needs = "a lift needs its public inputs, and a proof without commitments"
	for _, c := range []struct {
		want  string
		keys  keySet
		lifts []Lifted
	}{
		{"got 0 lifts", k, nil},
		{"got 9 lifts", k, slices.Repeat([]Lifted{good}, JoinSlots+1)},
		{needs, k, altered(func(l *Lifted) { l.Proof = nil })},
		{needs, k, altered(func(l *Lifted) { l.Proof.Commitments = make([]bls12377.G1Affine, 1) })},
		{needs, k, altered(func(l *Lifted) { l.Inputs = l.Inputs[1:] })},
		{"got 21 keys of folds", k, altered(func(l *Lifted) { l.Folds = tooMany })},
		{"got 21 keys of folds", k.withFolds(tooMany...), []Lifted{good}},
		{"no verifying key", k.withLift(prover{}), []Lifted{good}},
		{"has 2 public inputs, expected 5", k.withLift(ours()), []Lifted{good}},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := AssignJoin(c.keys.JoinKeys, run(span(1, 2)), c.lifts)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// Stored proofs verify only while these values stay the same.
func TestJoinInputsArePinned(t *testing.T) {
	keys := ourKeys().JoinKeys
	keys.Lift = new(groth16Key)
	keys.Lift.G1.Alpha = g1Times(big.NewInt(1))
	keys.Lift.G1.K = slices.Repeat([]bls12377.G1Affine{keys.Lift.G1.Alpha}, 1+liftInputs)
	keys.Lift.G2.Beta = g2Times(big.NewInt(1))
	keys.Lift.G2.Gamma = keys.Lift.G2.Beta
	keys.Lift.G2.Delta = keys.Lift.G2.Beta

	got := fmt.Sprintf("%x", must(JoinInputs(keys, parts(run(span(0, 1), span(2, -1)), run(span(3, 4))))))
	want := "[118c6e5c24844405c0c8c81ba1e2e3429542cb050dce83dbe9b14564d4ef2db5c89e3eae822f070eb4eb2ef6bb2a31d " +
		"1630e55c2d8f3bf5a0507a914cca673d170cdf8e6f0fdbedf147b88e02b72485787b5ca8190efef68b605b258db60fa]"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
