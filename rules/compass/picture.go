package compass

import (
	"fmt"
	"strconv"

	"github.com/turnfold/turnfold/rules"
)

// Each square has its arrow at the top, and room for both markers side by side below.
const (
	square       = 100
	arrowX       = 50
	arrowY       = 30
	arrowRadius  = 24
	markerX      = 27
	markerGap    = 46
	markerY      = 74
	markerRadius = 20
)

// draw shows each marker, with its charge, on the original arrows.
func draw(b *board) rules.Picture {
	const caption = "Charge is %d to %d. The arrows are those before any secret change."
	v := view(b)
	picture := rules.Picture{Width: side * square, Height: side * square, Cell: square}
	picture.Caption = fmt.Sprintf(caption, v.Charges[0], v.Charges[1])
	for i := range side * side {
		direction := original.arrow(i)
		picture.Marks = append(picture.Marks, rules.Mark{
			X:      i%side*square + arrowX,
			Y:      i/side*square + arrowY,
			Radius: arrowRadius,
			Seat:   rules.Nobody,
			Label:  arrowSymbols[direction],
			Title:  directions[direction],
			Faded:  true,
		})
	}
	for seat, p := range b.Players {
		picture.Marks = append(picture.Marks, rules.Mark{
			X:      p.Marker.Column.Known()*square + markerX + markerGap*seat,
			Y:      p.Marker.Row.Known()*square + markerY,
			Radius: markerRadius,
			Seat:   seat,
			Label:  strconv.Itoa(v.Charges[seat]),
			Title:  fmt.Sprint("marker, charge ", v.Charges[seat]),
		})
	}
	return picture
}
