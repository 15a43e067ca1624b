// Package gadget is an action as a circuit sees it. Package game calls it, natively
// and in the action circuit; other programs have no need to.
//
// Start with [Body], which extends the match's history. A [Signature] of that history
// authenticates it, and two [Reveal]s give a [Roll].
package gadget

import "github.com/turnfold/turnfold/internal/arith"

// BadSignature is the code of an action that its party did not authorise here.
const BadSignature arith.Code = "bad_signature"

// A Body is an action in numbers.
type Body struct {
	Nonce   arith.Int `bits:"24"`
	Seat    arith.Int `bits:"3"`
	Kind    arith.Int `bits:"8"`
	EndTurn arith.Bool
	Params  []arith.Sized // every parameter of the game; those of other kinds are 0
	// Hidden is empty in a game with no secrets. Otherwise it is the commitment of a
	// hiding or changing action, or 0.
	Hidden []arith.Value
	// Sealing is empty in a game with no simultaneous moves. Otherwise it is the commitment
	// of a seal, the salt of a sealed move, or 0.
	Sealing []arith.Value
	// Authored is empty in a game with no open actions. Otherwise it is the digest that an
	// open action's author signed, or 0.
	Authored []arith.Value
}

const (
	sentTag     arith.Tag = "history/sent"
	answeredTag arith.Tag = "history/answered"
)

// Sent returns the history with b added, which is what its party signs. In a
// game with dice it also takes the party's reveal.
//
// A history starts as the match ID, and each action is hashed with the one before. So
// to sign a history is to sign the match and every action in it so far. It holds no
// signature, so another valid signature for the same action leads to the same state.
func (b Body) Sent(s arith.Scope, history arith.Value, reveal ...Reveal) arith.Value {
	inputs := append([]arith.Value{history}, arith.Pack(s, "action", b)...)
	for _, r := range reveal {
		inputs = append(inputs, r.Secret, r.Next)
	}
	return sentTag.Hash(inputs...)
}

// Answered returns a sent history with the other half of its roll added, which
// is what the next seat countersigns. Its tag differs from that of [Body.Sent], so a
// signature cannot serve as a countersignature, nor the other way round.
func Answered(sent arith.Value, r Reveal) arith.Value {
	return answeredTag.Hash(sent, r.Secret, r.Next)
}
