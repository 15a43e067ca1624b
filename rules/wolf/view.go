package wolf

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

const about = "One of sixteen sheep is secretly a wolf, which kills a neighbour each round. The shepherd then " +
	"marks a sheep, and the wolf must prove whether it has been found. Click a sheep to hide as it, to " +
	"kill it or to mark it. Each player is the wolf once, and more kills win."

// A View is the board as programs see it.
type View struct {
	Scores [2]int `json:"scores"`
	// Wolf is the seat that is the wolf in this half, and Dead lists its dead sheep.
	Wolf int   `json:"wolf"`
	Dead []int `json:"dead"`
}

func view(b *board) View {
	v := View{Scores: [2]int{b.Kills[0].Known(), b.Kills[1].Known()}, Wolf: b.Half.Wolf.Known()}
	for sheep, dead := range b.Half.Dead {
		if dead.Known() {
			v.Dead = append(v.Dead, sheep)
		}
	}
	return v
}

// awaitsAnswerOn reports whether a sheep is marked, and the wolf has yet to answer.
func (h *half) awaitsAnswerOn(sheep int) bool {
	return h.Stage.Known() == answering && h.Marked.Known() == sheep
}

func describe(b *board) string {
	var text strings.Builder
	v := view(b)
	fmt.Fprintf(&text, "seat %d is the wolf; the score is %d to %d\n", v.Wolf, v.Scores[0], v.Scores[1])
	for sheep, dead := range b.Half.Dead {
		switch {
		case dead.Known():
			text.WriteString("  × ")
		case b.Half.awaitsAnswerOn(sheep):
			fmt.Fprintf(&text, "[%2d]", sheep)
		default:
			fmt.Fprintf(&text, " %2d ", sheep)
		}
		if sheep%side == side-1 {
			text.WriteString("\n")
		}
	}
	return text.String()
}

func describeLair(b *board, seat int, me lair) string {
	if seat != b.Half.Wolf.Known() {
		return fmt.Sprintf("you were sheep %d\n", me.Sheep.Known())
	}
	return fmt.Sprintf("you are sheep %d\n", me.Sheep.Known())
}

func narrate(e rules.Event, before, _ *board) string {
	switch e.Kind {
	case "hide":
		return "hides among the sheep"
	case "starve":
		return "has no living neighbour, and starves"
	case "kill":
		return fmt.Sprint("kills sheep ", e.Params["sheep"])
	case "mark":
		return fmt.Sprint("marks sheep ", e.Params["sheep"])
	}
	marked := before.Half.Marked.Known()
	if e.Params["found"] == 1 {
		return fmt.Sprintf("proves to be sheep %d, which ends the half", marked)
	}
	return fmt.Sprintf("proves not to be sheep %d, which dies", marked)
}
