package snark

import (
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/backend"
)

var curves = []ecc.ID{ecc.BLS12_377, ecc.BW6_761}

// usual is the back end of the tests that are not about back ends.
var usual = must(backend.Choose(""))

var forms = []Form{Lagrange, Standard}

func onEachCurve(t *testing.T, test func(t *testing.T, curve ecc.ID)) {
	for _, curve := range curves {
		t.Run(curve.String(), func(t *testing.T) { test(t, curve) })
	}
}

// onEachCurveUnlessShort is [onEachCurve] for a slow test. A short run has only the quicker curve.
func onEachCurveUnlessShort(t *testing.T, test func(t *testing.T, curve ecc.ID)) {
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		if testing.Short() && curve == ecc.BW6_761 {
			t.Skip("this takes seconds on the folds' curve")
		}
		test(t, curve)
	})
}

// chain proves that End is Start after some rounds of x → x² + Step, for a secret
// Step. With Bits set it also bounds Step, which brings in hints and wires that
// are 0 or 1.
type chain struct {
	Start, End   frontend.Variable `gnark:",public"`
	Step         frontend.Variable
	Rounds, Bits int `gnark:"-"`
}

func (c *chain) Define(api frontend.API) error {
	if c.Bits > 0 {
		api.ToBinary(c.Step, c.Bits)
	}
	x := c.Start
	for range c.Rounds {
		x = api.Add(api.Mul(x, x), c.Step)
	}
	api.AssertIsEqual(x, c.End)
	return nil
}

// solved returns an assignment that satisfies the circuit.
func (c chain) solved(curve ecc.ID, start, step *big.Int) *chain {
	x := new(big.Int).Set(start)
	for range c.Rounds {
		x.Mul(x, x)
		x.Add(x, step)
		x.Mod(x, curve.ScalarField())
	}
	c.Start = start
	c.Step = step
	c.End = x
	return &c
}

var smallChain = chain{Rounds: 9, Bits: 8}

// A fixture is a circuit with fresh keys and one solution.
type fixture struct {
	circuit      *Circuit
	pk           *ProvingKey
	vk           groth16.VerifyingKey
	prover       *Prover
	full, public witness.Witness
}

func newFixture(t testing.TB, curve ecc.ID, circuit, assignment frontend.Circuit) *fixture {
	t.Helper()
	f := &fixture{circuit: must(Compile(curve, circuit))}
	f.setUp(t, usual, Lagrange)
	f.assign(assignment)
	return f
}

// setUp replaces the keys and the prover.
func (f *fixture) setUp(t testing.TB, on *backend.Backend, form Form) *fixture {
	t.Helper()
	var err error
	f.pk, f.vk, err = Setup(t.Context(), f.circuit, on, SetupOptions{Form: form})
	check(t, err)
	f.prover = must(NewProver(f.circuit, f.pk, f.vk, on))
	return f
}

func chainFixture(t testing.TB, curve ecc.ID, shape chain) *fixture {
	t.Helper()
	return newFixture(t, curve, &shape, shape.solved(curve, big.NewInt(3), big.NewInt(5)))
}

func (f *fixture) assign(assignment frontend.Circuit) {
	f.full = must(frontend.NewWitness(assignment, f.circuit.curve.ScalarField()))
	f.public = must(f.full.Public())
}

func (f *fixture) prove(t testing.TB) groth16.Proof {
	t.Helper()
	proof, err := f.prover.Prove(t.Context(), f.full, Options{})
	check(t, err)
	return proof
}

// verify requires that gnark's verifier accepts a proof of the fixture's solution.
func (f *fixture) verify(t testing.TB, proof groth16.Proof) {
	t.Helper()
	check(t, groth16.Verify(proof, f.vk, f.public))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err, kind error, mention string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), mention) {
		t.Errorf("got error %q, want %q mentioning %q", err, kind, mention)
	}
}
