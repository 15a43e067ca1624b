package game

import (
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// This file is simultaneous moves. In a round, each seat first signs a seal, which is a hash of
// its move and a salt. Once all have, each signs the move itself, with that salt. Nobody sees a
// move before their own is fixed, and nobody can change theirs afterwards.
//
// Seals and reveals both go in seat order, so just one seat is ever entitled to sign. Neither
// needs a proof from its player, so both can be packed.

const sealTag arith.Tag = "seal"

// A Round is the state of simultaneous moves, by seat. It is empty in a game without them.
type Round struct {
	MustSeal   []arith.Bool  `json:"must_seal,omitzero,omitempty"`
	MustReveal []arith.Bool  `json:"must_reveal,omitzero,omitempty"`
	Seals      []arith.Value `json:"seals,omitzero,omitempty"`
}

// Choosing returns the seats that have yet to seal a move. Each can choose it now, though
// only the awaited seat can sign.
func (p *Position) Choosing() []int {
	var seats []int
	for seat, mustSeal := range p.state.MustSeal {
		if mustSeal.Known() && !p.state.isFinished() {
			seats = append(seats, seat)
		}
	}
	return seats
}

// MustReveal reports whether a seat has sealed a move that it has yet to reveal. It does so
// once it is awaited, by signing the same action again.
func (p *Position) MustReveal(seat int) bool {
	isSeat := seat >= 0 && seat < len(p.state.MustReveal)
	return isSeat && p.state.MustReveal[seat].Known() && !p.state.isFinished()
}

// wouldSeal reports whether a is a simultaneous move that its seat has yet to seal.
func (p *Position) wouldSeal(a action.Action) bool {
	return p.kindOf(a).Sealed && slices.Contains(p.Choosing(), a.Seat)
}

// AfterSeals returns a made-up position, in which party has sealed the action and is the first
// to reveal. A move is judged there before it is sealed. For any other action it returns p.
func (p *Position) AfterSeals(a action.Action, party Party) (*Position, error) {
	if !p.wouldSeal(a) {
		return p, nil
	}
	after := *p
	after.state = arith.Clone(p.state)
	after.seedUses = slices.Clone(p.seedUses)
	after.seedUses[a.Seat].sealedAt = p.Actions() + 1
	reveal := after.unsigned(a, party)
	m, _, err := p.moveOf(reveal)
	if err != nil {
		return nil, err
	}

	for _, seat := range p.Choosing() {
		after.state.MustSeal[seat] = arith.Truth(false)
		after.state.MustReveal[seat] = arith.Truth(true)
	}
	after.state.Awaited = arith.Const(a.Seat)
	arith.Run(func(s arith.Scope) {
		after.state.Seals[a.Seat] = m.seal(s, p.state.Match)
		after.digest = after.state.digest(s, p.game).Element()
	})
	return &after, nil
}

// seal returns the seal that a reveal opens. The salt keeps others from trying each possible
// move. The match and the seat keep them from copying a seal and opening it as their own.
func (m move) seal(s arith.Scope, match arith.Value) arith.Value {
	chosen := struct {
		Seat   arith.Int `bits:"3"`
		Kind   arith.Int `bits:"8"`
		Params []arith.Sized
	}{m.Seat, m.Kind, slices.Clone(m.Params)}

	// What the move discloses of a secret is not chosen, and may depend on the earlier reveals.
	for i, param := range chosen.Params {
		chosen.Params[i].Int = arith.If(m.discloses(param.Name), arith.Const(0), param.Int)
	}
	salt := m.Sealing[0]
	return sealTag.Hash(append([]arith.Value{match, salt}, arith.Pack(s, "sealed move", chosen)...)...)
}

// admitToRound judges a move's part in the round, and records it. It returns whether a round was under way.
func (r *Round) admitToRound(s arith.Scope, m move, match arith.Value, forfeits arith.Bool) (wasOn arith.Bool) {
	if len(r.Seals) == 0 {
		return arith.Truth(false)
	}
	wasOn = r.isOn()
	mustSeal := arith.Pick(r.MustSeal, m.Seat)
	mustReveal := arith.Pick(r.MustReveal, m.Seat)
	seal := arith.Pick(r.Seals, m.Seat)

	// Only the awaited seat can play, and [Round.settleRound] awaits no reveal while a seal is
	// missing. So a seat in a round can only seal and then reveal, and one outside it can do neither.
	plays := s.When(forfeits.Not())
	plays.When(m.isSealed).Require(mustReveal.Get(), rules.WrongPhase, "the seats are not moving at once now")
	plays.When(m.seals).Require(mustSeal.Get(), rules.WrongPhase, "the seat has no move to seal")
	plays.When(mustSeal.Get()).Require(m.seals, rules.WrongPhase, "the seat must choose a simultaneous move")
	plays.When(mustReveal.Get()).Require(m.isSealed, rules.WrongPhase, "the seat must reveal its sealed move")
	s.When(m.isSealed).RequireEqual(m.seal(s, match), seal.Get(), rules.WrongSeal, "it is not the move that was sealed")

	mustSeal.Set(s, arith.Truth(false))
	mustReveal.Set(s, m.seals)
	seal.Set(s, arith.If(m.seals, m.Sealing[0], arith.Value{}))
	return wasOn
}

// unrevealed says, by seat, whether the round still lacks its move.
func (r *Round) unrevealed() []arith.Bool {
	unrevealed := make([]arith.Bool, len(r.Seals))
	for seat := range unrevealed {
		unrevealed[seat] = r.MustSeal[seat].Or(r.MustReveal[seat])
	}
	return unrevealed
}

func (r *Round) isOn() arith.Bool { return arith.Any(slices.Concat(r.MustSeal, r.MustReveal)...) }

// settleRound drops the seats that have gone out, begins a round if the rules called for one,
// and awaits the first seat that must seal, or else the first that must reveal.
func (r *Round) settleRound(s arith.Scope, progress *engine.Progress) {
	if len(r.Seals) == 0 {
		return
	}
	isIn := slices.Repeat([]arith.Bool{arith.Truth(true)}, len(r.Seals))
	for seat, isOut := range progress.IsOut {
		isIn[seat] = isOut.Not()
		r.MustSeal[seat] = r.MustSeal[seat].And(isIn[seat])
		r.MustReveal[seat] = r.MustReveal[seat].And(isIn[seat])
	}

	// A new round would free a seat from the move that it has sealed.
	begins := s.When(progress.AwaitsAll)
	begins.Require(r.isOn().Not(), rules.BadAction, "the rules await all seats before the last reveal")
	arith.Set(begins, &r.MustSeal, isIn)

	for _, due := range [][]arith.Bool{r.MustReveal, r.MustSeal} { // the last to be set wins
		for seat, isDue := range slices.Backward(due) {
			arith.Set(s.When(isDue), &progress.Awaited, arith.Const(seat))
		}
	}
}
