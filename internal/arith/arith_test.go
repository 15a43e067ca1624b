package arith_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
)

var r = fr.Modulus()

func plus(n *big.Int, k int64) *big.Int { return new(big.Int).Add(n, big.NewInt(k)) }

func bit(b bool) int { return arith.Truth(b).Int().Known() }

type operands struct {
	A    arith.Int    `bits:"3"`
	B    arith.Int    `bits:"4"`
	Flag arith.Int    `bits:"1"`
	List [3]arith.Int `bits:"2"`
}

// evaluate returns the result of each operation on the operands, and then the list.
func evaluate(s arith.Scope, in operands) []arith.Int {
	in = arith.Open(s, "in", in)
	a := in.A.Sub(arith.Const(3))
	b := in.B.Sub(arith.Const(9))
	flag := in.Flag.Is(1)
	cursor := arith.Pick(in.List[:], a)
	picked := cursor.Get()
	cursor.Set(s.When(flag), arith.Const(2))
	results := []arith.Int{
		a.Mul(b),
		a.Min(b),
		a.Max(b),
		a.Less(b).Int(),
		a.AtMost(b).Int(),
		a.Mul(b).AtLeast(b).Int(),
		a.Is(-1).Int(),
		in.Flag.Is(0).Int(),
		a.Less(arith.Const(5)).Int(),
		arith.If(flag, a, b).Less(arith.Const(-4)).Int(),
		picked,
		arith.All(flag, a.Is(0), b.Less(a)).Int(),
		arith.Any(flag, a.Is(0), b.Less(a)).Int(),
	}
	return append(results, in.List[:]...)
}

// evaluateInGo is the same as evaluate, in Go's own integers.
func evaluateInGo(in operands) []int {
	a := in.A.Known() - 3
	b := in.B.Known() - 9
	flag := in.Flag.Known() == 1
	list := []int{in.List[0].Known(), in.List[1].Known(), in.List[2].Known()}
	picked := 0
	if a >= 0 && a < len(list) {
		picked = list[a]
		if flag {
			list[a] = 2
		}
	}
	chosen := b
	if flag {
		chosen = a
	}
	results := []int{
		a * b,
		min(a, b),
		max(a, b),
		bit(a < b),
		bit(a <= b),
		bit(a*b >= b),
		bit(a == -1),
		bit(!flag),
		bit(a < 5),
		bit(chosen < -4),
		picked,
		bit(flag && a == 0 && b < a),
		bit(flag || a == 0 || b < a),
	}
	return append(results, list...)
}

// Over every input, Go's integers, the native run and the circuit agree, and the
// circuit takes no other result.
func TestIntsAgree(t *testing.T) {
	claim := func(in operands, claimed []int) func(arith.Scope) {
		return func(s arith.Scope) {
			for i, result := range evaluate(s, in) {
				s.RequireEqual(result.Value(), s.Advise("", arith.Const(claimed[i]).Value()), "", "")
			}
		}
	}
	shape := claim(operands{}, evaluateInGo(operands{}))
	circuit := arithtest.Compile(t, len(arith.Run(shape).Advice), shape)
	for n := range 8 * 16 * 2 {
		in := operands{
			A:    arith.Const(n % 8),
			B:    arith.Const(n / 8 % 16),
			Flag: arith.Const(n / 8 / 16),
			List: [3]arith.Int{arith.Const(3), arith.Const(0), arith.Const(1)},
		}
		results := evaluateInGo(in)
		if trace := arith.Run(claim(in, results)); trace.Violation != nil || !circuit.Accepts(trace) {
			t.Fatalf("input %d: no agreement on %v", n, results)
		}
		falsified := n % len(results)
		results[falsified] ^= 1
		if trace := arith.Run(claim(in, results)); trace.Violation == nil || circuit.Accepts(trace) {
			t.Fatalf("input %d: result %d can be false", n, falsified)
		}
	}
}

func TestRangeCheckHasNoOtherWitness(t *testing.T) {
	circuit := arithtest.Compile(t, 1, func(s arith.Scope) { s.AdviseBits("", arith.Value{}, 3) })
	for _, n := range []int{-1, 0, 5, 7, 8, 9} {
		// Every answer from −1 to 4 for each of the two bits that the hint gives.
		accepted := 0
		for answer := range int64(36) {
			lie := arithtest.AnswerHint(func(_ *big.Int, _, bits []*big.Int) error {
				bits[0].Mod(big.NewInt(answer%6-1), r)
				bits[1].Mod(big.NewInt(answer/6-1), r)
				return nil
			})
			accepted += bit(circuit.Accepts(arithtest.Given(arith.Const(n).Value()), lie))
		}
		if accepted != bit(n >= 0 && n < 8) {
			t.Errorf("%d has %d witnesses", n, accepted)
		}
	}
}

func TestBitsBetweenSmallBounds(t *testing.T) {
	for _, bounds := range [][2]int64{{0, 1 << 5}, {0, 22}, {5, 22}, {12, 13}, {13, 51}} {
		low := bounds[0]
		limit := bounds[1]
		circuit := arithtest.Compile(t, 1, func(s arith.Scope) {
			arith.BitsBetween(s.Advise("", arith.Value{}), big.NewInt(low), big.NewInt(limit))
		})
		for v := -low - 2; v < 70; v++ {
			honest := arithtest.AnswerHint(func(field *big.Int, _, bits []*big.Int) error {
				return arith.BitsHint(field, []*big.Int{big.NewInt(low), big.NewInt(v)}, bits)
			})
			given := arithtest.Given(arith.Const(int(v)).Value())
			if got := circuit.Accepts(given, honest); got != (v >= 0 && low+v < limit) {
				t.Errorf("%d + %d in [%d, %d): got %t", low, v, low, limit, got)
			}
		}
	}
}

func TestWideNumbersHaveOneDecomposition(t *testing.T) {
	offset := new(big.Int).Rsh(r, 3)
	for _, low := range []*big.Int{new(big.Int), offset} {
		circuit := arithtest.Compile(t, 1, func(s arith.Scope) {
			arith.BitsBetween(s.Advise("", arith.Value{}), low, new(big.Int).Add(low, r))
		})
		for _, v := range []*big.Int{big.NewInt(0), big.NewInt(1), offset, plus(r, -1), new(big.Int).Sub(r, offset)} {
			given := arithtest.Given(arithtest.Value(v))
			if !circuit.Accepts(given) {
				t.Errorf("%d + %d is refused", low, v)
			}
			for _, skew := range []*big.Int{r, new(big.Int).Neg(r)} {
				if circuit.Accepts(given, arithtest.Skew(skew)) {
					t.Errorf("%d + %d has a second decomposition", low, v)
				}
			}
		}
	}
}

func TestDigitsAreTheOnlyOnes(t *testing.T) {
	digits := func(s arith.Scope, n int) []arith.Int {
		number := s.Advise("", arith.Const(n).Value())
		return s.Digits(s.Bits(number, 16, ""), 6, 2, "digit")
	}
	circuit := arithtest.Compile(t, 3, func(s arith.Scope) { digits(s, 0) })
	for _, n := range []int{0, 6, 7, 35, 36, 65535} {
		arith.Run(func(s arith.Scope) {
			if got := digits(s, n); got[0].Known() != n%6 || got[1].Known() != n/6%6 {
				t.Errorf("%d has the wrong digits", n)
			}
		})
		for guess := range 64 {
			given := arithtest.Given(arith.Const(n).Value(), arith.Const(guess%8).Value(), arith.Const(guess/8).Value())
			if got := circuit.Accepts(given); got != (guess%8 == n%6 && guess/8 == n/6%6) {
				t.Errorf("%d with the digits %d and %d: got %t", n, guess%8, guess/8, got)
			}
		}
	}
}

func TestHashesAgreeAndStayApart(t *testing.T) {
	edges := []arith.Value{{}, arith.Const(1).Value(), arith.Const(1 << 40).Value(), arithtest.Value(plus(r, -1))}
	random := rand.New(rand.NewPCG(1, 1))
	seen := map[arith.Element]bool{}
	for _, tag := range []arith.Tag{"one", "other"} {
		for arity := 1; arity <= 5; arity++ {
			circuit := arithtest.Compile(t, arity+1, func(s arith.Scope) {
				inputs := arith.Open(s, "", make([]arith.Value, arity))
				s.RequireEqual(tag.Hash(inputs...), s.Advise("", arith.Value{}), "", "")
			})
			inputs := make([]arith.Value, arity)
			ofZeros := tag.Hash(inputs...).Element()
			if seen[ofZeros] {
				t.Errorf("%d zeros under %q collide", arity, tag)
			}
			seen[ofZeros] = true
			for range 8 {
				if !circuit.Accepts(arithtest.Given(append(slices.Clone(inputs), tag.Hash(inputs...))...)) {
					t.Errorf("the hashes of %v differ", inputs)
				}
				inputs[random.IntN(arity)] = edges[random.IntN(len(edges))]
			}
		}
	}
}

func TestElementHasOneSpelling(t *testing.T) {
	var e arith.Element
	greatest := plus(r, -1)
	text := arithtest.Value(greatest).Element().String()
	if err := e.UnmarshalText([]byte(text)); err != nil || e.Big().Cmp(greatest) != 0 {
		t.Errorf("r − 1 came back as %v, %v", e, err)
	}
	if e.UnmarshalText([]byte(plus(r, 1).Text(16))) == nil {
		t.Error("1 + r was accepted")
	}
}

func TestWritesAgree(t *testing.T) {
	violation := arithtest.Judge(t, func(s arith.Scope) {
		yes := arith.Open(s, "", arith.Truth(true))
		list := []arith.Int{{}, {}}
		a := arith.Pick(list, yes.Int())
		b := arith.Pick(list, yes.Int())
		a.Set(s.When(yes), arith.Const(7))
		b.Set(s.When(yes.Not()), arith.Const(8))
		arith.If(yes, list, list)[0] = arith.Const(9)

		s.Require(list[0].Is(0), "", "If did not return a copy")
		s.Require(list[1].Is(7), "", "a write that is not enabled undid another")
		s.Require(list[1].In(list[0], arith.Const(7)), "", "7 is not among 0 and 7")
		s.Require(list[1].In(list[0]).Not(), "", "7 is among 0 alone")
	})
	if violation != nil {
		t.Error(violation.Reason)
	}
}
