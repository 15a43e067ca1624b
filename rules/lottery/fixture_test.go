package lottery

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

// shortPacks is the Lottery with packs that are quick to compile and to solve.
var shortPacks = variant(func(*round) {})

// variant returns the Lottery, with short packs, from a first round that a test has changed.
func variant(change func(*round)) *rules.Game {
	d := definition()
	d.PackSize = 4
	d.Setup = func(_ *Options, start *rules.Start[board]) error {
		change(&start.Board.Round)
		return nil
	}
	return rules.Define(d)
}

// A trial is a round in which the circuit checks every verdict.
type trial struct {
	t *testing.T
	*game.Hotseat
	kit    *rulestest.Kit
	played []*game.Transition
}

func newTrial(t *testing.T, g *rules.Game) *trial {
	t.Helper()
	kit := rulestest.New(t, g)
	h, err := kit.Script(`{"game": "lottery", "players": ["operator", "witness"], "referee": "umpire", "actions": []}`)
	check(t, err)
	r := &trial{t: t, Hotseat: h, kit: kit}
	h.OnAction = func(played *game.Transition) error {
		r.played = append(r.played, played)
		return nil
	}
	return r
}

func (r *trial) play(actions ...rules.Action) {
	r.t.Helper()
	for _, a := range actions {
		check(r.t, r.kit.Play(r.Hotseat, a))
	}
}

func (r *trial) refuses(want rules.Code, actions ...rules.Action) {
	r.t.Helper()
	for _, a := range actions {
		if err := r.kit.Try(r.Hotseat, a); rulestest.Code(err) != want {
			r.t.Errorf("after %d actions, %+v: got %v, want %s", len(r.played), a, err, want)
		}
	}
}

func (r *trial) view() View {
	r.t.Helper()
	return viewAt(r.t, r.Position)
}

func viewAt(t testing.TB, p *game.Position) View {
	t.Helper()
	text, err := p.View()
	check(t, err)
	var v View
	check(t, json.Unmarshal(text, &v))
	return v
}

func buying(buyer string, quantity int, digits ...int) rules.Action {
	params := map[string]int{"quantity": quantity}
	return rules.Action{Kind: "buy", By: buyer, Params: params, Lists: map[string][]int{"digits": digits}}
}

func anyPurchase(buyer string) rules.Action { return buying(buyer, 1, 1, 2, 3, 4, 5, 6) }

func claiming(buyer string, number int) rules.Action {
	return rules.Action{Kind: "claim", By: buyer, Params: map[string]int{"ticket": number}}
}

var (
	drawing  = rules.Action{Kind: "draw"}
	tallying = rules.Action{Kind: "tally"}
	closing  = rules.Action{Kind: "close"}
	forfeits = []rules.Action{
		{Seat: operator, Kind: action.Resign}, {Seat: witness, Kind: action.Resign},
		{Seat: operator, Kind: action.Timeout}, {Seat: witness, Kind: action.Timeout},
	}
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
