package rules_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

type level struct {
	Seeds [4]rules.Int `bits:"30"`
	Die   rules.Int    `bits:"3"`
}

// soloGame opens with a roll, which is rare unless the game is to pay for it at every step.
func soloGame(isRare bool) *rules.Game {
	return rules.Define(bare(rules.Outline{
		Seats: 1, Dice: 1,
		Kinds: []rules.Kind{{Name: "start", Rolls: true, Rare: isRare}, {Name: "step"}, {Name: "cheat"}},
	}, func(s rules.Step, b *level) {
		starts := s.When(s.Is("start"))
		for i := range b.Seeds {
			// Where it is not enabled the number is 0, in a pack as in a single action.
			rules.Set(s, &b.Seeds[i], starts.Random(rules.Const(1<<30)))
		}
		s.When(s.Is("cheat")).Random(rules.Const(2))
		rules.Set(s, &b.Die, s.Die(0)) // which means nothing in a step, but must be the same in a pack
		s.SetScore(s.Seat(), s.Score(s.Seat()).Add(rules.Const(1)))
		s.When(s.Score(s.Seat()).Is(9)).End()
	}))
}

var solo = soloGame(true)

func TestASoloMatchHasAScoreAndNoWinner(t *testing.T) {
	t.Parallel()
	rulestest.Check(t, solo)
	got := mustPlayBare(t, solo, "0 start", "0 step", "0 resign").Position.Outcome()
	want := game.Outcome{Finished: true, EndedBy: new(game.ByResignation), Scores: []int{2}, Places: []int{1}}
	if !got.Equal(want) {
		t.Errorf("the outcome is %+v", got)
	}
	expectRefusals(t, solo, map[string][]string{"the action has no roll": {"0 cheat"}})
}

func TestASoloPlayerCannotChooseTheSeed(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, solo)
	h := mustPlayBare(t, solo)
	p := h.Position
	player := h.Players[0]
	honest, _, err := h.Sign(rules.Action{Kind: "start"})
	if err != nil {
		t.Fatal(err)
	}
	sent := honest
	sent.Countersignature = action.Countersignature{}
	byThemselves, err := p.Countersign(sent, player)
	if err != nil {
		t.Fatal(err)
	}
	withTheirSignature := honest
	withTheirSignature.Countersignature.Signature = honest.Signature
	for name, cheat := range map[string]action.Signed{
		"no referee": sent, "their own half": byThemselves, "their own countersignature": withTheirSignature,
	} {
		if err := kit.Judge(p, cheat, player); rulestest.Code(err) != rules.BadSignature {
			t.Errorf("%s: got %v", name, err)
		}
		w, _ := p.Pack([]action.Signed{cheat}, []game.Digest{p.Digest()})
		if !kit.Pack().Refuses(w) {
			t.Errorf("%s: a pack accepts it", name)
		}
	}

	alone, err := game.NewSetup(solo, nil, rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	_, err = alone.Join(solo, player).Begin(game.Games{solo})
	if !strings.Contains(fmt.Sprint(err), "needs a referee") {
		t.Errorf("a setup with no referee gets %v", err)
	}
}

func TestARareKindStartsAPack(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, solo, "0 step", "0 start", "0 step")
	var played []*game.Transition
	_, err := h.Match.Replay(game.Games{solo}, nil, func(t *game.Transition) error {
		played = append(played, t)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if game.PackLength(solo, h.Match.Actions) != 1 || game.PackLength(solo, h.Match.Actions[1:]) != 2 {
		t.Error("the packs are not cut before the rare action")
	}
	kit := rulestest.New(t, solo)
	kit.CheckPacks(played)
	if w, err := rulestest.PackWitness(played); err == nil || !kit.Pack().Refuses(w) {
		t.Errorf("a pack takes a rare action in its second step (%v)", err)
	}

	size := func(g *rules.Game) (constraints int) {
		for _, section := range rulestest.New(t, g).Pack().Sections() {
			constraints += section.Constraints
		}
		return constraints
	}
	if saved := size(soloGame(false)) - size(solo); saved < 3*3000 {
		t.Errorf("three steps without dice save only %d constraints", saved)
	}
}

type hand struct {
	Card rules.Int `bits:"20"`
}

// In dealing, a seat draws a private card, and can show it.
var dealing = func() *rules.Game {
	d := bare(rules.Outline{
		Seats:  2,
		Params: []rules.Param{{Name: "card", Bits: 20}},
		Kinds: []rules.Kind{
			{Name: "hide", Secret: rules.Hides},
			{Name: "shuffle", Rolls: true},
			{Name: "draw", Secret: rules.Draws},
			{Name: "bump", Secret: rules.Changes},
			{Name: "show", Secret: rules.Reads, Discloses: []string{"card"}},
			{Name: "wait"},
		},
	}, func(s rules.Step, b *hand) { rules.Set(s.When(s.Is("show")), &b.Card, s.Param("card")) })
	d.Secret = rules.Secret[hand, struct{}, hand]{
		Parse: func(struct{}) (hand, error) { return hand{}, nil },
		Step:  func(s rules.Step, _ *hand, h hand) { s.When(s.Is("show")).Disclose("card", h.Card) },
		Change: func(s rules.Step, _ *hand, h *hand) {
			draws := s.When(s.Is("draw"))
			rules.Set(draws, &h.Card, draws.Random(rules.Const(1<<19)))
			rules.Set(s.When(s.Is("bump")), &h.Card, h.Card.Add(rules.Const(1)))
		},
		Describe: func(_ *hand, _ int, h hand) string { return fmt.Sprint(h.Card.Known()) },
	}
	return rules.Define(d)
}()

func TestASecretChangesByTheRules(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, dealing, "0 hide", "0 bump", "0 bump", "0 show")
	if view := viewOf(t, h.Position); view != `{"Card":2}` {
		t.Errorf("the board is %s", view)
	}
	expectRefusals(t, dealing, map[string][]string{
		"not the one that the seat hid": {"0 bump"},
		"there has been no roll":        {"0 hide", "0 draw"},
		"no roll since":                 {"0 shuffle", "0 hide", "0 draw"},
		"since the secret last changed": {"0 hide", "0 shuffle", "0 bump", "0 draw"},
		"last changed":                  {"0 hide", "0 shuffle", "0 draw", "0 draw"},
	})

	// A cheat keeps the old commitment, and so the old secret.
	kit := rulestest.New(t, dealing)
	signed, party, err := h.Sign(rules.Action{Kind: "bump"})
	if err != nil {
		t.Fatal(err)
	}
	signed.Commitment = h.Match.Actions[2].Commitment
	signed = kit.SignAgain(h.Position, signed, party)
	if err := kit.Judge(h.Position, signed, party); rulestest.Code(err) != rules.WrongSecret {
		t.Errorf("got %v", err)
	}
}

func TestADrawIsPrivateAndCannotBeChosen(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, dealing, "0 hide", "0 shuffle")
	drawAfter := func(h game.Hotseat, kinds ...string) string {
		for _, kind := range append(kinds, "draw") {
			if _, err := h.Play(t.Context(), rules.Action{Kind: kind}); err != nil {
				t.Fatal(err)
			}
		}
		card, err := h.Position.DescribeSecret(0, h.Players[0])
		if err != nil {
			t.Fatal(err)
		}
		if file, _ := h.Match.Marshal(); bytes.Contains(file, []byte(": "+card+",")) {
			t.Errorf("the match file shows the card %s", card)
		}
		return card
	}
	now := drawAfter(*h)
	if later := drawAfter(*h, "wait"); later != now {
		t.Errorf("by waiting, the seat draws %s and not %s", later, now)
	}
	if now == drawAfter(*h, "shuffle") && now == drawAfter(*h, "shuffle", "shuffle") {
		t.Error("the roll does not bear on the draw")
	}

	// Another salt would give another card, and opens no commitment.
	cheat := *h
	cheat.Players = []game.Party{{Signer: h.Players[0].Signer, Secret: h.Players[0].Secret}, h.Players[1]}
	err := rulestest.New(t, dealing).Try(&cheat, rules.Action{Kind: "draw"})
	if rulestest.Code(err) != rules.WrongSecret {
		t.Errorf("got %v", err)
	}
}

func TestTheKitTriesChangingSecrets(t *testing.T) {
	if testing.Short() {
		t.Skip("it solves the circuit hundreds of times")
	}
	t.Parallel()
	kit := rulestest.New(t, dealing)
	var witnesses []game.Witness
	for _, played := range kit.Random(1, 30) {
		witnesses = append(witnesses, played.Witness)
	}
	kit.Action().Tamper(witnesses...)
}
