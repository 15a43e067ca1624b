package solver

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	cs "github.com/consensys/gnark/constraint/bls12-377"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
)

// circuit is whatever define makes of its inputs.
type circuit struct {
	X      [4]frontend.Variable
	define func(api frontend.API, x []frontend.Variable)
}

func (c *circuit) Define(api frontend.API) error {
	c.define(api, slices.Clone(c.X[:]))
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compile(define func(frontend.API, []frontend.Variable)) *cs.R1CS {
	return must(frontend.Compile(ecc.BLS12_377.ScalarField(), r1cs.NewBuilder, &circuit{define: define})).(*cs.R1CS)
}

// solve starts from vectors full of stale values, as a prover's are.
func solve(sys *cs.R1CS, inputs []fr.Element, threads int) (Solution[fr.Element], error) {
	stale := func(n int) []fr.Element { return slices.Repeat([]fr.Element{fr.NewElement(77)}, n) }
	wires := countInputs(&sys.System) + sys.NbInternalVariables
	rows := sys.NbConstraints
	s := Solution[fr.Element]{Wires: stale(wires), A: stale(rows), B: stale(rows), C: stale(rows)}
	err := must(New(&sys.System, sys.Coefficients)).Solve(inputs, s, threads)
	return s, err
}

func elements(values ...uint64) (x []fr.Element) {
	for _, value := range values {
		x = append(x, fr.NewElement(value))
	}
	return x
}

// randomProgram has chains that branch and meet, with every kind of step.
func randomProgram(seed uint64) func(frontend.API, []frontend.Variable) {
	return func(api frontend.API, x []frontend.Variable) {
		random := rand.New(rand.NewPCG(seed, 0))
		// Recent values are the likeliest to be picked.
		pick := func() frontend.Variable {
			recent := min(len(x), 1<<random.IntN(10))
			return x[len(x)-1-random.IntN(recent)]
		}
		for range 1500 {
			a := pick()
			b := pick()
			sum := api.Add(api.Mul(a, random.IntN(9)+1), b, x[0], random.IntN(3))
			switch random.IntN(7) {
			case 0:
				x = append(x, api.Mul(sum, sum, sum))
			case 1:
				x = append(x, api.DivUnchecked(api.Mul(a, api.Add(b, x[2])), api.Add(b, x[2]))) // This may be 0/0.
			case 2:
				x = append(x, api.IsZero(api.Sub(sum, pick())))
			case 3:
				api.AssertIsEqual(api.Mul(a, sum), api.Mul(sum, a))
			case 4:
				x = append(x, api.ToBinary(api.Add(api.IsZero(sum), 2), 3)...)
			default:
				x = append(x, api.Mul(sum, api.Sub(x[1], b)))
			}
		}
	}
}

func TestSolutionsAreGnarks(t *testing.T) {
	for seed := range uint64(8) {
		sys := compile(randomProgram(seed))
		w := must(frontend.NewWitness(&circuit{X: [4]frontend.Variable{seed, 5, 0, 1}}, ecc.BLS12_377.ScalarField()))
		want := must(sys.Solve(w)).(*cs.R1CSSolution)
		for _, threads := range []int{1, 2, 16} {
			got := must(solve(sys, w.Vector().(fr.Vector), threads))
			sidesAgree := slices.Equal(got.A, want.A) && slices.Equal(got.B, want.B) && slices.Equal(got.C, want.C)
			if !sidesAgree || !slices.Equal(got.Wires, want.W) {
				t.Errorf("seed %d, %d threads: the solution differs from gnark's", seed, threads)
			}
		}
	}
}

func TestSeparateChainsCanRunSideBySide(t *testing.T) {
	sys := compile(func(api frontend.API, x []frontend.Variable) {
		for _, v := range x {
			for range 5000 {
				v = api.Mul(v, v)
			}
		}
	})
	starts := 0
	for _, task := range must(plan(&sys.System)) {
		if task.waitsFor == 0 && len(task.steps) > 0 {
			starts++
		}
	}
	if starts != 4 {
		t.Errorf("%d tasks can start at once, in four chains", starts)
	}
}

var errHint = errors.New("the hint gives up")

// faultyHint fails for 1 and panics for 2.
func faultyHint(_ *big.Int, in, _ []*big.Int) error {
	switch in[0].Uint64() {
	case 1:
		return errHint
	case 2:
		panic(errHint)
	}
	return nil
}

func TestEveryFaultStopsEveryThread(t *testing.T) {
	solver.RegisterHint(faultyHint)
	sys := compile(func(api frontend.API, x []frontend.Variable) {
		api.AssertIsEqual(must(api.NewHint(faultyHint, 1, x[0]))[0], 0)
		api.AssertIsEqual(api.Mul(x[1], x[1]), 9)
		api.DivUnchecked(x[2], x[3])
		randomProgram(1)(api, x)
	})
	for _, threads := range []int{1, 4} {
		must(solve(sys, elements(0, 3, 0, 0), threads))
		for _, bad := range []struct {
			inputs  []fr.Element
			mention string
		}{
			{elements(1, 3, 0, 0), errHint.Error()},
			{elements(0, 4, 0, 0), "not satisfied"},
			{elements(0, 3, 1, 0), "not satisfied"},
			{elements(0, 3, 0), "size"},
		} {
			if _, err := solve(sys, bad.inputs, threads); err == nil || !strings.Contains(err.Error(), bad.mention) {
				t.Errorf("%d threads: got %v, want %q", threads, err, bad.mention)
			}
		}
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%d threads: a hint's panic did not reach the caller", threads)
				}
			}()
			_, _ = solve(sys, elements(2, 3, 0, 0), threads)
		}()
	}
}

func TestOtherInstructionsAreLeftToGnark(t *testing.T) {
	sys := compile(func(api frontend.API, x []frontend.Variable) { api.(frontend.BatchInverter).BatchInvert(x) })
	if _, err := New(&sys.System, sys.Coefficients); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
