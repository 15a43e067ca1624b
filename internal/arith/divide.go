package arith

import (
	"math/big"
	"math/bits"
)

// DivisionHint gives the quotient and the remainder of a number by a positive one. It is
// exported for tests that falsify it.
//
// Its full name is part of every circuit that divides, so it cannot be moved or renamed.
func DivisionHint(field *big.Int, operands, results []*big.Int) error {
	dividend := new(big.Int).Set(operands[0])
	if dividend.Cmp(new(big.Int).Rsh(field, 1)) > 0 {
		dividend.Sub(dividend, field)
	}
	// Only an unsatisfiable witness has a divisor of 0, and the constraints refuse that.
	if operands[1].Sign() != 0 {
		results[0].DivMod(dividend, operands[1], results[1])
		results[0].Mod(results[0], field)
	}
	return nil
}

// DivMod returns q and r such that n = q·m + r and 0 ≤ r < |m|. If m is 0, both are 0.
func (n Int) DivMod(m Int) (q, r Int) {
	if m.low > 0 {
		return n.divideByPositive(m)
	}
	isZero := m.Is(0)
	magnitude := m.Abs()
	divisor := Int{value: magnitude.value.Add(isZero.value), low: 1, high: max(1, magnitude.high)}
	q, r = n.divideByPositive(divisor) // a division by 1 leaves r at 0
	q = If(m.Less(Const(0)), q.Neg(), q)
	return If(isZero, Const(0), q), r
}

func (n Int) divideByPositive(m Int) (q, r Int) {
	q.low = min(floorDivide(n.low, m.low), floorDivide(n.low, m.high))
	q.high = max(floorDivide(n.high, m.low), floorDivide(n.high, m.high))
	r.high = m.high - 1

	c := circuitOf(n.value, m.value)
	if c == nil {
		divisor := max(1, m.Known()) // it is less only in a run that has already failed
		quotient := int(floorDivide(int64(n.Known()), int64(divisor)))
		q.value = Const(quotient).value
		r.value = Const(n.Known() - quotient*divisor).value
		return q, r
	}
	wires, err := c.api.Compiler().NewHint(DivisionHint, 2, n.value.Variable(), m.value.Variable())
	must(err)
	q.value = c.value(wires[0])
	r.value = c.value(wires[1])

	// The prover chose both. These range checks give 0 ≤ r < m, and |q| < 2^64. The two
	// sides of q·m = n − r are then far below the modulus, so they are equal as integers,
	// and only the true quotient and remainder make them so.
	split(r.value, widthOf(r.high))
	if !m.isPowerOfTwo() {
		split(m.Sub(Const(1)).value.Sub(r.value), widthOf(r.high))
	}
	split(q.value.Sub(Const(int(q.low)).value), widthOf(q.high-q.low))
	c.AssertProduct(q.value.Variable(), m.value.Variable(), n.value.Sub(r.value).Variable())
	return q, r
}

// isPowerOfTwo reports whether n is one and the same power of two, from 2 up, for every witness.
func (n Int) isPowerOfTwo() bool {
	return n.low == n.high && n.low > 1 && bits.OnesCount64(uint64(n.low)) == 1
}

// floorDivide returns a/b rounded down, for b > 0.
func floorDivide(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}
