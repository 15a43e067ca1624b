package arena

import "fmt"

// The limits on a standard army.
const (
	armyPieces = 10
	armyPoints = 100
)

// standard asks that each army be of named, unwounded units, within the limits on
// pieces and points.
func standard(o *Options) error {
	pieces := map[int]int{}
	points := map[int]int{}
	for _, p := range o.Pieces {
		u, isNamed := unitNamed(p.Unit)
		switch {
		case !isNamed:
			return fmt.Errorf("piece %d is not a named unit", p.ID)
		case p.Health != nil && *p.Health != u.Health:
			return fmt.Errorf("piece %d starts wounded", p.ID)
		}
		pieces[p.Seat]++
		points[p.Seat] += u.points
	}
	for seat := range seats {
		if pieces[seat] > armyPieces || points[seat] > armyPoints {
			return fmt.Errorf("seat %d has %d pieces worth %d points, and an army is at most %d pieces and %d points",
				seat, pieces[seat], points[seat], armyPieces, armyPoints)
		}
	}
	return nil
}
