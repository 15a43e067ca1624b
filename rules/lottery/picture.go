package lottery

import (
	"fmt"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

// The picture has the draw at the top, and a row for each of a few tickets under it. A
// ticket's digits stand in the draw's columns.
const (
	pictureWidth  = 680
	columnWidth   = 64
	firstColumn   = 150
	headingColumn = firstColumn + (places-1)*columnWidth/2
	numberColumn  = 60
	amountColumn  = 590

	drawRow    = 44
	headingRow = 104
	firstRow   = 146
	rowHeight  = 46

	drawRadius  = 28
	digitRadius = 19
	textSize    = 18
)

func picture(b *board) rules.Picture {
	r := &b.Round
	p := rules.Picture{
		Width:   pictureWidth,
		Height:  firstRow + shownTickets*rowHeight - rowHeight/4,
		Colour:  rules.Cream,
		Caption: r.headline(),
	}
	addLabel(&p, numberColumn, drawRow, "Draw")
	addLabel(&p, amountColumn, drawRow, fmt.Sprintf("Bank %d", r.Bank.Known()))
	for place, digit := range r.Draw {
		p.Marks = append(p.Marks, drawnBall(place, digit.Known()))
	}

	heading, numbers := b.highlights()
	if len(numbers) == 0 {
		addScores(&p)
		return p
	}
	addLabel(&p, headingColumn, headingRow, heading)
	for i, number := range numbers {
		addTicket(&p, b, number, firstRow+i*rowHeight)
	}
	return p
}

// drawnBall takes the digit 0 before the draw.
func drawnBall(place, digit int) rules.Mark {
	ball := newBall("the draw", place, digit)
	ball.Y = drawRow
	ball.Radius = drawRadius
	ball.Colour = rules.Yellow
	if digit == 0 {
		ball.Label = "?"
		ball.Title = fmt.Sprintf("place %d of the draw, which has not been made", place+1)
		ball.Faded = true
	}
	return ball
}

// addScores takes the place of the tickets while there are none.
func addScores(p *rules.Picture) {
	addLabel(p, headingColumn, headingRow, "What a ticket scores")
	for right := 1; right <= places; right++ {
		y := firstRow + (right-1)*rowHeight
		addLabel(p, numberColumn, y, fmt.Sprintf("%d right", right))
		addLabel(p, amountColumn, y, strconv.Itoa(scores[right].Known()))
		for place := range places {
			ball := rules.Mark{X: firstColumn + place*columnWidth, Y: y, Radius: digitRadius, Seat: rules.Nobody}
			if place < right {
				markRight(&ball)
			}
			p.Marks = append(p.Marks, ball)
		}
	}
}

func markRight(ball *rules.Mark) {
	ball.Colour = rules.Yellow
	ball.Ringed = true
}

func addTicket(p *rules.Picture, b *board, number, y int) {
	t := b.ticket(number)
	addLabel(p, numberColumn, y, fmt.Sprintf("No. %d", number))
	for place, digit := range t.Digits {
		ball := newBall(fmt.Sprintf("ticket %d", number), place, digit.Known())
		ball.Y = y
		if digit.Equal(b.Round.Draw[place]).Known() {
			markRight(&ball)
			ball.Title += ", which is right"
		}
		p.Marks = append(p.Marks, ball)
	}

	amount := fmt.Sprintf("× %d", t.Quantity.Known())
	if b.Round.hasPayouts() {
		amount = fmt.Sprintf("pays %d", b.Round.payoutOf(t).Known())
	}
	addLabel(p, amountColumn, y, amount)
}

func newBall(owner string, place, digit int) rules.Mark {
	return rules.Mark{
		X:      firstColumn + place*columnWidth,
		Radius: digitRadius,
		Seat:   rules.Nobody,
		Label:  strconv.Itoa(digit),
		Title:  fmt.Sprintf("%d, in place %d of %s", digit, place+1, owner),
	}
}

func addLabel(p *rules.Picture, x, y int, text string) {
	p.Labels = append(p.Labels, rules.Label{X: x, Y: y, Text: text, Size: textSize})
}
