package game

import (
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// This file is the part of an action's statement that concerns a seat's secret. Only
// the seat's player can prove it, and everyone else checks that proof (prove.go).

const (
	secretTag arith.Tag = "secret"
	drawTag   arith.Tag = "secret/draw"
)

// A secret is the acting seat's, with its salt. It is zeros for an action that uses
// none, which anybody can therefore prove.
type secret struct {
	hidden engine.Secret
	salt   Digest
	// nextSalt is for what an action changes the secret to.
	nextSalt Digest
}

// A secretResult is what follows from a secret and an action.
type secretResult struct {
	engine.SecretResult
	// commitment is to the secret as it was given, and nextCommitment to what it is changed to.
	commitment, nextCommitment arith.Value
}

// recordSecret is the public half of an action that uses a secret. It puts any new commitment
// in the state, which [secret.bind] then checks against the secret itself.
func (state *State) recordSecret(s arith.Scope, m move, rolled roll) {
	for _, commitment := range m.Hidden {
		arith.Pick(state.Secrets, m.Seat).Set(s.When(m.commits), commitment)
	}
	if len(state.Rolls) == 0 {
		return
	}

	// A draw mixes a roll with the salt of the seat's commitment. Each new commitment clears
	// the seat's roll, so the salt was fixed before the roll was known, and the owner could not
	// choose the draw. It also means that no roll serves a seat twice.
	unspent := arith.Pick(state.Rolls, m.Seat)
	hasNone := unspent.Get().Equal(arith.Value{})
	s.When(m.draws).Require(hasNone.Not(), rules.WrongPhase, "there has been no roll since the secret last changed")
	unspent.Set(s.When(m.commits), arith.Value{})
	for seat := range state.Rolls {
		arith.Set(s.When(m.rolls), &state.Rolls[seat], rolled.hash)
	}
}

// bind requires that the secret is the one to which the seat is committed, and that
// the action discloses just what follows from it.
func (x secret) bind(s arith.Scope, g *rules.Game, before State, board engine.Board, r stepResult) {
	result := x.step(s, g, before, board, r)
	m := r.move

	// The commitment is read from the state after the action. For an action that hides,
	// that is the new one, which the player has just signed, so the secret that they
	// commit to has passed the game's rules. For one that reads, it is the one that they
	// hid, so they cannot switch secrets without finding a collision of the hash.
	held := arith.Pick(r.state.Secrets, m.Seat).Get()
	if g.HasChangingSecrets() {
		// For one that changes it, the new one must be to what the rules made of the old.
		const reason = "the new secret is not what the rules give"
		s.When(m.changes).RequireEqual(result.nextCommitment, held, rules.WrongSecret, reason)
		held = arith.If(m.changes, arith.Pick(before.Secrets, m.Seat).Get(), held)
	}
	usesSecret := s.When(m.hides.Or(m.reads))
	usesSecret.RequireEqual(result.commitment, held, rules.WrongSecret, "the secret is not the one that the seat hid")

	// The public rules took each disclosed parameter on trust. This is what makes it true.
	for i, param := range g.Params {
		reason := "the " + param.Name + " does not follow from the secret"
		discloses := s.When(m.discloses(param.Name))
		discloses.RequireEqual(m.params[i].Numbers[0].Value(), result.Disclosed[i].Value(), rules.WrongSecret, reason)
	}
}

// step runs the game's secret step, and commits to the secret before and after it.
func (x secret) step(s arith.Scope, g *rules.Game, before State, board engine.Board, r stepResult) secretResult {
	s.Section("secret")
	m := r.move
	s = s.When(m.hides.Or(m.reads))
	salt := s.AdviseIfEnabled("salt", x.salt.Value())

	// The draw takes in nothing that the owner can still choose, not even the action's nonce.
	var seed arith.Value
	if len(before.Rolls) > 0 {
		seed = drawTag.Hash(salt, arith.Pick(before.Rolls, m.Seat).Get())
	}
	input := r.input
	input.Random = engine.NewRandom(m.draws, seed)

	// The secret step is given the board and the scores from before the action. Those
	// after it depend on what the player claims to disclose. If the step could read them,
	// a false claim could vouch for itself: a claimed score of 200 would be stored, read
	// back as the best so far, and so disclosed as 200.
	result := secretResult{SecretResult: board.StepSecret(s, input, before.Scores, x.hidden)}

	// The salt keeps others from trying each possible secret. The match and the seat keep
	// them from copying a commitment and opening it as their own.
	commit := func(salt arith.Value, packed []arith.Value) arith.Value {
		return secretTag.Hash(append([]arith.Value{r.state.Match, m.Seat.Value(), salt}, packed...)...)
	}
	result.commitment = commit(salt, result.Packed)
	if g.HasChangingSecrets() {
		nextSalt := s.When(m.changes).AdviseIfEnabled("next salt", x.nextSalt.Value())
		result.nextCommitment = commit(nextSalt, result.ChangedPacked)
	}
	return result
}
