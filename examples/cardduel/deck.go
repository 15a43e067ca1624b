package cardduel

import (
	"errors"
	"math/rand/v2"

	"github.com/turnfold/turnfold/rules"
)

const (
	deckSize    = 7
	handSize    = 3
	highestRank = 9
	deckBudget  = 35 // the most that a deck's ranks may add up to
)

// A Deck is what a player hides: the ranks of seven cards, in any order.
type Deck struct {
	Ranks []int `json:"deck"`
}

type deck [deckSize]card

// A card is in the pile until it is drawn, and then in the hand until it is played.
type card struct {
	Rank              rules.Int `bits:"4"`
	IsDrawn, IsPlayed rules.Bool
}

func (c card) isInHand() rules.Bool { return c.IsDrawn.And(c.IsPlayed.Not()) }

func parseDeck(typed Deck) (deck, error) {
	var d deck
	if len(typed.Ranks) != deckSize {
		return d, errors.New("a deck is the ranks of seven cards")
	}
	for i, rank := range typed.Ranks {
		d[i].Rank = rules.Const(rank)
	}
	return d, nil
}

// inspect judges a deck as it is hidden. A cheat skips parseDeck, and could start with a
// hand of their own choosing.
func inspect(s rules.Step, _ *board, d deck) {
	hides := s.When(s.Is("hide"))
	var total rules.Int
	for _, c := range d {
		isRank := c.Rank.AtLeast(rules.Const(1)).And(c.Rank.AtMost(rules.Const(highestRank)))
		hides.Require(isRank, BadDeck, "a rank is from 1 to 9")
		hides.Require(c.IsDrawn.Or(c.IsPlayed).Not(), BadDeck, "every card starts in the pile")
		total = total.Add(c.Rank)
	}
	hides.Require(total.AtMost(rules.Const(deckBudget)), BadDeck, "the ranks add up to more than 35")
}

func change(s rules.Step, _ *board, d *deck) {
	for range handSize {
		isShort := d.count(card.isInHand).Less(rules.Const(handSize))
		d.drawCard(s.When(s.Is("draw")).When(isShort))
	}
	d.playCard(s.When(s.Is("play")), s.Param("rank"))
}

// drawCard takes one card of the pile into the hand, each as likely as any other.
func (d *deck) drawCard(s rules.Step) {
	isInPile := func(c card) rules.Bool { return c.IsDrawn.Not() }
	toSkip := s.Random(d.count(isInPile))
	for i, c := range d {
		rules.Set(s.When(isInPile(c).And(toSkip.Is(0))), &d[i].IsDrawn, rules.Truth(true))
		toSkip = toSkip.Sub(isInPile(c).Int())
	}
}

// playCard gives up the first card in the hand that has a rank.
func (d *deck) playCard(s rules.Step, rank rules.Int) {
	isFound := rules.Truth(false)
	for i, c := range d {
		isFirst := rules.All(c.isInHand(), c.Rank.Equal(rank), isFound.Not())
		rules.Set(s.When(isFirst), &d[i].IsPlayed, rules.Truth(true))
		isFound = isFound.Or(isFirst)
	}
	s.Require(isFound, NotInHand, "no card of that rank is in the hand")
}

func (d *deck) count(holds func(card) rules.Bool) (n rules.Int) {
	for _, c := range d {
		n = n.Add(holds(c).Int())
	}
	return n
}

// randomDeck spends the whole budget, a point at a time.
func randomDeck(random *rand.Rand) Deck {
	ranks := []int{1, 1, 1, 1, 1, 1, 1}
	for spent := deckSize; spent < deckBudget; {
		if i := random.IntN(deckSize); ranks[i] < highestRank {
			ranks[i]++
			spent++
		}
	}
	return Deck{Ranks: ranks}
}
