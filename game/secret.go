package game

import (
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// This file is the part of an action's statement that concerns a seat's secret. Only
// the seat's player can prove it, and everyone else checks that proof (prove.go).

const secretTag arith.Tag = "secret"

// A secret is the acting seat's, with its salt. It is zeros for an action that
// neither hides nor reads one, which anybody can therefore prove.
type secret struct {
	hidden engine.Secret
	salt   Digest
}

// bind requires that the secret is the one to which the seat is committed, and that
// the action discloses just what follows from it.
func (x secret) bind(s arith.Scope, before State, board engine.Board, r stepResult) {
	commitment, disclosed := x.step(s, before, board, r)

	// The commitment is read from the state after the action. For an action that hides,
	// that is the new one, which the player has just signed, so the secret that they
	// commit to has passed the game's rules. For one that reads, it is the one that they
	// hid, so they cannot switch secrets without finding a collision of the hash.
	held := arith.Pick(r.state.Secrets, r.move.Seat).Get()
	usesSecret := s.When(r.move.hides.Or(r.move.reads))
	usesSecret.RequireEqual(commitment, held, rules.WrongSecret, "the secret is not the one that the seat hid")

	// The public rules took each disclosed parameter on trust. This is what makes it true.
	for i, param := range r.move.Params {
		reason := "the " + param.Name + " does not follow from the secret"
		discloses := s.When(r.move.discloses(param.Name))
		discloses.RequireEqual(param.Int.Value(), disclosed[i].Value(), rules.WrongSecret, reason)
	}
}

// step runs the game's secret step. It returns the commitment to the secret, and the
// value that the secret gives each parameter.
func (x secret) step(
	s arith.Scope, before State, board engine.Board, r stepResult,
) (commitment arith.Value, disclosed []arith.Int) {
	s.Section("secret")
	s = s.When(r.move.hides.Or(r.move.reads))
	salt := s.AdviseIfEnabled("salt", x.salt.Value())

	// The secret step is given the board and the scores from before the action. Those
	// after it depend on what the player claims to disclose. If the step could read them,
	// a false claim could vouch for itself: a claimed score of 200 would be stored, read
	// back as the best so far, and so disclosed as 200.
	result := board.StepSecret(s, r.input, before.Scores, x.hidden)

	// The salt keeps others from trying each possible secret. The match and the seat keep
	// them from copying a commitment and opening it as their own.
	inputs := append([]arith.Value{r.state.Match, r.move.Seat.Value(), salt}, result.Packed...)
	return secretTag.Hash(inputs...), result.Disclosed
}
