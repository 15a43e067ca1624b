package rules_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

type wager struct {
	Stake int64 `json:"stake,omitzero"`
}

// lawless has no rules of its own, so whatever it refuses, the engine does. The real
// games would refuse the same cheats a second time, and so hide a missing constraint.
var lawless = rules.Define(rules.Definition[wager, card, int]{
	Outline: rules.Outline{
		Name: "lawless", Version: 1, Seats: 2, Phases: []string{"early", "late"},
		Kinds: []rules.Kind{
			{Name: "hide", Secret: rules.Hides, BeforeTurns: true},
			{Name: "ask", Phase: "early"},
			{Name: "tell", Phase: "late", EndsTurn: rules.Optional},
		},
	},
	Secret: rules.Secret[card, typedCard, card]{
		Parse: parseCard,
		Step:  func(rules.Step, *card, card) {},
	},
	Setup:    func(*wager, *rules.Start[card]) error { return nil },
	Step:     func(s rules.Step, _ *card) { s.When(s.Is("ask")).Await(rules.Const(1).Sub(s.Seat())) },
	View:     func(*card) int { return 0 },
	Describe: func(*card) string { return "" },
	Narrate:  func(rules.Event, *card, *card) string { return "" },
})

func playLawless(kit *rulestest.Kit, actions ...string) (*game.Hotseat, error) {
	return kit.Script(`{"game": "lawless", "players": ["a", "b"], "actions": [` + strings.Join(actions, ",") + `]}`)
}

func TestEachRuleOfTheEngineHoldsAlone(t *testing.T) {
	t.Parallel()
	const (
		hide   = `{"seat": 0, "kind": "hide", "rank": 3}`
		ask    = `{"seat": 0, "kind": "ask"}`
		tell   = `{"seat": 0, "kind": "tell"}`
		reply  = `{"seat": 1, "kind": "tell"}`
		retort = `{"seat": 1, "kind": "tell", "end_turn": true}`
	)
	kit := rulestest.New(t, lawless)
	if _, err := playLawless(kit, hide, ask, reply); err != nil {
		t.Fatal(err)
	}
	for reason, actions := range map[string][]string{
		"it is another seat's move":            {reply},
		"the first turn has begun":             {tell, hide},
		"a later phase of this turn has begun": {tell, ask},
		"only its own player can end a turn":   {ask, retort},
	} {
		if _, err := playLawless(kit, actions...); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
}

func TestOnlyAnActionThatHidesCarriesACommitment(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, lawless)
	h, err := playLawless(kit)
	if err != nil {
		t.Fatal(err)
	}
	signed, party, err := h.Sign(rules.Action{Kind: "tell"})
	if err != nil {
		t.Fatal(err)
	}
	signed.Commitment = h.Position.Digest()
	signed = kit.SignAgain(h.Position, signed, party)
	if err := kit.Judge(h.Position, signed, party); err == nil || !strings.Contains(err.Error(), "hides nothing") {
		t.Errorf("got %v", err)
	}
}

// The kit takes each bounded input past its edges. These are the rest: digests, keys
// and signatures, for which r − 1 is in range.
func TestWideInputsAreBoundAtTheFieldsEdge(t *testing.T) {
	t.Parallel()
	for _, g := range []*rules.Game{rules.Define(ledgerGame()), lawless} {
		kit := rulestest.New(t, g)
		honest := firstWitness(t, kit, g)
		for i, advice := range honest.Advice {
			if advice.Bits != 0 {
				continue
			}
			w := honest
			w.Advice = slices.Clone(w.Advice)
			w.Advice[i].Value = arith.Const(-1).Value().Element()
			if !kit.Action().Refuses(w) {
				t.Errorf("%s accepts %s as r − 1", g.Name, advice.Name)
			}
		}
	}
}

// firstWitness is of an action that rolls dice, or else of one that hides a secret.
func firstWitness(t *testing.T, kit *rulestest.Kit, g *rules.Game) game.Witness {
	if !g.HasSecrets() {
		return kit.Random(1, 0)[0].Witness
	}
	h, err := playLawless(kit)
	if err != nil {
		t.Fatal(err)
	}
	played, err := h.Play(t.Context(), rules.Action{Kind: "hide", Secret: rules.Hide(typedCard{3})})
	if err != nil {
		t.Fatal(err)
	}
	return played.Witness
}

// A double cannot tell these two stakes apart, and JSON's canonical form is of doubles.
func TestOptionsPastTwoToThe53Survive(t *testing.T) {
	t.Parallel()
	const stake int64 = 1<<53 + 1
	const script = `{"game": "lawless", "players": ["a", "b"], "setup": {"stake": %d}, "actions": []}`
	h, err := rulestest.New(t, lawless).Script(fmt.Sprintf(script, stake))
	if err != nil {
		t.Fatal(err)
	}
	file, err := h.Match.Marshal()
	if err != nil || !bytes.Contains(file, fmt.Append(nil, stake)) {
		t.Fatalf("the match file is %s (%v)", file, err)
	}
	for _, written := range []int64{stake, stake - 1} {
		edited := bytes.Replace(file, fmt.Append(nil, stake), fmt.Append(nil, written), 1)
		m, err := game.ReadMatch(bytes.NewReader(edited))
		if err != nil {
			t.Fatal(err)
		}
		start, err := m.Setup.Begin(game.Games{lawless})
		if err != nil {
			t.Fatal(err)
		}
		if isSameMatch := start.Match() == h.Position.Match(); isSameMatch != (written == stake) {
			t.Errorf("a stake of %d gives the wrong match ID", written)
		}
	}
}
