package rules

import (
	"slices"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
)

// This file runs an author's step functions on a board.

func (b *board[B]) Step(s arith.Scope, in engine.Input, progress *engine.Progress) engine.Board {
	after := b.with(arith.Clone(b.state))
	b.step(Step{scope: s, outline: b.outline, in: &in, progress: progress}, &after.state)
	arith.Fit(s, "board", &after.state)
	return after
}

// StepSecret gives the author's step copies of the board and the scores, and drops
// them afterwards. Other players could not follow a change that was made in secret.
func (b *board[B]) StepSecret(
	s arith.Scope, in engine.Input, scores []arith.Int, secret engine.Secret,
) engine.SecretResult {
	state := arith.Clone(b.state)
	progress := engine.Progress{Scores: slices.Clone(scores), IsOut: slices.Clone(in.IsOut), Reports: map[string]int{}}
	step := Step{
		scope:     s,
		outline:   b.outline,
		in:        &in,
		progress:  &progress,
		disclosed: make([]arith.Int, len(b.outline.Params)),
	}
	result := b.secret.step(step, &state, secret)
	result.Disclosed = step.disclosed
	return result
}

// stepOrForfeit is the author's Step, and then their Forfeit. At most one is enabled.
func (d *Definition[Options, Board, View]) stepOrForfeit(s Step, b *Board) {
	d.Step(s, b)
	if d.Forfeit != nil {
		s.scope = s.in.Forfeit
		d.Forfeit(s, b)
	}
}
