package lift

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/internal/snark"
)

func (c claim) assignment() *circuit { return must(Assign(c.key, &c.proof, c.inputs[:])).(*circuit) }

type section struct {
	name        string
	constraints int
}

// sectionsInTheDocs is the table of docs/lift.md. The third and the fourth also pin the degree and the norm.
var sectionsInTheDocs = []section{
	{"bits", 1_093_308},
	{"challenges", 257_660},
	{"identities", 127_104},
	{"quotient and carries", 16_800},
	{"public inputs", 4_577},
}

// The circuit takes seconds and gigabytes to compile, so this one test has all that needs it.
func TestCircuit(t *testing.T) {
	circuittest.SkipIfShort(t)
	var sections []section
	before := 0
	compiled := must(snark.Compile(ecc.BLS12_377, CircuitInSections(func(name string, total int) {
		sections = append(sections, section{name, total - before})
		before = total
	})))
	solve := func(assignment *circuit) error {
		return compiled.System().IsSolved(must(frontend.NewWitness(assignment, ecc.BLS12_377.ScalarField())))
	}

	t.Run("pins", func(t *testing.T) {
		if got := compiled.System().GetNbConstraints(); got != Constraints {
			t.Errorf("got %d constraints, want %d", got, Constraints)
		}
		if got := fmt.Sprintf("%x", compiled.Digest()); got != CircuitDigest {
			t.Errorf("got the digest %s, want %s", got, CircuitDigest)
		}
		if !slices.Equal(sections, sectionsInTheDocs) {
			t.Errorf("got the sections %v", sections)
		}
	})
	t.Run("a valid proof", func(t *testing.T) {
		circuittest.WantAccepted(t, solve(goodClaim().assignment()))
	})
	for name, assignment := range badAssignments() {
		t.Run(name, func(t *testing.T) { circuittest.WantRefused(t, solve(assignment)) })
	}
}

func badAssignments() map[string]*circuit {
	bad := map[string]*circuit{}
	good := goodClaim()
	for i := range Halves {
		altered := good.assignment()
		altered.Halves[i] = plus(good.halves()[i], big.NewInt(1))
		bad[fmt.Sprint("half ", i, " altered")] = altered
	}

	foreign := theirs().claim(good.inputs[0], good.inputs[1]).assignment()
	foreign.KeyDigest = ours().key.Digest()
	bad["valid under a foreign key"] = foreign

	// Only the last three identities are false here.
	otherInputs := good
	otherInputs.inputs[1] = big.NewInt(1)
	bad["a proof for other inputs"] = otherInputs.assignment()

	// The pairings are right here, and only the check of B is false.
	offSubgroup := good
	offSubgroup.proof.Bs = bw6761.G2Affine(sum(affine(good.proof.Bs), torsionOfTwist()["3, at (0, 2)"]))
	bad["B plus (0, 2)"] = offSubgroup.assignment()

	falseAdvice := good.assignment()
	lie := replaying(good.honestAdvice(), addingOne(slices.Index(kindsOfAdvice(), accumulator), 0))
	for i, word := range good.try(lie).Words() {
		falseAdvice.Words[i] = word
	}
	bad["a false accumulator"] = falseAdvice
	return bad
}

func TestAssignRefusals(t *testing.T) {
	c := goodClaim()
	committed := c.proof
	committed.Commitments = make([]affine, 1)
	for name, given := range map[string]struct {
		proof  *proof
		inputs []*big.Int
	}{
		"no proof":     {nil, c.inputs[:]},
		"a commitment": {&committed, c.inputs[:]},
		"one input":    {&c.proof, c.inputs[:1]},
		"three inputs": {&c.proof, append(c.inputs[:], big.NewInt(1))},
	} {
		if _, err := Assign(c.key, given.proof, given.inputs); err == nil {
			t.Errorf("%s: assigned", name)
		}
	}
}
