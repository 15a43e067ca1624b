package arena

import (
	"fmt"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

// radiiAcross is how many times a piece's radius goes into the field's longer side.
const radiiAcross = 36

func draw(b *board) rules.Picture {
	picture := rules.Picture{Width: b.Arena.Width.Known(), Height: b.Arena.Length.Known(), Cell: meleeReach}
	radius := max(1, max(picture.Width, picture.Height)/radiiAcross)
	var health [seats]int
	for _, p := range b.pieces() {
		health[p.Seat] += p.Health
		picture.Marks = append(picture.Marks, rules.Mark{
			X: p.X, Y: p.Y, Radius: radius, Seat: p.Seat, Faded: p.Health == 0,
			Label: strconv.Itoa(p.ID), Title: fmt.Sprintf("%s, health %d", p.name(), p.Health),
		})
	}
	picture.Caption = fmt.Sprintf("Total health is %d to %d.", health[0], health[1])
	return picture
}
