package cardduel

import (
	"fmt"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestCircuitAgreesOnRandomPlay(t *testing.T) {
	t.Parallel()
	rulestest.Check(t, Game)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Each rank of this deck is there once, so a rank names one card.
var distinct = []int{2, 3, 4, 5, 6, 7, 8}

func hide(seat int, ranks ...int) rules.Action {
	return rules.Action{Seat: seat, Kind: "hide", Secret: rules.Hide(Deck{Ranks: ranks})}
}

func play(seat, rank int) rules.Action {
	return rules.Action{Seat: seat, Kind: "play", Params: map[string]int{"rank": rank}}
}

// A duel is a match whose actions are all judged by the circuit too.
type duel struct {
	t   *testing.T
	kit *rulestest.Kit
	*game.Hotseat
}

func begin(t *testing.T, actions ...rules.Action) duel {
	t.Helper()
	kit := rulestest.New(t, Game)
	match, err := kit.Script(`{"game": "cardduel", "players": ["red", "blue"], "actions": []}`)
	check(t, err)
	d := duel{t: t, kit: kit, Hotseat: match}
	d.do(actions...)
	return d
}

func (d duel) do(actions ...rules.Action) {
	d.t.Helper()
	for _, a := range actions {
		check(d.t, d.kit.Play(d.Hotseat, a))
	}
}

func (d duel) deal() {
	d.t.Helper()
	dealer := d.Position.Awaited()
	d.do(rules.Action{Seat: dealer, Kind: "shuffle"})
	d.do(rules.Action{Seat: dealer, Kind: "draw"}, rules.Action{Seat: 1 - dealer, Kind: "draw"})
}

// hand returns the ranks that a seat can play, from the lowest.
func (d duel) hand(seat int) []int {
	var ranks []int
	for _, choice := range d.Position.Choices(seat, d.Players[seat]) {
		ranks = append(ranks, choice.Params["rank"])
	}
	return ranks
}

func TestDecks(t *testing.T) {
	t.Parallel()
	d := begin(t)
	for name, c := range map[string]struct {
		ranks []int
		want  rules.Code
	}{
		"the whole budget": {distinct, "ok"},
		"one point over":   {[]int{2, 3, 4, 5, 6, 7, 9}, BadDeck},
		"a rank of 0":      {[]int{0, 1, 1, 1, 1, 1, 1}, BadDeck},
		"a rank of 10":     {[]int{1, 1, 1, 1, 1, 1, 10}, BadDeck},
		"a card short":     {distinct[1:], rules.BadAction},
	} {
		if err := d.kit.Try(d.Hotseat, hide(0, c.ranks...)); rulestest.Code(err) != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

// The cheat's own program parses a deck so that it starts with a card in the hand.
func TestAHandCannotBeChosen(t *testing.T) {
	t.Parallel()
	stack := func(typed Deck) (deck, error) {
		d, err := parseDeck(typed)
		d[0].IsDrawn = rules.Truth(true)
		return d, err
	}
	cheats := rules.Define(rules.Definition[Options, board, View]{
		Outline: outlineWithoutSeal(),
		Secret:  rules.Secret[board, Deck, deck]{Parse: stack, Step: inspect, Change: change},
		Setup:   func(*Options, *rules.Start[board]) error { return nil },
		Step:    step, View: view, Describe: describe, Narrate: narrate,
	})
	match, err := rulestest.New(t, cheats).Script(`{"game": "cardduel", "players": ["red", "blue"], "actions": []}`)
	check(t, err)
	if err := rulestest.New(t, Game).Try(match, hide(0, distinct...)); rulestest.Code(err) != BadDeck {
		t.Errorf("got %v", err)
	}
}

// outlineWithoutSeal leaves out the last kind, which [rules.Define] adds by itself.
func outlineWithoutSeal() rules.Outline {
	outline := Game.Outline
	outline.Kinds = outline.Kinds[:len(outline.Kinds)-1]
	return outline
}

func TestOnlyACardInTheHandCanBePlayed(t *testing.T) {
	t.Parallel()
	d := begin(t, hide(0, distinct...), hide(1, distinct...))
	var played []int
	for range 2 {
		d.deal()
		hand := d.hand(0)
		isInHand := func(rank int) bool { return slices.Contains(hand, rank) }
		if len(hand) != handSize || slices.ContainsFunc(played, isInHand) {
			t.Fatalf("the hand is %v, after playing %v", hand, played)
		}
		// The other ranks are in the pile, have been played, or were never in the deck.
		for rank := range highestRank + 1 {
			want := NotInHand
			if isInHand(rank) {
				want = "ok"
			}
			if err := d.kit.Try(d.Hotseat, play(0, rank)); rulestest.Code(err) != want {
				t.Errorf("rank %d from the hand %v: got %v", rank, hand, err)
			}
		}
		moves := []rules.Action{play(0, hand[0]), play(1, d.hand(1)[0])}
		d.do(moves...) // to seal them
		d.do(moves...) // to reveal them
		played = append(played, hand[0])
	}
}

func TestASealedMoveCannotBeChanged(t *testing.T) {
	t.Parallel()
	d := begin(t, hide(0, distinct...), hide(1, distinct...))
	d.deal()
	first := play(0, d.hand(0)[0])
	hand := d.hand(1)
	d.do(first, play(1, hand[0]))
	if sealed := d.Match.Actions[len(d.Match.Actions)-1]; sealed.Kind != "seal" || len(sealed.Params) > 0 {
		t.Errorf("the match shows %+v", sealed.Action)
	}

	// Seat 1 sees the other card, and would rather have played its highest.
	d.do(first)
	if err := d.kit.Try(d.Hotseat, play(1, hand[2])); rulestest.Code(err) != rules.WrongSeal {
		t.Errorf("got %v", err)
	}
	d.do(play(1, hand[0]))
}

func TestTheHigherCardScoresTheLower(t *testing.T) {
	t.Parallel()
	for theirs, want := range map[int]string{3: "[15 0] [1 2]", 5: "[0 0] [1 1]"} {
		d := begin(t, hide(0, slices.Repeat([]int{5}, deckSize)...), hide(1, slices.Repeat([]int{theirs}, deckSize)...))
		for range tricks {
			d.deal()
			d.do(play(0, 5), play(1, theirs), play(0, 5), play(1, theirs))
		}
		outcome := d.Position.Outcome()
		if got := fmt.Sprint(outcome.Scores, outcome.Places); got != want {
			t.Errorf("fives against %d: got %s, want %s", theirs, got, want)
		}
	}
}

func TestADrawNeedsAShuffleOfItsOwn(t *testing.T) {
	t.Parallel()
	d := begin(t, hide(0, distinct...), hide(1, distinct...))
	if err := d.kit.Try(d.Hotseat, rules.Action{Kind: "draw"}); rulestest.Code(err) != rules.WrongPhase {
		t.Errorf("a draw with no shuffle: %v", err)
	}
	d.do(rules.Action{Kind: "shuffle"})
	if err := d.kit.Try(d.Hotseat, rules.Action{Kind: "shuffle"}); rulestest.Code(err) != rules.WrongPhase {
		t.Errorf("a second shuffle, after seeing what the first would give: %v", err)
	}
}

func TestAClickPlaysACardOfTheHand(t *testing.T) {
	t.Parallel()
	d := begin(t, hide(0, distinct...), hide(1, distinct...))
	d.deal()
	picture, err := d.Position.DrawSecret(1, d.Players[1])
	check(t, err)
	var offered []int
	for _, card := range picture.Rects {
		if card.Click != nil {
			offered = append(offered, card.Click.Params[0]["rank"])
		}
	}
	if !slices.Equal(offered, d.hand(1)) {
		t.Errorf("the picture offers %v, and the hand is %v", offered, d.hand(1))
	}
}
