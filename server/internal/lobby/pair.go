package lobby

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A player accepts opponents whose ratings are within a gap, which widens as the player waits.
const (
	firstGap     = 200
	gapPerSecond = 50
)

// neighbours is how many players on each side of a rating are looked at, so that a round's cost grows only as the
// queue does.
const neighbours = 32

// A pairer makes groups of one queue.
type pairer struct {
	seats int
	now   time.Time
	// isPrivate holds for those who have chosen each other, whatever their ratings.
	isPrivate bool
	mayMeet   func(a, b *ticket) bool
}

// pair takes a queue, oldest first. It gives each player in turn the nearest opponents by rating, and marks all
// that it returns as being seated.
func (p pairer) pair(queue []*ticket) [][]*ticket {
	byRating := slices.DeleteFunc(slices.Clone(queue), func(t *ticket) bool { return !t.canBePaired() })
	slices.SortStableFunc(byRating, func(a, b *ticket) int { return cmp.Compare(a.rating, b.rating) })
	places := map[*ticket]int{}
	for place, t := range byRating {
		places[t] = place
	}

	var groups [][]*ticket
	for _, seeker := range queue {
		if !seeker.canBePaired() {
			continue
		}
		place := places[seeker]
		nearby := byRating[max(0, place-neighbours):min(len(byRating), place+neighbours+1)]
		group := p.gather(seeker, nearby)
		if len(group) < p.seats {
			continue
		}
		for _, t := range group {
			t.isBeingSeated = true
		}
		groups = append(groups, group)
	}
	return groups
}

// gather returns the seeker and as many opponents as it can find, up to a full match.
func (p pairer) gather(seeker *ticket, nearby []*ticket) []*ticket {
	distance := func(t *ticket) float64 { return math.Abs(t.rating - seeker.rating) }
	nearestFirst := slices.SortedStableFunc(slices.Values(nearby), func(a, b *ticket) int {
		return cmp.Compare(distance(a), distance(b))
	})
	gap := firstGap + gapPerSecond*p.now.Sub(seeker.entered).Seconds()

	group := []*ticket{seeker}
	for _, candidate := range nearestFirst {
		if len(group) == p.seats || (distance(candidate) > gap && !p.isPrivate) {
			break
		}
		isBarredBy := func(member *ticket) bool { return !p.mayMeet(member, candidate) }
		if candidate != seeker && candidate.canBePaired() && !slices.ContainsFunc(group, isBarredBy) {
			group = append(group, candidate)
		}
	}
	return group
}
