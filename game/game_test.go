package game_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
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
	games                    = game.Games{arena.Game, nim.Game}
	red, blue, umpire, other = keyOf(1), keyOf(2), keyOf(3), keyOf(4)

	stay  = rules.Action{Kind: "move", Params: map[string]int{"piece": 1, "x": 0, "y": 0}}
	shoot = rules.Action{Kind: "ranged", Params: map[string]int{"piece": 1, "target": 2}}
	pass0 = rules.Action{Kind: "pass"}
	pass1 = rules.Action{Seat: 1, Kind: "pass"}
)

func keyOf(n byte) *action.PrivateKey { return must(action.GenerateKey(rand.NewChaCha8([32]byte{n}))) }

// duel returns a refereed match of two heroes, after some actions.
func duel(t testing.TB, deal byte, actions ...rules.Action) *game.Hotseat {
	options := `{"pieces": [{"id": 1, "seat": 0, "x": 0, "y": 0, "unit": "hero"}, {"id": 2, "seat": 1, "x": 9, "y": 9, "unit": "hero"}]}`
	seating := game.Seating{Game: arena.Game, Options: []byte(options), Players: []action.Signer{red, blue}, Referee: umpire}
	h := must(game.NewHotseat(t.Context(), seating, rand.NewChaCha8([32]byte{deal})))
	for _, a := range actions {
		must(h.Play(t.Context(), a))
	}
	return h
}

func sign(h *game.Hotseat, a rules.Action) action.Signed {
	signed, _, err := h.Sign(a)
	return must(signed, err)
}

// Each forgery fails natively, and leaves the circuit unsatisfied.
func TestForgedActions(t *testing.T) {
	t.Parallel()
	h := duel(t, 0, pass0, pass1)
	p := h.Position
	attacker := h.Players[0]
	defender := h.Players[1]
	as := func(party game.Party, signer action.Signer) game.Party { party.Signer = signer; return party }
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

	for name, forged := range map[string]action.Signed{
		"signed by the opponent":         must(p.Sign(stay, defender)),
		"signed by the referee":          must(p.Sign(stay, game.Party{Signer: umpire})),
		"from another match":             sign(duel(t, 1, pass0, pass1), stay),
		"from an earlier position":       sign(duel(t, 0), stay),
		"from another history":           sign(duel(t, 0, rules.Action{Kind: "move", Params: stay.Params, EndTurn: true}, pass1), stay),
		"with another cell":              altered(stay, func(a *action.Signed) { a.Params["x"] = 1 }),
		"with end_turn added":            altered(stay, func(a *action.Signed) { a.EndTurn = true }),
		"with another kind":              altered(shoot, func(a *action.Signed) { a.Kind = "melee" }),
		"resigning for the opponent":     must(p.Sign(resign, attacker)),
		"resigning by the referee":       must(p.Sign(resign, game.Party{Signer: umpire})),
		"a timeout by a player":          must(p.Sign(timeout, attacker)),
		"a timeout by a stranger":        must(p.Sign(timeout, game.Party{Signer: other})),
		"not countersigned":              must(p.Sign(shoot, attacker)),
		"countersigned by the attacker":  roll(attacker, as(defender, red)),
		"a chosen secret":                roll(game.Party{Signer: red, Seed: action.Seed{1}}, defender),
		"a chosen secret of the other":   roll(attacker, game.Party{Signer: blue, Seed: action.Seed{1}}),
		"the secrets swapped":            roll(as(defender, red), as(attacker, blue)),
		"another action's roll":          altered(shoot, func(a *action.Signed) { a.Countersignature = sign(h, melee).Countersignature }),
		"the other's commitment changed": altered(shoot, func(a *action.Signed) { a.Countersignature.Reveal.Next = a.Reveal.Next }),
		"the own commitment changed":     must(game.CountersignAnything(p, altered(shoot, func(a *action.Signed) { a.Reveal.Next = game.Digest{} }), defender)),
	} {
		if err := rulestest.New(t, arena.Game).Judge(p, forged, game.Party{}); rulestest.Code(err) != rules.BadSignature {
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
	for _, c := range []struct {
		sent action.Signed
		want rules.Code
	}{
		{must(p.Sign(shoot, attacker)), "ok"},
		{must(p.Sign(shoot, game.Party{Signer: other, Seed: attacker.Seed})), rules.BadSignature},
		{must(p.Sign(shoot, game.Party{Signer: red})), rules.BadSignature},
		{must(p.Sign(rules.Action{Kind: "ranged", Params: map[string]int{"piece": 1, "target": 1}}, attacker)), arena.FriendlyTarget},
		{must(p.Sign(stay, attacker)), rules.BadAction},
	} {
		signed, err := p.Countersign(c.sent, defender)
		if revealed := signed.Countersignature != (action.Countersignature{}); rulestest.Code(err) != c.want || revealed != (err == nil) {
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

func TestBothPublicInputsAreBound(t *testing.T) {
	t.Parallel()
	system := must(snark.Compile(ecc.BLS12_377, game.NewCircuit(nim.Game))).System()
	honest := rulestest.New(t, nim.Game).Random(1, 2)[0].Witness
	for w, want := range map[*game.Witness]bool{
		&honest: true,
		{From: honest.To, To: honest.To, Advice: honest.Advice}:     false,
		{From: honest.From, To: honest.From, Advice: honest.Advice}: false,
	} {
		if got := system.IsSolved(must(frontend.NewWitness(w.Assignment(), system.Field()))) == nil; got != want {
			t.Errorf("from %s to %s: got %t", w.From, w.To, got)
		}
	}
}

func TestOneGamesCircuitCannotContinueAnother(t *testing.T) {
	t.Parallel()
	w := rulestest.New(t, nim.Game).Random(1, 2)[0].Witness
	if !rulestest.New(t, nim.New("twin", 2)).Action().Refuses(w) {
		t.Error("a game with the same rules and another name takes the witness")
	}
}

func TestAlteredSetups(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change func(*game.Match)
		want   rules.Code
	}{
		"context":    {func(m *game.Match) { m.Setup.Context = "final" }, rules.BadSignature},
		"nonce":      {func(m *game.Match) { m.Setup.Nonce[0]++ }, rules.BadSignature},
		"no referee": {func(m *game.Match) { m.Setup.Referee = nil }, rules.BadSignature},
		"options": {func(m *game.Match) {
			m.Setup.Options = bytes.Replace(m.Setup.Options, []byte("hero"), []byte("peasant"), 1)
		}, rules.BadSignature},
		"commitment":          {func(m *game.Match) { m.Setup.Players[0].Commitment = m.Setup.Players[1].Commitment }, rules.BadSignature},
		"consents swapped":    {func(m *game.Match) { slices.Reverse(m.Consents) }, rules.BadSignature},
		"a consent awaited":   {func(m *game.Match) { m.Consents[1] = nil }, rules.BadSignature},
		"a consent dropped":   {func(m *game.Match) { m.Consents = m.Consents[:1] }, rules.BadSetup},
		"no commitment":       {func(m *game.Match) { m.Setup.Players[0].Commitment = game.Digest{} }, rules.BadSetup},
		"a player as referee": {func(m *game.Match) { m.Setup.Referee = new(red.Public()) }, rules.BadSetup},
		"the identity as key": {func(m *game.Match) { m.Setup.Players[1].Key = action.PublicKey{1} }, rules.BadSetup},
		"version":             {func(m *game.Match) { m.Setup.RulesVersion++ }, rules.BadSetup},
		"a long context":      {func(m *game.Match) { m.Setup.Context = strings.Repeat("x", game.MaxContextBytes+1) }, rules.BadSetup},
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
	for span, want := range map[[2]int]string{
		{1, 1}: "action phase", {1, 2}: "phase", {2, 2}: "action", {3, 3}: "action phase", {2, 3}: "", {1, 3}: "turn",
		{1, 4}: "", {4, 6}: "turn", {1, 6}: "", {7, 7}: "action phase turn", {2, 7}: "", {1, 7}: "game",
	} {
		got := must(played[0].Before.Summarize(played[span[0]-1].Before.State(), played[span[1]-1].After.State()))
		var levels []string
		for _, level := range got.Levels {
			levels = append(levels, string(level))
		}
		if strings.Join(levels, " ") != want || got.Anchored != (span[0] == 1) || (got.Winner != nil) != (want == "game") {
			t.Errorf("actions %v: got %+v, want %q", span, got, want)
		}
	}
}

func TestSimulationIsRepeatable(t *testing.T) {
	t.Parallel()
	file := func(seed int64) []byte {
		return must(must(game.Simulation{Game: arena.Game, Seed: seed, Actions: 12}.Play(t.Context(), nil)).Match.Marshal())
	}
	if !bytes.Equal(file(1), file(1)) || bytes.Equal(file(1), file(2)) {
		t.Error("the seed does not decide the match")
	}
}

// clean reports whether an error is one that the command line shows as a user's.
func clean(err error) bool {
	_, rejected := errors.AsType[*game.Rejection](err)
	return err == nil || rejected || errors.Is(err, jsonfile.ErrMalformed)
}

func FuzzMatch(f *testing.F) {
	h := duel(f, 0, stay, shoot, pass0)
	f.Add(must(h.Match.Marshal()))
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := game.ReadMatch(bytes.NewReader(file))
		if err == nil {
			_, err = m.Replay(games, nil, func(step *game.Transition) error {
				if step.Signed.Signature != h.Match.Actions[step.Before.Actions()].Signature || step.Narrate() == "" {
					t.Error("an action that nobody signed is legal")
				}
				return nil
			})
		}
		if !clean(err) {
			t.Error(err)
		}
	})
}

func FuzzScript(f *testing.F) {
	f.Add(must(os.ReadFile("../examples/skirmish.json")))
	f.Fuzz(func(t *testing.T, file []byte) {
		script, err := game.ReadScript(bytes.NewReader(file))
		var h *game.Hotseat
		if err == nil {
			h, err = script.Start(t.Context(), games, nil, func(name string) (action.Signer, error) { return keyOf(byte(len(name))), nil })
		}
		if err == nil {
			err = h.PlayTyped(t.Context(), script.Actions...)
			again := must(must(game.ReadMatch(bytes.NewReader(must(h.Match.Marshal())))).Replay(games, nil, nil))
			if again.Digest() != h.Position.Digest() {
				t.Error("the match file replays to another state")
			}
		}
		if !clean(err) {
			t.Error(err)
		}
	})
}
