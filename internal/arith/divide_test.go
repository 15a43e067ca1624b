package arith_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/consensys/gnark/constraint/solver"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
)

type fraction struct {
	N arith.Int `bits:"4,signed"`
	M arith.Int `bits:"3,signed"`
}

// euclid is DivMod in Go's own integers.
func euclid(n, m int) []int {
	if m == 0 {
		return []int{0, 0}
	}
	q, r := new(big.Int).DivMod(big.NewInt(int64(n)), big.NewInt(int64(m)), new(big.Int))
	return []int{int(q.Int64()), int(r.Int64())}
}

func TestSignedIntsAgree(t *testing.T) {
	claim := func(n, m int) func(arith.Scope) {
		want := append(euclid(n, m), euclid(n, 4)...)
		want = append(want, euclid(n, 3)[0], euclid(n, 1)[0], max(n, -n), n&1, n>>2&1, n>>5&1, max(n, -n)>>3&1)
		return func(s arith.Scope) {
			in := arith.Open(s, "in", fraction{arith.Const(n), arith.Const(m)})
			q, r := in.N.DivMod(in.M)
			fourths, rest := in.N.DivMod(arith.Const(4))
			thirds, _ := in.N.DivMod(arith.Const(3))
			whole, _ := in.N.DivMod(arith.Const(1))
			bits := in.N.Bits(6)
			got := []arith.Int{q, r, fourths, rest, thirds, whole, in.N.Abs()}
			got = append(got, bits[0].Int(), bits[2].Int(), bits[5].Int(), in.N.Abs().Bits(9)[3].Int())
			for i, result := range got {
				claimed := arith.Open(s, "", arith.Sized{Int: arith.Const(want[i]), Bits: 6, Signed: true}).Int
				// Comparisons, unlike equality, also rest on the result's bounds.
				s.Require(result.AtMost(claimed).And(result.AtLeast(claimed)), "", "")
			}
		}
	}
	shape := claim(0, 0)
	circuit := arithtest.Compile(t, len(arith.Run(shape).Advice), shape)
	for n := -9; n <= 8; n++ {
		for m := -4; m <= 3; m++ {
			fits := n >= -8 && n <= 7
			if trace := arith.Run(claim(n, m)); (trace.Violation == nil) != fits || circuit.Accepts(trace) != fits {
				t.Errorf("%d and %d: the native run's violation is %v", n, m, trace.Violation)
			}
		}
	}
}

func TestDivisionHasNoOtherWitness(t *testing.T) {
	for _, constant := range []int{0, 1, 4, 5} { // 0 stands for a divisor that is a wire
		divide := func(n int) func(arith.Scope) {
			return func(s arith.Scope) {
				in := arith.Open(s, "in", fraction{arith.Const(n), arith.Const(3)})
				in.N.DivMod(arith.If(arith.Truth(constant == 0), in.M, arith.Const(constant)))
			}
		}
		circuit := arithtest.Compile(t, 2, divide(0))
		for _, n := range []int{-8, -1, 0, 7} {
			// For each remainder, the one quotient that fits it in the field, whole or not.
			accepted := 0
			for remainder := int64(-9); remainder <= 9; remainder++ {
				lie := func(_ *big.Int, operands, results []*big.Int) error {
					results[1].Mod(big.NewInt(remainder), r)
					results[0].Sub(operands[0], results[1])
					results[0].Mul(results[0], new(big.Int).ModInverse(operands[1], r))
					results[0].Mod(results[0], r)
					return nil
				}
				cheat := solver.OverrideHint(solver.GetHintID(arith.DivisionHint), lie)
				accepted += bit(circuit.Accepts(arith.Run(divide(n)), cheat))
			}
			if accepted != 1 {
				t.Errorf("%d over %d has %d witnesses", n, constant, accepted)
			}
		}
	}
}

func TestWithin(t *testing.T) {
	for _, limits := range [][2]int{{-2, 1}, {-3, 2}, {-8, 3}, {0, 7}, {2, 2}, {-9, 9}} {
		within := func(n, enabled int) func(arith.Scope) {
			return func(s arith.Scope) {
				in := arith.Open(s, "in", fraction{arith.Const(n), arith.Const(enabled)})
				s.When(in.M.Is(1)).Within(in.N, limits[0], limits[1], "n")
			}
		}
		circuit := arithtest.Compile(t, 2, within(0, 0))
		for n := -8; n < 8; n++ {
			for enabled := range 2 {
				want := enabled == 0 || (n >= limits[0] && n <= limits[1])
				trace := arith.Run(within(n, enabled))
				if (trace.Violation == nil) != want || circuit.Accepts(trace) != want {
					t.Errorf("%d within %v, enabled %d: natively %v", n, limits, enabled, trace.Violation)
				}
			}
		}
	}
}

func TestAStreamIsUniform(t *testing.T) {
	const choices, draws = 7, 7000
	var counts [choices]float64
	arith.Run(func(s arith.Scope) {
		stream := arith.NewStream("test", arith.Const(1).Value())
		for range draws {
			counts[stream.Below(s, arith.Const(choices)).Known()]++
		}
	})
	const expected = draws / choices
	chiSquared := 0.0
	for _, count := range counts {
		chiSquared += (count - expected) * (count - expected) / expected
	}
	const onceInAThousand = 22.5 // with six degrees of freedom
	if chiSquared > onceInAThousand {
		t.Errorf("the counts are %v", counts)
	}
}

func TestAStreamLeavesTheProverNoChoice(t *testing.T) {
	draw := func(seed, limit, offset int) func(arith.Scope) {
		return func(s arith.Scope) {
			stream := arith.NewStream("test", s.Advise("", arith.Const(seed).Value()))
			n := arith.Open(s, "", arith.Sized{Int: arith.Const(limit), Bits: 40, Signed: true}).Int
			for range 4 {
				drawn := stream.Below(s, n).Value()
				claimed := s.Advise("", drawn.Add(arith.Const(offset).Value()))
				s.RequireEqual(drawn, claimed, "", "")
			}
		}
	}
	circuit := arithtest.Compile(t, 6, draw(0, 0, 0))
	random := rand.New(rand.NewPCG(1, 0))
	for _, limit := range []int{-1, 0, 1, 52, arith.MaxChoices, arith.MaxChoices + 1} {
		seed := random.IntN(1 << 30)
		honest := arith.Run(draw(seed, limit, 0))
		isLegal := limit >= 0 && limit <= arith.MaxChoices
		if (honest.Violation == nil) != isLegal || circuit.Accepts(honest) != isLegal {
			t.Errorf("below %d: the native run's violation is %v", limit, honest.Violation)
		}
		if circuit.Accepts(arith.Run(draw(seed, limit, 1))) || circuit.Accepts(honest, arithtest.Skew(r)) {
			t.Errorf("below %d: the circuit accepts other numbers", limit)
		}
	}
}
