package lobby

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

var opening = time.Unix(0, 0)

func anyPair(_, _ *ticket) bool { return true }

func queueOf(ratings ...float64) []*ticket {
	var queue []*ticket
	for _, rating := range ratings {
		queue = append(queue, &ticket{rating: rating, entered: opening})
	}
	return queue
}

func ratingsOf(groups [][]*ticket) []float64 {
	var ratings []float64
	for _, t := range slices.Concat(groups...) {
		ratings = append(ratings, t.rating)
	}
	return ratings
}

func TestTheNearestRatingsMeet(t *testing.T) {
	for name, c := range map[string]struct {
		pairer  pairer
		waited  time.Duration
		ratings []float64
		want    []float64
	}{
		"nearest":    {pairer{seats: 2}, 0, []float64{1500, 1690, 1450, 1700}, []float64{1500, 1450, 1690, 1700}},
		"far apart":  {pairer{seats: 2}, 0, []float64{1200, 1800}, nil},
		"in the end": {pairer{seats: 2}, 8 * time.Second, []float64{1200, 1800}, []float64{1200, 1800}},
		"invited":    {pairer{seats: 2, isPrivate: true}, 0, []float64{1200, 1800}, []float64{1200, 1800}},
		"too few":    {pairer{seats: 3}, 0, []float64{1500, 1500}, nil},
	} {
		c.pairer.now = opening.Add(c.waited)
		c.pairer.mayMeet = anyPair
		if got := ratingsOf(c.pairer.pair(queueOf(c.ratings...))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAPlayerWhoHungUpIsNotPaired(t *testing.T) {
	queue := queueOf(1500, 1510, 1600)
	queue[1].hungUp = true
	p := pairer{seats: 2, now: opening, mayMeet: anyPair}
	if got := ratingsOf(p.pair(queue)); !slices.Equal(got, []float64{1500, 1600}) {
		t.Errorf("got %v", got)
	}
}

func TestEveryGroupIsWholeAndAllowed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	mayMeet := func(a, b *ticket) bool { return int(a.rating+b.rating)%5 != 0 }
	paired := 0
	for range 200 {
		var ratings []float64
		for range random.IntN(100) {
			ratings = append(ratings, float64(1000+random.IntN(1000)))
		}
		p := pairer{seats: 2 + random.IntN(7), now: opening, mayMeet: mayMeet}
		seen := map[*ticket]bool{}
		for _, group := range p.pair(queueOf(ratings...)) {
			paired++
			for i, member := range group {
				isBarred := slices.ContainsFunc(group[:i], func(other *ticket) bool { return !mayMeet(member, other) })
				isFar := math.Abs(member.rating-group[0].rating) > firstGap
				if len(group) != p.seats || seen[member] || isBarred || isFar {
					t.Fatalf("a group for %d is %v", p.seats, ratingsOf([][]*ticket{group}))
				}
				seen[member] = true
			}
		}
	}
	if paired == 0 {
		t.Error("nobody was paired")
	}
}
