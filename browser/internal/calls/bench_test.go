package calls

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A witnessTaker stands where a prover would, and keeps what it is asked to prove.
type witnessTaker struct{ taken game.Witness }

var errTaken = errors.New("the witness is taken")

func (w *witnessTaker) ActionProver(context.Context, *rules.Game) (game.ActionProver, error) {
	return w, nil
}

func (*witnessTaker) ActionKey() game.KeyDigest { return game.KeyDigest{1} }

func (w *witnessTaker) ProveAction(_ context.Context, _ game.KeyDigest, taken game.Witness) (action.Groth16, error) {
	w.taken = taken
	return nil, errTaken
}

// firstWitness returns that of the action with which a match of g begins, which hides a secret.
func firstWitness(b *testing.B, g *rules.Game) witness.Witness {
	taker := new(witnessTaker)
	hotseat, next, err := game.Simulation{Game: g, Keys: taker}.Start(b.Context())
	if err == nil {
		_, err = hotseat.Play(b.Context(), next())
	}
	if !errors.Is(err, errTaken) {
		b.Fatal(err)
	}
	return must(frontend.NewWitness(taker.taken.Assignment(), keys.ActionCircuit(g).Curve.ScalarField()))
}

// BenchmarkSecretAction is meant for js/wasm. Only our prover's time includes a check of the proof.
func BenchmarkSecretAction(b *testing.B) {
	on := must(backend.Choose(""))
	for _, g := range []*rules.Game{wolf.Game, compass.Game} {
		circuit := keys.ActionCircuit(g)
		compiled := must(snark.Compile(circuit.Curve, circuit.New()))
		full := firstWitness(b, g)
		setUp := func(b *testing.B, form snark.Form) (*snark.ProvingKey, groth16.VerifyingKey) {
			pk, vk, err := snark.Setup(b.Context(), compiled, on, snark.SetupOptions{Form: form})
			return must(pk, err), vk
		}
		b.Run(g.Name+"/turnfold", func(b *testing.B) {
			pk, vk := setUp(b, snark.Lagrange)
			prover := must(snark.NewProver(compiled, pk.ForProving(), vk, on))
			spent := map[snark.Stage]time.Duration{}
			opts := snark.Options{Trace: func(stage snark.Stage, took time.Duration) { spent[stage] += took }}
			for b.Loop() {
				must(prover.Prove(b.Context(), full, opts))
			}
			for stage, total := range spent {
				b.ReportMetric(float64(total.Milliseconds())/float64(b.N), string(stage)+"-ms/op")
			}
		})
		b.Run(g.Name+"/gnark", func(b *testing.B) {
			pk, _ := setUp(b, snark.Standard)
			forGnark := must(pk.ForGnark())
			for b.Loop() {
				must(groth16.Prove(compiled.System(), forGnark, full))
			}
		})
	}
}
