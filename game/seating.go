package game

import (
	"context"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/rules"
)

// This file agrees the match that a [Hotseat] plays.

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
	return start.EnterAsReferee(&h.Match.Agreement, h.referee)
}
