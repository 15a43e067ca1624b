package lift

import (
	"math/big"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
)

// These tests check what docs/lift.md says of the curve.

// additions is how many the Miller loop makes.
const additions = 36

func TestDigitsSpellTheLoop(t *testing.T) {
	c := curve()
	a0 := new(big.Int)
	a1 := new(big.Int)
	present := 0
	for place, d := range c.digits {
		term := times(big.NewInt(int64(d.sign)), powerOfTwo(place))
		if d.isOfA1 {
			a1.Add(a1, term)
		} else {
			a0.Add(a0, term)
		}
		if d.sign != 0 {
			present++
		}
		if d.sign < -1 || d.sign > 1 {
			t.Errorf("place %d has the digit %d", place, d.sign)
		}
	}
	// Two digits in one place would both be counted in a1.
	if a0.Cmp(c.a0) != 0 || a1.Cmp(c.a1) != 0 {
		t.Error("the digits overlap")
	}
	// The first digit starts the walk, and the last is not added.
	if c.digits[Steps].sign == 0 || c.digits[0].sign == 0 || present-2 != additions {
		t.Errorf("the loop has %d digits", present)
	}
}

func TestKernelOfTheWalk(t *testing.T) {
	c := curve()
	r := fr.Modulus()
	if modR(plus(minus(times(c.lambda, c.lambda), c.lambda), big.NewInt(1))).Sign() != 0 {
		t.Error("λ is no primitive sixth root of unity")
	}
	// As σ² = σ − 1, this is the degree of a₀ + a₁·σ.
	if norm := plus(times(c.a0, plus(c.a0, c.a1)), times(c.a1, c.a1)); norm.Cmp(times(big.NewInt(3), r)) != 0 {
		t.Errorf("the map has degree %v", norm)
	}
	// σ negates the points with x = 0, which have order 3.
	if new(big.Int).Mod(minus(c.a0, c.a1), big.NewInt(3)).Sign() != 0 {
		t.Error("the points with x = 0 are not in the kernel")
	}
	if big.Jacobi(big.NewInt(-1), fp.Modulus()) != -1 {
		t.Error("the curve has points with x = 0")
	}
}

func TestResidueExists(t *testing.T) {
	p := fp.Modulus()
	loop := plus(curve().a0, times(curve().a1, p))
	order := plus(times(p, times(p, p)), big.NewInt(1))
	rest, remainder := new(big.Int).DivMod(order, fr.Modulus(), new(big.Int))
	if modR(loop).Sign() != 0 || remainder.Sign() != 0 {
		t.Error("r does not divide both Λ and p³ + 1")
	}
	if gcd := new(big.Int).GCD(nil, nil, loop, rest); gcd.Cmp(big.NewInt(1)) != 0 {
		t.Errorf("Λ and (p³ + 1)/r share %v", gcd)
	}
}

// The Frobenius map π has the eigenvalues 1 on G1 and p on G2. Each lifts to a root of X² − t·X + p modulo r².
// The Tate pairing of a point is the Weil pairing to the power (π⁶ − 1)/r, and swapping the Weil pairing's
// arguments inverts it.
func TestTwistedOverAte(t *testing.T) {
	p := fp.Modulus()
	r := fr.Modulus()
	rSquared := times(r, r)
	one := big.NewInt(1)
	cofactor, _ := new(big.Int).SetString(theCurve.cofactor, 10)
	trace := minus(plus(p, one), times(cofactor, r))

	// One step of Newton's method takes the root 1 from r to r².
	slope := new(big.Int).ModInverse(minus(big.NewInt(2), trace), rSquared)
	onG1 := minus(one, times(plus(minus(one, trace), p), slope))
	onG2 := minus(trace, onG1)
	if new(big.Int).Mod(minus(times(onG1, onG2), p), rSquared).Sign() != 0 {
		t.Fatal("the test's eigenvalues are wrong")
	}
	power := func(eigenvalue *big.Int) *big.Int {
		sixth := new(big.Int).Exp(eigenvalue, big.NewInt(degree), rSquared)
		return sixth.Div(minus(sixth, one), r)
	}
	if k := overR(new(big.Int).Neg(power(onG2)), power(onG1)); k.String() != twistedOverAte {
		t.Errorf("k is %v", k)
	}
}
