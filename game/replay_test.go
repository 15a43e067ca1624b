package game_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
)

// A replay runs the rules ahead of its signature checks. It must still report the first
// illegal action, and visit none after it, even if it met a later fault sooner.
func TestReplayStopsAtTheFirstFault(t *testing.T) {
	length := 24
	if testing.Short() {
		length = 10
	}
	honest := must(game.Simulation{Game: arena.Game, Seed: 5, Actions: length}.Play(t.Context(), nil)).Match
	for name, forge := range map[string]func(*action.Signed){
		"signature":        func(a *action.Signed) { a.Signature[40]++ },
		"countersignature": func(a *action.Signed) { a.Countersignature.Signature[40]++ },
		"seat":             func(a *action.Signed) { a.Seat = 1 - a.Seat },
	} {
		before := must(honest.Begin(games, nil))
		for i, a := range honest.Actions {
			forged := honest
			forged.Actions = slices.Clone(honest.Actions)
			forge(&forged.Actions[i])
			if i+2 < len(honest.Actions) {
				forged.Actions[i+2].Kind = "fly"
			}
			visited := 0
			_, got := forged.Replay(games, nil, func(*game.Transition) error {
				visited++
				return nil
			})
			_, want := before.Apply(forged.Actions[i])
			rejection, isRejection := errors.AsType[*game.Rejection](got)
			if !isRejection || want == nil || rejection.Error() != want.Error() || visited != i {
				t.Errorf("%s of action %d: got %v after %d visits, want %v", name, i+1, got, visited, want)
			}
			before = must(before.Apply(a)).After
		}
	}
}
