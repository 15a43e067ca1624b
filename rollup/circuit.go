package rollup

import (
	"fmt"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// StepCircuit returns the circuit that proves one step of a season of g, which must pass [CheckGame]. To a key set
// it is like a leaf: small, and a game's own.
func StepCircuit(g *rules.Game) keys.Circuit {
	return keys.Circuit{
		Name:  fmt.Sprintf("%s/%d/step", g.Name, g.Version),
		Role:  keys.RoleLeaf,
		Curve: ecc.BLS12_377,
		New:   func() frontend.Circuit { return newStepCircuit(g) },
	}
}

// SeasonCircuit returns the circuit that verifies steps and lifts, for every game. To a key set it is like a join.
func SeasonCircuit() keys.Circuit {
	return keys.Circuit{Name: "season/1", Role: keys.RoleJoin, Curve: ecc.BW6_761, New: fold.SeasonCircuit}
}

// Circuits returns what a season of g needs beside the circuits that prove its matches.
func Circuits(g *rules.Game) []keys.Circuit {
	return append(aggregator.MergeCircuits(), StepCircuit(g), SeasonCircuit())
}

// RegisterHints readies gnark's solver for [Circuits], in a process that is sent their witnesses and makes none.
func RegisterHints() {
	arith.RegisterHint()
	fold.RegisterHints()
	lift.RegisterHints()
}

// stepCircuit gives the statement in step.go to gnark.
type stepCircuit struct {
	Before frontend.Variable `gnark:",public"`
	After  frontend.Variable `gnark:",public"`
	First  frontend.Variable `gnark:",public"`
	Last   frontend.Variable `gnark:",public"`
	Advice []frontend.Variable

	game *rules.Game `gnark:"-"`
}

// newStepCircuit runs a step natively, to learn how much advice it takes.
func newStepCircuit(g *rules.Game) *stepCircuit {
	trace := arith.Run(func(s arith.Scope) { blankWitness(g).step(s) })
	return &stepCircuit{Advice: make([]frontend.Variable, len(trace.Advice)), game: g}
}

func blankWitness(g *rules.Game) witness {
	return witness{game: g, records: recordsIn(nil), match: game.BlankFinished(g)}
}

// Define implements [frontend.Circuit].
func (c *stepCircuit) Define(api frontend.API) error {
	_, err := arith.Compile(api, c.Advice, func(s arith.Scope) {
		inputs, _ := blankWitness(c.game).step(s)
		api.AssertIsEqual(c.Before, inputs.Before.Variable())
		api.AssertIsEqual(c.After, inputs.After.Variable())
		api.AssertIsEqual(c.First, inputs.First.Variable())
		api.AssertIsEqual(c.Last, inputs.Last.Variable())
	})
	return err
}

// A step is what a native run leaves for the prover.
type step struct {
	inputs stepInputs
	advice []arith.Advice
}

func (s step) assigned() aggregator.Assigned {
	// The circuit may have been read from a file, and never compiled in this process.
	arith.RegisterHint()

	in := s.inputs
	var inputs []*big.Int
	for _, input := range []arith.Value{in.Before, in.After, in.First, in.Last} {
		inputs = append(inputs, input.Element().Big())
	}
	c := &stepCircuit{Before: inputs[0], After: inputs[1], First: inputs[2], Last: inputs[3]}
	for _, advice := range s.advice {
		c.Advice = append(c.Advice, advice.Value.Value().Variable())
	}
	return aggregator.Assigned{Inputs: inputs, Witness: c}
}

// span returns the first and last state of the match that the step takes in, or zeros.
func (s step) span() fold.Span {
	return fold.Span{From: fr.Element(s.inputs.First.Element()), To: fr.Element(s.inputs.Last.Element())}
}
