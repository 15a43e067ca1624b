package battleships_test

import (
	"math/rand/v2"
	"testing"

	"github.com/turnfold/turnfold/rules"
)

func TestTheOwnerSeesTheFleetAndClicksTheOtherSea(t *testing.T) {
	t.Parallel()
	_, match := play(t, hide(0, moored), hide(1, moored), fire(0, 0, 1), answer(1), fire(1, 9, 9), answer(0))
	count := func(picture *rules.Picture) (ships, clicks int) {
		for _, cell := range picture.Cells {
			if cell.Colour == rules.Grey {
				ships++
			}
			if cell.Click != nil {
				clicks++
			}
		}
		return ships, clicks
	}
	own, err := match.Position.DrawSecret(0, match.Players[0])
	if err != nil {
		t.Fatal(err)
	}
	if ships, clicks := count(own); ships != 14 || clicks != 99 || len(own.Marks) != 2 {
		t.Errorf("its owner sees %d cells of ships, %d to click and %d pegs", ships, clicks, len(own.Marks))
	}
	if ships, _ := count(match.Position.Draw()); ships != 0 {
		t.Errorf("others see %d cells of ships", ships)
	}
}

func TestTheStrategyFinishesAMatch(t *testing.T) {
	t.Parallel()
	_, match := play(t)
	random := rand.New(rand.NewPCG(1, 0))
	for !match.Position.Outcome().Finished {
		seat := match.Position.Awaited()
		a := match.Position.BotAction(seat, match.Players[seat], random)
		if _, err := match.Play(t.Context(), a); err != nil {
			t.Fatal(err)
		}
	}
	if reason := match.Position.Reason(); reason != "the loser's whole fleet is sunk" {
		t.Errorf("it ended because %s", reason)
	}
}
