package game

import (
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
)

// A cheat can sign what no file can express, and what Sign would never make.
func TestSignedNonsense(t *testing.T) {
	t.Parallel()
	h, next, err := Simulation{Game: arena.Game, Seed: 1, Actions: 40}.Start(t.Context())
	attack := next()
	for ; err == nil && attack.Kind == "move"; attack = next() {
		_, err = h.Play(t.Context(), attack)
	}
	if err != nil || attack.Seat != 0 {
		t.Fatalf("the first turn has no attack: %v", err)
	}
	p := h.Position
	pass := action.Action{Kind: "pass"}
	circuit := arithtest.Compile(t, len(NewCircuit(arena.Game).Advice), func(s arith.Scope) { blankWitness(arena.Game).step(s) })

	for name, c := range map[string]struct {
		action action.Action
		change func(*witness)
		want   rules.Code
	}{
		"nothing amiss":               {attack, func(*witness) {}, ""},
		"an unknown kind":             {pass, func(w *witness) { w.body.Kind = rules.Const(4) }, rules.BadAction},
		"another kind's parameter":    {pass, func(w *witness) { w.body.Params[1].Int = rules.Const(1) }, rules.BadAction},
		"a skipped nonce":             {pass, func(w *witness) { w.body.Nonce = w.body.Nonce.Add(rules.Const(1)) }, rules.BadSignature},
		"a reveal with no roll":       {pass, func(w *witness) { w.signed.Reveal.Next = p.digest }, rules.BadAction},
		"a secret kept to reuse":      {attack, func(w *witness) { w.signed.Reveal.Next = p.state.Commitments[0].Element() }, rules.BadSignature},
		"the other's kept to reuse":   {attack, func(w *witness) { w.signed.Countersignature.Reveal.Next = p.state.Commitments[1].Element() }, rules.BadSignature},
		"one's own key for the other": {pass, func(w *witness) { w.parties.Players = []gadget.Point{w.parties.Players[0], w.parties.Players[0]} }, rules.BadSetup},
		"oneself as referee":          {action.Action{Seat: 1, Kind: action.Timeout}, func(w *witness) { w.parties.Referee = w.parties.Players[0] }, rules.BadSetup},
		"another board":               {pass, func(w *witness) { w.board = arena.Game.Blank() }, rules.BadSetup},
	} {
		signed, _, _ := h.Sign(c.action)
		w, _ := p.witness(signed)
		c.change(&w)
		arith.Run(func(s arith.Scope) {
			m := w.openMove(s, p.state.History)
			w.signed.Signature, _ = h.Players[0].Sign(action.Message{State: p.digest, History: m.sent.Element()})
			if m.rolls.Known() {
				w.signed.Countersignature.Signature, _ = h.Players[1].Sign(action.Message{State: p.digest, History: m.final.Element()})
			}
		})
		trace := arith.Run(func(s arith.Scope) { w.step(s) })
		var got rules.Code
		if trace.Violation != nil {
			got = trace.Violation.Code
		}
		if accepted := circuit.Accepts(trace); got != c.want || accepted != (c.want == "") {
			t.Errorf("%s: natively %v, and the circuit's verdict is %t", name, trace.Violation, accepted)
		}
	}
}
