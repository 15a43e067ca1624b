package fold

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	groth16bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"

	"github.com/turnfold/turnfold/internal/circuittest"
)

type (
	proof      = groth16bls12377.Proof
	groth16Key = groth16bls12377.VerifyingKey
)

// spoilers lists ways to make a good proof bad.
func spoilers() map[string]func(*proof) {
	g := g1Times(big.NewInt(1))
	h := g2Times(big.NewInt(1))
	return map[string]func(*proof){
		"A moved":            func(p *proof) { p.Ar = plus(p.Ar, g) },
		"B moved":            func(p *proof) { p.Bs.Add(&p.Bs, &h) },
		"C moved":            func(p *proof) { p.Krs = plus(p.Krs, g) },
		"A negated":          func(p *proof) { p.Ar.Neg(&p.Ar) },
		"A infinite":         func(p *proof) { p.Ar.SetInfinity() },
		"B infinite":         func(p *proof) { p.Bs.SetInfinity() },
		"C infinite":         func(p *proof) { p.Krs.SetInfinity() },
		"A and B off curve":  rescaleAAndB,
		"C off curve":        func(p *proof) { p.Krs = rescaled1(p.Krs) },
		"A of order 21":      func(p *proof) { p.Ar = pointOfOrder(21) },
		"A plus order 7":     func(p *proof) { p.Ar = plus(p.Ar, pointOfOrder(7)) },
		"C plus order 21":    func(p *proof) { p.Krs = plus(p.Krs, pointOfOrder(21)) },
		"B off the subgroup": func(p *proof) { p.Bs.Add(&p.Bs, new(twistCofactorPoint())) },
	}
}

func rescaleAAndB(p *proof) {
	p.Ar = rescaled1(p.Ar)
	p.Bs = rescaled2(p.Bs)
}

func spoiled(leaf Leaf, spoil func(*proof)) Leaf {
	p := *leaf.Proof
	spoil(&p)
	leaf.Proof = &p
	return leaf
}

func (s *slot) setProof(leaf Leaf) {
	from := slotOf(leaf)
	s.A = from.A
	s.B = from.B
	s.C = from.C
}

// mixedLeaves fill a narrow fold with every kind of slot: the first, one that
// continues, one that starts a span and, left over, one that pads.
func mixedLeaves() []Leaf {
	return slices.Concat(ours().span(1, 2, 3), ours().span(7, 8))
}

// inEverySlot wants a fold refused whichever slot has its proof replaced.
func inEverySlot(t *testing.T, replace func(Leaf) Leaf) {
	leaves := mixedLeaves()
	for i := range narrow {
		t.Run(fmt.Sprint("slot ", i), func(t *testing.T) {
			fold := narrowFold(leaves)
			fold.Slots[i].setProof(replace(leaves[min(i, len(leaves)-1)]))
			wantRefused(t, solve(narrowSystem(), fold))
		})
	}
}

func TestBadProofInAnySlot(t *testing.T) {
	circuittest.SkipIfShort(t)
	for name, spoil := range spoilers() {
		t.Run(name, func(t *testing.T) {
			inEverySlot(t, func(leaf Leaf) Leaf { return spoiled(leaf, spoil) })
		})
	}
	t.Run("from another state", func(t *testing.T) {
		inEverySlot(t, func(leaf Leaf) Leaf { return ours().leaf(state(0), leaf.To) })
	})
	t.Run("to another state", func(t *testing.T) {
		inEverySlot(t, func(leaf Leaf) Leaf { return ours().leaf(leaf.From, state(0)) })
	})
}

func TestAnotherKey(t *testing.T) {
	inEverySlot(t, func(leaf Leaf) Leaf { return theirs().leaf(leaf.From, leaf.To) })

	t.Run("throughout", func(t *testing.T) {
		fold := must(assign(narrow, theirs().key, theirs().chain(2)))
		wantAccepted(t, solve(narrowSystem(), fold))
		fold.KeyDigest = PublicInputs(ours().key, nil)[0]
		wantRefused(t, solve(narrowSystem(), fold))
	})
}

func TestKeyDigestCoversEveryCoordinate(t *testing.T) {
	t.Run("of a leaf", func(t *testing.T) { wantEveryCoordinateHashed(t, keyOf(ours().key)) })
	t.Run("of the lift", func(t *testing.T) { wantEveryCoordinateHashed(t, keyOf(ourLift().key)) })
}

func wantEveryCoordinateHashed(t *testing.T, key verifyingKey) {
	want := nativeDigest(keyTag, key.blocks())
	coordinates := []*variable{&key.Alpha.X, &key.Alpha.Y}
	for i := range key.K {
		coordinates = append(coordinates, &key.K[i].X, &key.K[i].Y)
	}
	for _, q := range []*g2{&key.Beta, &key.Gamma, &key.Delta} {
		coordinates = append(coordinates, &q.X.A0, &q.X.A1, &q.Y.A0, &q.Y.A1)
	}
	for i, c := range coordinates {
		honest := *c
		*c = 1
		if nativeDigest(keyTag, key.blocks()).Cmp(want) == 0 {
			t.Errorf("coordinate %d is not hashed", i)
		}
		*c = honest
	}
}

// A prover who knew r₀ and r₁ could add r₁·D to C₀ and take r₀·D from C₁.
func TestBadProofsCannotCancel(t *testing.T) {
	circuittest.SkipIfShort(t)
	leaves := ours().chain(narrow)
	cancelling := func(r0, r1 *big.Int) []Leaf {
		bad := slices.Clone(leaves)
		bad[0] = spoiled(bad[0], func(p *proof) { p.Krs = plus(p.Krs, g1Times(r1)) })
		bad[1] = spoiled(bad[1], func(p *proof) { p.Krs = plus(p.Krs, g1Times(new(big.Int).Neg(r0))) })
		return bad
	}
	t.Run("with equal weights", func(t *testing.T) {
		wantRefused(t, solve(narrowSystem(), narrowFold(cancelling(big.NewInt(1), big.NewInt(1)))))
	})
	t.Run("with the challenges of the good proofs", func(t *testing.T) {
		honest := narrowFold(leaves)
		r := challengesOf(challenger(), transcriptOf(honest))
		fold := narrowFold(cancelling(r[0], r[1]))
		wantRefused(t, solve(narrowSystem(), fold))

		// The forgery is a real one: it passes if the challenges stay as they were.
		stale := newGadget(len(transcriptOf(fold)), func(b builder, in []variable) []variable {
			b.assertPairingIsOne(b.batch(fold.Key, claimsOf(fold.Slots), b.challenges(in[0], slotsAt(in[1:]))))
			return nil
		})
		wantAccepted(t, stale.check(transcriptOf(honest)))
	})
}

// The proofs are good for x + r too, and the digest is made to match, so only the
// range check is left to refuse.
func TestStatesHaveOneSpelling(t *testing.T) {
	leaves := ours().span(0, 0, 0)
	for name, alias := range map[string]*big.Int{
		"r":  fr.Modulus(),
		"2r": new(big.Int).Lsh(fr.Modulus(), 1),
	} {
		for place, states := range map[string][3]variable{
			"first": {alias, 0, 0}, "middle": {0, alias, 0}, "last": {0, 0, alias},
		} {
			t.Run(name+" "+place, func(t *testing.T) {
				fold := narrowFold(leaves)
				for i := range fold.Slots {
					leaf := min(i, len(leaves)-1)
					fold.Slots[i].From = states[leaf]
					fold.Slots[i].To = states[leaf+1]
				}
				fold.SpansDigest = nativeDigest(spansTag, []block{{states[0], states[2]}})
				wantRefused(t, solve(narrowSystem(), fold))
			})
		}
	}
}

func TestEachPublicInputIsBound(t *testing.T) {
	leaves := mixedLeaves()
	for i, alter := range []func(*circuit){
		func(c *circuit) { c.KeyDigest = new(big.Int).Add(c.KeyDigest.(*big.Int), big.NewInt(1)) },
		func(c *circuit) { c.SpansDigest = new(big.Int).Add(c.SpansDigest.(*big.Int), big.NewInt(1)) },
		func(c *circuit) { c.KeyDigest = PublicInputs(&groth16bls12377.VerifyingKey{}, nil)[0] },
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			fold := narrowFold(leaves)
			alter(fold)
			wantRefused(t, solve(narrowSystem(), fold))
		})
	}
}
