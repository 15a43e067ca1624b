package snark

import (
	"bytes"
	"context"
	"io"
	"math/big"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/backend"
)

func TestGnarkAgreesWithOurSetupAndProver(t *testing.T) {
	onEachCurveUnlessShort(t, func(t *testing.T, curve ecc.ID) {
		// A chain has one constraint more than it has rounds, so these lie at and
		// around full domains, from the smallest.
		for _, shape := range []chain{{}, {Rounds: 1}, {Rounds: 6}, {Rounds: 7}, {Rounds: 8}, {Rounds: 30, Bits: 20}} {
			f := chainFixture(t, curve, shape)
			f.verify(t, f.prove(t))
			_, err := f.pk.ForGnark()
			wantError(t, err, ErrForm, "")

			f.setUp(t, usual, Standard)
			f.verify(t, f.prove(t))
			forGnark := must(f.pk.ForGnark())
			f.verify(t, must(groth16.Prove(f.circuit.cs, forGnark, f.full)))

			pk, vk, err := groth16.Setup(f.circuit.cs)
			check(t, err)
			f.prover = must(NewProver(f.circuit, must(FromGnark(pk)), vk, usual))
			check(t, groth16.Verify(f.prove(t), vk, f.public))
		}
	})
}

// A fold's proof is not blinded, so every way of making it must give the same one.
func TestEveryKernelAndOptionProvesAlike(t *testing.T) {
	onEachCurveUnlessShort(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, chain{Rounds: 300, Bits: 30})
		for _, form := range forms {
			f.setUp(t, usual, form)
			want := EncodeProof(f.prove(t))
			for _, on := range backend.Available() {
				prover := must(NewProver(f.circuit, f.pk, f.vk, on))
				for _, threads := range []int{1, 3, 64} {
					proof := must(prover.Prove(t.Context(), f.full, Options{Threads: threads}))
					f.verify(t, proof)
					if curve == ecc.BW6_761 && !bytes.Equal(EncodeProof(proof), want) {
						t.Errorf("form %d, %s, %d threads: the proof differs", form, on.Name, threads)
					}
				}
			}
		}
	})
}

func TestEveryKernelSetsUp(t *testing.T) {
	onEachCurveUnlessShort(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, smallChain)
		for _, on := range backend.Available() {
			f.setUp(t, on, Lagrange)
			f.verify(t, f.prove(t))
		}
	})
}

func TestTablesChangeNoProofAndSuitEveryKernel(t *testing.T) {
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, smallChain)
		want := EncodeProof(f.prove(t))
		var stored bytes.Buffer
		check(t, must(f.prover.MakeTables(t.Context(), 0)).Write(&stored))
		if size := int64(stored.Len()); size == 0 || size != f.prover.TableBytes() {
			t.Fatalf("the tables have %d bytes, and %d were promised", size, f.prover.TableBytes())
		}
		for _, on := range backend.Available() {
			f.prover = must(NewProver(f.circuit, f.pk, f.vk, on))
			must(f.prover.ReadTables(bytes.NewReader(stored.Bytes()))).Use()
			proof := f.prove(t)
			if curve == ecc.BW6_761 && !bytes.Equal(EncodeProof(proof), want) {
				t.Errorf("%s: the proof differs", on.Name)
			}
		}

		// That they are really read shows when they are wrong.
		must(f.prover.ReadTables(bytes.NewReader(make([]byte, stored.Len())))).Use()
		_, err := f.prover.Prove(t.Context(), f.full, Options{})
		wantError(t, err, ErrWrongKey, "a proof made with them fails")
		_, err = f.prover.ReadTables(bytes.NewReader(stored.Bytes()[1:]))
		wantError(t, err, io.ErrUnexpectedEOF, "")
	})
}

func TestSimilarWitnessesGiveTheSameProofs(t *testing.T) {
	// Little depends on y here, so most wires stay as they were.
	define := func(api frontend.API, x, y frontend.Variable) {
		api.ToBinary(y, 8)
		power := x
		for range 100 {
			power = api.Mul(power, x)
		}
		api.AssertIsDifferent(power, y)
	}
	f := newFixture(t, ecc.BW6_761, &gadget{define: define}, &gadget{X: 3, Y: 0})
	const tooLarge = 256
	for _, next := range []gadget{
		{X: 3, Y: 1}, {X: 3, Y: 200}, {X: 3, Y: 200}, {X: 3, Y: tooLarge}, {X: 3, Y: 7}, {X: 5, Y: 7},
	} {
		f.assign(&next)
		got, err := f.prover.Prove(t.Context(), f.full, Options{Similar: true})
		if next.Y == tooLarge {
			wantError(t, err, ErrUnsatisfied, "")
			continue
		}
		check(t, err)
		if !bytes.Equal(EncodeProof(got), EncodeProof(f.prove(t))) {
			t.Errorf("for %v and %v the proof differs from a fresh one", next.X, next.Y)
		}
	}
}

func TestOnlySimilarWitnessesAreKept(t *testing.T) {
	f := chainFixture(t, ecc.BLS12_377, smallChain)
	kept := &f.prover.typed.(*prover[fr377.Element, bls12377.G1Affine, bls12377.G2Affine]).lastSums
	f.prove(t)
	wasKept := kept.Load() != nil
	must(f.prover.Prove(t.Context(), f.full, Options{Similar: true}))
	if wasKept || kept.Load() == nil {
		t.Errorf("kept without the option: %v; with it: %v", wasKept, kept.Load() != nil)
	}
}

func TestGnarkSolvesWhatOurSolverCannot(t *testing.T) {
	define := func(api frontend.API, x, y frontend.Variable) {
		inverses := api.(frontend.BatchInverter).BatchInvert([]frontend.Variable{x, y})
		api.AssertIsEqual(api.Mul(inverses[0], y), 2)
	}
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		f := newFixture(t, curve, &gadget{define: define}, &gadget{X: 3, Y: 6})
		f.verify(t, f.prove(t))
		f.assign(&gadget{X: 3, Y: 7})
		_, err := f.prover.Prove(t.Context(), f.full, Options{})
		wantError(t, err, ErrUnsatisfied, "")
	})
}

func TestEdgeValuesProve(t *testing.T) {
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, smallChain)
		minusOne := new(big.Int).Sub(curve.ScalarField(), big.NewInt(1))
		for _, start := range []*big.Int{big.NewInt(0), big.NewInt(1), minusOne} {
			f.assign(smallChain.solved(curve, start, big.NewInt(0)))
			f.verify(t, must(DecodeProof(curve, EncodeProof(f.prove(t)))))
		}
	})
}

func TestSetupIsFreshEachTime(t *testing.T) {
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, smallChain)
		other := chainFixture(t, curve, smallChain)
		if !f.pk.points.IsDifferent(other.pk.points) || !f.vk.IsDifferent(other.vk) {
			t.Error("two setups share a point")
		}
		if groth16.Verify(f.prove(t), other.vk, f.public) == nil {
			t.Error("a proof holds under another setup's key")
		}
	})
}

func TestSetupRefusesAnUnboundInput(t *testing.T) {
	ignoreX := func(api frontend.API, _, y frontend.Variable) { api.AssertIsEqual(y, 1) }
	circuit := must(Compile(ecc.BLS12_377, &gadget{define: ignoreX}))
	_, _, err := Setup(t.Context(), circuit, usual, SetupOptions{})
	if err == nil || !strings.Contains(err.Error(), "public input X") {
		t.Errorf("got error %v, want one that names X", err)
	}
}

func TestActionProofsAreBlinded(t *testing.T) {
	f := chainFixture(t, ecc.BLS12_377, smallChain)
	p := bls12377Scheme.Proof(f.prove(t))
	q := bls12377Scheme.Proof(f.prove(t))
	if *p.A == *q.A || *p.B == *q.B || *p.C == *q.C {
		t.Error("two proofs of one witness share a point")
	}
}

func TestBlindingRefusesTheIdentity(t *testing.T) {
	p := prover[fr377.Element, bls12377.G1Affine, bls12377.G2Affine]{typedScheme: bls12377Scheme}
	wantError(t, p.blind(p.Proof(groth16.NewProof(ecc.BLS12_377))), ErrWrongKey, "cannot be blinded")
}

func TestProveRefusesABadWitness(t *testing.T) {
	f := chainFixture(t, ecc.BLS12_377, smallChain)
	for _, w := range []struct {
		assignment frontend.Circuit
		curve      ecc.ID
		mention    string
	}{
		{&chain{Start: 1, End: 2, Step: 3}, ecc.BLS12_377, "not satisfied"},
		{&gadget{X: 1, Y: 2}, ecc.BLS12_377, "size"},
		{&chain{Start: 0, End: 0, Step: 0}, ecc.BW6_761, "invalid witness"},
	} {
		bad := must(frontend.NewWitness(w.assignment, w.curve.ScalarField()))
		_, err := f.prover.Prove(t.Context(), bad, Options{})
		wantError(t, err, ErrUnsatisfied, w.mention)
	}
}

func TestWrongKeysAreAnError(t *testing.T) {
	f := chainFixture(t, ecc.BLS12_377, smallChain)
	longer := chainFixture(t, ecc.BLS12_377, chain{Rounds: 40})
	fold := chainFixture(t, ecc.BW6_761, smallChain)
	empty := must(FromGnark(groth16.NewProvingKey(ecc.BLS12_377)))
	for mention, keys := range map[string]fixture{
		"points in K":      {pk: longer.pk, vk: longer.vk},
		"not on":           {pk: fold.pk, vk: fold.vk},
		"different setups": {pk: f.pk, vk: longer.vk},
		"public inputs":    {pk: empty, vk: groth16.NewVerifyingKey(ecc.BLS12_377)},
	} {
		_, err := NewProver(f.circuit, keys.pk, keys.vk, usual)
		wantError(t, err, ErrWrongKey, mention)
	}

	times := func(k int) *fixture {
		define := func(api frontend.API, x, y frontend.Variable) { api.AssertIsEqual(api.Mul(y, y, k), x) }
		return newFixture(t, ecc.BLS12_377, &gadget{define: define}, &gadget{X: 4 * k, Y: 2})
	}
	five := times(5)
	six := times(6)
	_, err := must(NewProver(five.circuit, six.pk, six.vk, usual)).Prove(t.Context(), five.full, Options{})
	wantError(t, err, ErrWrongKey, "a proof made with them fails")
}

func TestStagesAreTracedAndCancellable(t *testing.T) {
	f := chainFixture(t, ecc.BLS12_377, smallChain)
	all := []Stage{StageSolve, StageFFT, StageH, StageK, StageA, StageB2, StageCheck}
	for i, last := range all {
		ctx, cancel := context.WithCancel(t.Context())
		var ran []Stage
		_, err := f.prover.Prove(ctx, f.full, Options{Trace: func(stage Stage, _ time.Duration) {
			ran = append(ran, stage)
			if stage == last {
				cancel()
			}
		}})
		cancel()
		if !slices.Equal(ran, all[:i+1]) {
			t.Errorf("cancelled after %s, and ran %v", last, ran)
		}
		if last != StageCheck {
			wantError(t, err, context.Canceled, "")
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := Setup(ctx, f.circuit, usual, SetupOptions{})
	wantError(t, err, context.Canceled, "")
}

func TestProverIsSharedSafely(t *testing.T) {
	onEachCurve(t, func(t *testing.T, curve ecc.ID) {
		f := chainFixture(t, curve, smallChain)
		before := provingKeyBytes(t, f.pk)
		var provers sync.WaitGroup
		for start := range int64(6) {
			provers.Go(func() {
				own := *f
				own.assign(smallChain.solved(curve, big.NewInt(start), big.NewInt(1)))
				proof := must(f.prover.Prove(t.Context(), own.full, Options{Similar: true}))
				if err := groth16.Verify(proof, f.vk, own.public); err != nil {
					t.Error(err)
				}
			})
		}
		provers.Wait()
		if !bytes.Equal(provingKeyBytes(t, f.pk), before) {
			t.Error("proving changed the key")
		}
	})
}

func TestVerifyBindsEveryInput(t *testing.T) {
	leaf := chainFixture(t, ecc.BLS12_377, smallChain)
	fold := chainFixture(t, ecc.BW6_761, smallChain)
	leafInputs := leaf.public.Vector().(fr377.Vector)
	foldInputs := fold.public.Vector().(fr761.Vector)
	testVerify(t, leaf, fold, leafInputs[0], leafInputs[1])
	testVerify(t, fold, leaf, foldInputs[0], foldInputs[1])
}

func testVerify[S Scalar](t *testing.T, f, otherCurve *fixture, start, end S) {
	proof := f.prove(t)
	check(t, Verify(f.vk, proof, start, end))
	for _, inputs := range [][]S{{start, start}, {end, end}, {end, start}, {start}, {start, end, end}, nil} {
		wantError(t, Verify(f.vk, proof, inputs...), ErrInvalidProof, "")
	}
	wantError(t, Verify(otherCurve.vk, proof, start, end), ErrInvalidProof, "the key is on")
	wantError(t, Verify(f.vk, otherCurve.prove(t), start, end), ErrInvalidProof, "the key is on")
}
