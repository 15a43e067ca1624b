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

	statement statement `gnark:"-"`
}

// A statement takes a witness as advice, requires all that a leaf proves of it, and
// returns the digests of its first and last states.
type statement func(arith.Scope) (from, to arith.Value)

// NewCircuit returns g's action circuit, to be compiled.
func NewCircuit(g *rules.Game) *Circuit {
	shape := blankWitness(g)
	return newCircuit(func(s arith.Scope) (from, to arith.Value) {
		r := shape.step(s)
		return r.from, r.to
	})
}

// newCircuit runs a statement natively, to learn how much advice it takes.
func newCircuit(run statement) *Circuit {
	trace := arith.Run(func(s arith.Scope) { run(s) })
	return &Circuit{Advice: make([]frontend.Variable, len(trace.Advice)), statement: run}
}

// blankWitness has the shape of every witness of g's actions.
func blankWitness(g *rules.Game) witness {
	body, err := encode(g, action.Signed{Action: action.Action{Kind: action.Resign}})
	if err != nil {
		panic(err) // every game has this kind
	}
	w := witness{
		game:    g,
		parties: parties{Players: make([]gadget.Point, g.Seats)},
		state:   blankState(g),
		board:   definitionOf(g).Blank(),
		body:    body,
	}
	if g.HasSecrets() {
		w.secret = new(secret)
	}
	return w
}

// Define emits the constraints.
func (c *Circuit) Define(api frontend.API) error {
	to, _, err := c.Transition(api)
	if err != nil {
		return err
	}
	api.AssertIsEqual(to, c.To)
	return nil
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
	// The circuit may have been read from a file, and never compiled in this process.
	arith.RegisterHint()

	c := &Circuit{
		From:   w.From.Value().Variable(),
		To:     w.To.Value().Variable(),
		Advice: make([]frontend.Variable, len(w.Advice)),
	}
	for i, advice := range w.Advice {
		c.Advice[i] = advice.Value.Value().Variable()
	}
	return c
}
