package checkers

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

const (
	cellSide    = 100
	pieceRadius = 34
)

// draw shows the pieces on the numbered squares. A move is a click on two squares.
func draw(b *board) rules.Picture {
	count := fmt.Sprintf("The pieces are %d to %d. ", b.Squares.count(0), b.Squares.count(1))
	picture := rules.Picture{
		Width: side * cellSide, Height: side * cellSide, Cell: cellSide, Colour: rules.Cream,
		Caption: strings.TrimSpace(count + b.remark()),
	}
	for square := 1; square <= lastSquare; square++ {
		row, column := placeOf(square)
		title := fmt.Sprint("square ", square)
		if p := b.Squares[square]; p.Exists.Known() {
			mark := p.mark(square)
			picture.Marks = append(picture.Marks, mark)
			title += ", " + mark.Title
		}
		picture.Cells = append(picture.Cells, rules.Cell{
			Row: row, Column: column, Colour: rules.Brown, Label: strconv.Itoa(square), Title: title,
			Click: rules.Gives(square, "from", "to"),
		})
	}
	return picture
}

// drawAction adds an arrow for the move, and fades a piece that it took.
func drawAction(e rules.Event, before, after *board) rules.Picture {
	picture := draw(after)
	p := pathOf(e.Action)
	arrow := rules.Line{Colour: rules.Yellow, Arrow: true, Title: narrate(e, before, after)}
	arrow.FromX, arrow.FromY = centreOf(p.from)
	arrow.ToX, arrow.ToY = centreOf(p.to)
	picture.Lines = append(picture.Lines, arrow)
	if p.isJump() {
		taken := before.Squares[p.over].mark(p.over)
		taken.Label = "×"
		taken.Title += ", taken"
		taken.Faded = true
		picture.Marks = append(picture.Marks, taken)
	}
	return picture
}

func (p piece) mark(square int) rules.Mark {
	x, y := centreOf(square)
	return rules.Mark{
		ID: strconv.Itoa(p.Home), X: x, Y: y, Radius: pieceRadius, Seat: p.seat(), Ringed: p.IsKing.Known(),
		Title: fmt.Sprintf("%s of seat %d", p.rank(), p.seat()),
	}
}

func centreOf(square int) (x, y int) {
	row, column := placeOf(square)
	return column*cellSide + cellSide/2, row*cellSide + cellSide/2
}
