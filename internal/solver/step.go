package solver

import (
	"fmt"
	"math/big"

	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
)

// A step is one instruction, with what the plan found out about it.
type step struct {
	instruction uint32
	kind        kind
	// side and term say where the wire to solve for is.
	side uint8
	term uint32
	// repeats names, for the left and the right side, an equal sum that the same task has
	// worked out already. A hash raises one long sum to a power over several constraints.
	repeats [2]reference
}

// A kind says what a step does.
type kind uint8

const (
	checks kind = iota // a constraint on wires that are all known
	solves             // a constraint with one unknown wire
	hints              // a call to a hint
)

// A reference names the left or right side of the constraint that is so many rows back.
// Its zero value names nothing.
type reference struct {
	isSet      bool
	back, side uint8
}

// A worker carries out steps, on one goroutine.
type worker[S comparable, PS Scalar[S]] struct {
	*Solver[S, PS]
	Solution[S]
	modulus *big.Int
	// Locals would move to the heap when passed to a type parameter's methods.
	product, value S
	integers       []*big.Int
}

// do takes one step. For a constraint, it also sets the three sides in the solution.
func (w *worker[S, PS]) do(s step) error {
	calldata := calldataOf(w.sys, s.instruction)
	if s.kind == hints {
		return w.callHint(calldata)
	}
	row := w.sys.Instructions[s.instruction].ConstraintOffset
	sums := sidesOf(calldata)
	sides := [3]*S{&w.A[row], &w.B[row], &w.C[row]}
	var unknown constraint.Term
	if s.kind == solves {
		// The unknown wire is set to zero, so that its side's sum leaves it out.
		unknown = sums[s.side].term(int(s.term))
		w.Wires[unknown.VID] = *new(S)
	}
	for i, side := range sides {
		if i < output && s.repeats[i].isSet {
			earlier := s.repeats[i]
			*side = [...][]S{w.A, w.B}[earlier.side][row-uint32(earlier.back)]
		} else {
			w.evaluate(side, sums[i])
		}
	}
	if s.kind == solves {
		if isSolved := w.solveFor(unknown, s.side, sides); isSolved {
			return nil
		}
	}
	product := PS(&w.product).Mul(sides[left], sides[right])
	if *product != *sides[output] {
		return fmt.Errorf("constraint #%d is not satisfied", row)
	}
	return nil
}

// solveFor sets the wire, and its side, so that the constraint holds. Where that would
// divide by zero it leaves the wire at zero, as gnark does, and returns false.
func (w *worker[S, PS]) solveFor(unknown constraint.Term, side uint8, sides [3]*S) bool {
	var zero S
	whole := PS(&w.value) // This is what the side must come to, with the unknown term.
	if side == output {
		whole.Mul(sides[left], sides[right])
	} else {
		otherFactor := sides[left+right-side]
		if *otherFactor == zero {
			return false
		}
		whole.Div(sides[output], otherFactor)
	}
	wire := PS(&w.Wires[unknown.VID])
	wire.Sub(whole, sides[side])
	*sides[side] = *whole
	switch unknown.CID {
	case constraint.CoeffIdOne:
	case constraint.CoeffIdMinusOne:
		wire.Neg(wire)
	default:
		wire.Div(wire, &w.coefficients[unknown.CID])
	}
	return true
}

// evaluate sets total to the value of a sum.
func (w *worker[S, PS]) evaluate(total PS, s sum) {
	var zero S
	*total = zero
	for i := range s.terms() {
		switch t := s.term(i); {
		case t.IsConstant():
			total.Add(total, &w.coefficients[t.CID])
		case t.CID == constraint.CoeffIdOne:
			total.Add(total, &w.Wires[t.VID])
		case t.CID == constraint.CoeffIdMinusOne:
			total.Sub(total, &w.Wires[t.VID])
		default:
			total.Add(total, PS(&w.product).Mul(&w.coefficients[t.CID], &w.Wires[t.VID]))
		}
	}
}

// callHint sets a hint's output wires.
func (w *worker[S, PS]) callHint(h hint) error {
	function := solver.GetRegisteredHint(h.id())
	if function == nil {
		return fmt.Errorf("the hint %s is not registered", w.sys.MHintsDependencies[h.id()])
	}
	first, end := h.outputs()
	wires := w.Wires[first:end]
	for len(w.integers) < h.inputCount()+len(wires) {
		w.integers = append(w.integers, new(big.Int))
	}
	inputs := w.integers[:h.inputCount()]
	outputs := w.integers[h.inputCount():][:len(wires)]
	for i, input := range h.inputs() {
		w.evaluate(&w.value, input)
		PS(&w.value).BigInt(inputs[i])
	}
	for _, x := range outputs {
		x.SetUint64(0)
	}
	if err := function(w.modulus, inputs, outputs); err != nil {
		return err
	}
	for i, x := range outputs {
		PS(&wires[i]).SetBigInt(x)
	}
	return nil
}
