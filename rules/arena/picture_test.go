package arena_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestAnAttackIsDrawnWithItsDamageAndDice(t *testing.T) {
	t.Parallel()
	match := must(rulestest.New(t, arena.Game).Script(duel("")))
	shot := rules.Action{Kind: "ranged", Params: map[string]int{"piece": 0, "target": 31}}
	played := must(match.Play(t.Context(), shot))

	picture := played.Draw()
	target := picture.Marks[1]
	if target.ID != "31" || target.Gauge != 1 || target.GaugeMax != 3 {
		t.Errorf("the target is drawn as %+v", target)
	}
	if len(picture.Lines) != 1 || picture.Lines[0].ToY <= picture.Lines[0].FromY || picture.Labels[0].Text != "−2" {
		t.Errorf("the shot is drawn as %+v and %+v", picture.Lines, picture.Labels)
	}
	for _, text := range []string{picture.Caption, played.Narrate()} {
		if !strings.Contains(text, "needs 0+, 1+ and under 7") {
			t.Errorf("%q does not give the numbers needed", text)
		}
	}
}

func TestPiecesInACrowdHideNoOther(t *testing.T) {
	t.Parallel()
	var options arena.Options
	for id := range 32 {
		piece := arena.Piece{ID: id, Seat: id % 2, X: id % 6, Y: id / 6, Unit: "archer"}
		options.Pieces = append(options.Pieces, piece)
	}
	picture := beginWith(t, options).Position.Draw()
	for i, mark := range picture.Marks {
		hides := func(other rules.Mark) bool {
			return math.Hypot(float64(mark.X-other.X), float64(mark.Y-other.Y)) < float64(2*mark.Radius)
		}
		if slices.ContainsFunc(picture.Marks[:i], hides) || mark.Label != "Ar"+mark.ID {
			t.Errorf("a piece is drawn as %+v", mark)
		}
	}
	if len(picture.Marks) != 32 || len(picture.Lines) != 31 {
		t.Errorf("there are %d marks, of which %d point to their cells", len(picture.Marks), len(picture.Lines))
	}
}

func beginWith(t *testing.T, options arena.Options) *game.Hotseat {
	t.Helper()
	script := `{"game": "arena", "players": ["a", "b"], "actions": [], "setup": ` + string(rules.Hide(options)) + `}`
	return must(rulestest.New(t, arena.Game).Script(script))
}

func TestTheStrategyFightsAMatchToItsEnd(t *testing.T) {
	t.Parallel()
	for _, side := range []int{3, 1024} {
		options := arena.Options{Width: &side, Length: &side, MaxTurns: new(16), Pieces: []arena.Piece{
			{ID: 0, Seat: 0, Unit: "hero"},
			{ID: 1, Seat: 0, X: 1, Unit: "peasant"},
			{ID: 2, Seat: 1, X: side - 1, Y: side - 1, Unit: "heavy_cavalry"},
		}}
		p := beginWith(t, options).Position
		random := rand.New(rand.NewPCG(1, 1))
		kinds := map[string]int{}
		for !p.Outcome().Finished {
			a := p.BotAction(p.Awaited(), game.Party{}, random)
			kinds[a.Kind]++
			p = must(p.Preview(a, game.Party{})).After
		}
		if kinds["ranged"] == 0 || kinds["melee"] == 0 || p.Reason() != "the turns ran out, and total health decides" {
			t.Errorf("on a field of %d, the bots do %v, until %s", side, kinds, p.Reason())
		}
	}
}
