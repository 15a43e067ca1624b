package game

import (
	"crypto/rand"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
)

// The players sign their entries over each spoiled first state, so no signature covers for a missing check.
func TestAFinishedMatchStartsAtItsOwnID(t *testing.T) {
	circuittest.SkipIfShort(t)
	seating := Seating{Game: nim.Game, Options: []byte(`{"heap": 3}`), Context: "cup"}
	for range nim.Game.Seats {
		seating.Players = append(seating.Players, circuittest.Must(action.GenerateKey(rand.Reader)))
	}
	h := circuittest.Must(NewHotseat(t.Context(), seating, rand.Reader))
	start := h.Position
	end := circuittest.Must(h.Play(t.Context(), action.Action{Kind: action.Resign})).After
	context := ContextDigest(seating.Context).Value()

	judge := func(spoil func(*Finished)) *arith.Violation {
		f := start.Finished(h.Match.Agreement, end.State())
		spoil(&f)
		var message action.Message
		arith.Run(func(s arith.Scope) { message.State = f.first.digest(s, nim.Game).Element() })
		message.History = entryHistory(context, f.first.Match).Element()
		for seat, player := range seating.Players {
			f.entries[seat] = circuittest.Must(player.Sign(message))
		}
		return arithtest.Judge(t, func(s arith.Scope) { f.Open(s, s.Advise("context", context), f.parties.Players[0]) })
	}
	if violation := judge(func(*Finished) {}); violation != nil {
		t.Fatal(violation)
	}
	for name, spoil := range map[string]func(*Finished){
		"a history":       func(f *Finished) { f.first.History = f.last.History },
		"another referee": func(f *Finished) { f.parties.Referee = f.parties.Players[0] },
	} {
		if violation := judge(spoil); violation == nil || violation.Code != rules.BadSetup {
			t.Errorf("%s: got %v", name, violation)
		}
	}
}
