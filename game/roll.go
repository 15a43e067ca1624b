package game

import (
	"slices"

	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A roll is the randomness of one action. It means nothing unless the action's kind rolls.
type roll struct {
	hash arith.Value
	dice []arith.Int
}

// noRoll is for an action that has not been rolled. Every die shows 1.
func noRoll(g *rules.Game) roll {
	return roll{dice: slices.Repeat([]arith.Int{arith.Const(1)}, g.Dice)}
}

// roll returns the move's randomness. If the move rolls, both secrets must open their parties'
// commitments in the state, which roll then replaces with the next ones.
func (m move) roll(s arith.Scope, g *rules.Game, state State, setupNonce arith.Value) roll {
	if !m.mayRoll {
		return noRoll(g)
	}
	s.Section("dice")
	m.reveal.Redeem(s.When(m.rolls), setupNonce, m.Seat, state.Commitments)
	m.counterReveal.Redeem(s.When(m.rolls), setupNonce, m.countersigner, state.Commitments)
	hash := gadget.Roll(state.Match, m.Nonce, m.reveal, m.counterReveal)
	rolled := roll{hash: hash, dice: gadget.Dice(s, hash, g.Dice)}

	// Some steps of a pack with rare kinds compute no roll. An action that does not roll must see
	// the same dice here as there, or a prover could choose between two next states.
	if hasKind(g, isRare) {
		rolled.dice = arith.If(m.rolls, rolled.dice, noRoll(g).dice)
	}
	return rolled
}

// countersignerOf returns the party that gives the other half of a seat's rolls: the next seat
// that is still in. In a game of one seat it is the referee, who is numbered after the seats.
func countersignerOf(g *rules.Game, state State, seat arith.Int) arith.Int {
	switch {
	case g.RefereeRolls():
		return arith.Const(g.Seats)
	case g.Eliminates:
		return arith.Pick(seatsStillIn(state.isOut()), seatAfter(g, seat)).Get()
	}
	return seatAfter(g, seat)
}

// rollingParties returns how many parties commit to dice secrets.
func rollingParties(g *rules.Game) int {
	switch {
	case g.RefereeRolls():
		return g.Seats + 1
	case g.HasRolls():
		return g.Seats
	}
	return 0
}

// rollingKeys returns the keys of those parties.
func (p parties) rollingKeys(g *rules.Game) []gadget.Point {
	return append(slices.Clone(p.Players), p.Referee)[:rollingParties(g)]
}
