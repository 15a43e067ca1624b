package gadget

import (
	"math/big"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/arith"
)

// This file has the two scalar multiplications of a signature check. Both use the cheap
// Montgomery addition, which is sound only for points that are neither equal nor
// opposite. So each keeps its running multiple in a range that rules this out for every
// scalar, and changes to Edwards additions before that range reaches the order ℓ.

// montgomerySteps is the greatest j with 3·2^j < ℓ.
const montgomerySteps = 248

// mul returns h·key, for a key of order ℓ and h read as an integer below r.
//
// The running point is k·key, and starts with k = 2. It goes down the 253 bits of a
// number m, and each bit but the lowest turns k into 2k + 1 if it is set, and 2k − 1 if
// not. One is then taken off if m is even, which leaves k = 2^252 + m. With
// m = h + 4ℓ − 2^252, that is h + 4ℓ, and so the result is h·key.
//
// Whatever the bits, after j steps 2^j < k < 3·2^j. In the Montgomery steps both k and
// 2k ± 1 therefore lie strictly between 1 and ℓ − 1. So k·key is not ±key, and
// (k ± 1)·key is not ±k·key, which is what doubleAndAdd needs.
func (c curve) mul(key Point, h arith.Value) edwards {
	offset := new(big.Int).Lsh(order(), 2)
	offset.Sub(offset, new(big.Int).Lsh(big.NewInt(1), fr.Bits-1))
	// The range leaves h one set of bits. Those of h + r would give another point.
	m := arith.BitsBetween(h, offset, new(big.Int).Add(offset, fr.Modulus()))

	p := edwards{key.X.Variable(), key.Y.Variable()}
	step := c.toMontgomery(p)
	running := c.toMontgomery(c.double(p))
	lastMontgomery := len(m) - montgomerySteps
	for i := len(m) - 1; i >= lastMontgomery; i-- {
		signedStep := montgomery{step.u, c.negateUnless(m[i], step.v)}
		running = c.doubleAndAdd(running, signedStep)
	}

	sum := c.toEdwards(running)
	for i := lastMontgomery - 1; i > 0; i-- {
		doubled := c.double(sum)
		signedStep := edwards{c.negateUnless(m[i], p.x), p.y}
		sum = c.addEdwards(doubled, signedStep)
	}

	// The correction is the identity, (0, 1), if m is odd, and −key if it is even.
	isOdd := m[0].Value().Variable()
	correction := edwards{x: c.api.Select(isOdd, 0, c.api.Neg(p.x)), y: c.api.Select(isOdd, 1, p.y)}
	return c.addEdwards(sum, correction)
}

// negateUnless returns x if the bit is set, and −x if not.
func (c curve) negateUnless(bit arith.Bool, x frontend.Variable) frontend.Variable {
	sign := c.api.Sub(c.api.Mul(bit.Value().Variable(), 2), 1)
	return c.api.Mul(x, sign)
}

// mulBase returns scalar·G. It requires scalar < ℓ, as the native verifier does.
//
// Window i turns a digit d of three bits into (d + 2)·8^i·G. Whatever the digits, the
// earlier windows sum to a positive multiple below 2·8^i, which is less than this one.
// The total stays below 2^250, and so below ℓ. No two points that are added are
// therefore equal or opposite. The last window, of two bits, also takes all the added
// twos away again, and is added in Edwards form.
func (c curve) mulBase(scalar arith.Value) edwards {
	bits := arith.BitsBetween(scalar, new(big.Int), order())
	windows := baseWindows()
	last := len(windows) - 1

	u, v := windows[0].lookUp(bits[:windowBits])
	running := montgomery{u, v}
	for i := 1; i < last; i++ {
		u, v := windows[i].lookUp(bits[i*windowBits:][:windowBits])
		running = c.add(running, montgomery{u, v})
	}
	x, y := windows[last].lookUp(bits[last*windowBits:])
	return c.addEdwards(c.toEdwards(running), edwards{x, y})
}

const (
	windowBits   = 3
	windowDigits = 1 << windowBits
)

// A window holds the two coordinates of a point for each digit.
type window struct {
	first, second [windowDigits]arith.Value
}

// lookUp returns a window's entry for two or three bits. Both coordinates are
// linear in b₀, b₁ and b₀·b₁, so that three bits cost three constraints.
func (w *window) lookUp(bits []arith.Bool) (first, second frontend.Variable) {
	b0 := bits[0].Value()
	b1 := bits[1].Value()
	both := bits[0].And(bits[1]).Value()
	oneOfFour := func(e []arith.Value) arith.Value {
		ifB0 := e[1].Sub(e[0])
		ifB1 := e[2].Sub(e[0])
		ifBoth := e[3].Sub(e[2]).Sub(ifB0)
		return e[0].Add(b0.Mul(ifB0)).Add(b1.Mul(ifB1)).Add(both.Mul(ifBoth))
	}
	coordinate := func(entries []arith.Value) frontend.Variable {
		lower := oneOfFour(entries[:4])
		if len(bits) < windowBits {
			return lower.Variable()
		}
		upper := oneOfFour(entries[4:])
		return arith.If(bits[2], upper, lower).Variable()
	}
	return coordinate(w.first[:]), coordinate(w.second[:])
}

// baseWindows returns the windows of [curve.mulBase]. They hold Montgomery
// coordinates, except that the last holds Edwards ones.
var baseWindows = sync.OnceValue(func() []window {
	params := twistededwards.GetEdwardsCurve()
	windows := make([]window, params.Order.BitLen()/windowBits+1)
	last := len(windows) - 1

	unit := params.Base                                           // 8^i·G
	twos := twistededwards.NewPointAffine(fr.Element{}, fr.One()) // the sum of each 2·8^i·G so far
	for i := range last {
		var two twistededwards.PointAffine
		two.Double(&unit)
		twos.Add(&twos, &two)
		windows[i] = newWindow(two, unit, montgomeryCoordinates)
		for range windowBits {
			unit.Double(&unit)
		}
	}
	twos.Neg(&twos)
	windows[last] = newWindow(twos, unit, edwardsCoordinates)
	return windows
})

// A curveForm gives a point's coordinates in one form of the curve.
type curveForm func(twistededwards.PointAffine) (first, second fr.Element)

// newWindow returns the window that has start + d·unit for each digit d.
func newWindow(start, unit twistededwards.PointAffine, coordinates curveForm) window {
	var w window
	p := start
	for d := range windowDigits {
		first, second := coordinates(p)
		w.first[d] = arith.Element(first).Value()
		w.second[d] = arith.Element(second).Value()
		p.Add(&p, &unit)
	}
	return w
}

func edwardsCoordinates(p twistededwards.PointAffine) (x, y fr.Element) { return p.X, p.Y }

// montgomeryCoordinates returns u = (1 + y)/(1 − y) and v = u/x.
func montgomeryCoordinates(p twistededwards.PointAffine) (u, v fr.Element) {
	one := fr.One()
	var numerator, denominator fr.Element
	numerator.Add(&one, &p.Y)
	denominator.Sub(&one, &p.Y)
	u.Div(&numerator, &denominator)
	v.Div(&u, &p.X)
	return u, v
}
