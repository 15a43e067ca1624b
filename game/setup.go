package game

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

// MaxOptionsBytes limits the options of a setup.
const MaxOptionsBytes = 256 << 10

const maxContextBytes = 256

// A Setup is all that players agree to before a match. Its digest is the match ID.
type Setup struct {
	Game         string `json:"game"`
	RulesVersion int    `json:"rules_version"`
	Nonce        Nonce  `json:"nonce"`
	// Context names the event that the match is for, in up to 256 bytes. It may be empty.
	Context string   `json:"context"`
	Players []Player `json:"players"`
	// Referee may end the match with a timeout, and is trusted with the result.
	Referee *action.PublicKey `json:"referee"`
	// RefereeCommitment is to the referee's first dice secret, in a game of one seat that rolls.
	RefereeCommitment Digest         `json:"referee_commitment,omitzero"`
	Options           jsontext.Value `json:"options"`
	// ActionKey names the key that proves secret actions, in a game that has them.
	// Whoever made that key could forge them.
	ActionKey *KeyDigest `json:"action_key,omitzero"`
}

// NewSetup returns a setup of g with a nonce from random, and with options as a
// person might type them, or nil for none. It still needs players, from
// [Setup.Join], and in a game with secrets the ActionKey.
func NewSetup(g *rules.Game, options jsontext.Value, random io.Reader) (Setup, error) {
	if options == nil {
		options = jsontext.Value("{}")
	}
	normalized, err := g.Normalize(options)
	if err != nil {
		return Setup{}, rejectOptions(err)
	}
	s := Setup{Game: g.Name, RulesVersion: g.Version, Options: normalized}
	if _, err := io.ReadFull(random, s.Nonce[:]); err != nil {
		return Setup{}, err
	}
	return s, nil
}

// Join returns the setup with party in its next free seat.
func (s Setup) Join(g *rules.Game, party Party) Setup {
	player := Player{Key: party.Public()}
	if g.HasRolls() {
		player.Commitment = s.commitment(party, len(s.Players), 0)
	}
	s.Players = append(slices.Clone(s.Players), player)
	return s
}

// WithReferee returns the setup with party as its referee. In a game of one seat, the referee also
// commits to its half of the rolls. Its seed must then serve no other setup, not even this one
// with another commitment from the player, who may have seen the secret by then.
func (s Setup) WithReferee(g *rules.Game, party Party) Setup {
	s.Referee = new(party.Public())
	if g.RefereeRolls() {
		s.RefereeCommitment = s.commitment(party, g.Seats, 0)
	}
	return s
}

// commitment returns party's commitment to the secret for its seat's roll k, from 0.
func (s Setup) commitment(party Party, seat, k int) Digest {
	secret := party.Seed.DiceSecret(k)
	return gadget.Commit(s.Nonce.value(), arith.Const(seat), secret.Value()).Element()
}

func (s Setup) playerKeys() []action.PublicKey {
	keys := make([]action.PublicKey, len(s.Players))
	for seat, player := range s.Players {
		keys[seat] = player.Key
	}
	return keys
}

// Verifier returns the verifier for the key that the setup names, which must be among
// own. It returns nil for a game with no secrets, and then own may be nil.
func (s Setup) Verifier(g *rules.Game, own VerifyingKeys) (ActionVerifier, error) {
	switch {
	case g.HasSecrets() != (s.ActionKey != nil):
		return nil, badSetup("it needs an action key if, and only if, the game has secrets")
	case s.ActionKey == nil:
		return nil, nil
	case own == nil:
		return nil, fmt.Errorf("%w: a match of %s cannot be checked without them", ErrMissingKeys, g.Name)
	}
	return own.ActionVerifier(g, *s.ActionKey)
}

// A Player is whoever sits in a seat.
type Player struct {
	Key action.PublicKey `json:"key"`
	// Commitment is to the seat's first dice secret, in a game that has dice.
	Commitment Digest `json:"commitment,omitzero"`
}

// A Nonce is random, and makes each match distinct.
type Nonce [16]byte

// MarshalText returns 32 hex digits.
func (n Nonce) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, n[:]), nil }

// UnmarshalText accepts only what MarshalText returns.
func (n *Nonce) UnmarshalText(text []byte) error { return jsonfile.DecodeHex(n[:], text) }

func (n Nonce) value() arith.Value {
	var element fr.Element
	element.SetBytes(n[:])
	return arith.Element(element).Value()
}

// rejectOptions leaves malformed options an error of that sort, and makes a rejection
// of any other fault in them.
func rejectOptions(err error) error {
	if errors.Is(err, jsonfile.ErrMalformed) {
		return err
	}
	return badSetup("%v", err)
}
