package battleships

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

const about = "Each player hides four ships, and then they fire in turn. Click a cell of the other sea to fire at " +
	"it. The first to hit all 14 cells of the other fleet wins."

// The marks of a drawn sea.
const (
	waterMark = '.'
	missMark  = 'o'
	hitMark   = 'X'
	shipMark  = '#' // seen only by its owner
)

// A View is the board as programs see it, by seat.
type View struct {
	// Hits counts each seat's shots that have hit.
	Hits [2]int `json:"hits"`
	// Seas are rows from the top, with X for a hit, o for a miss and . for the rest.
	Seas [2][side]string `json:"seas"`
}

func view(b *board) View {
	var v View
	for seat := range v.Seas {
		v.Seas[seat] = chart(func(c cell) rune { return b.mark(seat, c) })
		v.Hits[1-seat] = strings.Count(strings.Join(v.Seas[seat][:], ""), string(hitMark))
	}
	return v
}

func (b *board) mark(seat int, c cell) rune {
	p := b.Seas.Row(c.inSeaOf(rules.Const(seat)).Known())
	switch {
	case p.Hit.Known():
		return hitMark
	case p.Shot.Known():
		return missMark
	}
	return waterMark
}

// chart returns the rows of a sea, with a mark for each cell.
func chart(mark func(cell) rune) (rows [side]string) {
	for i := range side * side {
		rows[i/side] += string(mark(cellAt(i/side, i%side)))
	}
	return rows
}

// sideBySide sets charts in a row, with the numbers of their rows and columns.
func sideBySide(charts ...[side]string) string {
	text := strings.Repeat("     0 1 2 3 4 5 6 7 8 9", len(charts)) + "\n"
	for row := range side {
		for _, rows := range charts {
			text += fmt.Sprintf("%4d %s", row, strings.Join(strings.Split(rows[row], ""), " "))
		}
		text += "\n"
	}
	return text
}

func describe(b *board) string {
	v := view(b)
	const heading = "     seat 0, %2d afloat       seat 1, %2d afloat\n"
	text := fmt.Sprintf(heading, fleetCells-v.Hits[1], fleetCells-v.Hits[0])
	text += sideBySide(v.Seas[:]...)
	if b.Stage.Known() == answering {
		text += fmt.Sprintf("the shot at %s awaits its answer\n", b.Target)
	}
	return text
}

func describeFleet(b *board, seat int, f fleet) string {
	return sideBySide(chart(func(c cell) rune {
		mark := b.mark(seat, c)
		if mark == waterMark && c.area().meets(f.hulls()).Known() {
			return shipMark
		}
		return mark
	}))
}

// choices lets one shot stand for all, which the engine would list one by one.
func choices(b *board, seat int) []rules.Choice {
	sea := view(b).Seas[1-seat]
	open := strings.IndexRune(strings.Join(sea[:], ""), waterMark)
	return []rules.Choice{
		{Action: rules.Action{Kind: "hide"}},
		{Action: rules.Action{Kind: "answer"}},
		{Action: shot(seat, open/side, open%side), Note: "or any other cell not yet shot at"},
	}
}

func narrate(e rules.Event, _, after *board) string {
	switch {
	case e.Kind == "hide":
		return "hides a fleet"
	case e.Kind == "fire":
		return fmt.Sprint("fires at ", after.Target)
	case e.Params["hit"] == 1:
		return "proves it a hit"
	}
	return "proves it a miss"
}

func (c cell) String() string {
	return fmt.Sprintf("row %d, column %d", c.Row.Known(), c.Column.Known())
}
