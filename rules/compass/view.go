package compass

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

const about = "Compass is a game of bluff. Each player hides a grid of arrows, in which up to three are turned. " +
	"Your opponent reads out a direction from their grid, truly or not, and you either challenge it or " +
	"step that way. The arrow that you land on gives or takes charge. The first to 5 wins, and a " +
	"bluffer who is caught loses."

// arrowSymbols are in the order of the directions.
var arrowSymbols = []string{"↑", "→", "↓", "←"}

// A View is the board as programs see it, by seat. A position is [row, column].
type View struct {
	Charges   [seats]int    `json:"charges"`
	Positions [seats][2]int `json:"positions"`
}

func view(b *board) View {
	var v View
	for seat, p := range b.Players {
		v.Charges[seat] = p.Charge.Known()
		v.Positions[seat] = [2]int{p.Marker.Row.Known(), p.Marker.Column.Known()}
	}
	return v
}

// describe draws each marker on the original arrows, which are all that is public.
func describe(b *board) string {
	var text strings.Builder
	charges := view(b).Charges
	fmt.Fprintf(&text, "seat 0, charge %d      seat 1, charge %d\n", charges[0], charges[1])
	public, _ := parseGrid(original) // it has the right shape
	for row := range side {
		left := public.drawRow(row, b.Players[0].Marker)
		right := public.drawRow(row, b.Players[1].Marker)
		fmt.Fprintf(&text, "%s       %s\n", left, right)
	}
	if b.Stage.Known() >= read {
		fmt.Fprintln(&text, "the reading is", directions[b.Reading.Known()])
	}
	return text.String()
}

func describeGrid(b *board, seat int, g grid) string {
	var text strings.Builder
	marker := b.Players[seat].Marker
	for row := range side {
		fmt.Fprintln(&text, g.drawRow(row, marker))
	}
	fmt.Fprintln(&text, "a true reading is", directions[g.dominant(marker).Known()])
	return text.String()
}

// drawRow returns one row of arrows, with brackets round the one under the marker.
func (g grid) drawRow(row int, marker cell) string {
	var text strings.Builder
	for column := range side {
		symbol := arrowSymbols[g.Arrows[row*side+column].Known()]
		if marker.Row.Known() == row && marker.Column.Known() == column {
			text.WriteString("[" + symbol + "]")
		} else {
			text.WriteString(" " + symbol + " ")
		}
	}
	return text.String()
}

func narrate(e rules.Event, _, after *board) string {
	v := view(after)
	way := directions[after.Reading.Known()]
	switch e.Kind {
	case "hide":
		return "hides a grid"
	case "read":
		return "reads " + way
	case "challenge":
		return "challenges the reading"
	case "answer":
		return fmt.Sprint("proves it true, and the challenger's charge is now ", v.Charges[1-e.Seat])
	}
	at := v.Positions[e.Seat]
	return fmt.Sprintf("steps %s to row %d, column %d, and has charge %d", way, at[0], at[1], v.Charges[e.Seat])
}
