package wolf_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
	"github.com/turnfold/turnfold/rules/wolf"
)

func after(t *testing.T, actions string) *game.Hotseat {
	t.Helper()
	match, err := rulestest.New(t, wolf.Game).Script(script(actions))
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func TestTheLastAnswerOfAHalfIsDrawnOnItsOwnBoard(t *testing.T) {
	t.Parallel()
	match := after(t, "0 hide 5, 0 kill 6, 1 mark 5")
	answer, err := match.Play(t.Context(), rules.Action{Kind: "answer"})
	if err != nil {
		t.Fatal(err)
	}
	picture := answer.Draw()
	if picture.Marks[5].Title != "sheep 5, the wolf" || picture.Marks[6].Title != "sheep 6, dead" {
		t.Errorf("the sheep are drawn as %+v", picture.Marks[5:7])
	}
	if !strings.HasPrefix(picture.Caption, "In half 1") || !strings.HasSuffix(picture.Caption, "That ends the half.") {
		t.Errorf("the caption is %q", picture.Caption)
	}
	if fresh := match.Position.Draw().Marks[6]; fresh.Faded || string(fresh.Click.Secret) != `{"sheep":6}` {
		t.Errorf("the next half starts with %+v", fresh)
	}
}

func TestOnlyTheWolfSeesWhichSheepItIs(t *testing.T) {
	t.Parallel()
	match := after(t, "0 hide 5")
	own, err := match.Position.DrawSecret(0, match.Players[0])
	if err != nil || !own.Marks[5].Ringed || match.Position.Draw().Marks[5].Ringed {
		t.Errorf("the wolf sees %+v (%v), and others %+v", own, err, match.Position.Draw())
	}
}

func TestTheStrategyFinishesAMatch(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		match := after(t, "0 hide 5")
		random := rand.New(rand.NewPCG(seed, 0))
		for !match.Position.Outcome().Finished {
			seat := match.Position.Awaited()
			a := match.Position.BotAction(seat, match.Players[seat], random)
			if _, err := match.Play(t.Context(), a); err != nil {
				t.Fatal(err)
			}
		}
		if reason := match.Position.Reason(); reason != "both halves are over, and the kills decide" {
			t.Errorf("it ended because %s", reason)
		}
	}
}
