package web

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

// A Board is a picture, with what the last action did to it.
type Board struct {
	rules.Picture
	Marks []Mark
	// ViewBox leaves room for a mark on the field's edge.
	ViewBox string
}

// A Mark is one thing on a board.
type Mark struct {
	rules.Mark
	Changed bool
	// From is where it was, if it has just moved.
	From *rules.Mark
}

func newBoard(now, before rules.Picture) *Board {
	board := &Board{Picture: now}
	// A mark is known only by its place in the list, so lists of different lengths cannot be compared.
	isComparable := len(before.Marks) == len(now.Marks)
	margin := 1
	for i, drawn := range now.Marks {
		was := drawn
		if isComparable {
			was = before.Marks[i]
		}
		mark := Mark{Mark: drawn, Changed: was != drawn}
		if was.X != drawn.X || was.Y != drawn.Y {
			mark.From = &was
		}
		board.Marks = append(board.Marks, mark)
		margin = max(margin, drawn.Radius+1)
	}
	board.ViewBox = fmt.Sprint(-margin, -margin, now.Width+2*margin, now.Height+2*margin)
	return board
}

// Grid returns the SVG path of the field's grid, if it has one.
func (b *Board) Grid() string {
	if b.Cell <= 0 {
		return ""
	}
	var path strings.Builder
	for x := b.Cell; x < b.Width; x += b.Cell {
		fmt.Fprintf(&path, "M%d 0V%d", x, b.Height)
	}
	for y := b.Cell; y < b.Height; y += b.Cell {
		fmt.Fprintf(&path, "M0 %dH%d", y, b.Width)
	}
	return path.String()
}
