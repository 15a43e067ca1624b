package arena

// fair returns two equal armies of 100 points, each the mirror of the other. They
// stand too far apart for the first turn to reach anyone.
func fair() Options {
	const (
		firstColumn, columnGap = 175, 50
		margin                 = 40
	)
	army := []string{"peasant", "archer", "swordsman", "heavy_cavalry", "spearman", "archer", "peasant"}
	var o Options
	for seat, y := range []int{margin, defaultLength - 1 - margin} {
		for i, unit := range army {
			x := firstColumn + i*columnGap
			o.Pieces = append(o.Pieces, Piece{ID: len(o.Pieces) + 1, Seat: seat, X: x, Y: y, Unit: unit})
		}
	}
	return o
}
