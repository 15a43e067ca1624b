package fold

import (
	"slices"

	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator/lift"
)

// stepInputs is how many public inputs a step has: the season before it and after it, and a match's first and
// last state.
const stepInputs = 4

// seasonCircuit proves that a chain of steps leads from one state of a season to another, and that each match
// which those steps took in has a span under the keys with KeysDigest. docs/rollup.md has the whole argument.
//
// It adds up to one step in each slot to the chain of the previous season proof. Like the join, it contains
// no key, and those that it is given are tied to the verifier's own by KeysDigest.
type seasonCircuit struct {
	KeysDigest variable `gnark:",public"`
	Content    variable `gnark:",public"`

	LiftKey, StepKey verifyingKey
	// The keys on BW6-761 are known by the digests that a lift gives them.
	JoinKey, SeasonKey variable
	Lists              keyLists

	// Start is the digest of the state from which the whole chain starts.
	Start    variable
	Previous previousSeason
	Sources  []source
	Slots    []seasonSlot
	// KeepsCursor is 1 if the next proof goes on reading where this one stops.
	KeepsCursor variable
}

// keyLists are the keys that a season may gain as it goes on. Each list ends in zeros.
type keyLists struct {
	Leaves [MaxLeafKeys]variable
	Folds  keyList
}

// A liftSlot holds a lift, which is verified whether or not anything rests on it.
type liftSlot struct {
	A g1
	B g2
	C g1
	// Key and Halves are the lift's public inputs.
	Key    variable
	Halves [lift.Halves]variable
}

func (l liftSlot) claim() claim {
	return claim{l.A, l.B, l.C, slices.Concat([]variable{l.Key}, l.Halves[:])}
}

// inputs returns the two public inputs of the proof that was lifted.
func (l liftSlot) inputs(b builder) (first, second variable) {
	return lift.Unsplit(b, l.Halves[0], l.Halves[1]), lift.Unsplit(b, l.Halves[2], l.Halves[3])
}

// A previousSeason is the lift of the season proof that this one extends, and what that proof's inputs open to.
type previousSeason struct {
	Lift   liftSlot
	Exists variable // or else this proof is the first
	Lists  keyLists
	State  variable
	Cursor cursor
}

// A seasonSlot reads a span, or applies a step, or does both in that order, or only fills the circuit.
type seasonSlot struct {
	Reading reading

	// The slot holds a valid step even if it does not apply it.
	Applies variable
	A       g1
	B       g2
	C       g1
	// These are the step's public inputs. First and Last are 0 unless it takes in a match.
	Before, After, First, Last variable
}

func (s seasonSlot) claim() claim {
	return claim{s.A, s.B, s.C, []variable{s.Before, s.After, s.First, s.Last}}
}

func blankSeason(slots, sources int) *seasonCircuit {
	return &seasonCircuit{
		LiftKey: blankKey(liftInputs),
		StepKey: blankKey(stepInputs),
		Sources: make([]source, sources),
		Slots:   make([]seasonSlot, slots),
	}
}

// Define implements [frontend.Circuit].
func (c *seasonCircuit) Define(api frontend.API) error {
	b, err := newBuilder(api)
	if err != nil {
		return err
	}
	keys := seasonDigests{
		lift:   b.digest(keyTag, c.LiftKey.blocks()),
		step:   b.digest(keyTag, c.StepKey.blocks()),
		join:   c.JoinKey,
		season: c.SeasonKey,
		lists:  c.Lists,
	}
	b.AssertIsEqual(c.KeysDigest, b.digest(seasonKeysTag, keys.blocks()))
	b.assertPreviousIsProved(keys, c.Start, c.Previous)

	lifts := []claim{c.Previous.Lift.claim()}
	var proved []variable
	for _, s := range c.Sources {
		lifts = append(lifts, s.Lift.claim())
		proved = append(proved, b.provedSpans(keys, s)) // season_spans.go
	}

	state := c.Previous.State
	at := c.Previous.Cursor
	for _, s := range c.Slots {
		at = b.read(at, proved, s.Reading) // season_spans.go
		state = b.apply(state, at, s)
	}
	// To forget what was read is always safe. It gives a finished round a content that its table alone decides.
	b.AssertIsBoolean(c.KeepsCursor)
	at = b.chooseCursor(c.KeepsCursor, at, emptyCursor())
	b.AssertIsEqual(c.Content, b.digest(seasonTag, contentBlocks(c.Start, state, at)))

	b.assertAllHoldUnder(c.LiftKey, keys.lift, lifts)
	b.assertAllHoldUnder(c.StepKey, keys.step, claimsOf(c.Slots))
	return nil
}

// assertAllHoldUnder verifies some proofs in one batch, whose challenges hash the key's digest and every claim.
func (b builder) assertAllHoldUnder(key verifyingKey, keyDigest variable, claims []claim) {
	draw := func() []challenge { return b.joinChallenges(keyDigest, claims) }
	b.assertAllHold(key, claims, draw, nil) // batch.go
}

// seasonDigests stand for every key that a season proof rests on.
type seasonDigests struct {
	lift, step, join, season variable
	lists                    keyLists
}

func (d seasonDigests) blocks() []block {
	return inBlocks(slices.Concat([]variable{d.lift, d.step, d.join, d.season}, d.lists.Leaves[:], d.lists.Folds[:]))
}

func contentBlocks(start, state variable, at cursor) []block {
	return []block{{start, state}, {at.Unread, 0}, {at.From, at.To}}
}

// assertPreviousIsProved asserts that the state and the cursor from which this proof goes on were reached from
// start, under this proof's own keys.
//
// The previous proof must be a season proof under our season key. Its first input must name our lift, step, join
// and season keys, and lists whose entries are all in ours. By induction that holds of every proof before it.
func (b builder) assertPreviousIsProved(keys seasonDigests, start variable, p previousSeason) {
	b.AssertIsBoolean(p.Exists)
	first, second := p.Lift.inputs(b)
	theirs := keys
	theirs.lists = p.Lists
	b.assertEqualIf(p.Exists, p.Lift.Key, keys.season)
	b.assertEqualIf(p.Exists, first, b.digest(seasonKeysTag, theirs.blocks()))
	b.assertAllListed(p.Lists.Leaves[:], keys.lists.Leaves[:])
	b.assertAllListed(p.Lists.Folds[:], keys.lists.Folds[:])

	// Without this, a round could start from an invented table, or from a span that nothing proved.
	b.assertEqualIf(p.Exists, second, b.digest(seasonTag, contentBlocks(start, p.State, p.Cursor)))

	// The first proof starts from the state that the verifier works out from the terms, and has read nothing.
	isFirst := b.Sub(1, p.Exists)
	b.assertEqualIf(isFirst, p.State, start)
	b.assertEqualIf(isFirst, p.Cursor.Unread, 0)
	b.assertEqualIf(isFirst, p.Cursor.From, 0)
	b.assertEqualIf(isFirst, p.Cursor.To, 0)
}

// apply returns the season's state after a slot.
func (b builder) apply(state variable, at cursor, s seasonSlot) variable {
	b.AssertIsBoolean(s.Applies)
	b.assertEqualIf(s.Applies, s.Before, state)

	// A step that takes in a match gives a hash as First, which is not 0. Its two states must then be those of the
	// span that has just been read. Without this, a step could give a match any last state, and so either winner.
	takesMatch := b.Mul(s.Applies, s.First)
	b.assertEqualIf(takesMatch, s.First, at.From)
	b.assertEqualIf(takesMatch, s.Last, at.To)
	return b.choose(s.Applies, s.After, state)
}
