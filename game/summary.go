package game

import (
	"errors"
	"slices"

	"github.com/turnfold/turnfold/internal/arith"
)

// A Level is a step of the hierarchy that a run of actions can fill.
type Level string

// The levels, narrowest first.
const (
	LevelAction Level = "action"
	LevelPhase  Level = "phase"
	LevelTurn   Level = "turn"
	LevelGame   Level = "game"
)

// A Summary is what two states say about the actions between them, provided that
// legal actions do lead from one to the other.
type Summary struct {
	From, To Digest
	// Levels are those that the actions fill, narrowest first. A short run of
	// actions can fill several, and others fill none.
	Levels  []Level
	Actions int
	// Anchored holds if From is the match's first state. Any other state could have
	// been invented, so the summary then has no outcome.
	Anchored bool
	Outcome
}

// Summarize reads two states of the match that starts at p. It does not show that
// one leads to the other: a proof does that.
func (p *Position) Summarize(from, to State) (Summary, error) {
	fromDigest, err := p.digestOf(from)
	if err != nil {
		return Summary{}, err
	}
	toDigest, err := p.digestOf(to)
	if err != nil {
		return Summary{}, err
	}
	first := from.Actions.Known() + 1
	last := to.Actions.Known()
	if last < first {
		return Summary{}, errors.New("no action lies between its states")
	}

	summary := Summary{From: fromDigest, To: toDigest, Actions: last - first + 1, Anchored: fromDigest == p.digest}
	if summary.Anchored {
		summary.Outcome = to.outcomeIn(p.game)
	}
	if first == last {
		summary.Levels = append(summary.Levels, LevelAction)
	}
	if to.Turn.Phase.ConsistsOf(first, last) {
		summary.Levels = append(summary.Levels, LevelPhase)
	}
	if to.Turn.IsWholeFrom(first) {
		summary.Levels = append(summary.Levels, LevelTurn)
	}
	if summary.Finished {
		summary.Levels = append(summary.Levels, LevelGame)
	}
	return summary, nil
}

// digestOf hashes a state that comes from outside, which must belong to p's match.
// A state with lists of other lengths, or with a number wider than its field, could
// pack to the same words as a true one, so it is refused.
func (p *Position) digestOf(state State) (Digest, error) {
	if !slices.Equal(state.listLengths(), p.state.listLengths()) {
		return Digest{}, errors.New("a state has the wrong number of seats")
	}
	if state.Match.Element() != p.Match() {
		return Digest{}, errors.New("a state belongs to another match")
	}
	var digest Digest
	trace := arith.Run(func(s arith.Scope) { digest = state.digest(s, p.game).Element() })
	if trace.Violation != nil {
		return Digest{}, errors.New(trace.Violation.Reason)
	}
	return digest, nil
}

func (state State) listLengths() []int {
	return []int{
		len(state.Scores), len(state.Commitments), len(state.Secrets), len(state.Rolls), len(state.Out),
		len(state.MustSeal), len(state.MustReveal), len(state.Seals),
	}
}
