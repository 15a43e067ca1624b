package checkers

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

const about = "Checkers is English draughts. Click one of your pieces, and then the square to move it to. If you " +
	"can jump you must, one jump at a time, and a man that reaches the far row becomes a king. You win " +
	"when your opponent has no move left."

// A View is the board as programs see it.
type View struct {
	// Board has a letter for each square from 1: b and w for the men of seats 0 and 1,
	// B and W for their kings, and a full stop for an empty square.
	Board string `json:"board"`
	// Jumper is the square of a piece that must jump again, or 0.
	Jumper int `json:"jumper"`
	// QuietTurns counts the turns in a row with no jump and no man moved.
	QuietTurns int `json:"quiet_turns"`
}

func view(b *board) View {
	var letters []rune
	for _, p := range b.Squares[1:] {
		letters = append(letters, p.letter())
	}
	return View{Board: string(letters), Jumper: b.Jumper.Known(), QuietTurns: b.QuietTurns.Known()}
}

func (p piece) seat() int { return p.IsWhite.Int().Known() }

func (p piece) letter() rune {
	switch {
	case !p.Exists.Known():
		return emptyLetter
	case p.IsKing.Known():
		return [seats]rune{blackKing, whiteKing}[p.seat()]
	}
	return [seats]rune{blackMan, whiteMan}[p.seat()]
}

func (p piece) rank() string {
	if p.IsKing.Known() {
		return "king"
	}
	return "man"
}

// count returns how many pieces a seat has.
func (q *squares) count(seat int) int {
	pieces := 0
	for _, p := range q {
		pieces += p.belongsTo(rules.Const(seat)).Int().Known()
	}
	return pieces
}

// describe draws the pieces, and beside them the numbers of the squares.
func describe(b *board) string {
	var text strings.Builder
	fmt.Fprintf(&text, "seat 0 (b) has %d, and seat 1 (w) has %d\n", b.Squares.count(0), b.Squares.count(1))
	for row := range side {
		var pieces, numbers string
		for column := range side {
			square := squareAt(row, column)
			if square == noSquare {
				pieces += "  "
				numbers += "  "
				continue
			}
			pieces += fmt.Sprintf("%2c", b.Squares[square].letter())
			numbers += fmt.Sprintf("%2d", square)
		}
		fmt.Fprintf(&text, "%s      %s\n", pieces, strings.TrimRight(numbers, " "))
	}
	if remark := b.remark(); remark != "" {
		fmt.Fprintln(&text, remark)
	}
	return text.String()
}

// remark says what the pieces do not show, if there is anything.
func (b *board) remark() string {
	const worthTelling = quietTurnsLimit / 4
	v := view(b)
	switch {
	case v.Jumper != noSquare:
		return fmt.Sprintf("The piece on %d must jump again.", v.Jumper)
	case v.QuietTurns >= worthTelling:
		return fmt.Sprintf("%d turns had no jump and no man moved, and %d draw.", v.QuietTurns, quietTurnsLimit)
	}
	return ""
}

// pathOf returns the path of a legal action.
func pathOf(a rules.Action) path {
	from := a.Params["from"]
	to := a.Params["to"]
	return path{from: from, over: jumpedSquare(rules.Const(from), rules.Const(to)).Known(), to: to}
}

func narrate(e rules.Event, before, after *board) string {
	p := pathOf(e.Action)
	mover := before.Squares[p.from]
	text := fmt.Sprintf("moves a %s from %d to %d", mover.rank(), p.from, p.to)
	if p.isJump() {
		taken := before.Squares[p.over]
		text = fmt.Sprintf("jumps from %d to %d, and takes the %s on %d", p.from, p.to, taken.rank(), p.over)
	}
	if after.Squares[p.to].rank() != mover.rank() {
		text += ", and is crowned"
	}
	return text
}

// choices suggests every open step and jump. The engine leaves out those that a forced
// jump rules out.
func choices(b *board, seat int) []rules.Choice {
	var open []rules.Choice
	steps, jumps := b.Squares.movesOf(rules.Const(seat))
	for _, m := range append(jumps, steps...) {
		if m.isOpen.Known() {
			params := map[string]int{"from": m.from, "to": m.to}
			open = append(open, rules.Choice{Action: rules.Action{Seat: seat, Kind: "move", Params: params}})
		}
	}
	return open
}
