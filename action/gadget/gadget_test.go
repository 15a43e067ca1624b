package gadget

import (
	"bytes"
	"encoding/hex"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/twistededwards/eddsa"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/arith/arithtest"
)

var params = twistededwards.GetEdwardsCurve()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func plus(n *big.Int, k int64) *big.Int { return new(big.Int).Add(n, big.NewInt(k)) }

func coordinates(p twistededwards.PointAffine) Point {
	return Point{arith.Element(p.X).Value(), arith.Element(p.Y).Value()}
}

func times(p twistededwards.PointAffine, k *big.Int) (product twistededwards.PointAffine) {
	return *product.ScalarMultiplication(&p, k)
}

// edgeScalars make every run of digits, and pass each multiple of the order.
func edgeScalars() []*big.Int {
	scalars := []*big.Int{big.NewInt(0), big.NewInt(1), big.NewInt(2), plus(fr.Modulus(), -1)}
	for k := range int64(4) {
		multiple := new(big.Int).Mul(&params.Order, big.NewInt(k+1))
		for d := range int64(5) {
			scalars = append(scalars, plus(multiple, d-2))
		}
	}
	for _, n := range []uint{3, 248, 249, 250, 252} {
		power := new(big.Int).Lsh(big.NewInt(1), n)
		scalars = append(scalars, power, plus(power, -1), new(big.Int).Div(power, big.NewInt(3)))
	}
	return scalars
}

func TestLaddersOnEdgeScalars(t *testing.T) {
	key := times(params.Base, big.NewInt(12345))
	for name, ladder := range map[string]struct {
		point twistededwards.PointAffine
		limit *big.Int
	}{"fixed": {params.Base, &params.Order}, "variable": {key, fr.Modulus()}} {
		circuit := arithtest.Compile(t, 5, func(s arith.Scope) {
			scalar := s.Advise("", arith.Value{})
			key := arith.Open(s, "", Point{})
			want := arith.Open(s, "", Point{})
			got := newCurve(s).mul(key, scalar)
			if name == "fixed" {
				got = newCurve(s).mulBase(scalar)
			}
			s.RequireEqual(s.Wire(got.x), want.X, "", "")
			s.RequireEqual(s.Wire(got.y), want.Y, "", "")
		})
		for _, k := range edgeScalars() {
			k.Mod(k, fr.Modulus())
			given := func(k, multiple *big.Int) *arith.Trace {
				base := coordinates(key)
				product := coordinates(times(ladder.point, multiple))
				return arithtest.Given(arithtest.Value(k), base.X, base.Y, product.X, product.Y)
			}
			if got := circuit.Accepts(given(k, k)); got != (k.Cmp(ladder.limit) < 0) {
				t.Errorf("%s base, scalar %d: got %t", name, k, got)
			}
			// The bits of k + r would give another point.
			if circuit.Accepts(given(k, plus(k, 1))) || circuit.Accepts(given(k, new(big.Int).Add(k, fr.Modulus())), arithtest.Skew(fr.Modulus())) {
				t.Errorf("%s base, scalar %d: a wrong product is accepted", name, k)
			}
		}
	}
}

type signing struct {
	Enabled        arith.Bool
	Key            Point
	State, History arith.Value
}

func (in signing) check(signature action.Signature) func(arith.Scope) {
	return func(s arith.Scope) {
		in := arith.Open(s, "", in)
		s = s.When(in.Enabled)
		OpenSignature(s, "signature", signature).Require(s, in.Key, in.State, in.History)
	}
}

func TestSignaturesAgree(t *testing.T) {
	circuit := arithtest.Compile(t, 8, signing{}.check(action.Signature{}))
	random := rand.NewChaCha8([32]byte{1})
	edges := []arith.Value{{}, arith.Const(1).Value(), arith.Const(1 << 50).Value(), arith.Const(-1).Value()}
	for i := range len(edges) * len(edges) {
		var seed [32]byte
		must(random.Read(seed[:]))
		key := must(action.GenerateKey(bytes.NewReader(seed[:])))
		raw := must(eddsa.GenerateKey(bytes.NewReader(seed[:])))
		in := signing{arith.Truth(true), must(PointOf(key.Public())), edges[i%4], edges[i/4]}
		signature := must(key.Sign(action.Message{State: in.State.Element(), History: in.History.Element()}))
		judge := func(what string, in signing, signature action.Signature, want bool) {
			trace := arith.Run(in.check(signature))
			if native, inCircuit := trace.Violation == nil, circuit.Accepts(trace); native != want || inCircuit != want {
				t.Errorf("%s: natively %t, in the circuit %t", what, native, inCircuit)
			}
		}
		judge("honest", in, signature, true)
		judge("none", in, action.Signature{}, false)
		judge("another key", signing{in.Enabled, must(PointOf(must(action.GenerateKey(random)).Public())), in.State, in.History}, signature, false)
		judge("another state", signing{in.Enabled, in.Key, in.State.Add(edges[1]), in.History}, signature, false)
		judge("another history", signing{in.Enabled, in.Key, in.State, in.History.Add(edges[1])}, signature, false)
		judge("none, where none is due", signing{Key: in.Key}, action.Signature{}, true)
		judge("one where none is due", signing{arith.Truth(false), in.Key, in.State, in.History}, signature, false)

		longer := signature
		new(big.Int).Add(new(big.Int).SetBytes(signature[32:]), &params.Order).FillBytes(longer[32:])
		judge("S + ℓ", in, longer, false)
		judge("R with torsion", in, signWithTorsion(raw, action.Message{State: in.State.Element(), History: in.History.Element()}), false)
	}
}

// signWithTorsion adds the point of order 2 to R, which only the cofactor hides.
func signWithTorsion(key *eddsa.PrivateKey, m action.Message) (signature action.Signature) {
	nonce := big.NewInt(77)
	a := key.PublicKey.A
	r := times(params.Base, nonce)
	r.X.Neg(&r.X)
	r.Y.Neg(&r.Y)
	h := arith.Tag(action.ChallengeTag).Hash(coordinates(r).X, coordinates(r).Y, coordinates(a).X, coordinates(a).Y, m.State.Value(), m.History.Value()).Element().Big()
	h.Mul(h, new(big.Int).SetBytes(key.Bytes()[32:64])).Add(h, nonce).Mod(h, &params.Order).FillBytes(signature[32:])
	copy(signature[:], r.Marshal())
	return signature
}

func TestOnlyKeysOfPrimeOrderAreKeys(t *testing.T) {
	good := times(params.Base, big.NewInt(5))
	var minusOne, i, zero fr.Element
	i.Sqrt(minusOne.SetInt64(-1))
	order2 := twistededwards.NewPointAffine(zero, minusOne)
	order4 := twistededwards.NewPointAffine(i, zero)
	mixed := new(twistededwards.PointAffine).Add(&good, &order2)
	for name, p := range map[string]twistededwards.PointAffine{"the identity": times(good, &params.Order), "order 2": order2, "order 4": order4, "order 2ℓ": *mixed} {
		if _, err := PointOf(p.Bytes()); err == nil || !p.IsOnCurve() {
			t.Errorf("%s is accepted, or is no point", name)
		}
	}
	// The same point, with r added to its little-endian y.
	key := action.PublicKey(good.Bytes())
	respelled := action.PublicKey(new(big.Int).Add(arith.Element(good.Y).Big(), fr.Modulus()).FillBytes(make([]byte, 32)))
	slices.Reverse(respelled[:])
	respelled[31] |= key[31] & 0x80
	if _, err := PointOf(key); err != nil {
		t.Error(err)
	}
	if _, err := PointOf(respelled); err == nil {
		t.Error("a key has two spellings")
	}
}

func TestAnyGnarkCryptoClientCanSign(t *testing.T) {
	theirs := must(eddsa.GenerateKey(bytes.NewReader(make([]byte, 32))))
	m := action.Message{History: arith.Const(-1).Value().Element()}
	signature := action.Signature(must(theirs.Sign(m.Bytes(), action.NewHasher())))
	if !must(PointOf(action.PublicKey(theirs.PublicKey.Bytes()))).Verify(m, signature) {
		t.Error("the signature is refused")
	}
	if _, err := action.NewHasher().Write(must(hex.DecodeString(fr.Modulus().Text(16)))); err == nil {
		t.Error("r is hashed as 0")
	}
}

func roll(s arith.Scope, match, nonce, first, second int) (dice [3]int) {
	advise := func(n int) arith.Value { return s.Advise("", arith.Const(n).Value()) }
	for i, die := range Roll(s, advise(match), arith.Const(nonce), Reveal{Secret: advise(first)}, Reveal{Secret: advise(second)}, 3) {
		dice[i] = int(die.Value().Element().Big().Int64())
	}
	return dice
}

func TestDiceAreFairInEachInput(t *testing.T) {
	const rolls = 216 * 20
	for input := range 4 {
		counts := map[[3]int]float64{}
		for n := range rolls {
			var in [4]int
			in[input] = n
			arith.Run(func(s arith.Scope) { counts[roll(s, in[0], in[1], in[2], in[3])]++ })
		}
		chiSquare := 0.0
		for outcome := range 216 {
			gap := counts[[3]int{outcome%6 + 1, outcome/6%6 + 1, outcome/36 + 1}] - rolls/216
			chiSquare += gap * gap / (rolls / 216)
		}
		// With 215 degrees of freedom, fair dice pass 300 once in ten thousand.
		if chiSquare > 300 || len(counts) > 216 {
			t.Errorf("input %d: χ² is %.0f over %d outcomes", input, chiSquare, len(counts))
		}
	}
}

func TestDiceCannotComeFromASecondDecomposition(t *testing.T) {
	circuit := arithtest.Compile(t, 6, func(s arith.Scope) { roll(s, 0, 1, 0, 0) })
	tried := 0
	for secret := range 10 {
		trace := arith.Run(func(s arith.Scope) { roll(s, 0, 1, secret, 0) })
		if !circuit.Accepts(trace) {
			t.Fatal("an honest roll is refused")
		}
		one := arith.Const(1).Value()
		other := rollTag.Hash(arith.Value{}, one, arith.Const(secret).Value(), arith.Value{}).Element().Big()
		if other.Add(other, fr.Modulus()).BitLen() > fr.Bits {
			continue
		}
		other.Mod(other, new(big.Int).Lsh(big.NewInt(1), 128))
		for i := range 3 {
			_, digit := other.QuoRem(other, big.NewInt(6), new(big.Int))
			trace.Advice[3+i].Value = arithtest.Value(digit).Element()
		}
		tried++
		if circuit.Accepts(trace, arithtest.Skew(fr.Modulus())) {
			t.Error("the hash plus r gives another roll")
		}
	}
	if tried == 0 {
		t.Error("no hash had a second decomposition")
	}
}
