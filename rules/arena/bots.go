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
	armyPoints  = 100
)

type bot struct {
	random         *rand.Rand
	actions, turns int // still to be planned
	plan           []rules.Action
}

func bots(random *rand.Rand, actions int) (Options, rules.Bot[board]) {
	if actions == 0 {
		actions = 40 + random.IntN(51)
	}
	b := &bot{random: random, actions: actions, turns: (2*actions + 6) / 7}
	options := Options{MaxTurns: new(b.turns)}
	for seat := range 2 {
		for i, u := range b.army() {
			x := 175 + 50*i + random.IntN(30)
			y := 165 + 200*seat + random.IntN(20)
			options.Pieces = append(options.Pieces, Piece{ID: len(options.Pieces) + 1, Seat: seat, X: x, Y: y, Unit: u.name})
		}
	}
	return options, b.next
}

// army returns four to six units within the points of a standard army.
func (b *bot) army() []unit {
	for {
		army := make([]unit, survivors+1+b.random.IntN(3))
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
		b.turns--
		least := max(1, b.actions-fullestTurn*b.turns)
		most := min(fullestTurn, b.actions-b.turns)
		quota := min(max(b.actions/(b.turns+1)+b.random.IntN(2), least), most)
		b.actions -= quota
		b.plan = b.planTurn(state, seat, quota)
	}
	next := b.plan[0]
	b.plan = b.plan[1:]
	return next
}

// planTurn returns exactly quota actions, with as many attacks as are in reach.
func (b *bot) planTurn(state *board, seat, quota int) []rules.Action {
	for moves := min(1, quota-1); ; moves++ {
		t := turnPlan{bot: b, state: state, pieces: state.pieces(), seat: seat}
		b.random.Shuffle(len(t.pieces), func(i, j int) { t.pieces[i], t.pieces[j] = t.pieces[j], t.pieces[i] })
		for _, mover := range t.living(seat)[:moves] {
			t.move(mover)
		}
		for _, kind := range []string{"ranged", "melee"} {
			for _, attacker := range t.living(seat) {
				t.attack(kind, attacker)
			}
		}
		if len(t.actions) >= quota {
			t.actions[quota-1].EndTurn = true
			return t.actions[:quota]
		}
		if len(t.actions) == quota-1 && moves >= min(survivors, quota) {
			return append(t.actions, rules.Action{Seat: seat, Kind: "pass"})
		}
	}
}

// A turnPlan follows the board through a turn, supposing that every attack wounds.
type turnPlan struct {
	*bot
	state   *board
	pieces  []PieceView
	seat    int
	actions []rules.Action
}

func (t *turnPlan) living(seat int) (pieces []*PieceView) {
	for i := range t.pieces {
		if p := &t.pieces[i]; p.Seat == seat && p.Health > 0 {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// move heads for a cell near an enemy, or stays if it finds none free.
func (t *turnPlan) move(p *PieceView) {
	enemy := t.living(1 - t.seat)[0]
	movement := t.state.Pieces.Row(p.ID).Movement.Known()
	dx := float64(enemy.X - 30 + t.random.IntN(61) - p.X)
	dy := float64(enemy.Y - 30 + t.random.IntN(61) - p.Y)
	share := min(1, float64(movement)/max(1, math.Sqrt(dx*dx+dy*dy)))
	x := min(max(p.X+int(dx*share), 0), defaultWidth-1)
	y := min(max(p.Y+int(dy*share), 0), defaultLength-1)
	if !slices.ContainsFunc(t.pieces, func(other PieceView) bool { return other.X == x && other.Y == y }) {
		p.X = x
		p.Y = y
	}
	t.actions = append(t.actions, rules.Action{Seat: t.seat, Kind: "move", Params: map[string]int{"piece": p.ID, "x": p.X, "y": p.Y}})
}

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
		if p.spot().reaches(enemy.spot(), reach).Known() && (enemy.Health > damage || len(enemies) > survivors) {
			enemy.Health -= damage
			t.actions = append(t.actions, rules.Action{Seat: t.seat, Kind: kind, Params: map[string]int{"piece": p.ID, "target": enemy.ID}})
			return
		}
	}
}

func (p *PieceView) spot() spot { return spot{X: rules.Const(p.X), Y: rules.Const(p.Y)} }
