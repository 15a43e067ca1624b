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

func times(p twistededwards.PointAffine, k *big.Int) (product twistededwards.PointAffine) {
	return *product.ScalarMultiplication(&p, k)
}

// edgeScalars have long runs of each digit, or lie near a multiple of the order.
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

// A multiplication is one of the two in a signature check.
type multiplication struct {
	point   twistededwards.PointAffine
	limit   *big.Int // of the scalars that it accepts
	product func(c curve, key Point, scalar arith.Value) edwards
}

func TestMultiplicationsOnEdgeScalars(t *testing.T) {
	key := times(params.Base, big.NewInt(12345))
	mulBase := func(c curve, _ Point, scalar arith.Value) edwards { return c.mulBase(scalar) }
	for name, m := range map[string]multiplication{
		"fixed":    {point: params.Base, limit: &params.Order, product: mulBase},
		"variable": {point: key, limit: fr.Modulus(), product: curve.mul},
	} {
		// The advice is the scalar, the key and the claimed product.
		circuit := arithtest.Compile(t, 5, func(s arith.Scope) {
			scalar := s.Advise("", arith.Value{})
			key := arith.Open(s, "", Point{})
			want := arith.Open(s, "", Point{})
			got := m.product(newCurve(s), key, scalar)
			s.RequireEqual(s.Wire(got.x), want.X, "", "")
			s.RequireEqual(s.Wire(got.y), want.Y, "", "")
		})
		claim := func(k, multiple *big.Int) *arith.Trace {
			base := coordinates(m.point)
			product := coordinates(times(m.point, multiple))
			return arithtest.Given(arithtest.Value(k), base.X, base.Y, product.X, product.Y)
		}
		for _, k := range edgeScalars() {
			k.Mod(k, fr.Modulus())
			if got := circuit.Accepts(claim(k, k)); got != (k.Cmp(m.limit) < 0) {
				t.Errorf("%s base, scalar %d: got %t", name, k, got)
			}
			if circuit.Accepts(claim(k, plus(k, 1))) {
				t.Errorf("%s base, scalar %d: a wrong product is accepted", name, k)
			}
			wrapped := new(big.Int).Add(k, fr.Modulus())
			if circuit.Accepts(claim(k, wrapped), arithtest.Skew(fr.Modulus())) {
				t.Errorf("%s base, scalar %d: the bits of k + r are accepted", name, k)
			}
		}
	}
}

// A signing is all that a signature check takes, but for the signature.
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
		honest := signing{
			Enabled: arith.Truth(true),
			Key:     must(PointOf(key.Public())),
			State:   edges[i%len(edges)],
			History: edges[i/len(edges)],
		}
		message := action.Message{State: honest.State.Element(), History: honest.History.Element()}
		signature := must(key.Sign(message))
		judge := func(what string, in signing, signature action.Signature, want bool) {
			trace := arith.Run(in.check(signature))
			native := trace.Violation == nil
			inCircuit := circuit.Accepts(trace)
			if native != want || inCircuit != want {
				t.Errorf("%s: natively %t, in the circuit %t", what, native, inCircuit)
			}
		}
		judge("honest", honest, signature, true)
		judge("none", honest, action.Signature{}, false)
		judge("S + ℓ", honest, withOrderAdded(signature), false)
		judge("R with torsion", honest, signWithTorsion(raw, message), false)
		judge("none, where none is due", signing{Key: honest.Key}, action.Signature{}, true)

		otherKey := must(PointOf(must(action.GenerateKey(random)).Public()))
		one := arith.Const(1).Value()
		for what, change := range map[string]func(*signing){
			"another key":           func(in *signing) { in.Key = otherKey },
			"another state":         func(in *signing) { in.State = in.State.Add(one) },
			"another history":       func(in *signing) { in.History = in.History.Add(one) },
			"one where none is due": func(in *signing) { in.Enabled = arith.Truth(false) },
		} {
			changed := honest
			change(&changed)
			judge(what, changed, signature, false)
		}
	}
}

// withOrderAdded returns a signature whose S is the same modulo ℓ.
func withOrderAdded(signature action.Signature) action.Signature {
	s := new(big.Int).SetBytes(signature[pointBytes:])
	s.Add(s, &params.Order)
	s.FillBytes(signature[pointBytes:])
	return signature
}

// signWithTorsion adds the point of order 2 to R, which only the cofactor hides.
func signWithTorsion(key *eddsa.PrivateKey, m action.Message) action.Signature {
	nonce := big.NewInt(77)
	r := times(params.Base, nonce)
	r.X.Neg(&r.X)
	r.Y.Neg(&r.Y)
	R := coordinates(r)
	A := coordinates(key.PublicKey.A)
	h := arith.Tag(action.ChallengeTag).Hash(R.X, R.Y, A.X, A.Y, m.State.Value(), m.History.Value())

	// S = nonce + h·secret, where the secret scalar follows the public key in its encoding.
	s := new(big.Int).SetBytes(key.Bytes()[pointBytes:][:fr.Bytes])
	s.Mul(s, h.Element().Big())
	s.Add(s, nonce)
	s.Mod(s, &params.Order)

	var signature action.Signature
	copy(signature[:], r.Marshal())
	s.FillBytes(signature[pointBytes:])
	return signature
}

func TestOnlyKeysOfPrimeOrderAreKeys(t *testing.T) {
	good := times(params.Base, big.NewInt(5))
	var minusOne, i, zero fr.Element
	minusOne.SetInt64(-1)
	i.Sqrt(&minusOne)
	order2 := twistededwards.NewPointAffine(zero, minusOne)
	order4 := twistededwards.NewPointAffine(i, zero)
	mixed := new(twistededwards.PointAffine).Add(&good, &order2)
	for name, p := range map[string]twistededwards.PointAffine{
		"the identity": times(good, &params.Order),
		"order 2":      order2,
		"order 4":      order4,
		"order 2ℓ":     *mixed,
	} {
		if _, err := PointOf(p.Bytes()); err == nil || !p.IsOnCurve() {
			t.Errorf("%s is accepted, or is no point", name)
		}
	}
	// The same point, with r added to its little-endian y.
	key := action.PublicKey(good.Bytes())
	var respelled action.PublicKey
	y := new(big.Int).Add(arith.Element(good.Y).Big(), fr.Modulus())
	y.FillBytes(respelled[:])
	slices.Reverse(respelled[:])
	respelled[31] |= key[31] & 0x80 // the sign of x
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

// roll returns three dice. It takes the match and the two secrets as advice, in that order.
func roll(s arith.Scope, match, nonce, first, second int) [3]int {
	advise := func(n int) arith.Value { return s.Advise("", arith.Const(n).Value()) }
	matchID := advise(match)
	actor := Reveal{Secret: advise(first)}
	other := Reveal{Secret: advise(second)}
	var dice [3]int
	for i, die := range Dice(s, Roll(matchID, arith.Const(nonce), actor, other), len(dice)) {
		dice[i] = int(die.Value().Element().Big().Int64())
	}
	return dice
}

func TestDiceAreFairInEachInput(t *testing.T) {
	if testing.Short() {
		t.Skip("it rolls thousands of times")
	}
	const (
		outcomes = dieSides * dieSides * dieSides
		expected = 20 // of each outcome
	)
	for input := range 4 {
		counts := map[[3]int]float64{}
		for n := range outcomes * expected {
			var in [4]int
			in[input] = n
			arith.Run(func(s arith.Scope) { counts[roll(s, in[0], in[1], in[2], in[3])]++ })
		}
		chiSquare := 0.0
		for outcome := range outcomes {
			gap := counts[[3]int{outcome%6 + 1, outcome/6%6 + 1, outcome/36 + 1}] - expected
			chiSquare += gap * gap / expected
		}
		// With 215 degrees of freedom, fair dice pass 300 once in ten thousand.
		if chiSquare > 300 || len(counts) > outcomes {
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
		other.Add(other, fr.Modulus())
		if other.BitLen() > fr.Bits {
			continue
		}
		other.Mod(other, new(big.Int).Lsh(big.NewInt(1), rollBits))
		for i := range 3 {
			digit := new(big.Int)
			other.QuoRem(other, big.NewInt(dieSides), digit)
			trace.Advice[3+i].Value = arithtest.Value(digit).Element() // after the match and the secrets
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
