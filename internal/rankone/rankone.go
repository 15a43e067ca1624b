// Package rankone adds what gnark's API lacks for R1CS. Chiefly that is one constraint of the form
// l·r = o, on which gnark spends two: one to name the product, and one to compare it.
package rankone

import (
	"errors"
	"math/big"
	"slices"

	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/math/bits"
)

// A Builder adds constraints to one circuit.
type Builder struct {
	api       frontend.API
	system    constraint.ConstraintSystem
	blueprint constraint.BlueprintID
}

// New returns a builder for a circuit that is being compiled to R1CS.
func New(api frontend.API) (Builder, error) {
	builder, isBuilder := api.Compiler().(frontend.Builder[constraint.U64])
	if _, isR1CS := api.Compiler().ToCanonicalVariable(0).(constraint.LinearExpression); !isBuilder || !isR1CS {
		return Builder{}, errors.New("the circuit compiles only to R1CS")
	}
	// The R1CS builder's Compile only hands over the system that it goes on adding to.
	system, err := builder.Compile()
	return Builder{api, system, api.Compiler().AddBlueprint(&constraint.BlueprintGenericR1C{})}, err
}

// Field returns the modulus of the circuit's field, which the caller must not change.
func (b Builder) Field() *big.Int { return b.api.Compiler().Field() }

// Constraints returns how many the circuit has so far.
func (b Builder) Constraints() int { return b.system.GetNbConstraints() }

// MulAdd returns l·r + addend as a wire of its own, in one constraint, from which the
// solver finds it. Left as a sum, a value that is updated in a loop would gain a term
// in every round.
func (b Builder) MulAdd(l, r, addend frontend.Variable) frontend.Variable {
	result := b.api.Compiler().InternalVariable(uint32(b.system.AddInternalVariable()))
	// gnark would give a long difference a wire, which the solver could not find first.
	difference := slices.Concat(b.linear(b.api.Neg(addend)), b.linear(result))
	difference = slices.DeleteFunc(difference, func(t constraint.Term) bool { return t.CID == constraint.CoeffIdZero })
	b.add(constraint.R1C{L: b.linear(l), R: b.linear(r), O: difference})
	return result
}

// AssertProduct asserts l·r = o. A wire in r costs the prover more than one in l
// does, so callers keep the same few wires on the right.
func (b Builder) AssertProduct(l, r, o frontend.Variable) {
	b.add(constraint.R1C{L: b.linear(l), R: b.linear(r), O: b.linear(o)})
}

// comparer is the part of gnark's R1CS builder that bounds a bit string. It also constrains each
// bit to be 0 or 1.
type comparer interface {
	MustBeLessOrEqCst(bits []frontend.Variable, bound *big.Int, forDebug frontend.Variable)
}

// BitsAtMost returns the bits of v, lowest first, and asserts that they spell at most limit. The
// limit must be below the field's modulus, and then no other bits spell v.
func (b Builder) BitsAtMost(v frontend.Variable, limit *big.Int) []frontend.Variable {
	vBits := bits.ToBinary(b.api, v,
		bits.WithNbDigits(limit.BitLen()), bits.WithUnconstrainedOutputs(), bits.OmitModulusCheck())
	b.api.Compiler().(comparer).MustBeLessOrEqCst(vBits, limit, v)
	return vBits
}

func (b Builder) add(r1c constraint.R1C) {
	calldata := make([]uint32, 0, 4+2*(len(r1c.L)+len(r1c.R)+len(r1c.O)))
	new(constraint.BlueprintGenericR1C).CompressR1C(&r1c, &calldata)
	b.api.Compiler().AddInstruction(b.blueprint, calldata)
}

func (b Builder) linear(v frontend.Variable) constraint.LinearExpression {
	if _, isConstant := b.api.Compiler().ConstantValue(v); isConstant {
		// Groth16 needs a constant as a multiple of the wire that holds 1.
		v = b.api.Add(v, 0)
	}
	return b.api.Compiler().ToCanonicalVariable(v).(constraint.LinearExpression)
}
