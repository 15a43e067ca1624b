package phase_test

import (
	"testing"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
	"github.com/turnfold/turnfold/phase"
	"github.com/turnfold/turnfold/rules"
)

var (
	n   = arith.Const
	yes = arith.Truth(true)

	earlierRoot = n(100).Value()
	presentRoot = n(200).Value()

	// second is phase 2 of a turn, in which seat 1 has made actions 5 and 6.
	second = phase.State{Nonce: n(2), Player: n(1), First: n(5), Actions: n(2), Start: earlierRoot}
)

// An admission is all that goes into Admit, and all that is claimed to come out.
type admission struct {
	Before phase.State
	Entry  phase.Entry `bits:"24"`
	After  phase.State
	Begins arith.Bool
}

const wrongClaim rules.Code = "wrong_claim"

// check takes the admission as advice, so that it is a witness of the circuit.
func (a admission) check(s arith.Scope) {
	a = arith.Open(s, "admission", a)
	after, begins := a.Before.Admit(s, a.Entry)
	s.RequireEqual(begins.Value(), a.Begins.Value(), wrongClaim, "it is wrong about whether a phase begins")
	claimed := arith.Pack(s, "claimed", a.After)
	for i, word := range arith.Pack(s, "after", after) {
		s.RequireEqual(word, claimed[i], wrongClaim, "it has the wrong state")
	}
}

// seventh is action 7, by a seat that is awaited.
func seventh(seat, place int) phase.Entry {
	return phase.Entry{Nonce: n(7), Seat: n(seat), Awaited: n(seat), Phase: n(place), Root: presentRoot}
}

func legalAdmissions() map[string]admission {
	continued := second
	continued.Actions = n(3)
	return map[string]admission{
		"the first action of a turn begins its phase": {
			Entry:  seventh(1, 1),
			After:  phase.State{Nonce: n(1), Player: n(1), First: n(7), Actions: n(1), Start: presentRoot},
			Begins: yes,
		},
		"an action of another phase begins that one": {
			Before: second,
			Entry:  seventh(0, 3),
			After:  phase.State{Nonce: n(3), Player: n(0), First: n(7), Actions: n(1), Start: presentRoot},
			Begins: yes,
		},
		"an action of the same phase is counted":    {Before: second, Entry: seventh(1, 2), After: continued},
		"another seat's action does not take over":  {Before: second, Entry: seventh(0, 2), After: continued},
		"an action of no phase changes nothing":     {Before: second, Entry: seventh(1, 0), After: second},
		"an action of no phase does not begin one":  {Entry: seventh(1, 0)},
		"a seat may forfeit when it is not awaited": {Before: second, Entry: outOfTurn(yes), After: second},
	}
}

func outOfTurn(forfeits arith.Bool) phase.Entry {
	return phase.Entry{Nonce: n(7), Seat: n(0), Awaited: n(1), Forfeits: forfeits, Root: presentRoot}
}

func TestLegalActionsLeadToTheirStates(t *testing.T) {
	for name, a := range legalAdmissions() {
		if violation := arithtest.Judge(t, a.check); violation != nil {
			t.Errorf("%s: %s", name, violation.Reason)
		}
	}
}

func TestOnlyTheAwaitedSeatMayAct(t *testing.T) {
	a := admission{Before: second, Entry: outOfTurn(arith.Truth(false)), After: second}
	if violation := arithtest.Judge(t, a.check); violation == nil || violation.Code != rules.WrongTurn {
		t.Errorf("got %v", violation)
	}
}

func TestNoOtherStateCanBeClaimed(t *testing.T) {
	falsehoods := map[string]func(*admission){
		"nonce":   func(a *admission) { a.After.Nonce = a.After.Nonce.Add(n(1)) },
		"player":  func(a *admission) { a.After.Player = a.After.Player.Add(n(1)) },
		"first":   func(a *admission) { a.After.First = a.After.First.Add(n(1)) },
		"actions": func(a *admission) { a.After.Actions = a.After.Actions.Add(n(1)) },
		"start":   func(a *admission) { a.After.Start = n(300).Value() },
		"begins":  func(a *admission) { a.Begins = a.Begins.Not() },
	}
	for name, honest := range legalAdmissions() {
		for field, falsify := range falsehoods {
			a := honest
			falsify(&a)
			if violation := arithtest.Judge(t, a.check); violation == nil || violation.Code != wrongClaim {
				t.Errorf("%s, with a false %s: got %v", name, field, violation)
			}
		}
	}
}

func TestConsistsOf(t *testing.T) {
	for _, c := range []struct {
		first, last int
		want        bool
	}{
		{first: 5, last: 6, want: true},
		{first: 6, last: 6}, // only its end
		{first: 4, last: 6}, // with an action before it
		{first: 5, last: 7}, // with an action of no phase after it
	} {
		if got := second.ConsistsOf(c.first, c.last); got != c.want {
			t.Errorf("actions %d to %d: got %t", c.first, c.last, got)
		}
	}
}
