package fold

import (
	"fmt"
	"math/big"
	"slices"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/circuittest"
)

func plusInt(v variable, n *big.Int) *big.Int { return new(big.Int).Add(v.(*big.Int), n) }

func TestEachPublicInputOfAJoinIsBound(t *testing.T) {
	wantAccepted(t, solveJoin(mixedJoin().withMatchingInputs()))

	c := mixedJoin()
	c.KeysDigest = plusInt(c.KeysDigest, big.NewInt(1))
	wantRefused(t, solveJoin(c))

	c = mixedJoin()
	c.Content = plusInt(c.Content, big.NewInt(1))
	wantRefused(t, solveJoin(c))
}

// liftInSlot returns the lift that a slot of [mixedJoin] holds.
func liftInSlot(slot int) Lifted { return mixedLifts()[min(slot, len(mixedLifts())-1)] }

func TestBadLiftInAnySlot(t *testing.T) {
	circuittest.SkipIfShort(t)
	solveWith := func(slot int, p *proof) error {
		c := mixedJoin()
		c.Slots[slot].setProof(p)
		return solveJoin(c)
	}
	// The fold's tests put every spoiler in every slot of the same gadget.
	for name, spoil := range spoilers() {
		t.Run(name, func(t *testing.T) {
			p := *liftInSlot(1).Proof
			spoil(&p)
			wantRefused(t, solveWith(1, &p))
		})
	}
	for slot := range narrow {
		t.Run(fmt.Sprint("slot ", slot), func(t *testing.T) {
			moved := *liftInSlot(slot).Proof
			moved.Krs = plus(moved.Krs, g1Times(big.NewInt(1)))
			wantRefused(t, solveWith(slot, &moved))
			wantRefused(t, solveWith(slot, theirLift().lift(liftInSlot(slot).Inputs)))
		})
	}
}

// unfusedFolds returns an honest join in which a slot's inputs can change without breaking any rule but the pairing.
func unfusedFolds() *joinCircuit {
	content := run(span(1, 2))
	return ourKeys().join(parts(content, content, content), slices.Repeat(mixedLifts()[:1], narrow-1)...)
}

func TestEachInputOfEachLiftIsBound(t *testing.T) {
	circuittest.SkipIfShort(t)
	wantAccepted(t, solveJoin(unfusedFolds()))
	for slot := range narrow {
		t.Run(fmt.Sprint("slot ", slot), func(t *testing.T) {
			c := unfusedFolds()
			c.Slots[slot].Key = secondFoldKey().Digest()
			wantRefused(t, solveJoin(c))
			for i := range lift.Halves {
				c := unfusedFolds()
				c.Slots[slot].Halves[i] = plusInt(c.Slots[slot].Halves[i], big.NewInt(1))
				wantRefused(t, solveJoin(c.withMatchingInputs()))
			}
		})
	}
}

// A lift is good for x + r too, and the digests are made to match, so only the range check is left to refuse.
// A half is short, so x + r has no more bits than r.
func TestInputsOfALiftHaveOneSpelling(t *testing.T) {
	for _, slot := range []int{0, narrow - 1} {
		for i := range lift.Halves {
			c := unfusedFolds()
			c.Slots[slot].Halves[i] = plusInt(c.Slots[slot].Halves[i], fr.Modulus())
			wantRefused(t, solveJoin(c.withMatchingInputs()))
		}
		c := unfusedFolds()
		c.Slots[slot].Key = plusInt(c.Slots[slot].Key, fr.Modulus())
		c.FoldKeys[MaxFoldKeys-1] = c.Slots[slot].Key
		wantRefused(t, solveJoin(c.withMatchingInputs()))
	}
}

const (
	pointValues = 8
	claimValues = pointValues + liftInputs
)

// transcript lists all that a join's challenges must depend on.
func (c *joinCircuit) transcript() []variable {
	values := []variable{c.liftKeyDigest()}
	for _, s := range c.Slots {
		points := slices.Concat(s.A.coordinates(), s.B.coordinates(), s.C.coordinates())
		values = slices.Concat(values, points, []variable{s.Key}, s.Halves[:])
	}
	return values
}

func (b builder) joinChallengesAt(transcript []variable) []challenge {
	var slots []joinSlot
	for v := range slices.Chunk(transcript[1:], claimValues) {
		s := joinSlot{A: g1At(v), B: g2At(v[2:]), C: g1At(v[6:]), Key: v[pointValues]}
		copy(s.Halves[:], v[pointValues+1:])
		slots = append(slots, s)
	}
	return b.joinChallenges(transcript[0], claimsOf(slots))
}

var joinChallenger = sync.OnceValue(func() gadget {
	return newGadget(1+narrow*claimValues, func(b builder, in []variable) []variable {
		var integers []variable
		for _, r := range b.joinChallengesAt(in) {
			integers = append(integers, b.integer(b.challengeScalar(r)))
		}
		return integers
	})
})

func TestEveryChallengeOfAJoinDependsOnEverything(t *testing.T) {
	wantChallengesToFollow(t, joinChallenger(), mixedJoin().transcript())
}

// A prover who knew r₀ and r₁ could add r₁·D to C₀ and take r₀·D from C₁.
func TestBadLiftsCannotCancel(t *testing.T) {
	circuittest.SkipIfShort(t)
	cancelling := func(r0, r1 *big.Int) *joinCircuit {
		c := mixedJoin()
		c.Slots[0].C = g1Of(plus(liftInSlot(0).Proof.Krs, g1Times(r1)))
		c.Slots[1].C = g1Of(plus(liftInSlot(1).Proof.Krs, g1Times(new(big.Int).Neg(r0))))
		return c
	}
	wantRefused(t, solveJoin(cancelling(big.NewInt(1), big.NewInt(1))))

	honest := mixedJoin().transcript()
	r := challengesOf(joinChallenger(), honest)
	forged := cancelling(r[0], r[1])
	wantRefused(t, solveJoin(forged))

	// The forgery is a real one: it passes if the challenges stay as they were.
	stale := newGadget(len(honest), func(b builder, in []variable) []variable {
		b.assertPairingIsOne(b.batch(forged.LiftKey, claimsOf(forged.Slots), b.joinChallengesAt(in)))
		return nil
	})
	wantAccepted(t, stale.check(honest))
}

// foreignKeySets are ours, each with one key that the verifier does not trust.
func foreignKeySets() map[string]keySet {
	k := ourKeys()
	return map[string]keySet{
		"lift": k.withLift(theirLift()),
		"join": k.withJoin(foreignJoinKey()),
		"fold": k.withFolds(foreignFoldKey(), secondFoldKey()),
	}
}

// A cheat builds a tree of joins under keys of their own, each level of which is a valid join. At no depth can
// they go over to our keys.
func TestForeignKeyAtEachDepth(t *testing.T) {
	circuittest.SkipIfShort(t)
	const depths = 3
	k := ourKeys()
	for name, foreign := range foreignKeySets() {
		below := run(span(1, 2))
		child := foreign.liftFold(foreign.Folds[0], leafKey, span(1, 2))
		if name == "join" {
			// A join's key is first used to lift a join.
			child = foreign.liftJoin(foreign, below)
		}
		for depth := 1; depth <= depths; depth++ {
			content := parts(below, below)
			t.Run(fmt.Sprint(name, " at depth ", depth), func(t *testing.T) {
				level := foreign.join(content, child, child)
				wantAccepted(t, solveJoin(level))

				// The cheat claims our keys, first with theirs in the witness and then with ours.
				underOurKeys := k.join(content, child, child)
				level.KeysDigest = underOurKeys.KeysDigest
				wantRefused(t, solveJoin(level))
				wantRefused(t, solveJoin(underOurKeys))

				// Anyone can prove and lift this level with our keys, but it still names theirs.
				wantRefused(t, solveJoin(k.join(content, k.liftJoin(foreign, content))))
			})
			below = content
			child = foreign.liftJoin(foreign, content)
		}
	}
}

// A leaf's key is part of the content, which each level passes on.
func TestForeignLeafKeyAtEachDepth(t *testing.T) {
	circuittest.SkipIfShort(t)
	const depths = 3
	k := ourKeys()
	child := k.liftFold(foldKey(), otherLeafKey, span(1, 2))
	proved := RunContent(otherLeafKey, []Span{span(1, 2)})
	wanted := run(span(1, 2))
	for depth := 1; depth <= depths; depth++ {
		t.Run(fmt.Sprint("depth ", depth), func(t *testing.T) {
			proved = parts(run(span(7, 8)), proved)
			wanted = parts(run(span(7, 8)), wanted)
			wantAccepted(t, solveJoin(k.join(proved, ourFold(7, 8), child)))
			wantRefused(t, solveJoin(k.join(wanted, ourFold(7, 8), child)))
			child = k.liftJoin(k, proved)
		})
	}
}

// Each of these lifts is valid under our lift's key, and the content is made to match.
func TestKeysAreCheckedInEverySlot(t *testing.T) {
	circuittest.SkipIfShort(t)
	k := ourKeys()
	content := run(span(1, 2))
	bad := map[string]Lifted{
		"a foreign fold":                 k.liftFold(foreignFoldKey(), leafKey, span(1, 2)),
		"a foreign join that names ours": k.withJoin(foreignJoinKey()).liftJoin(k, content),
	}
	for name, foreign := range foreignKeySets() {
		bad["a join that names a foreign "+name] = k.liftJoin(foreign, content)
	}
	hiding := k.liftJoin(foreignKeySets()["fold"], content)
	hiding.Folds = k.Folds
	bad["a join that hides a foreign fold"] = hiding

	asFold := k.liftJoin(k, content)
	asFold.Folds = nil
	bad["a join as a fold"] = asFold

	// Anyone can fold under a leaf key of their own. Suppose that its digest could be that of our keys.
	asJoin := k.liftProof(foldKey(), must(JoinInputs(k.JoinKeys, content))...)
	asJoin.Folds = k.Folds
	bad["a fold as a join"] = asJoin

	for name, lifted := range bad {
		for slot := range narrow {
			t.Run(fmt.Sprint(name, " in slot ", slot), func(t *testing.T) {
				c := unfusedFolds()
				replacement := must(joinSlotOf(lifted))
				replacement.Pads = c.Slots[slot].Pads
				c.Slots[slot] = replacement
				wantRefused(t, solveJoin(c.withMatchingInputs()))
			})
		}
	}
}

func TestForeignFoldAnywhereInAChildsList(t *testing.T) {
	circuittest.SkipIfShort(t)
	k := ourKeys()
	content := run(span(1, 2))
	for place := range MaxFoldKeys {
		list := slices.Repeat([]*lift.Key{foldKey()}, MaxFoldKeys)
		list[place] = foreignFoldKey()
		child := k.liftJoin(k.withFolds(list...), content)
		wantRefused(t, solveJoin(k.join(content, child)))

		// The child's digest must cover this place, or the prover could show another key in it.
		child.Folds = slices.Repeat([]*lift.Key{foldKey()}, MaxFoldKeys)
		wantRefused(t, solveJoin(k.join(content, child)))
	}
}

// A slot that is neither 0 nor 1 must meet the rules for both kinds. It can, if the join's key is in the list.
func TestSlotIsAFoldOrAJoin(t *testing.T) {
	k := ourKeys().withFolds(joinKey())
	content := run(span(1, 2))
	c := k.join(content, k.liftJoin(k, content))
	wantAccepted(t, solveJoin(c))
	for _, flag := range []int{-1, 2} {
		c.Slots[0].IsJoin = flag
		wantRefused(t, solveJoin(c.withMatchingInputs()))
	}
}
