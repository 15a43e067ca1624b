package gadget

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
)

// A roll is the hash of two secrets, one from the seat that acts and one from the next.
// Each seat committed to its secret before it could know the other's, so neither can
// choose the roll. The acting seat signs its action before it sees the other secret, so
// it cannot foresee the roll either.

const (
	commitmentTag arith.Tag = "dice/commitment"
	rollTag       arith.Tag = "dice/roll"
)

const (
	seatBits = 3
	dieSides = 6
	rollBits = 128 // of the hash, which the dice are drawn from
)

// Commit returns a seat's commitment to a secret. The hash takes the setup's nonce and
// the seat too, so a commitment that is copied from another seat or match cannot be
// opened. The nonce has 128 bits, so it shares one element with the seat.
func Commit(setupNonce arith.Value, seat arith.Int, secret arith.Value) arith.Value {
	owner := arith.Shift(setupNonce, seatBits).Add(seat.Value())
	return commitmentTag.Hash(owner, secret)
}

// A Reveal is an [action.Reveal] as a circuit holds it.
type Reveal struct {
	Secret, Next arith.Value
}

// OpenReveal takes r as advice. It must be absent unless s is enabled.
func OpenReveal(s arith.Scope, name string, r action.Reveal) Reveal {
	return Reveal{
		Secret: s.AdviseIfEnabled(name+".Secret", r.Secret.Value()),
		Next:   s.AdviseIfEnabled(name+".Next", r.Next.Value()),
	}
}

// Redeem requires, wherever s is enabled, that r opens seat's commitment, and
// puts the next one in its place.
func (r Reveal) Redeem(s arith.Scope, setupNonce arith.Value, seat arith.Int, commitments []arith.Value) {
	held := arith.Pick(commitments, seat)
	opened := Commit(setupNonce, seat, r.Secret)
	s.RequireEqual(opened, held.Get(), BadSignature, "a dice secret is not the one committed to")

	// The secret is now public. If it stayed in use, the other seat could foresee a roll.
	isReused := r.Next.Equal(held.Get())
	s.Require(isReused.Not(), BadSignature, "the next dice commitment is to the secret just revealed")
	held.Set(s, r.Next)
}

// Roll returns the hash from which the action with this nonce takes all its randomness.
func Roll(match arith.Value, nonce arith.Int, actor, other Reveal) arith.Value {
	return rollTag.Hash(match, nonce.Value(), actor.Secret, other.Secret)
}

// Dice returns count dice, each from 1 to 6. They are the base-6 digits, lowest first, of
// the low 128 bits of a roll's hash. The bias is under 2^-90.
func Dice(s arith.Scope, hash arith.Value, count int) []arith.Int {
	if count == 0 {
		return nil
	}
	// The bits of hash + r add up to the same field element, and would give the prover
	// a second roll to choose. Canonical bits rule them out.
	bits := arith.CanonicalBits(hash)
	dice := s.Digits(bits[:rollBits], dieSides, count, "die")
	for i, digit := range dice {
		dice[i] = digit.Add(arith.Const(1))
	}
	return dice
}
