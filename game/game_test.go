package game_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	games = game.Games{arena.Game, nim.Game}

	red      = keyOf(1)
	blue     = keyOf(2)
	referee  = keyOf(3)
	stranger = keyOf(4)

	stay       = rules.Action{Kind: "move", Params: map[string]int{"piece": 1, "x": 0, "y": 0}}
	shoot      = rules.Action{Kind: "ranged", Params: map[string]int{"piece": 1, "target": 2}}
	stayAndEnd = rules.Action{Kind: "move", Params: stay.Params, EndTurn: true}
	pass0      = rules.Action{Kind: "pass"}
	pass1      = rules.Action{Seat: 1, Kind: "pass"}
)

func keyOf(n byte) *action.PrivateKey { return must(action.GenerateKey(rand.NewChaCha8([32]byte{n}))) }

// duel returns a refereed match of two heroes, after some actions. The seed decides its
// nonce and its dice.
func duel(t testing.TB, seed byte, actions ...rules.Action) *game.Hotseat {
	seating := game.Seating{
		Game: arena.Game,
		Options: []byte(`{"pieces": [
			{"id": 1, "seat": 0, "x": 0, "y": 0, "unit": "hero"},
			{"id": 2, "seat": 1, "x": 9, "y": 9, "unit": "hero"}]}`),
		Players: []action.Signer{red, blue},
		Referee: referee,
	}
	h := must(game.NewHotseat(t.Context(), seating, rand.NewChaCha8([32]byte{seed})))
	for _, a := range actions {
		must(h.Play(t.Context(), a))
	}
	return h
}

func sign(h *game.Hotseat, a rules.Action) action.Signed {
	signed, _, err := h.Sign(a)
	return must(signed, err)
}

// withSigner returns a party that has the same seed, and signs with another key.
func withSigner(party game.Party, signer action.Signer) game.Party {
	party.Signer = signer
	return party
}

// Each forgery fails natively, and leaves the circuit unsatisfied.
func TestForgedActions(t *testing.T) {
	t.Parallel()
	h := duel(t, 0, pass0, pass1)
	p := h.Position
	attacker := h.Players[0]
	defender := h.Players[1]
	roll := func(attacker, defender game.Party) action.Signed {
		return must(game.CountersignAnything(p, must(p.Sign(shoot, attacker)), defender))
	}
	altered := func(a rules.Action, change func(*action.Signed)) action.Signed {
		signed := sign(h, a)
		change(&signed)
		return signed
	}
	melee := rules.Action{Kind: "melee", Params: shoot.Params}
	timeout := rules.Action{Seat: 1, Kind: action.Timeout}
	resign := rules.Action{Seat: 1, Kind: action.Resign}
	recommitted := altered(shoot, func(a *action.Signed) { a.Reveal.Next = game.Digest{} })
	kit := rulestest.New(t, arena.Game)

	for name, forged := range map[string]action.Signed{
		"signed by the opponent":        must(p.Sign(stay, defender)),
		"signed by the referee":         must(p.Sign(stay, game.Party{Signer: referee})),
		"from another match":            sign(duel(t, 1, pass0, pass1), stay),
		"from an earlier position":      sign(duel(t, 0), stay),
		"from another history":          sign(duel(t, 0, stayAndEnd, pass1), stay),
		"with another cell":             altered(stay, func(a *action.Signed) { a.Params["x"] = 1 }),
		"with end_turn added":           altered(stay, func(a *action.Signed) { a.EndTurn = true }),
		"with another kind":             altered(shoot, func(a *action.Signed) { a.Kind = "melee" }),
		"resigning for the opponent":    must(p.Sign(resign, attacker)),
		"resigning by the referee":      must(p.Sign(resign, game.Party{Signer: referee})),
		"a timeout by a player":         must(p.Sign(timeout, attacker)),
		"a timeout by a stranger":       must(p.Sign(timeout, game.Party{Signer: stranger})),
		"not countersigned":             must(p.Sign(shoot, attacker)),
		"countersigned by the attacker": roll(attacker, withSigner(defender, red)),
		"a chosen secret":               roll(game.Party{Signer: red, Seed: action.Seed{1}}, defender),
		"a chosen secret of the other":  roll(attacker, game.Party{Signer: blue, Seed: action.Seed{1}}),
		"the secrets swapped":           roll(withSigner(defender, red), withSigner(attacker, blue)),
		"the own commitment changed":    must(game.CountersignAnything(p, recommitted, defender)),

		"another action's roll": altered(shoot, func(a *action.Signed) {
			a.Countersignature = sign(h, melee).Countersignature
		}),
		"the other's commitment changed": altered(shoot, func(a *action.Signed) {
			a.Countersignature.Reveal.Next = a.Reveal.Next
		}),
	} {
		if err := kit.Judge(p, forged, game.Party{}); rulestest.Code(err) != rules.BadSignature {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOnlyAGoodAttackIsCountersigned(t *testing.T) {
	t.Parallel()
	h := duel(t, 0)
	p := h.Position
	attacker := h.Players[0]
	defender := h.Players[1]
	shootSelf := rules.Action{Kind: "ranged", Params: map[string]int{"piece": 1, "target": 1}}
	for _, c := range []struct {
		sent action.Signed
		want rules.Code
	}{
		{must(p.Sign(shoot, attacker)), "ok"},
		{must(p.Sign(shoot, withSigner(attacker, stranger))), rules.BadSignature},
		{must(p.Sign(shoot, game.Party{Signer: red})), rules.BadSignature},
		{must(p.Sign(shootSelf, attacker)), arena.FriendlyTarget},
		{must(p.Sign(stay, attacker)), rules.BadAction},
	} {
		signed, err := p.Countersign(c.sent, defender)
		revealed := signed.Countersignature != action.Countersignature{}
		if rulestest.Code(err) != c.want || revealed != (err == nil) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestForfeits(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		action rules.Action
		winner int
		by     game.Ending
	}{
		{rules.Action{Seat: 1, Kind: action.Resign}, 0, game.ByResignation},
		{rules.Action{Seat: 0, Kind: action.Timeout}, 1, game.ByTimeout},
		{rules.Action{Seat: 1, Kind: action.Timeout}, 0, game.ByTimeout},
	} {
		h := duel(t, 0, stay)
		kit := rulestest.New(t, arena.Game)
		if err := kit.Play(h, c.action); err != nil {
			t.Fatal(err)
		}
		if o := h.Position.Outcome(); *o.Winner != c.winner || *o.EndedBy != c.by || h.Position.Turns() != 0 {
			t.Errorf("%v: got %+v", c.action, o)
		}
		if err := kit.Try(h, c.action); rulestest.Code(err) != rules.GameOver {
			t.Errorf("after the end: got %v", err)
		}
	}
}

func TestAlteredSetups(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		want   rules.Code
		change func(*game.Match)
	}{
		"context":    {rules.BadSignature, func(m *game.Match) { m.Setup.Context = "final" }},
		"nonce":      {rules.BadSignature, func(m *game.Match) { m.Setup.Nonce[0]++ }},
		"no referee": {rules.BadSignature, func(m *game.Match) { m.Setup.Referee = nil }},
		"options": {rules.BadSignature, func(m *game.Match) {
			m.Setup.Options = bytes.Replace(m.Setup.Options, []byte("hero"), []byte("peasant"), 1)
		}},
		"commitment": {rules.BadSignature, func(m *game.Match) {
			m.Setup.Players[0].Commitment = m.Setup.Players[1].Commitment
		}},
		"consents swapped":    {rules.BadSignature, func(m *game.Match) { slices.Reverse(m.Consents) }},
		"a consent awaited":   {rules.BadSignature, func(m *game.Match) { m.Consents[1] = nil }},
		"a consent dropped":   {rules.BadSetup, func(m *game.Match) { m.Consents = m.Consents[:1] }},
		"no commitment":       {rules.BadSetup, func(m *game.Match) { m.Setup.Players[0].Commitment = game.Digest{} }},
		"a player as referee": {rules.BadSetup, func(m *game.Match) { m.Setup.Referee = new(red.Public()) }},
		"the identity as key": {rules.BadSetup, func(m *game.Match) { m.Setup.Players[1].Key = action.PublicKey{1} }},
		"version":             {rules.BadSetup, func(m *game.Match) { m.Setup.RulesVersion++ }},
		"a long context": {rules.BadSetup, func(m *game.Match) {
			m.Setup.Context = strings.Repeat("x", game.MaxContextBytes+1)
		}},
	} {
		m := &duel(t, 0).Match
		c.change(m)
		if _, err := m.Replay(games, nil, nil); rulestest.Code(err) != c.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLevelsFollowFromStates(t *testing.T) {
	t.Parallel()
	// Turns of two takes and a grab, and then one take that ends the match.
	played := rulestest.New(t, nim.Game).Random(1, 7)
	start := played[0].Before
	for _, c := range []struct {
		first, last int
		levels      string
	}{
		{1, 1, "action phase"},
		{1, 2, "phase"},
		{2, 2, "action"},
		{3, 3, "action phase"},
		{2, 3, ""},
		{1, 3, "turn"},
		{1, 4, ""},
		{4, 6, "turn"},
		{1, 6, ""},
		{7, 7, "action phase turn"},
		{2, 7, ""},
		{1, 7, "game"},
	} {
		got := must(start.Summarize(played[c.first-1].Before.State(), played[c.last-1].After.State()))
		var levels []string
		for _, level := range got.Levels {
			levels = append(levels, string(level))
		}
		if strings.Join(levels, " ") != c.levels {
			t.Errorf("actions %d to %d fill %v, want %q", c.first, c.last, levels, c.levels)
		}
		hasWinner := got.Winner != nil
		if got.Anchored != (c.first == 1) || hasWinner != (c.levels == "game") {
			t.Errorf("actions %d to %d: got %+v", c.first, c.last, got)
		}
	}
}

func TestSimulationIsRepeatable(t *testing.T) {
	t.Parallel()
	file := func(seed int64) []byte {
		h := must(game.Simulation{Game: arena.Game, Seed: seed, Actions: 12}.Play(t.Context(), nil))
		return must(h.Match.Marshal())
	}
	if !bytes.Equal(file(1), file(1)) || bytes.Equal(file(1), file(2)) {
		t.Error("the seed does not decide the match")
	}
}
