package game

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// This file is open actions. Anyone can sign one, and the awaited seat then signs it as its own
// next action, which puts it in order and is the author's receipt.
//
// The author signs the match ID and a digest of the action, and no position, so that many can
// sign at once. That digest has a tag of its own, so the signature serves as no player's.

const openTag arith.Tag = "open"

const serialBits = 48

// SignOpen returns an open action with signer as its author. Any position of the match will
// do. The serial is from 0 to [action.MaxSerial], and should be new for each of an author's actions.
func (p *Position) SignOpen(a action.Action, signer action.Signer, serial int) (action.Action, error) {
	a.Author = &action.Author{Key: signer.Public(), Serial: serial}
	a.By = ""
	message, err := p.openMessage(a)
	if err != nil {
		return a, err
	}
	a.Author.Signature, err = signer.Sign(message)
	return a, err
}

// CheckAuthor fails unless an open action's author signed it for this match. It does not ask
// whether the action is legal.
func (p *Position) CheckAuthor(a action.Action) error {
	message, err := p.openMessage(a)
	if err != nil {
		return err
	}
	key, err := gadget.PointOf(a.Author.Key)
	if err != nil || !key.Verify(message, a.Author.Signature) {
		return p.reject(rules.BadSignature, "its author has not signed it for this match")
	}
	return nil
}

// openMessage returns what the author of an open action signs.
func (p *Position) openMessage(a action.Action) (action.Message, error) {
	m, violation, err := p.moveOf(action.Signed{Action: a})
	switch {
	case err != nil:
		return action.Message{}, err
	case violation != nil:
		return action.Message{}, p.rejectViolation(violation)
	case !m.isOpen.Known():
		return action.Message{}, p.reject(rules.BadAction, "only a player can sign "+a.Kind)
	}
	return action.Message{State: p.Match(), History: m.openID.Element()}, nil
}

// author returns the action's author, or zeros if it has none.
func (w witness) author() action.Author {
	if w.signed.Author == nil {
		return action.Author{}
	}
	return *w.signed.Author
}

// openAuthor takes the author's key and serial as advice, and hashes them with the action. Where
// s is not enabled, that digest is 0. It goes into the history, so the prover can alter neither.
func (w witness) openAuthor(s arith.Scope, m *move) {
	s.Section("author")
	m.authorKey = gadget.OpenKey(s, "author's key", w.author().Key)
	m.author = arith.If(s.Enabled(), m.authorKey.X, arith.Value{})
	serial := arith.Open(s, "", arith.Sized{Int: arith.Const(w.author().Serial), Bits: serialBits, Name: "serial"})
	s.Otherwise().RequireZero(serial.Int.Value(), rules.BadAction, "the action takes no serial")

	signed := struct {
		Author arith.Value
		Serial arith.Sized
		Kind   arith.Int `bits:"8"`
		Params []arith.Sized
	}{m.author, serial, m.Kind, m.Params}
	digest := openTag.Hash(arith.Pack(s, "open action", signed)...)
	m.openID = arith.If(s.Enabled(), digest, arith.Value{})
}

// requireAuthor requires an open action's signature by its author. A pack checks each one.
// An author signs no history, so no later signature of theirs can stand for an earlier one.
func (w witness) requireAuthor(s arith.Scope, m move, match arith.Value) {
	if !hasKind(w.game, isOpen) {
		return
	}
	s.Section("author")
	w.requireSigned(s.When(m.isOpen), "author's signature", w.author().Signature, m.authorKey, match, m.openID)
}
