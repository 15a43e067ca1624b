package game

import (
	"strings"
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
	h, attack := beforeFirstAttack(t)
	p := h.Position
	pass := action.Action{Kind: "pass"}
	timeout := action.Action{Seat: 1, Kind: action.Timeout}
	ownKey := p.parties.Players[0]
	shape := func(s arith.Scope) { blankWitness(arena.Game).step(s) }
	circuit := arithtest.Compile(t, len(NewCircuit(arena.Game).Advice), shape)

	for name, c := range map[string]struct {
		action action.Action
		want   rules.Code
		change func(*witness)
	}{
		"nothing amiss": {attack, "", func(*witness) {}},
		"an unknown kind": {pass, rules.BadAction, func(w *witness) {
			w.body.Kind = arith.Const(len(arena.Game.Kinds))
		}},
		"another kind's parameter": {pass, rules.BadAction, func(w *witness) {
			w.body.Params[1].Int = arith.Const(1)
		}},
		"a skipped nonce": {pass, rules.BadSignature, func(w *witness) {
			w.body.Nonce = w.body.Nonce.Add(arith.Const(1))
		}},
		"a reveal with no roll": {pass, rules.BadAction, func(w *witness) {
			w.signed.Reveal.Next = p.digest
		}},
		"a secret kept to reuse": {attack, rules.BadSignature, func(w *witness) {
			w.signed.Reveal.Next = p.state.Commitments[0].Element()
		}},
		"the other's kept to reuse": {attack, rules.BadSignature, func(w *witness) {
			w.signed.Countersignature.Reveal.Next = p.state.Commitments[1].Element()
		}},
		"one's own key for the other": {pass, rules.BadSetup, func(w *witness) {
			w.parties.Players = []gadget.Point{ownKey, ownKey}
		}},
		"oneself as referee": {timeout, rules.BadSetup, func(w *witness) {
			w.parties.Referee = ownKey
		}},
		"another board": {pass, rules.BadSetup, func(w *witness) {
			w.board = definitionOf(arena.Game).Blank()
		}},
	} {
		signed, _, _ := h.Sign(c.action)
		w, _ := p.witness(signed)
		c.change(&w)
		signAgain(h, &w)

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

// beforeFirstAttack returns a match of Arena, and the attack that seat 0 is about to make.
func beforeFirstAttack(t *testing.T) (*Hotseat, action.Action) {
	t.Helper()
	h, next, err := Simulation{Game: arena.Game, Seed: 1, Actions: 40}.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	a := next()
	for a.Kind == "move" {
		if _, err := h.Play(t.Context(), a); err != nil {
			t.Fatal(err)
		}
		a = next()
	}
	if a.Seat != 0 {
		t.Fatal("the first turn has no attack")
	}
	return h, a
}

// signAgain has seat 0 sign whatever w now holds, and seat 1 countersign any roll.
func signAgain(h *Hotseat, w *witness) {
	p := h.Position
	var m move
	arith.Run(func(s arith.Scope) { m = w.openMove(s, p.state) })
	w.signed.Signature, _ = h.Players[0].Sign(p.message(m.sent))
	if m.rolls.Known() {
		w.signed.Countersignature.Signature, _ = h.Players[1].Sign(p.message(m.final))
	}
}

// The same goes for lists and seals, in a game with no rules that could refuse them first.
func TestSignedNonsenseOfListsAndSeals(t *testing.T) {
	t.Parallel()
	type flag struct{ IsUp rules.Bool }
	g := rules.Define(rules.Definition[struct{}, flag, int]{
		Outline: rules.Outline{
			Name: "lawless", Version: 1, Seats: 2,
			Params: []rules.Param{{Name: "list", Bits: 2, Length: 2, MayBeShorter: true}},
			Kinds: []rules.Kind{
				{Name: "give", Params: []string{"list"}}, {Name: "wait"}, {Name: "vote", Sealed: true},
			},
		},
		Setup:    func(*struct{}, *rules.Start[flag]) error { return nil },
		Step:     func(rules.Step, *flag) {},
		View:     func(*flag) int { return 0 },
		Describe: func(*flag) string { return "" },
		Narrate:  func(rules.Event, *flag, *flag) string { return "" },
	})
	h, _, err := Simulation{Game: g}.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	circuit := arithtest.Compile(t, len(NewCircuit(g).Advice), func(s arith.Scope) { blankWitness(g).step(s) })
	give := action.Action{Kind: "give", Lists: map[string][]int{"list": {1, 1}}}
	wait := action.Action{Kind: "wait"}
	const length = 0 // the place of that number among the parameters

	for reason, c := range map[string]struct {
		action action.Action
		change func(*witness)
	}{
		"":                             {give, func(*witness) {}},
		"list is too long":             {give, func(w *witness) { w.body.Params[length].Int = arith.Const(3) }},
		"takes no list":                {give, func(w *witness) { w.body.Params[length].Int = arith.Const(1) }},
		"the action takes no list":     {wait, func(w *witness) { w.body.Params[length].Int = arith.Const(1) }},
		"the action is not sealed":     {wait, func(w *witness) { w.body.Sealing[0] = arith.Const(1).Value() }},
		"the seat has no move to seal": {wait, func(w *witness) { w.body.Kind = arith.Const(len(g.Kinds) - 1) }},
	} {
		signed, _, _ := h.Sign(c.action)
		w, _ := h.Position.witness(signed)
		c.change(&w)
		signAgain(h, &w)

		trace := arith.Run(func(s arith.Scope) { w.step(s) })
		isLegal := reason == ""
		isNamed := trace.Violation != nil && strings.Contains(trace.Violation.Reason, reason)
		if accepted := circuit.Accepts(trace); accepted != isLegal || isNamed == isLegal {
			t.Errorf("%q: natively %v, and the circuit's verdict is %t", reason, trace.Violation, accepted)
		}
	}
}
