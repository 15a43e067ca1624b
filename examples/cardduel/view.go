package cardduel

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

const about = "Each player hides a deck of seven cards, and draws three. Click a card in your hand to play it, at " +
	"the same time as your opponent does. The higher card scores the rank of the lower, and the most " +
	"points after five tricks win."

// A View is the board as programs see it, by seat.
type View struct {
	Tricks int        `json:"tricks"`
	Points [seats]int `json:"points"`
	// Played is the rank that each seat has shown in the latest trick, or 0.
	Played [seats]int `json:"played"`
}

func view(b *board) View {
	v := View{Tricks: b.Tricks.Known()}
	for seat := range seats {
		v.Points[seat] = b.Points[seat].Known()
		v.Played[seat] = b.Played[seat].Known()
	}
	return v
}

func (v View) standing() string {
	return fmt.Sprintf("After %d of %d tricks, the points are %d to %d.", v.Tricks, tricks, v.Points[0], v.Points[1])
}

func describe(b *board) string { return view(b).standing() + "\n" }

func describeDeck(_ *board, _ int, d deck) string {
	hand, pile := d.ranks()
	return fmt.Sprintf("your hand is %v, and your pile is %v\n", hand, pile)
}

// ranks returns those of the cards that are still to be played, from the lowest.
func (d deck) ranks() (hand, pile []int) {
	for _, c := range d {
		switch {
		case c.isInHand().Known():
			hand = append(hand, c.Rank.Known())
		case !c.IsDrawn.Known():
			pile = append(pile, c.Rank.Known())
		}
	}
	slices.Sort(hand)
	slices.Sort(pile)
	return hand, pile
}

func narrate(e rules.Event, before, after *board) string {
	switch e.Kind {
	case "hide":
		return "hides a deck"
	case "shuffle":
		return "shuffles both decks"
	case "draw":
		return "draws up to three cards"
	}
	text := fmt.Sprint("shows a card of rank ", e.Params["rank"])
	if v := view(after); v.Tricks > view(before).Tricks {
		text += fmt.Sprintf(", and the points are %d to %d", v.Points[0], v.Points[1])
	}
	return text
}

// The picture has a row for the trick, and under it a row each for the owner's hand and pile.
const (
	cardWidth, cardHeight = 70, 100
	columnWidth           = 90
	rowHeight             = 150
	titleHeight           = 40

	trickRow, handRow, pileRow = 0, 1, 2
)

func draw(b *board) rules.Picture {
	v := view(b)
	picture := rules.Picture{
		Width: deckSize * columnWidth, Height: (pileRow + 1) * rowHeight, Colour: rules.Grass, Caption: v.standing(),
	}
	for seat, shown := range addRow(&picture, trickRow, "The trick", v.Played[:]) {
		shown.Colour = rules.SeatColour(seat)
		shown.Title = fmt.Sprintf("seat %d shows a %s", seat, shown.Title)
		if v.Played[seat] == 0 {
			shown.Label = "?"
			shown.Title = fmt.Sprintf("seat %d has shown no card", seat)
		}
		picture.Rects = append(picture.Rects, shown)
	}
	return picture
}

// drawDeck adds a seat's own cards. A click on one in the hand plays it.
func drawDeck(b *board, _ int, d deck) rules.Picture {
	picture := draw(b)
	hand, pile := d.ranks()
	for i, held := range addRow(&picture, handRow, "Your hand", hand) {
		held.Click = rules.Gives(hand[i], "rank")
		picture.Rects = append(picture.Rects, held)
	}
	for _, waiting := range addRow(&picture, pileRow, "Your pile", pile) {
		waiting.Faded = true
		picture.Rects = append(picture.Rects, waiting)
	}
	return picture
}

// addRow adds a row's title to the picture, and returns its cards for the caller to finish.
func addRow(picture *rules.Picture, row int, title string, ranks []int) []rules.Rect {
	top := row * rowHeight
	picture.Labels = append(picture.Labels, rules.Label{X: picture.Width / 2, Y: top + titleHeight/2, Text: title})
	left := (picture.Width - len(ranks)*columnWidth + columnWidth - cardWidth) / 2
	var cards []rules.Rect
	for i, rank := range ranks {
		cards = append(cards, rules.Rect{
			X: left + i*columnWidth, Y: top + titleHeight, Width: cardWidth, Height: cardHeight,
			Colour: rules.White, Label: strconv.Itoa(rank), Title: fmt.Sprint("card of rank ", rank),
		})
	}
	return cards
}
