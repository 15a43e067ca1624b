package game

import (
	"errors"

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

// A Span is what follows if legal actions lead from one state to another.
type Span struct {
	From, To Digest
	// Levels are those that the actions fill, narrowest first. A short span can
	// fill several, and others fill none.
	Levels  []Level
	Actions int
	// Anchored holds if the span starts at the match's first state. Any other
	// could have been invented, so the span then has no outcome.
	Anchored bool
	Outcome
}

// Span reads two states of the match that starts at p. It does not show that one
// leads to the other: that is what proofs are for.
func (p *Position) Span(from, to State) (Span, error) {
	var span Span
	var err error
	span.From, err = p.digestOf(from)
	if err != nil {
		return Span{}, err
	}
	span.To, err = p.digestOf(to)
	if err != nil {
		return Span{}, err
	}
	first := from.Actions.Known() + 1
	last := to.Actions.Known()
	span.Actions = last - first + 1
	if span.Actions < 1 {
		return Span{}, errors.New("no action lies between its states")
	}
	span.Anchored = span.From == p.digest
	if span.Anchored {
		span.Outcome = to.outcome()
	}
	fills := func(level Level, holds bool) {
		if holds {
			span.Levels = append(span.Levels, level)
		}
	}
	fills(LevelAction, first == last)
	fills(LevelPhase, to.Turn.Phase.Spans(first, last))
	fills(LevelTurn, to.Turn.Spans(first))
	fills(LevelGame, span.Finished)
	return span, nil
}

// digestOf hashes a state that comes from outside, once it is known to be the only
// state with that digest and to belong to p's match.
func (p *Position) digestOf(state State) (digest Digest, err error) {
	if len(state.Scores) != len(p.state.Scores) || len(state.Commitments) != len(p.state.Commitments) || len(state.Secrets) != len(p.state.Secrets) {
		return digest, errors.New("a state has the wrong number of seats")
	}
	if state.Match.Element() != p.Match() {
		return digest, errors.New("a state belongs to another match")
	}
	if trace := arith.Run(func(s arith.Scope) { digest = state.digest(s, p.game).Element() }); trace.Violation != nil {
		return digest, errors.New(trace.Violation.Reason)
	}
	return digest, nil
}
