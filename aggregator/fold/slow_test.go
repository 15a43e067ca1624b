//go:build slow

package fold

import (
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	outer "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/snark"
)

func TestWideClasses(t *testing.T) {
	for _, class := range Classes()[1:] {
		t.Run(class.String(), func(t *testing.T) { testClassFolds(t, class) })
	}
}

func TestCoarseClassesFillTheirDomains(t *testing.T) {
	for _, class := range CoarseClasses() {
		domain := 1 << int(class)
		wider := compileFold(class.Slots() + 1).GetNbConstraints()
		if class.Constraints() > domain || wider <= domain {
			t.Errorf("class %v has %d constraints, and %d with another slot", class, class.Constraints(), wider)
		}
	}
}

func TestProveAndVerify(t *testing.T) {
	class := Classes()[0]
	compiled := must(snark.Compile(ecc.BW6_761, class.Circuit()))
	on := must(backend.Choose(""))
	pk, vk, err := snark.Setup(t.Context(), compiled, on, snark.SetupOptions{})
	check(err)
	witness := must(frontend.NewWitness(must(class.Assign(ours().key, mixedLeaves())), ecc.BW6_761.ScalarField()))
	proof := must(must(snark.NewProver(compiled, pk, vk, on)).Prove(t.Context(), witness, snark.Options{}))
	if size := len(snark.EncodeProof(proof)); size != 388 {
		t.Errorf("the proof has %d bytes", size)
	}

	verifies := func(p prover, spans ...Span) bool {
		public := PublicInputs(p.key, spans)
		return snark.Verify[outer.Element](vk, proof, valueOf(public[0]), valueOf(public[1])) == nil
	}
	if !verifies(ours(), span(1, 3), span(7, 8)) {
		t.Error("the proof does not verify")
	}
	if verifies(theirs(), span(1, 3), span(7, 8)) || verifies(ours(), span(1, 3), span(7, 9)) {
		t.Error("the proof verifies for another key or other spans")
	}
}
