// Package action is the lowest level of a match: one signed decision.
//
// An [Action] is what a player wants to do, and a [Signed] is that with its place
// in the match and the evidence that it is theirs. [GenerateKey] makes a player's
// key. Most programs sign through package game, which knows the position.
//
// What a circuit proves of an action is in package
// [github.com/turnfold/turnfold/action/gadget].
package action

import (
	"encoding/hex"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A Digest is a field element that stands for something larger, such as a match
// or a state. As text it is 64 hex digits.
type Digest = arith.Element

// The kinds of action that every game has. They are legal out of turn.
const (
	Resign  = "resign"  // signed by the seat that gives up
	Timeout = "timeout" // signed by the referee, against a seat
)

// Seal is the kind of action that commits to a simultaneous move, in a game that has them.
const Seal = "seal"

// An Action is a decision, in the names that its game gives to things.
type Action struct {
	Seat    int            `json:"seat"`
	Kind    string         `json:"kind"`
	Params  map[string]int `json:",embed"`
	EndTurn bool           `json:"end_turn,omitzero"`
	// Lists are the parameters that are lists of numbers.
	Lists map[string][]int `json:"-"`
	// Author has signed an open action. Scripts and bots give a name in By instead.
	Author *Author `json:"-"`
	By     string  `json:"-"`
	// Secret is what a hiding action hides, as a JSON object. Signing drops it.
	Secret jsontext.Value `json:"-"`
}

// A Signed is an action as a match file holds it.
type Signed struct {
	// Nonce is the action's number in the match, from 1.
	Nonce int
	Action
	Signature Signature
	// Reveal and Countersignature belong to actions that roll dice.
	Reveal           Reveal
	Countersignature Countersignature
	// Commitment is to the secret that an action hides or changes, or to the move that it seals.
	Commitment Digest
	// Salt opens the seal of a simultaneous move.
	Salt Digest
	// Proof belongs to an action that uses a secret.
	Proof Groth16
}

// Groth16 is one proof in gnark's compressed encoding. As text it is hex.
type Groth16 []byte

// MarshalText returns lower-case hex.
func (g Groth16) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, g), nil }

// UnmarshalText accepts only what MarshalText returns.
func (g *Groth16) UnmarshalText(text []byte) error {
	*g = make(Groth16, len(text)/2)
	if jsonfile.DecodeHex(*g, text) != nil {
		return errors.New("expected pairs of lower-case hex digits")
	}
	return nil
}

// A Reveal is one seat's half of a roll: the secret that it had committed to,
// and its commitment to the secret for the next roll.
type Reveal struct {
	Secret Digest `json:"secret"`
	Next   Digest `json:"next_commitment"`
}

// A Countersignature is the next seat's half of a roll. It covers the action, so
// the attacker cannot see the dice and then use them for another.
type Countersignature struct {
	Reveal    Reveal    `json:"reveal"`
	Signature Signature `json:"signature"`
}
