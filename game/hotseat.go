package game

import (
	"context"
	"io"

	"github.com/go-json-experiment/json/jsontext"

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

// Seating is what a [Hotseat] is to play.
type Seating struct {
	Game    *rules.Game
	Options jsontext.Value // as a person might type them
	Context string
	Players []action.Signer
	// Referee may be nil. A solo game with dice then gets one whose key is thrown away.
	Referee action.Signer
	// Authors gives the signer that an open action names in By. Without it, each name gets a key
	// that is thrown away.
	Authors func(name string) (action.Signer, error)
	// Keys prove the secret actions of a game that has them. With no keys those
	// get no proofs, and the match is one that nobody else can replay.
	Keys ProvingKeys
}

// NewHotseat agrees a match, with a nonce and each seat's seed from random.
func NewHotseat(ctx context.Context, seating Seating, random io.Reader) (*Hotseat, error) {
	g := seating.Game
	setup, err := NewSetup(g, seating.Options, random)
	if err != nil {
		return nil, err
	}
	setup.Context = seating.Context
	h := &Hotseat{authors: seating.Authors, sealed: map[int]action.Action{}}
	if h.authors == nil {
		h.authors = throwAwayKeys(random)
	}
	for _, signer := range seating.Players {
		party := Party{Signer: signer}
		if _, err := io.ReadFull(random, party.Seed[:]); err != nil {
			return nil, err
		}
		h.Players = append(h.Players, party)
		setup = setup.Join(g, party)
	}
	h.referee, err = newReferee(seating, random)
	if err != nil {
		return nil, err
	}
	if h.referee.Signer != nil {
		setup = setup.WithReferee(g, h.referee)
	}
	if g.HasSecrets() {
		setup.ActionKey, err = h.loadProver(ctx, g, seating.Keys)
		if err != nil {
			return nil, err
		}
	}
	if err := h.agree(g, setup); err != nil {
		return nil, err
	}
	return h, nil
}

// newReferee returns the referee's party, which has no signer if the match has no referee.
func newReferee(seating Seating, random io.Reader) (Party, error) {
	referee := Party{Signer: seating.Referee}
	if !seating.Game.RefereeRolls() {
		return referee, nil
	}
	if referee.Signer == nil {
		key, err := action.GenerateKey(random)
		if err != nil {
			return Party{}, err
		}
		referee.Signer = key
	}
	_, err := io.ReadFull(random, referee.Seed[:])
	return referee, err
}

// throwAwayKeys returns a function that makes a key for each name when it is first given.
func throwAwayKeys(random io.Reader) func(name string) (action.Signer, error) {
	keys := map[string]action.Signer{}
	return func(name string) (action.Signer, error) {
		if keys[name] == nil {
			key, err := action.GenerateKey(random)
			if err != nil {
				return nil, err
			}
			keys[name] = key
		}
		return keys[name], nil
	}
}

// loadProver gets the prover of secret actions, and returns the digest of its key. With
// no keys there is no prover, and the digest is zeros.
func (h *Hotseat) loadProver(ctx context.Context, g *rules.Game, keys ProvingKeys) (*KeyDigest, error) {
	if keys == nil {
		return new(KeyDigest), nil
	}
	prover, err := keys.ActionProver(ctx, g)
	if err != nil {
		return nil, err
	}
	h.prover = prover
	return new(prover.ActionKey()), nil
}

// agree begins the match, with every player's consent.
func (h *Hotseat) agree(g *rules.Game, setup Setup) error {
	start, err := setup.Begin(Games{g})
	if err != nil {
		return err
	}
	h.Position = start
	h.Match.Setup = setup
	for seat, party := range h.Players {
		consent, err := start.Consent(party)
		if err != nil {
			return err
		}
		h.Match.Consents = append(h.Match.Consents, consent)
		entry, err := start.Entry(party)
		if err != nil {
			return err
		}
		h.Match.SetEntry(seat, entry)
	}
	return nil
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
