package battleships

import (
	"fmt"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

// The seas are drawn side by side, under a row for their names and with a column between.
const (
	cellSide  = 40
	pegRadius = 12
	firstRow  = 1
	seaStride = side + 1
)

// draw shows both seas. A click on a cell fires at it.
func draw(b *board) rules.Picture {
	v := view(b)
	picture := rules.Picture{
		Width: (seaStride + side) * cellSide, Height: (firstRow + side) * cellSide, Cell: cellSide,
		Rows: make([]string, firstRow+side), Columns: make([]string, seaStride+side),
		Caption: fmt.Sprintf("The hits are %d to %d, and %d win.", v.Hits[0], v.Hits[1], fleetCells),
	}
	for seat, sea := range v.Seas {
		picture.Labels = append(picture.Labels, rules.Label{
			X: (seat*seaStride + side/2) * cellSide, Y: cellSide / 2, Size: cellSide / 2,
			Text: fmt.Sprintf("The sea of seat %d", seat), Colour: rules.SeatColour(seat),
		})
		for row := range side {
			picture.Rows[firstRow+row] = strconv.Itoa(row)
			for column, mark := range sea[row] {
				picture.Columns[seat*seaStride+column] = strconv.Itoa(column)
				drawCell(&picture, seat, cellAt(row, column), mark)
			}
		}
	}
	return picture
}

func drawCell(picture *rules.Picture, seat int, c cell, mark rune) {
	drawn := rules.Cell{
		Row: firstRow + c.Row.Known(), Column: seat*seaStride + c.Column.Known(), Colour: rules.Water,
		Title: fmt.Sprintf("%s of the sea of seat %d", c, seat),
	}
	switch mark {
	case hitMark:
		picture.Marks = append(picture.Marks, pegAt(seat, c, rules.Red, "a hit"))
	case missMark:
		picture.Marks = append(picture.Marks, pegAt(seat, c, rules.White, "a miss"))
	default:
		drawn.Click = rules.GivesAll(map[string]int{"row": c.Row.Known(), "column": c.Column.Known()})
	}
	picture.Cells = append(picture.Cells, drawn)
}

func pegAt(seat int, c cell, colour rules.Colour, what string) rules.Mark {
	x, y := centreOf(seat, c)
	return rules.Mark{
		ID: fmt.Sprint(seat, c), X: x, Y: y, Radius: pegRadius, Seat: rules.Nobody, Colour: colour,
		Title: fmt.Sprintf("%s at %s", what, c),
	}
}

func centreOf(seat int, c cell) (x, y int) {
	return (seat*seaStride+c.Column.Known())*cellSide + cellSide/2, (firstRow+c.Row.Known())*cellSide + cellSide/2
}

// drawFleet adds a seat's own ships, and lets it fire only at the other sea.
func drawFleet(b *board, seat int, f fleet) rules.Picture {
	picture := draw(b)
	picture.Labels[seat].Text = "Your sea"
	hulls := f.hulls()
	for i := range side * side {
		own := &picture.Cells[seat*side*side+i]
		own.Click = nil
		if cellAt(i/side, i%side).area().meets(hulls).Known() {
			own.Colour = rules.Grey
			own.Title += ", a ship"
		}
	}
	return picture
}

// drawAction writes on the cell of the latest shot what came of it.
func drawAction(e rules.Event, _, after *board) rules.Picture {
	picture := draw(after)
	note := rules.Label{Size: cellSide / 2, Colour: rules.Black}
	switch e.Kind {
	case "fire":
		note.X, note.Y = centreOf(1-e.Seat, after.Target)
		note.Text = "?"
	case "answer":
		note.X, note.Y = centreOf(e.Seat, after.Target)
		note.Y -= cellSide / 2
		note.Text = []string{"miss", "hit"}[e.Params["hit"]]
	default:
		return picture
	}
	picture.Labels = append(picture.Labels, note)
	return picture
}
