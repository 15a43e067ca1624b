package fold

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	groth16bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"
)

// A Step is a proof that leads from one state of a season to the next.
type Step struct {
	Proof         *groth16bls12377.Proof
	Before, After fr.Element
	// Match has the first and last state of the match that it takes in, or zeros if it takes in none.
	Match Span
}

// A Source is a run of spans in a fold or a join.
type Source struct {
	Lifted Lifted
	// LeafKey is the [KeyDigest] of the spans' leaves.
	LeafKey *big.Int
	Spans   []Span
	// Path has the parts of each node above the run in a join's tree, from the lowest up.
	Path [][]Content

	chain []*big.Int // once it has been worked out
}

// hashBefore returns the chaining value that span i is added to. After the last span that is the digest of all.
func (s *Source) hashBefore(i int) *big.Int {
	if s.chain == nil {
		s.chain = nativeChain(spansTag, spanBlocks(s.Spans))
	}
	return s.chain[i]
}

// A Slot reads a span if it has a Source, and then applies a step if it has one. A source's spans must be read one
// after another from its last, and a step that takes in a match must come with the first of that match's spans.
type Slot struct {
	Source *Source
	Span   int
	Step   *Step
}

// opensSource reports whether the slot starts to read its source, and so needs that source's lift.
func (s Slot) opensSource() bool { return s.Source != nil && s.Span == len(s.Source.Spans)-1 }

// FitSlots returns how many slots, from the first, one season proof has room for.
func FitSlots(slots []Slot) int {
	sources := 0
	for i, s := range slots {
		if s.opensSource() {
			sources++
		}
		if i == SeasonSlots || sources > SeasonSources {
			return i
		}
	}
	return len(slots)
}

// A SeasonWitness is all that one season proof is made from.
type SeasonWitness struct {
	Keys SeasonKeys
	// From is the claim of the previous season proof. If there is none, its State is its Start.
	From SeasonClaim
	// Previous is the lift of that proof, or nil, and PreviousKeys are the keys that it names.
	Previous     *Lifted
	PreviousKeys SeasonKeys

	Slots []Slot
	// EndsRound is set unless the next proof goes on reading where this one stops.
	EndsRound bool

	// The circuit verifies a proof in every place that it has. Any valid step and lift will fill those that are
	// left over. SpareLift is needed only if there is no Previous.
	SpareStep Step
	SpareLift Lifted
}

// Claim returns what the witness proves. It needs only From, Slots and EndsRound, and none of their proofs.
func (w SeasonWitness) Claim() SeasonClaim {
	c := w.From
	for _, s := range w.Slots {
		if s.Source != nil {
			span := s.Source.Spans[s.Span]
			if span.To == c.span.From {
				span.To = c.span.To
			}
			c.span = span
			c.unread = s.Source.hashBefore(s.Span)
		}
		if s.Step != nil {
			c.State = s.Step.After
		}
	}
	if w.EndsRound {
		return SeasonClaim{Start: c.Start, State: c.State}
	}
	return c
}

// Assign returns the witness in the form that gnark solves. It verifies nothing: any fault in the proofs, or in how
// they link, leaves the circuit unsatisfied.
func (w SeasonWitness) Assign() (frontend.Circuit, error) {
	return w.assign(SeasonSlots, SeasonSources)
}

func (w SeasonWitness) assign(slots, sources int) (*seasonCircuit, error) {
	registerHints()
	public, err := SeasonInputs(w.Keys, w.Claim())
	if err != nil {
		return nil, err
	}
	c := &seasonCircuit{
		KeysDigest:  public[0],
		Content:     public[1],
		LiftKey:     keyOf(w.Keys.Lift),
		StepKey:     keyOf(w.Keys.Step),
		JoinKey:     w.Keys.Join.Digest(),
		SeasonKey:   w.Keys.Season.Digest(),
		Start:       stateOf(w.From.Start),
		KeepsCursor: flagOf(!w.EndsRound),
	}
	c.Lists, err = w.Keys.lists()
	if err != nil {
		return nil, err
	}
	c.Previous, err = w.previous()
	if err != nil {
		return nil, err
	}
	c.Sources, err = w.sources(sources, c.Previous.Lift)
	if err != nil {
		return nil, err
	}
	c.Slots, err = w.slots(slots)
	return c, err
}

func (w SeasonWitness) previous() (previousSeason, error) {
	lifted, err := liftSlotOf(*cmp.Or(w.Previous, &w.SpareLift))
	if err != nil {
		return previousSeason{}, err
	}
	lists, err := w.PreviousKeys.lists()
	return previousSeason{
		Lift:   lifted,
		Exists: flagOf(w.Previous != nil),
		Lists:  lists,
		State:  stateOf(w.From.State),
		Cursor: w.From.cursor(),
	}, err
}

func (w SeasonWitness) sources(count int, spare liftSlot) ([]source, error) {
	var sources []source
	for _, slot := range w.Slots {
		if !slot.opensSource() {
			continue
		}
		s, err := sourceOf(slot.Source)
		if err != nil {
			return nil, err
		}
		sources = append(sources, s)
	}
	if len(sources) > count {
		return nil, fmt.Errorf("fold: got %d sources, expected at most %d", len(sources), count)
	}
	for len(sources) < count {
		sources = append(sources, unusedSource(spare))
	}
	return sources, nil
}

func unusedSource(lifted liftSlot) source {
	s := source{Lift: lifted, IsFold: 0, IsJoin: 0, LeafKey: 0, Spans: 0}
	for i := range s.FoldKeys {
		s.FoldKeys[i] = 0
	}
	for level := range s.Path {
		for i := range s.Path[level] {
			s.Path[level][i] = 0
		}
	}
	return s
}

func sourceOf(run *Source) (source, error) {
	lifted, err := liftSlotOf(run.Lifted)
	if err != nil {
		return source{}, err
	}
	if len(run.Path) > MaxJoinDepth {
		return source{}, fmt.Errorf("fold: a run is %d joins deep, expected at most %d", len(run.Path), MaxJoinDepth)
	}
	s := unusedSource(lifted)
	isJoin := len(run.Lifted.Folds) > 0
	s.IsFold = flagOf(!isJoin)
	s.IsJoin = flagOf(isJoin)
	s.LeafKey = run.LeafKey
	s.Spans = run.hashBefore(len(run.Spans))
	for level, parts := range run.Path {
		if len(parts) > JoinSlots {
			return source{}, fmt.Errorf("fold: a node has %d parts, expected at most %d", len(parts), JoinSlots)
		}
		for i, part := range parts {
			s.Path[level][i] = part.digest
		}
	}
	s.FoldKeys, err = keyListOf(run.Lifted.Folds)
	return s, err
}

func liftSlotOf(lifted Lifted) (liftSlot, error) {
	s, err := joinSlotOf(lifted)
	return liftSlot{A: s.A, B: s.B, C: s.C, Key: s.Key, Halves: s.Halves}, err
}

func (w SeasonWitness) slots(count int) ([]seasonSlot, error) {
	if len(w.Slots) > count {
		return nil, fmt.Errorf("fold: got %d slots, expected at most %d", len(w.Slots), count)
	}
	padded := make([]Slot, count)
	copy(padded, w.Slots)
	slots := make([]seasonSlot, count)
	for i, slot := range padded {
		step := cmp.Or(slot.Step, &w.SpareStep)
		if step.Proof == nil || len(step.Proof.Commitments) != 0 {
			return nil, errors.New("fold: a step needs a proof without commitments")
		}
		slots[i] = seasonSlot{
			Reading: slot.reading(),
			Applies: flagOf(slot.Step != nil),
			A:       g1Of(step.Proof.Ar),
			B:       g2Of(step.Proof.Bs),
			C:       g1Of(step.Proof.Krs),
			Before:  stateOf(step.Before),
			After:   stateOf(step.After),
			First:   stateOf(step.Match.From),
			Last:    stateOf(step.Match.To),
		}
	}
	return slots, nil
}

func (s Slot) reading() reading {
	if s.Source == nil {
		return reading{Reads: 0, Earlier: 0, From: 0, To: 0}
	}
	span := s.Source.Spans[s.Span]
	return reading{Reads: 1, Earlier: s.Source.hashBefore(s.Span), From: stateOf(span.From), To: stateOf(span.To)}
}
