package gadget

import (
	"math/big"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/rankone"
)

// The two scalar multiplications of a signature check.
//
// An addition costs 6 constraints on the Edwards curve, where it is complete,
// and 3 on the equivalent Montgomery curve B·v² = u³ + A·u² + u, where it divides
// by u₂ − u₁. If a prover could make that zero, the slope would be theirs to
// choose. So each ladder keeps its running point at k·P with k in a range, fixed
// by the step alone, in which no two operands are equal or opposite modulo the
// order ℓ ≈ 1.17·2^250. The last steps, where k nears ℓ, are Edwards additions.

type curve struct {
	api frontend.API
	rankone.Builder
}

func newCurve(s arith.Scope) curve { return curve{s.API(), s.RankOne()} }

// An edwards point is on −x² + y² = 1 + d·x²·y². gnark has a gadget for these, but
// to import it builds tables for four other curves whenever a program starts.
type edwards struct {
	x, y frontend.Variable
}

type montgomery struct {
	u, v frontend.Variable
}

// addEdwards never divides by 0, since −1 is a square and d is not.
func (c curve) addEdwards(p, q edwards) edwards {
	left := c.api.Mul(p.x, q.y)
	right := c.api.Mul(p.y, q.x)
	cross := c.api.Add(left, right)
	τ := c.api.Mul(c.api.Mul(left, right), twistededwards.GetEdwardsCurve().D)
	straight := c.api.Sub(c.api.Mul(c.api.Add(p.x, p.y), c.api.Add(q.x, q.y)), cross)
	return edwards{c.api.DivUnchecked(cross, c.api.Add(1, τ)), c.api.DivUnchecked(straight, c.api.Sub(1, τ))}
}

// double is addEdwards(p, p), with y² − x² in place of 1 + τ.
func (c curve) double(p edwards) edwards {
	xx := c.api.Mul(p.x, p.x)
	yy := c.api.Mul(p.y, p.y)
	gap := c.api.Sub(yy, xx)
	return edwards{c.api.DivUnchecked(c.api.Mul(p.x, p.y, 2), gap), c.api.DivUnchecked(c.api.Add(yy, xx), c.api.Sub(2, gap))}
}

func (c curve) subtract(p, q edwards) edwards { return c.addEdwards(p, edwards{c.api.Neg(q.x), q.y}) }

func order() *big.Int { return new(twistededwards.GetEdwardsCurve().Order) }

// montgomeryCoefficients returns A = 2(a + d)/(a − d) and B = 4/(a − d).
var montgomeryCoefficients = sync.OnceValues(func() (A, B fr.Element) {
	params := twistededwards.GetEdwardsCurve()
	B.Sub(&params.A, &params.D).Inverse(&B).Double(&B)
	A.Add(&params.A, &params.D).Mul(&A, &B)
	return A, *B.Double(&B)
})

// toMontgomery divides by 1 − y and x, which are 0 only at points of order ≤ 2.
func (c curve) toMontgomery(p edwards) montgomery {
	u := c.api.DivUnchecked(c.api.Add(1, p.y), c.api.Sub(1, p.y))
	return montgomery{u, c.api.DivUnchecked(u, p.x)}
}

// toEdwards divides by v and u + 1, which are not 0 at a point of odd order.
func (c curve) toEdwards(p montgomery) edwards {
	return edwards{c.api.DivUnchecked(p.u, p.v), c.api.DivUnchecked(c.api.Sub(p.u, 1), c.api.Add(p.u, 1))}
}

// chord returns the slope from p to q ≠ ±p, and the u of their sum.
func (c curve) chord(p, q montgomery) (λ, u frontend.Variable) {
	λ = c.api.DivUnchecked(c.api.Sub(q.v, p.v), c.api.Sub(q.u, p.u))
	return λ, c.thirdU(λ, p.u, q.u)
}

func (c curve) thirdU(λ, u1, u2 frontend.Variable) frontend.Variable {
	A, B := montgomeryCoefficients()
	return c.MulAdd(c.api.Mul(λ, B), λ, c.api.Sub(0, A, u1, u2))
}

// sumAt returns the sum whose u is known, on the line through p with slope λ.
func (c curve) sumAt(u, λ frontend.Variable, p montgomery) montgomery {
	return montgomery{u, c.MulAdd(c.api.Sub(p.u, u), λ, c.api.Neg(p.v))}
}

func (c curve) add(p, q montgomery) montgomery {
	λ, u := c.chord(p, q)
	return c.sumAt(u, λ, p)
}

// doubleAndAdd returns (p + q) + p in 5 constraints, by never computing the v of
// p + q (Eisenträger, Lauter and Montgomery, 2003).
func (c curve) doubleAndAdd(p, q montgomery) montgomery {
	λ1, u := c.chord(p, q)
	λ2 := c.api.Sub(c.api.DivUnchecked(c.api.Mul(p.v, 2), c.api.Sub(p.u, u)), λ1)
	return c.sumAt(c.thirdU(λ2, p.u, u), λ2, p)
}

// mul returns h·key, for a key of order ℓ and h read as an integer below r.
//
// From k = 2, each bit above the lowest makes k twice as much, plus or minus 1.
// Over the bits of m that ends at 2^252 + m, once an even m has had 1 taken off.
// So m is h + 4ℓ − 2^252, which has 253 bits. After j steps 2^j < k < 3·2^j, which
// is below ℓ up to j = 248.
func (c curve) mul(key Point, h arith.Value) edwards {
	const montgomerySteps = 248
	offset := new(big.Int).Lsh(order(), 2)
	offset.Sub(offset, new(big.Int).Lsh(big.NewInt(1), fr.Bits-1))
	m := arith.BitsBetween(h, offset, new(big.Int).Add(offset, fr.Modulus()))
	sign := func(bit arith.Bool) frontend.Variable { return c.api.Sub(c.api.Mul(bit.Value().Variable(), 2), 1) }

	p := edwards{key.X.Variable(), key.Y.Variable()}
	step := c.toMontgomery(p)
	running := c.toMontgomery(c.double(p))
	i := len(m) - 1
	for range montgomerySteps {
		running = c.doubleAndAdd(running, montgomery{step.u, c.api.Mul(step.v, sign(m[i]))})
		i--
	}
	sum := c.toEdwards(running)
	for ; i > 0; i-- {
		sum = c.addEdwards(c.double(sum), edwards{c.api.Mul(p.x, sign(m[i])), p.y})
	}
	odd := m[0].Value().Variable()
	return c.addEdwards(sum, edwards{c.api.Select(odd, 0, c.api.Neg(p.x)), c.api.Select(odd, 1, p.y)})
}

// mulBase returns scalar·G, and requires scalar < ℓ.
//
// Window i turns three bits d into (d + 2)·8^i·G. That is more than all earlier
// windows can sum to, and the total stays below ℓ. The last window, of two bits,
// also takes the twos away again.
func (c curve) mulBase(scalar arith.Value) edwards {
	bits := arith.BitsBetween(scalar, new(big.Int), order())
	windows := baseWindows()
	last := len(windows) - 1
	var running montgomery
	for i, window := range windows[:last] {
		u, v := c.lookUp(window, bits[3*i:3*i+3])
		if i == 0 {
			running = montgomery{u, v}
		} else {
			running = c.add(running, montgomery{u, v})
		}
	}
	x, y := c.lookUp(windows[last], bits[3*last:])
	return c.addEdwards(c.toEdwards(running), edwards{x, y})
}

// A window holds the two coordinates of a point for each digit.
type window [2][8]fr.Element

// lookUp returns a window's entry for two or three bits. Both coordinates are
// linear in b₀, b₁ and b₀·b₁, so that three bits cost three constraints.
func (c curve) lookUp(w window, bits []arith.Bool) (frontend.Variable, frontend.Variable) {
	b0 := bits[0].Value()
	b1 := bits[1].Value()
	both := bits[0].And(bits[1]).Value()
	ofFour := func(entries []fr.Element) arith.Value {
		e := func(i int) arith.Value { return arith.Element(entries[i]).Value() }
		return e(0).Add(b0.Mul(e(1).Sub(e(0)))).Add(b1.Mul(e(2).Sub(e(0)))).Add(both.Mul(e(3).Sub(e(2)).Sub(e(1)).Add(e(0))))
	}
	coordinate := func(entries [8]fr.Element) frontend.Variable {
		if len(bits) == 2 {
			return ofFour(entries[:4]).Variable()
		}
		return arith.If(bits[2], ofFour(entries[4:]), ofFour(entries[:4])).Variable()
	}
	return coordinate(w[0]), coordinate(w[1])
}

// baseWindows returns Montgomery coordinates, but Edwards ones in the last window.
var baseWindows = sync.OnceValue(func() []window {
	params := twistededwards.GetEdwardsCurve()
	windows := make([]window, params.Order.BitLen()/3+1)
	one := fr.One()
	unit := params.Base // 8^i·G
	twos := twistededwards.NewPointAffine(fr.Element{}, one)
	for i := range windows {
		var p twistededwards.PointAffine
		isLast := i == len(windows)-1
		if isLast {
			p.Neg(&twos)
		} else {
			twos.Add(&twos, p.Double(&unit))
		}
		for d := range 8 {
			u := p.X
			v := p.Y
			if !isLast {
				u.Div(u.Add(&one, &p.Y), v.Sub(&one, &p.Y))
				v.Div(&u, &p.X)
			}
			windows[i][0][d], windows[i][1][d] = u, v
			p.Add(&p, &unit)
		}
		unit.Double(unit.Double(unit.Double(&unit)))
	}
	return windows
})
