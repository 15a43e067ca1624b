package turn_test

import (
	"testing"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
	"github.com/turnfold/turnfold/phase"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/turn"
)

var (
	n   = arith.Const
	yes = arith.Truth(true)

	earlierRoot = n(100).Value()
	presentRoot = n(200).Value()

	// third is turn 3, which seat 1 began with action 4, and which is now in phase 2.
	third = turn.State{
		Nonce: n(3), Player: n(1), First: n(4), Start: earlierRoot,
		Phase: phase.State{Nonce: n(2), Player: n(1), First: n(5), Actions: n(2), Start: earlierRoot},
	}
)

func closed(t turn.State) turn.State {
	t.Closed = yes
	return t
}

func inPhase(t turn.State, p phase.State) turn.State {
	t.Phase = p
	return t
}

// seventh is action 7, by a seat that is awaited, in the phase at this place.
func seventh(seat, place int) phase.Entry {
	return phase.Entry{Nonce: n(7), Seat: n(seat), Awaited: n(seat), Phase: n(place), Root: presentRoot}
}

// begunBy is the phase that such an action begins.
func begunBy(seat, place int) phase.State {
	return phase.State{Nonce: n(place), Player: n(seat), First: n(7), Actions: n(1), Start: presentRoot}
}

// openedFor is the turn that such an action opens, before any phase.
func openedFor(seat, nonce int) turn.State {
	return turn.State{Nonce: n(nonce), Player: n(seat), First: n(7), Start: presentRoot}
}

// A step is all that goes into Admit and then Settle, and all that is claimed to come out.
type step struct {
	Before              turn.State
	Entry               phase.Entry `bits:"24"`
	NextPlayer          arith.Int   `bits:"3"`
	EndsTurn, EndsMatch arith.Bool

	After       turn.State
	BeginsPhase arith.Bool
}

const wrongClaim rules.Code = "wrong_claim"

// run takes the step as advice, so that it is a witness of the circuit, and applies the
// rules. It returns the step with what they lead to.
func (in step) run(s arith.Scope) (claimed, actual step) {
	claimed = arith.Open(s, "step", in)
	actual = claimed
	actual.After, actual.BeginsPhase = claimed.Before.Admit(s, claimed.Entry, claimed.NextPlayer)
	actual.After = actual.After.Settle(s, claimed.Entry.Seat, claimed.EndsTurn, claimed.EndsMatch)
	return claimed, actual
}

// checkRules claims nothing, so that only a rule can refuse the step.
func (in step) checkRules(s arith.Scope) { in.run(s) }

func (in step) checkClaim(s arith.Scope) {
	claimed, actual := in.run(s)
	claimedWords := arith.Pack(s, "claimed", claimed)
	for i, word := range arith.Pack(s, "actual", actual) {
		s.RequireEqual(word, claimedWords[i], wrongClaim, "the step leads elsewhere")
	}
}

func legalSteps() map[string]step {
	continued := third
	continued.Phase.Actions = n(3)
	return map[string]step{
		"an action before the turns opens none": {
			Before: turn.Initial(), Entry: phase.Entry{Nonce: n(1), BeforeTurns: yes}, After: turn.Initial(),
		},
		"any other action opens the first turn": {
			Before: turn.Initial(), Entry: seventh(0, 2),
			After: inPhase(openedFor(0, 1), begunBy(0, 2)), BeginsPhase: yes,
		},
		"the next turn may start from the first phase": {
			Before: closed(third), Entry: seventh(2, 1), NextPlayer: n(2),
			After: inPhase(openedFor(2, 4), begunBy(2, 1)), BeginsPhase: yes,
		},
		"the next turn begins the same phase afresh": {
			Before: closed(third), Entry: seventh(2, 2), NextPlayer: n(2),
			After: inPhase(openedFor(2, 4), begunBy(2, 2)), BeginsPhase: yes,
		},
		"a turn is its player's, whoever opens it": {
			Before: closed(third), Entry: seventh(1, 1), NextPlayer: n(2),
			After: inPhase(openedFor(2, 4), begunBy(1, 1)), BeginsPhase: yes,
		},
		"one action may be a whole turn": {
			Before: closed(third), Entry: seventh(2, 0), NextPlayer: n(2), EndsTurn: yes,
			After: closed(openedFor(2, 4)),
		},
		"an open turn goes on": {Before: third, Entry: seventh(1, 2), After: continued},
		"the next phase may begin": {
			Before: third, Entry: seventh(1, 3), After: inPhase(third, begunBy(1, 3)), BeginsPhase: yes,
		},
		"a phase may be skipped": {
			Before: third, Entry: seventh(1, 15), After: inPhase(third, begunBy(1, 15)), BeginsPhase: yes,
		},
		"its player ends a turn":       {Before: third, Entry: seventh(1, 2), EndsTurn: yes, After: closed(continued)},
		"any seat may end the match":   {Before: third, Entry: seventh(0, 0), EndsMatch: yes, After: closed(third)},
		"an action may be of no phase": {Before: third, Entry: seventh(1, 0), After: third},
	}
}

func TestLegalActionsLeadToTheirStates(t *testing.T) {
	for name, legal := range legalSteps() {
		if violation := arithtest.Judge(t, legal.checkClaim); violation != nil {
			t.Errorf("%s: %s", name, violation.Reason)
		}
	}
}

func TestIllegalActionsAreRefused(t *testing.T) {
	preparation := phase.Entry{Nonce: n(7), BeforeTurns: yes}
	outOfTurn := seventh(0, 2)
	outOfTurn.Awaited = n(1)
	for name, c := range map[string]struct {
		step step
		want rules.Code
	}{
		"preparing during a turn":    {step{Before: third, Entry: preparation}, rules.WrongPhase},
		"preparing between turns":    {step{Before: closed(third), Entry: preparation}, rules.WrongPhase},
		"going back a phase":         {step{Before: third, Entry: seventh(1, 1)}, rules.WrongPhase},
		"acting when not awaited":    {step{Before: third, Entry: outOfTurn}, rules.WrongTurn},
		"ending another seat's turn": {step{Before: third, Entry: seventh(0, 2), EndsTurn: yes}, rules.WrongTurn},
	} {
		if violation := arithtest.Judge(t, c.step.checkRules); violation == nil || violation.Code != c.want {
			t.Errorf("%s: got %v, want %s", name, violation, c.want)
		}
	}
}

func TestNoOtherStateCanBeClaimed(t *testing.T) {
	falsehoods := map[string]func(*step){
		"nonce":  func(s *step) { s.After.Nonce = s.After.Nonce.Add(n(1)) },
		"player": func(s *step) { s.After.Player = s.After.Player.Add(n(1)) },
		"first":  func(s *step) { s.After.First = s.After.First.Add(n(1)) },
		"closed": func(s *step) { s.After.Closed = s.After.Closed.Not() },
		"start":  func(s *step) { s.After.Start = n(300).Value() },
		"phase":  func(s *step) { s.After.Phase.Actions = s.After.Phase.Actions.Add(n(1)) },
		"begins": func(s *step) { s.BeginsPhase = s.BeginsPhase.Not() },
	}
	for name, honest := range legalSteps() {
		for field, falsify := range falsehoods {
			falsified := honest
			falsify(&falsified)
			if violation := arithtest.Judge(t, falsified.checkClaim); violation == nil || violation.Code != wrongClaim {
				t.Errorf("%s, with a false %s: got %v", name, field, violation)
			}
		}
	}
}

func TestIsWholeFrom(t *testing.T) {
	if !closed(third).IsWholeFrom(4) {
		t.Error("a closed turn is not whole from its first action")
	}
	if closed(third).IsWholeFrom(3) || closed(third).IsWholeFrom(5) {
		t.Error("a turn is whole from another action")
	}
	if third.IsWholeFrom(4) {
		t.Error("an open turn is whole")
	}
}
