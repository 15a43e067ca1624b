package snark

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"io"
	"math/big"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/std/permutation/poseidon2"

	"github.com/turnfold/turnfold/internal/backend"
)

var (
	leafConstraints = flag.Int("leaf", 20_000, "constraints of the benchmarks' BLS12-377 circuit")
	foldConstraints = flag.Int("fold", 1<<14, "constraints of the benchmarks' BW6-761 circuit")
)

// hashChain is a run of Poseidon2 compressions, the bulk of an action circuit.
// Its wires are uniform, which is the hardest case for both provers.
type hashChain struct {
	Seed   frontend.Variable `gnark:",public"`
	Length int               `gnark:"-"`
}

func (c *hashChain) Define(api frontend.API) error {
	hash, err := poseidon2.NewPoseidon2(api)
	if err != nil {
		return err
	}
	x := c.Seed
	for range c.Length {
		// The product keeps linear expressions from growing along the chain.
		x = api.Mul(hash.Compress(x, c.Seed), c.Seed)
	}
	api.AssertIsDifferent(x, 0)
	return nil
}

// hashChainOf returns the longest chain within a number of constraints.
func hashChainOf(curve ecc.ID, constraints int) *hashChain {
	first := must(Compile(curve, &hashChain{Length: 1})).cs.GetNbConstraints()
	perLink := must(Compile(curve, &hashChain{Length: 2})).cs.GetNbConstraints() - first
	return &hashChain{Length: 1 + (constraints-first)/perLink}
}

func benchmarkEachCurve(b *testing.B, run func(b *testing.B, f *fixture)) {
	for i, constraints := range []int{*leafConstraints, *foldConstraints} {
		curve := curves[i]
		b.Run(curve.String(), func(b *testing.B) {
			run(b, newFixture(b, curve, hashChainOf(curve, constraints), &hashChain{Seed: big.NewInt(7)}))
		})
	}
}

func loop(b *testing.B, name string, step func() error) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			check(b, step())
		}
	})
}

func BenchmarkSetup(b *testing.B) {
	benchmarkEachCurve(b, func(b *testing.B, f *fixture) {
		for _, on := range backend.Available() {
			loop(b, on.Name, func() error {
				_, _, err := Setup(b.Context(), f.circuit, on, SetupOptions{})
				return err
			})
		}
		loop(b, "gnark", func() error {
			_, _, err := groth16.Setup(f.circuit.cs)
			return err
		})
	})
}

func BenchmarkProve(b *testing.B) {
	benchmarkEachCurve(b, func(b *testing.B, f *fixture) {
		for _, on := range backend.Available() {
			f.prover = must(NewProver(f.circuit, f.pk, f.vk, on))
			b.Run(on.Name, f.benchmarkProve(Options{}))
			b.Run(on.Name+"/one-thread", f.benchmarkProve(Options{Threads: 1}))
		}
		pk := must(f.setUp(b, usual, Standard).pk.ForGnark())
		loop(b, "gnark", func() error {
			_, err := groth16.Prove(f.circuit.cs, pk, f.full)
			return err
		})
	})
}

func (f *fixture) benchmarkProve(opts Options) func(*testing.B) {
	return func(b *testing.B) {
		spent := make(map[Stage]time.Duration)
		opts.Trace = func(stage Stage, took time.Duration) { spent[stage] += took }
		for b.Loop() {
			must(f.prover.Prove(b.Context(), f.full, opts))
		}
		for stage, total := range spent {
			b.ReportMetric(1000*total.Seconds()/float64(b.N), string(stage)+"-ms/op")
		}
	}
}

func BenchmarkVerify(b *testing.B) {
	benchmarkEachCurve(b, func(b *testing.B, f *fixture) {
		proof := f.prove(b)
		proofData := EncodeProof(proof)
		keyData := EncodeVerifyingKey(f.vk)
		loop(b, "from-bytes", func() error {
			curve := f.circuit.curve
			vk := must(DecodeVerifyingKey(curve, keyData))
			return groth16.Verify(must(DecodeProof(curve, proofData)), vk, f.public)
		})
		loop(b, "gnark", func() error { return groth16.Verify(proof, f.vk, f.public) })
	})
}

func BenchmarkReadProvingKey(b *testing.B) {
	benchmarkEachCurve(b, func(b *testing.B, f *fixture) {
		data := provingKeyBytes(b, f.pk)
		var raw bytes.Buffer
		must(f.pk.points.WriteRawTo(&raw))
		hashed := func(data []byte) io.Reader { return io.TeeReader(bytes.NewReader(data), sha256.New()) }

		loop(b, "ours", func() error {
			_, err := ReadProvingKey(f.circuit.curve, hashed(data), int64(len(data)))
			return err
		})
		loop(b, "read-and-hash", func() error {
			_, err := io.ReadFull(hashed(data), make([]byte, len(data)))
			return err
		})
		loop(b, "gnark-unchecked", func() error {
			_, err := groth16.NewProvingKey(f.circuit.curve).UnsafeReadFrom(hashed(raw.Bytes()))
			return err
		})
	})
}
