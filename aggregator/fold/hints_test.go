package fold

import (
	"fmt"
	"maps"
	"math/big"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	"github.com/consensys/gnark/constraint"
	cs "github.com/consensys/gnark/constraint/bw6-761"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/math/bits"
)

// bitsHint returns gnark's hint for splitting a value into bits.
func bitsHint() solver.Hint {
	all := bits.GetHints()
	return all[slices.IndexFunc(all, func(h solver.Hint) bool {
		return strings.HasSuffix(solver.GetHintName(h), ".nBits")
	})]
}

func TestEachHintAnsweredFalsely(t *testing.T) {
	system := narrowSystem()
	fold := narrowFold(mixedLeaves())
	for id, name := range system.(*cs.R1CS).MHintsDependencies {
		honest := solver.GetRegisteredHint(id)
		// lie adds 1 to one output of one call, and returns the widths of all calls.
		lie := func(call, output int) (widths []int, err error) {
			err = solve(system, fold, solver.WithNbTasks(1), solver.OverrideHint(id, func(p *big.Int, in, out []*big.Int) error {
				check(honest(p, in, out))
				if len(widths) == call {
					out[output].Add(out[output], big.NewInt(1))
				}
				widths = append(widths, len(out))
				return nil
			}))
			return widths, err
		}
		widths := must(lie(-1, 0))
		for _, call := range slices.Compact([]int{0, len(widths) / 2, len(widths) - 1}) {
			for output := 0; output < widths[call]; output += 1 + widths[call]/10 {
				t.Run(fmt.Sprint(path.Base(name), " call ", call, " output ", output), func(t *testing.T) {
					_, err := lie(call, output)
					wantRefused(t, err)
				})
			}
		}
	}
}

// A lie in one wire is easily caught. This test looks for any number of wires that
// could move together: it differentiates every constraint at an honest solution,
// with the inputs held still, and wants no direction left free.
func TestNoWireIsFree(t *testing.T) {
	system := narrowSystem().(*cs.R1CS)
	witness := must(frontend.NewWitness(narrowFold(mixedLeaves()), ecc.BW6_761.ScalarField()))
	solution := must(system.Solve(witness)).(*cs.R1CSSolution)
	inputs := system.GetNbPublicVariables() + system.GetNbSecretVariables()

	solved := elimination{}
	for i, c := range system.GetR1Cs() {
		derivative := form{}
		add := func(e constraint.LinearExpression, factor fp.Element) {
			for _, term := range e {
				if term.WireID() >= inputs {
					derivative.add(term.WireID(), fp.Element(system.Coefficients[term.CID]), factor)
				}
			}
		}
		add(c.L, fp.Element(solution.B[i]))
		add(c.R, fp.Element(solution.A[i]))
		add(c.O, fpOf(-1))
		// gnark forces a bit to zero with bit² = 0, whose derivative vanishes.
		if solution.A[i].IsZero() && solution.B[i].IsZero() && len(derivative) == 0 && len(c.R) == 1 &&
			slices.ContainsFunc(c.L, func(term constraint.Term) bool { return term.VID == c.R[0].VID }) {
			add(c.R, fpOf(1))
		}
		solved.impose(derivative)
	}
	if free := system.GetNbInternalVariables() - len(solved); free != 0 {
		t.Errorf("the prover has %d degrees of freedom", free)
	}
}

// A form is a sparse linear form: the coefficient of each unknown that has one.
type form map[int]fp.Element

// add adds x·y to an unknown's coefficient.
func (f form) add(unknown int, x, y fp.Element) {
	sum := f[unknown]
	f[unknown] = *sum.Add(&sum, x.Mul(&x, &y))
	if sum.IsZero() {
		delete(f, unknown)
	}
}

// An elimination is a system of linear equations, each solved for one unknown in
// terms of earlier ones. Its length is its rank.
type elimination map[int]form

// impose adds the equation f = 0.
func (e elimination) impose(f form) {
	f = e.substitute(f)
	if len(f) == 0 {
		return
	}
	last := slices.Max(slices.Collect(maps.Keys(f)))
	scale := f[last]
	scale.Inverse(&scale).Neg(&scale)
	delete(f, last)
	e[last] = form{}
	for unknown, c := range f {
		e[last].add(unknown, c, scale)
	}
}

// substitute rewrites f in the unknowns that are still free.
func (e elimination) substitute(f form) form {
	result := form{}
	for unknown, c := range f {
		value, isSolved := e[unknown]
		if !isSolved {
			result.add(unknown, c, fp.One())
			continue
		}
		e[unknown] = e.substitute(value)
		for free, d := range e[unknown] {
			result.add(free, c, d)
		}
	}
	return result
}
