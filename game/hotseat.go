package game

import (
	"context"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/rules"
)

// A Hotseat plays a match with every party's key in one process. That process
// can foresee the dice and knows every secret, so it suits scripts, bots and tests.
type Hotseat struct {
	Match    Match
	Position *Position
	Players  []Party
	// OnAction, if set, is called with each action that is played.
	OnAction func(*Transition) error

	referee Party
	authors func(name string) (action.Signer, error)
	prover  ActionProver
	sealed  map[int]action.Action // by seat, its latest simultaneous move
}

// Sign returns an action with every signature that it needs, legal or not, and the
// party that made it.
func (h *Hotseat) Sign(a action.Action) (action.Signed, Party, error) {
	p := h.Position
	party := h.nearestPlayer(a.Seat)
	if a.Kind == action.Timeout && h.referee.Signer != nil {
		party = h.referee
	}
	kind := p.kindOf(a)
	if kind.Open && a.By != "" {
		author, err := h.authors(a.By)
		if err != nil {
			return action.Signed{}, party, err
		}
		a, err = p.SignOpen(a, author, p.Actions()+1)
		if err != nil {
			return action.Signed{}, party, err
		}
	}
	if kind.Secret == rules.Hides {
		party.Secret = a.Secret
	}
	signed, err := p.Sign(a, party)
	if err != nil || !kind.Rolls {
		return signed, party, err
	}
	countersigner := h.nearestPlayer(p.Countersigner(a.Seat))
	if p.game.RefereeRolls() {
		countersigner = h.referee
	}
	signed, err = p.countersign(signed, countersigner)
	return signed, party, err
}

// nearestPlayer returns a seat's player. For a seat that the game does not have, it
// returns another, so that the action can be signed and then refused by the rules.
func (h *Hotseat) nearestPlayer(seat int) Party {
	last := len(h.Players) - 1
	return h.Players[min(max(seat, 0), last)]
}

// Play signs an action and, if it is legal, adds it to the match. A simultaneous move is
// played twice: first to seal it, and again when [Hotseat.DueReveal] gives it.
func (h *Hotseat) Play(ctx context.Context, a action.Action) (*Transition, error) {
	if err := checkLength(len(h.Match.Actions) + 1); err != nil {
		return nil, err
	}
	signed, party, err := h.Sign(a)
	if err != nil {
		return nil, err
	}
	seals := h.Position.wouldSeal(a)
	if seals {
		if err := h.Position.Check(a, party); err != nil {
			return nil, err
		}
	}
	var t *Transition
	if h.prover != nil {
		t, err = h.Position.Prove(ctx, signed, party, h.prover)
	} else {
		t, err = h.Position.Force(signed, party)
	}
	if err != nil {
		return nil, err
	}
	h.Match.Actions = append(h.Match.Actions, t.Signed)
	h.Position = t.After
	if seals {
		h.sealed[a.Seat] = a
	}
	if party.Secret != nil {
		h.Players[a.Seat].Secret = party.Secret
	}
	if h.OnAction != nil {
		err = h.OnAction(t)
	}
	return t, err
}

// DueReveal returns the move that the awaited seat has sealed, if it must now reveal it.
func (h *Hotseat) DueReveal() (action.Action, bool) {
	seat := h.Position.Awaited()
	return h.sealed[seat], h.Position.MustReveal(seat)
}
