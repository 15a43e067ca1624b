package game

import (
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A Circuit proves actions of a game, on BLS12-377. Its public inputs are the
// digests of the states before and after; step.go says what it proves of them.
type Circuit struct {
	From   frontend.Variable `gnark:",public"`
	To     frontend.Variable `gnark:",public"`
	Advice []frontend.Variable

	statement func(arith.Scope) (from, to arith.Value) `gnark:"-"`
}

// NewCircuit returns g's action circuit, to be compiled.
func NewCircuit(g *rules.Game) *Circuit {
	shape := blankWitness(g)
	return newCircuit(func(s arith.Scope) (from, to arith.Value) {
		r := shape.step(s)
		return r.from, r.to
	})
}

func newCircuit(statement func(arith.Scope) (from, to arith.Value)) *Circuit {
	trace := arith.Run(func(s arith.Scope) { statement(s) })
	return &Circuit{Advice: make([]frontend.Variable, len(trace.Advice)), statement: statement}
}

func blankWitness(g *rules.Game) witness {
	body, err := encode(g, action.Signed{Action: action.Action{Kind: action.Resign}})
	if err != nil {
		panic(err) // every game has this kind
	}
	w := witness{game: g, parties: parties{Players: make([]gadget.Point, g.Seats)}, state: blankState(g), board: g.Blank(), body: body}
	if g.HasSecrets() {
		w.secret = new(secret)
	}
	return w
}

// Define emits the constraints.
func (c *Circuit) Define(api frontend.API) error {
	to, _, err := c.Transition(api)
	if err == nil {
		api.AssertIsEqual(to, c.To)
	}
	return err
}

// A Section is a part of a circuit, with its number of constraints.
type Section = arith.Section

// Transition emits every constraint but the last, which is that the digest it
// returns is To. Tests use it to ask whether a witness leads to any state at all.
func (c *Circuit) Transition(api frontend.API) (to frontend.Variable, sections []Section, err error) {
	sections, err = arith.Compile(api, c.Advice, func(s arith.Scope) {
		before, after := c.statement(s)
		api.AssertIsEqual(before.Variable(), c.From)
		to = after.Variable()
	})
	return to, sections, err
}

// A Witness is all that is needed to prove that one state leads to another.
type Witness struct {
	From, To Digest
	Advice   []Advice
}

// Advice is one private input of a circuit, with a name for tests to find it by.
type Advice = arith.Advice

// Assignment returns w in the form that gnark solves.
func (w Witness) Assignment() *Circuit {
	c := &Circuit{From: w.From.Value().Variable(), To: w.To.Value().Variable(), Advice: make([]frontend.Variable, len(w.Advice))}
	for i, advice := range w.Advice {
		c.Advice[i] = advice.Value.Value().Variable()
	}
	return c
}
