package arkanoid

import (
	"math/rand/v2"
	"testing"

	"github.com/turnfold/turnfold/rules"
)

// A model is the physics of docs/games.md in plain Go, and shares nothing with the rules. It
// moves the ball one unit at a time, and tests it against every brick, so it cannot skip one.
type model struct {
	x, y, dx, dy, paddle int
	bricks               [10]struct{ x, y, strength int }
	hasMissed            bool
}

// overlap reports whether two intervals, each given by its centre and half its length, share
// more than an end.
func overlap(a, aHalf, b, bHalf int) bool { return a-aHalf < b+bHalf && b-bHalf < a+aHalf }

// brickAt returns the standing brick that a ball at a place would be in, or −1.
func (m *model) brickAt(x, y int) int {
	for i, b := range m.bricks {
		if b.strength > 0 && overlap(x, 10, b.x, 35) && overlap(y, 10, b.y, 20) {
			return i
		}
	}
	return -1
}

func (m *model) tick(move int) {
	m.paddle = min(max(m.paddle+move, 65), 655)
	m.slide(&m.x, &m.dx, 710)
	if reachesPaddleTop := m.slide(&m.y, &m.dy, 680); !reachesPaddleTop {
		return
	}
	m.hasMissed = !overlap(m.x, 10, m.paddle, 65)
	if !m.hasMissed {
		m.dx = (m.x-m.paddle+3+7*100)/7 - 100
	}
}

// slide moves the ball along one axis, and reports whether it was stopped at that axis's far end.
func (m *model) slide(place, speed *int, farEnd int) bool {
	unit := min(max(*speed, -1), 1)
	for range *speed * unit {
		*place += unit
		brick := m.brickAt(m.x, m.y)
		isPastEnd := *place > farEnd
		if brick < 0 && *place >= 10 && !isPastEnd {
			continue
		}
		if brick >= 0 {
			m.bricks[brick].strength--
		}
		*place -= unit
		*speed = -*speed
		return isPastEnd
	}
	return false
}

func (m *model) board() board {
	b := board{Run: run{
		Ball:      point{X: rules.Const(m.x), Y: rules.Const(m.y)},
		Right:     rules.Const(m.dx),
		IsFalling: rules.Truth(m.dy > 0),
		Paddle:    rules.Const(m.paddle),
		HasBegun:  rules.Truth(true),
	}}
	for i, brick := range m.bricks {
		b.Bricks[i] = point{X: rules.Const(brick.x), Y: rules.Const(brick.y)}
		b.Run.Strengths[i] = rules.Const(brick.strength)
	}
	return b
}

func modelOf(b *board) model {
	v := view(b)
	m := model{x: v.Ball.X, y: v.Ball.Y, dx: v.Ball.DX, dy: v.Ball.DY, paddle: v.Paddle}
	m.hasMissed = b.Run.HasMissed.Known()
	for i, brick := range v.Bricks {
		m.bricks[i].x = brick.X
		m.bricks[i].y = brick.Y
		m.bricks[i].strength = brick.Strength
	}
	return m
}

// between returns a number from low to high, and half of the time one of those two.
func between(random *rand.Rand, low, high int) int {
	return []int{low, high, low + random.IntN(high-low+1)}[min(random.IntN(4), 2)]
}

// randomModel returns any level, with the ball at any speed and anywhere outside the bricks.
func randomModel(random *rand.Rand) model {
	m := model{dx: between(random, -11, 11), dy: 20*random.IntN(2) - 10, paddle: between(random, 65, 655)}
	for i := range m.bricks {
		m.bricks[i].x = 72 + 144*(i%5) + between(random, -16, 16)
		m.bricks[i].y = 72 + 144*(i/5) + between(random, -16, 16)
		m.bricks[i].strength = random.IntN(4)
	}
	for {
		m.x = 10 + random.IntN(701)
		m.y = []int{10 + random.IntN(290), 600 + random.IntN(81)}[random.IntN(4)/3]
		if m.brickAt(m.x, m.y) < 0 {
			return m
		}
	}
}

func TestTheBallPassesThroughNothing(t *testing.T) {
	t.Parallel()
	const starts, ticks = 2000, 12
	random := rand.New(rand.NewPCG(1, 2))
	var hits, catches, misses int
	for range starts {
		want := randomModel(random)
		b := want.board()
		for tick := 0; tick < ticks && !want.hasMissed; tick++ {
			before := want
			move := min(max(want.x-want.paddle+between(random, -85, 85), -130), 130)
			want.tick(move)
			b.Run = b.Run.afterTick(b.Bricks[:], rules.Const(move))

			got := modelOf(&b)
			if got != want {
				t.Fatalf("from %+v, the move %d gives\n%+v, and the model\n%+v", before, move, got, want)
			}
			isOnField := got.x >= 10 && got.x <= 710 && got.y >= 10 && got.y <= 680
			if !isOnField || got.brickAt(got.x, got.y) >= 0 || got.dx < -11 || got.dx > 11 {
				t.Fatalf("from %+v, the move %d gives %+v", before, move, got)
			}
			switch {
			case got.hasMissed:
				misses++
			case got.y == 680 && before.dy > 0 && got.dy < 0:
				catches++
			}
		}
		hits += b.Run.Hits.Known()
	}
	if min(hits, catches, misses) < 50 {
		t.Errorf("the runs had only %d hits, %d catches and %d misses", hits, catches, misses)
	}
}

// The paddle gives every sideways speed that the test above tries, and no other.
func TestSteering(t *testing.T) {
	t.Parallel()
	for offset, want := range map[int]int{-74: -11, -4: -1, -3: 0, 0: 0, 3: 0, 4: 1, 74: 11} {
		if got := steer(rules.Const(offset)).Known(); got != want {
			t.Errorf("a ball that lands at %d leaves at %d, want %d", offset, got, want)
		}
	}
}
