package arena

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/turnfold/turnfold/rules"
)

// Bots play a match of an exact length. They fix the number of turns in advance,
// share the actions out among them, and never risk leaving a side with fewer
// than three pieces. Three moves and a pass can then fill any turn.
const (
	survivors   = 3
	fullestTurn = survivors + 1
)

// Asked for any length, bots choose one in this range.
const (
	fewestActions = 40
	mostActions   = 90
)

// A bot's army stands in a row, with each piece shifted a little at random.
const (
	firstRow    = 165
	rowGap      = 200
	columnShift = 30
	rowShift    = 20
)

// approach is how far from an enemy, along each axis, a piece aims to stand.
const approach = 30

// A bot plays both seats.
type bot struct {
	random         *rand.Rand
	actions, turns int            // still to be planned
	plan           []rules.Action // the rest of this turn
}

func bots(random *rand.Rand, actions int) (Options, rules.Bot[board]) {
	if actions == 0 {
		actions = fewestActions + random.IntN(mostActions-fewestActions+1)
	}
	turns := (2*actions + 6) / 7 // one for each three and a half actions, rounded up
	b := &bot{random: random, actions: actions, turns: turns}
	options := Options{MaxTurns: new(turns)}
	for seat := range seats {
		for i, u := range b.army() {
			x := firstColumn + columnGap*i + random.IntN(columnShift)
			y := firstRow + rowGap*seat + random.IntN(rowShift)
			options.place(seat, x, y, u.name)
		}
	}
	return options, b.next
}

// army returns four to six units that use most of the points of a standard army.
func (b *bot) army() []unit {
	const smallest, largest = survivors + 1, survivors + 3
	for {
		army := make([]unit, smallest+b.random.IntN(largest-smallest+1))
		points := 0
		for i := range army {
			army[i] = units[b.random.IntN(len(units))]
			points += army[i].points
		}
		if points <= armyPoints && points > armyPoints*3/4 {
			return army
		}
	}
}

func (b *bot) next(state *board, seat int) rules.Action {
	if len(b.plan) == 0 {
		quota := b.nextQuota()
		b.actions -= quota
		b.turns--
		b.plan = b.planTurn(state, seat, quota)
	}
	next := b.plan[0]
	b.plan = b.plan[1:]
	return next
}

// nextQuota returns the number of actions for the next turn. It is about an even
// share, and leaves each later turn from one action to a full turn.
func (b *bot) nextQuota() int {
	laterTurns := b.turns - 1
	least := max(1, b.actions-fullestTurn*laterTurns)
	most := min(fullestTurn, b.actions-laterTurns)
	share := b.actions/b.turns + b.random.IntN(2)
	return min(max(share, least), most)
}

// planTurn returns exactly quota actions, with as many attacks as are in reach. It
// tries again with one more move until there are enough.
func (b *bot) planTurn(state *board, seat, quota int) []rules.Action {
	for moves := min(1, quota-1); ; moves++ {
		actions := b.moveAndAttack(state, seat, moves)
		if len(actions) >= quota {
			actions[quota-1].EndTurn = true
			return actions[:quota]
		}
		if len(actions) == quota-1 && moves >= min(survivors, quota) {
			return append(actions, rules.Action{Seat: seat, Kind: "pass"})
		}
	}
}

// moveAndAttack returns moves by this many pieces, and then every attack in reach.
func (b *bot) moveAndAttack(state *board, seat, moves int) []rules.Action {
	pieces := state.pieces()
	b.random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	t := turnPlan{random: b.random, state: state, pieces: pieces, seat: seat}
	for _, mover := range t.living(seat)[:moves] {
		t.move(mover, t.living(1 - seat)[0])
	}
	for _, kind := range attackKinds {
		for _, attacker := range t.living(seat) {
			t.attack(kind, attacker)
		}
	}
	return t.actions
}

// A turnPlan follows the board through a turn, supposing that every attack wounds.
type turnPlan struct {
	random  *rand.Rand
	state   *board
	pieces  []PieceView
	seat    int
	actions []rules.Action
}

func (t *turnPlan) living(seat int) []*PieceView {
	var living []*PieceView
	for i, p := range t.pieces {
		if p.Seat == seat && p.Health > 0 {
			living = append(living, &t.pieces[i])
		}
	}
	return living
}

// move heads for a cell near an enemy, or stays if the cell that it reaches is taken.
func (t *turnPlan) move(p, enemy *PieceView) {
	dx := float64(t.near(enemy.X) - p.X)
	dy := float64(t.near(enemy.Y) - p.Y)
	distance := max(1, math.Sqrt(dx*dx+dy*dy))
	movement := t.state.Pieces.Row(p.ID).Movement.Known()
	share := min(1, float64(movement)/distance)

	x := min(max(p.X+int(dx*share), 0), t.state.Arena.Width.Known()-1)
	y := min(max(p.Y+int(dy*share), 0), t.state.Arena.Length.Known()-1)
	isTaken := slices.ContainsFunc(t.pieces, func(other PieceView) bool { return other.X == x && other.Y == y })
	if !isTaken {
		p.X = x
		p.Y = y
	}
	t.add(moveAction(p.ID, p.X, p.Y))
}

func (t *turnPlan) near(coordinate int) int {
	return coordinate - approach + t.random.IntN(2*approach+1)
}

// attack goes for the first enemy in reach whose death would leave enough survivors.
func (t *turnPlan) attack(kind string, p *PieceView) {
	row := t.state.Pieces.Row(p.ID)
	damage := row.Melee.Damage.Known()
	reach := rules.Const(meleeReach)
	if kind == "ranged" {
		damage = row.Ranged.Damage.Known()
		reach = row.Range
	}
	enemies := t.living(1 - t.seat)
	for _, enemy := range enemies {
		isInReach := p.spot().reaches(enemy.spot(), reach).Known()
		leavesSurvivors := enemy.Health > damage || len(enemies) > survivors
		if isInReach && leavesSurvivors {
			enemy.Health -= damage
			t.add(attackAction(kind, p.ID, enemy.ID))
			return
		}
	}
}

func (t *turnPlan) add(a rules.Action) {
	a.Seat = t.seat
	t.actions = append(t.actions, a)
}

func (p *PieceView) spot() spot { return spot{X: rules.Const(p.X), Y: rules.Const(p.Y)} }
