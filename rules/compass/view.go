package compass

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

// A View is the board as programs see it, by seat. A position is [row, column].
type View struct {
	Charges   [2]int    `json:"charges"`
	Positions [2][2]int `json:"positions"`
}

func view(b *board) (v View) {
	for seat, p := range b.Players {
		v.Charges[seat], v.Positions[seat] = p.Charge.Known(), [2]int{p.Marker.Row.Known(), p.Marker.Column.Known()}
	}
	return v
}

// describe draws each marker on the original arrows, which are all that is public.
func describe(b *board) string {
	public, _ := parseGrid(original)
	lines := []string{fmt.Sprintf("seat 0, charge %d      seat 1, charge %d", b.Players[0].Charge.Known(), b.Players[1].Charge.Known())}
	for row := range side {
		lines = append(lines, public.drawRow(row, b.Players[0].Marker)+"       "+public.drawRow(row, b.Players[1].Marker))
	}
	if stage := b.Stage.Known(); stage >= read {
		lines = append(lines, "the reading is "+directions[b.Reading.Known()])
	}
	return strings.Join(lines, "\n") + "\n"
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

func (g grid) drawRow(row int, marker cell) (text string) {
	for column := range side {
		format := " %c "
		if marker.Row.Known() == row && marker.Column.Known() == column {
			format = "[%c]"
		}
		text += fmt.Sprintf(format, []rune("↑→↓←")[g.Arrows[row*side+column].Known()])
	}
	return text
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
