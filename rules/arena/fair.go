package arena

// An army that is placed for its player stands in a row, from this column on.
const (
	firstColumn = 175
	columnGap   = 50
)

// fair returns two equal armies of 100 points, each the mirror of the other. They
// stand too far apart for the first turn to reach anyone.
func fair() Options {
	const margin = 40
	army := []string{"peasant", "archer", "swordsman", "heavy_cavalry", "spearman", "archer", "peasant"}
	var o Options
	for seat, y := range []int{margin, defaultLength - 1 - margin} {
		for i, unit := range army {
			o.place(seat, firstColumn+i*columnGap, y, unit)
		}
	}
	return o
}

// place adds a piece of a named unit, with the next id from 1.
func (o *Options) place(seat, x, y int, unit string) {
	o.Pieces = append(o.Pieces, Piece{ID: len(o.Pieces) + 1, Seat: seat, X: x, Y: y, Unit: unit})
}
