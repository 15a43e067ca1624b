package arena

import (
	"fmt"
	"slices"
	"strings"
)

const armyPieces = 10

// standard asks that each army be of named, unwounded units, within the limits on
// pieces and points.
func standard(o *Options) error {
	pieces := map[int]int{}
	points := map[int]int{}
	for _, p := range o.Pieces {
		i := slices.IndexFunc(units, func(u unit) bool { return strings.EqualFold(u.name, p.Unit) })
		switch {
		case i < 0:
			return fmt.Errorf("piece %d is not a named unit", p.ID)
		case p.Health != nil && *p.Health != units[i].Health:
			return fmt.Errorf("piece %d starts wounded", p.ID)
		}
		pieces[p.Seat]++
		points[p.Seat] += units[i].points
	}
	for seat := range 2 {
		if pieces[seat] > armyPieces || points[seat] > armyPoints {
			return fmt.Errorf("seat %d has %d pieces worth %d points, and an army is at most %d pieces and %d points",
				seat, pieces[seat], points[seat], armyPieces, armyPoints)
		}
	}
	return nil
}
