package compass_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func newMatch(t *testing.T) *game.Hotseat {
	t.Helper()
	match, err := rulestest.New(t, compass.Game).Script(script(""))
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func playOrFail(t *testing.T, match *game.Hotseat, a rules.Action) *game.Transition {
	t.Helper()
	played, err := match.Play(t.Context(), a)
	if err != nil {
		t.Fatal(err)
	}
	return played
}

func TestAStepOverTheEdgeIsDrawnInTwoParts(t *testing.T) {
	t.Parallel()
	const west = 3
	match := newMatch(t)
	draft := match.Position.Draw().Draft
	for seat := range 2 {
		playOrFail(t, match, rules.Action{Seat: seat, Kind: "hide", Secret: draft})
	}
	var picture *rules.Picture
	for turn := range 5 { // the last is seat 0's third step
		playOrFail(t, match, rules.Action{Seat: 1 - turn%2, Kind: "read", Params: map[string]int{"direction": west}})
		picture = playOrFail(t, match, rules.Action{Seat: turn % 2, Kind: "step"}).Draw()
		if want := 1 + turn/4; len(picture.Lines) != want {
			t.Fatalf("turn %d has the lines %+v", turn, picture.Lines)
		}
	}
	arrives := picture.Lines[0]
	leaves := picture.Lines[1]
	isOutOnTheLeft := leaves.ToX == 0 && leaves.FromX < picture.Cell
	isInOnTheRight := arrives.FromX == picture.Width && arrives.ToX < arrives.FromX
	if !isOutOnTheLeft || !isInOnTheRight {
		t.Errorf("the step leaves by %+v, and arrives by %+v", leaves, arrives)
	}
	if names := []string{"0", "1", "2", "3", "4"}; !slices.Equal(picture.Rows, names) {
		t.Errorf("the rows are named %q", picture.Rows)
	}
}

func TestAClickTurnsAnArrowOfTheDraft(t *testing.T) {
	t.Parallel()
	p := newMatch(t).Position
	own, err := p.DrawDraft(0, p.Draw().Cells[1].Click.Secret)
	if err != nil {
		t.Fatal(err)
	}
	if turned := own.Cells[1]; turned.Label != "E" || !strings.Contains(string(turned.Click.Secret), "NSEEE") {
		t.Errorf("after one click the cell is %+v, and leads to %s", turned, turned.Click.Secret)
	}
}

func TestTheStrategyFinishesAMatch(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		match := newMatch(t)
		random := rand.New(rand.NewPCG(seed, 0))
		for !match.Position.Outcome().Finished {
			seat := match.Position.Awaited()
			playOrFail(t, match, match.Position.BotAction(seat, match.Players[seat], random))
		}
		p := match.Position
		isCharged := slices.Contains(p.Outcome().Scores, 1)
		if p.Reason() == "" || isCharged != (p.Reason() == "the winner reached a charge of 5") {
			t.Errorf("the match ends with %+v, because %s", p.Outcome(), p.Reason())
		}
	}
}
