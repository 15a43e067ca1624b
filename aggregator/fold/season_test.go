package fold

import (
	"fmt"
	"math/big"
	"slices"
	"sync"
	"testing"

	groth16bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/circuittest"
)

// laxStep takes the place of a game's step, and can be proved for any inputs. Package rollup tests the real one.
type laxStep struct {
	Inputs  [stepInputs]variable `gnark:",public"`
	Squares [stepInputs]variable
}

func (s *laxStep) Define(api frontend.API) error {
	for i, input := range s.Inputs {
		api.AssertIsEqual(api.Mul(input, input), s.Squares[i])
	}
	return nil
}

var (
	ourStep          = sync.OnceValue(func() prover { return newProver(new(laxStep)) })
	theirStep        = sync.OnceValue(func() prover { return newProver(new(laxStep)) })
	seasonKey        = sync.OnceValue(func() *lift.Key { return keyOnBW6761(6) })
	foreignSeasonKey = sync.OnceValue(func() *lift.Key { return keyOnBW6761(7) })
)

const narrowSources = 2

var narrowSeasonSystem = sync.OnceValue(func() constraint.ConstraintSystem {
	return compile(blankSeason(narrow, narrowSources))
})

// step returns a step between two seasons that takes in the match between two states.
func (p prover) step(before, after, first, last int64) *Step {
	var s laxStep
	for i, input := range []int64{before, after, first, last} {
		s.Inputs[i] = input
		s.Squares[i] = input * input
	}
	return &Step{Proof: p.prove(&s), Before: state(before), After: state(after), Match: span(first, last)}
}

func ourSeasonKeys() SeasonKeys {
	leaves := []*groth16bls12377.VerifyingKey{ours().key}
	return SeasonKeys{JoinKeys: ourKeys().JoinKeys, Season: seasonKey(), Step: ourStep().key, Leaves: leaves}
}

func foldSource(key *lift.Key, leaves prover, spans ...Span) *Source {
	leafKey := KeyDigest(leaves.key)
	return &Source{Lifted: ourKeys().liftFold(key, leafKey, spans...), LeafKey: leafKey, Spans: spans}
}

// joinSource returns a run that is two nodes deep, in a join that names these keys.
func joinSource(named keySet, spans ...Span) *Source {
	leafKey := KeyDigest(ours().key)
	lower := []Content{run(span(90, 91)), RunContent(leafKey, spans), run(span(92, 93))}
	upper := []Content{PartsContent(lower), run(span(94, 95))}
	lifted := ourKeys().liftJoin(named, PartsContent(upper))
	return &Source{Lifted: lifted, LeafKey: leafKey, Spans: spans, Path: [][]Content{lower, upper}}
}

// extend makes w go on from a season proof that was made with key, and that names these keys and this claim.
func (w *SeasonWitness) extend(key *lift.Key, named SeasonKeys, from SeasonClaim) {
	w.From = from
	w.PreviousKeys = named
	w.Previous = new(ourKeys().liftProof(key, must(SeasonInputs(named, from))...))
}

// In these tests a season starts at 100, and the states of matches are below that.
func seasonAt(n int64) SeasonClaim { return SeasonClaim{Start: state(100), State: state(n)} }

// honestRound extends a season by an operator's step, and by the match from 1 to 3, which starts in a join and ends
// in a fold. It passes over the span of another match.
var honestRound = sync.OnceValue(func() SeasonWitness {
	fold := foldSource(foldKey(), ours(), span(2, 3), span(7, 8))
	w := SeasonWitness{Keys: ourSeasonKeys(), EndsRound: true, SpareStep: *ourStep().step(0, 0, 0, 0)}
	w.Slots = []Slot{
		{Source: fold, Span: 1, Step: ourStep().step(101, 102, 0, 0)},
		{Source: fold, Span: 0},
		{Source: joinSource(ourKeys(), span(1, 2)), Step: ourStep().step(102, 103, 1, 3)},
	}
	w.extend(seasonKey(), ourSeasonKeys(), seasonAt(101))
	return w
})

func round() SeasonWitness {
	w := honestRound()
	w.Slots = slices.Clone(w.Slots)
	return w
}

func firstRound() SeasonWitness {
	fold := foldSource(foldKey(), ours(), span(1, 3))
	step := ourStep().step(100, 101, 1, 3)
	return SeasonWitness{
		Keys: ourSeasonKeys(), From: seasonAt(100), Slots: []Slot{{Source: fold, Step: step}}, EndsRound: true,
		SpareStep: *step, SpareLift: fold.Lifted,
	}
}

func (w SeasonWitness) narrow() *seasonCircuit { return must(w.assign(narrow, narrowSources)) }

func solveSeason(c *seasonCircuit) error { return solve(narrowSeasonSystem(), c) }

func TestHonestRounds(t *testing.T) {
	circuittest.SkipIfShort(t)
	wantAccepted(t, solveSeason(firstRound().narrow()))
	wantAccepted(t, solveSeason(round().narrow()))
	if got := round().Claim(); got != seasonAt(103) {
		t.Errorf("the round claims %v", got)
	}

	t.Run("after gaining keys", func(t *testing.T) {
		w := round()
		earlier := ourSeasonKeys()
		earlier.Folds = earlier.Folds[1:]
		earlier.Leaves = nil
		w.extend(seasonKey(), earlier, w.From)
		wantAccepted(t, solveSeason(w.narrow()))
	})
	for cut := 1; cut < len(round().Slots); cut++ {
		t.Run(fmt.Sprint("in two proofs, cut at slot ", cut), func(t *testing.T) {
			first := round()
			first.Slots = first.Slots[:cut]
			first.EndsRound = false
			wantAccepted(t, solveSeason(first.narrow()))
			second := round()
			second.Slots = second.Slots[cut:]
			second.extend(seasonKey(), ourSeasonKeys(), first.Claim())
			wantAccepted(t, solveSeason(second.narrow()))
		})
	}
}

// Each of these cheats makes a witness whose public inputs are just what it comes to, so no digest covers for a
// missing check.
func TestCheatingRounds(t *testing.T) {
	circuittest.SkipIfShort(t)
	matchFrom := func(s *Source) func(*SeasonWitness) {
		return func(w *SeasonWitness) { w.Slots[2].Source = s }
	}
	earlierWith := func(change func(*SeasonKeys)) func(*SeasonWitness) {
		return func(w *SeasonWitness) {
			named := ourSeasonKeys()
			change(&named)
			w.extend(seasonKey(), named, w.From)
		}
	}
	unlisted := joinSource(ourKeys(), span(5, 6))
	unlisted.Spans = []Span{span(1, 2)}
	unlisted.chain = nil
	foreignJoin := joinSource(ourKeys(), span(1, 2))
	foreignJoin.Lifted = ourKeys().withJoin(foreignJoinKey()).liftJoin(ourKeys(), PartsContent(foreignJoin.Path[1]))
	foreignLift := foldSource(foldKey(), ours(), span(1, 2))
	foreignLift.Lifted.Proof = theirLift().lift(foreignLift.Lifted.Inputs)

	for name, cheat := range map[string]func(w *SeasonWitness){
		"another last state":     func(w *SeasonWitness) { w.Slots[2].Step = ourStep().step(102, 103, 1, 4) },
		"another first state":    func(w *SeasonWitness) { w.Slots[2].Step = ourStep().step(102, 103, 9, 3) },
		"a match with no span":   matchFrom(nil),
		"a gap in a match":       matchFrom(foldSource(foldKey(), ours(), span(1, 9))),
		"a span left unread":     func(w *SeasonWitness) { w.Slots[0].Source = nil },
		"a step that is skipped": func(w *SeasonWitness) { w.Slots[0].Step = nil },
		"a step taken twice":     func(w *SeasonWitness) { w.Slots[1].Step = w.Slots[0].Step },
		"a foreign step key":     func(w *SeasonWitness) { w.Slots[2].Step = theirStep().step(102, 103, 1, 3) },
		"a foreign spare step":   func(w *SeasonWitness) { w.SpareStep = *theirStep().step(0, 0, 0, 0) },

		"a foreign leaf key":          matchFrom(foldSource(foldKey(), theirs(), span(1, 2))),
		"a foreign fold key":          matchFrom(foldSource(foreignFoldKey(), ours(), span(1, 2))),
		"a season proof as a fold":    matchFrom(foldSource(seasonKey(), ours(), span(1, 2))),
		"a foreign lift key":          matchFrom(foreignLift),
		"a foreign join key":          matchFrom(foreignJoin),
		"a foreign fold under a join": matchFrom(joinSource(ourKeys().withFolds(foreignFoldKey()), span(1, 2))),
		"a foreign lift under a join": matchFrom(joinSource(ourKeys().withLift(theirLift()), span(1, 2))),
		"a foreign join under a join": matchFrom(joinSource(ourKeys().withJoin(foreignJoinKey()), span(1, 2))),
		"a run that is not in a join": matchFrom(unlisted),

		"an earlier proof under a foreign key": func(w *SeasonWitness) {
			w.extend(foreignSeasonKey(), ourSeasonKeys(), w.From)
		},
		"a foreign season key earlier": earlierWith(func(k *SeasonKeys) { k.Season = foreignSeasonKey() }),
		"a foreign step key earlier":   earlierWith(func(k *SeasonKeys) { k.Step = theirStep().key }),
		"a foreign lift key earlier":   earlierWith(func(k *SeasonKeys) { k.Lift = theirLift().key }),
		"a foreign join key earlier":   earlierWith(func(k *SeasonKeys) { k.Join = foreignJoinKey() }),
		"a foreign fold key earlier":   earlierWith(func(k *SeasonKeys) { k.Folds = []*lift.Key{foreignFoldKey()} }),
		"a foreign leaf key earlier":   earlierWith(func(k *SeasonKeys) { k.Leaves[0] = theirs().key }),

		"an invented table": func(w *SeasonWitness) {
			w.extend(seasonKey(), ourSeasonKeys(), seasonAt(150))
			w.From = seasonAt(101)
		},
		"an invented table in a first round": func(w *SeasonWitness) {
			w.SpareLift = *w.Previous
			w.Previous = nil
		},
		"another season's table": func(w *SeasonWitness) { w.From.Start = state(200) },
		"an invented span": func(w *SeasonWitness) {
			w.From.span = span(1, 3)
			w.Slots = []Slot{{Step: ourStep().step(101, 102, 1, 3)}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := round()
			cheat(&w)
			wantRefused(t, solveSeason(w.narrow()))
		})
	}
}

func TestAFirstRoundHasReadNothing(t *testing.T) {
	circuittest.SkipIfShort(t)
	invented := &Source{Spans: []Span{span(1, 3), span(7, 8)}}
	for name, cheat := range map[string]func(w *SeasonWitness){
		"a chain":        func(w *SeasonWitness) { w.From.unread = invented.hashBefore(1) },
		"a span's start": func(w *SeasonWitness) { w.From.span = span(9, 0) },
		"a span's end":   func(w *SeasonWitness) { w.From.span = span(0, 9) },
	} {
		t.Run(name, func(t *testing.T) {
			w := firstRound()
			cheat(&w)
			wantRefused(t, solveSeason(w.narrow()))
		})
	}
}

func TestSpoiledSeasonCircuits(t *testing.T) {
	circuittest.SkipIfShort(t)
	one := big.NewInt(1)
	for name, spoil := range map[string]func(c *seasonCircuit){
		"another digest of keys": func(c *seasonCircuit) { c.KeysDigest = plusInt(c.KeysDigest, one) },
		"another content":        func(c *seasonCircuit) { c.Content = plusInt(c.Content, one) },
		"an unused source read":  func(c *seasonCircuit) { c.Sources[0].IsFold = 0 },
		"flags that cancel": func(c *seasonCircuit) {
			c.Sources[0].IsFold = 2
			c.Sources[0].IsJoin = -1
		},
		"a reading that is no bit":  func(c *seasonCircuit) { c.Slots[1].Reading.Reads = 2 },
		"a previous that is no bit": func(c *seasonCircuit) { c.Previous.Exists = 2 },
		"a header read as a span": func(c *seasonCircuit) {
			block := header(spansTag, 1)
			c.Slots[3].Reading = reading{Reads: 1, Earlier: 0, From: block[0], To: block[1]}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := round().narrow()
			spoil(c)
			wantRefused(t, solveSeason(c))
		})
	}
}

func TestFitSlots(t *testing.T) {
	single := Slot{Source: &Source{Spans: make([]Span, 1)}}
	for _, c := range []struct {
		slots []Slot
		want  int
	}{
		{make([]Slot, SeasonSlots), SeasonSlots},
		{make([]Slot, SeasonSlots+1), SeasonSlots},
		{slices.Repeat([]Slot{single}, SeasonSources), SeasonSources},
		{slices.Repeat([]Slot{single}, SeasonSources+1), SeasonSources},
	} {
		if got := FitSlots(c.slots); got != c.want {
			t.Errorf("%d of %d slots fit, want %d", got, len(c.slots), c.want)
		}
	}
}

// In each of these witnesses the flag changes nothing else, so only its own check can refuse it.
func TestTheSeasonsFlagsAreBits(t *testing.T) {
	circuittest.SkipIfShort(t)
	idle := round()
	idle.Slots = nil
	idle.SpareStep = *ourStep().step(101, 101, 0, 0)
	idle.Keys.Folds = append(slices.Clone(idle.Keys.Folds), joinKey())
	withUnreadJoin := func() *seasonCircuit {
		c := idle.narrow()
		c.Sources[0] = must(sourceOf(joinSource(ourKeys(), span(1, 2))))
		return c
	}
	wantAccepted(t, solveSeason(withUnreadJoin()))
	for name, spoil := range map[string]func(c *seasonCircuit){
		"applies":           func(c *seasonCircuit) { c.Slots[0].Applies = 2 },
		"keeps its cursor":  func(c *seasonCircuit) { c.KeepsCursor = 2 },
		"a fold and a join": func(c *seasonCircuit) { c.Sources[0].IsFold = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			c := withUnreadJoin()
			spoil(c)
			wantRefused(t, solveSeason(c))
		})
	}
}

func TestNoWireOfASeasonIsFree(t *testing.T) {
	circuittest.SkipIfShort(t)
	// Wherever gnark's IsZero is given 0, it asks for an inverse that is only multiplied by 0. In this round the two
	// paths have five parts on two levels. One slot reads nothing, and one span leads on to another.
	const emptyParts = narrowSources*MaxJoinDepth*JoinSlots - 5
	const emptyLevels = narrowSources*MaxJoinDepth - 2
	if free := freeWires(narrowSeasonSystem(), round().narrow()); free != emptyParts+emptyLevels+2 {
		t.Errorf("the season's prover has %d degrees of freedom", free)
	}
}
