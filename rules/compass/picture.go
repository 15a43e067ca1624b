package compass

import (
	"fmt"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

// Each square has its arrow at the top, and room for both markers side by side below.
const (
	square       = 100
	arrowY       = 30
	arrowSize    = 40
	markerX      = 27
	markerGap    = 46
	markerY      = 74
	markerRadius = 20
)

// draw shows each marker, with its charge, on the original arrows.
func draw(b *board) rules.Picture {
	public, _ := parseGrid(original) // it has the right shape
	picture := drawOn(b, public)
	picture.Caption += " The arrows are those before any secret change."
	if b.Stage.Known() == hiding {
		picture.Draft = rules.Hide(original)
	}
	return picture
}

// drawGrid shows a seat the markers on its own arrows.
func drawGrid(b *board, seat int, g grid) rules.Picture {
	picture := drawOn(b, g)
	if b.Stage.Known() == hiding {
		picture.Caption = fmt.Sprintf("This is your grid. A click turns an arrow, and %d may be turned.", maxChanges)
		return picture
	}
	truth := directions[g.dominant(b.Players[seat].Marker).Known()]
	picture.Caption += fmt.Sprintf(" The arrows are yours, and your true reading is %s.", truth)
	return picture
}

func drawOn(b *board, g grid) rules.Picture {
	v := view(b)
	picture := rules.Picture{Width: side * square, Height: side * square, Cell: square}
	picture.Caption = fmt.Sprintf("Charge is %d to %d, and %d wins.", v.Charges[0], v.Charges[1], winningCharge)
	if b.Stage.Known() >= read {
		picture.Caption += fmt.Sprintf(" The reading is %s.", directions[b.Reading.Known()])
	}
	for i := range side {
		picture.Rows = append(picture.Rows, strconv.Itoa(i))
		picture.Columns = append(picture.Columns, strconv.Itoa(i))
	}
	for i, arrow := range g.Arrows {
		c := g.drawCell(i)
		if b.Stage.Known() == hiding {
			c.Click = &rules.Click{Secret: rules.Hide(g.withTurned(i))}
		}
		picture.Cells = append(picture.Cells, c)
		picture.Labels = append(picture.Labels, rules.Label{
			X: c.Column*square + square/2, Y: c.Row*square + arrowY, Text: arrowSymbols[arrow.Known()], Size: arrowSize,
		})
	}
	for seat, p := range b.Players {
		x, y := markerPlace(seat, p.Marker)
		picture.Marks = append(picture.Marks, rules.Mark{
			ID: strconv.Itoa(seat), X: x, Y: y, Radius: markerRadius, Seat: seat, Label: strconv.Itoa(v.Charges[seat]),
			Title: fmt.Sprintf("marker of seat %d, charge %d", seat, v.Charges[seat]),
		})
	}
	return picture
}

func (g grid) drawCell(i int) rules.Cell {
	arrow := g.Arrows[i].Known()
	c := rules.Cell{Row: i / side, Column: i % side, Label: directions[arrow]}
	c.Title = fmt.Sprintf("row %d, column %d, arrow %s", c.Row, c.Column, directions[arrow])
	if arrow != original.arrow(i) {
		c.Colour = rules.Yellow
		c.Title += ", turned"
	}
	return c
}

// withTurned returns the grid as a person would type it, with one arrow a quarter turn on.
func (g grid) withTurned(turned int) Grid {
	typed := Grid{Rows: make([]string, side)}
	for i, arrow := range g.Arrows {
		direction := arrow.Known()
		if i == turned {
			direction = (direction + 1) % len(directions)
		}
		typed.Rows[i/side] += directions[direction]
	}
	return typed
}

func markerPlace(seat int, c cell) (x, y int) {
	return c.Column.Known()*square + markerX + markerGap*seat, c.Row.Known()*square + markerY
}

// drawAction adds an arrow for a step. One that goes over the edge is drawn in two parts:
// out of the board on one side, and into it on the other.
func drawAction(e rules.Event, before, after *board) rules.Picture {
	picture := draw(after)
	if e.Kind != "step" {
		return picture
	}
	fromX, fromY := markerPlace(e.Seat, before.Players[e.Seat].Marker)
	toX, toY := markerPlace(e.Seat, after.Players[e.Seat].Marker)
	right := []int{0, +1, 0, -1}[after.Reading.Known()]
	down := []int{-1, 0, +1, 0}[after.Reading.Known()]
	onBoard := func(n int) int { return min(max(n, 0), side*square) }

	arrives := rules.Line{
		FromX: onBoard(toX - right*square), FromY: onBoard(toY - down*square),
		ToX: toX - right*markerRadius, ToY: toY - down*markerRadius,
		Colour: rules.SeatColour(e.Seat), Arrow: true, Title: narrate(e, before, after),
	}
	picture.Lines = append(picture.Lines, arrives)
	if arrives.FromX != fromX || arrives.FromY != fromY {
		picture.Lines = append(picture.Lines, rules.Line{
			FromX: fromX, FromY: fromY, ToX: onBoard(fromX + right*square), ToY: onBoard(fromY + down*square),
			Colour: arrives.Colour, Arrow: true, Title: "goes over the edge",
		})
	}
	return picture
}
