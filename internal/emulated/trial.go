package emulated

import (
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
)

// This file lets the tests of a program play a prover who cheats. The circuit uses none of it.

// A Trial is the value modulo p of everything in a program, for one choice of inputs and advice.
type Trial struct {
	program *Program
	values  []fp.Element
}

// A Cheat may change the answer to each call of [Builder.Advise], which are numbered from 0. Later answers are
// worked out from the changed ones.
type Cheat func(call int, answer []fp.Element)

// Try runs the program as [Program.Run] does, and passes each answer through the cheat if there is one.
func (p *Program) Try(inputs []fp.Element, cheat Cheat) Trial {
	if cheat == nil {
		return Trial{p, p.run(inputs)}
	}
	cheating := *p
	cheating.nodes = slices.Clone(p.nodes)
	calls := 0
	for i, n := range p.nodes {
		if n.advice == nil {
			continue
		}
		call := calls
		calls++
		solve := func(known []fp.Element) []fp.Element {
			answer := n.advice.solve(known)
			cheat(call, answer)
			return answer
		}
		cheating.nodes[i].advice = &advice{n.advice.from, solve}
	}
	return Trial{p, cheating.run(inputs)}
}

// Holds reports whether every identity does. That is the circuit's verdict on [Trial.Words], at a small
// part of the cost.
func (t Trial) Holds() bool {
	for _, identity := range t.program.identities {
		if !t.values[identity.index].IsZero() {
			return false
		}
	}
	return true
}

// Words returns the trial as a witness.
func (t Trial) Words() []*big.Int { return t.program.pack(t.values) }

// Of returns a value of the program.
func (t Trial) Of(v Value) fp.Element { return t.values[v.index] }

// Derivatives returns, for each identity, its derivative by each piece of advice that it depends on.
// A piece of advice has the same key in all of them.
func (t Trial) Derivatives() []map[int]fp.Element {
	isInput := make([]bool, len(t.values))
	for _, index := range t.program.inputs {
		isInput[index] = true
	}
	// These are the derivatives of one identity by the nodes that the chain rule has yet to pass through.
	pending := make([]*fp.Element, len(t.values))

	var all []map[int]fp.Element
	for _, identity := range t.program.identities {
		byAdvice := map[int]fp.Element{}
		pending[identity.index] = new(fp.One())
		for i := identity.index; i >= 0; i-- {
			if pending[i] == nil {
				continue
			}
			if t.program.nodes[i].operation == chosen && !isInput[i] {
				byAdvice[i] = *pending[i]
			}
			t.passToOperands(pending, i)
			pending[i] = nil
		}
		all = append(all, byAdvice)
	}
	return all
}

// passToOperands applies the chain rule to one node.
func (t Trial) passToOperands(pending []*fp.Element, index int) {
	n := &t.program.nodes[index]
	pass := func(operand int, factor fp.Element) {
		factor.Mul(&factor, pending[index])
		if pending[operand] != nil {
			factor.Add(&factor, pending[operand])
		}
		pending[operand] = &factor
	}
	switch n.operation {
	case add:
		pass(n.x, fp.One())
		pass(n.y, fp.One())
	case subtract:
		pass(n.x, fp.One())
		pass(n.y, *new(fp.Element).SetInt64(-1))
	case multiply:
		pass(n.x, t.values[n.y])
		pass(n.y, t.values[n.x])
	}
}
