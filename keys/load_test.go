package keys

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/snark"
)

func TestProverServesGnarkAndRefusesAFalseStatement(t *testing.T) {
	ordinary := must(open(t.TempDir(), Local).Prover(t.Context(), leaf))
	_, err := ordinary.ProvingKey()
	wantError(t, err, snark.ErrForm)

	home := t.TempDir()
	forGnark := must(Open(home, Local, Options{ForGnark: true}))
	must(forGnark.Ensure(t.Context(), leaf))
	s := open(home, Local)
	proveAndVerify(t, s, s.Verifier(), leaf)
	p := must(s.Prover(t.Context(), leaf))
	w := must(frontend.NewWitness(cubeOfThree, leaf.Curve.ScalarField()))
	proof := must(groth16.Prove(p.ConstraintSystem(), must(p.ProvingKey()), w))
	check(t, groth16.Verify(proof, p.VerifyingKey().Key, must(w.Public())))

	_, err = p.Prove(t.Context(), &power{X: 3, Y: 28}, ProveOptions{})
	wantError(t, err, ErrUnsatisfied)
}

func TestDamagedFileIsNamedBeforeProving(t *testing.T) {
	home := newHome(t, leaf, fold)
	local := open(home, Local)
	vk := verifyingKeyPath(local, leaf)
	pk := provingKeyPath(local, leaf)
	stranger := open(newHome(t, leaf), Local)
	otherFiles := [][]byte{
		must(os.ReadFile(provingKeyPath(local, fold))),
		must(os.ReadFile(provingKeyPath(stranger, leaf))),
		must(os.ReadFile(verifyingKeyPath(stranger, leaf))),
		export(t, home, VerifyingKeys),
	}
	wantDamaged := func(path string, data []byte) {
		t.Helper()
		overwrite(t, path, data)
		_, err := open(home, Local).Prover(t.Context(), leaf)
		wantError(t, err, ErrDamaged, path)
		_, err = local.Export(t.Context(), new(bytes.Buffer), AllKeys)
		wantError(t, err, ErrDamaged, path)
		if !bytes.Equal(must(os.ReadFile(path)), data) {
			t.Fatal("the damaged file was overwritten")
		}
	}

	for _, path := range []string{vk, pk, local.manifestPath()} {
		intact := must(os.ReadFile(path))
		damage := [][]byte{nil, intact[:len(intact)/2], slices.Concat(intact, []byte{0}), flipped(intact, 0)}
		damage = append(damage, otherFiles...)
		// A manifest has no digest, so only a key is sure to notice any one bit.
		if path != local.manifestPath() {
			for i := len(intact) - 1; i > 0; i -= 23 {
				damage = append(damage, flipped(intact, i))
			}
		}
		for _, data := range damage {
			wantDamaged(path, data)
		}
		overwrite(t, path, intact)
	}

	check(t, os.Remove(pk))
	_, err := local.Prover(t.Context(), leaf)
	wantError(t, err, ErrMissing, leaf.Name)
	check(t, os.Remove(vk))
	_, err = open(home, Local).Verifier().Key(leaf.Name)
	wantError(t, err, ErrMissing, vk)
}

func TestEntryWithAnotherSetupsProvingKeyIsAMismatch(t *testing.T) {
	s := open(newHome(t, leaf, powerLeaf("twin", 3)), Local)
	u := must(s.beginUpdate(t.Context()))
	twin := u.manifest.Keys[1]
	u.manifest.Keys[0].ProvingKeyDigest = twin.ProvingKeyDigest
	check(t, u.saveManifest())
	u.end()

	_, err := s.Prover(t.Context(), leaf)
	wantError(t, err, ErrMismatch, twin.provingKeyFile())
}

// No test is timed, so memory stands in for cost. To hold the file beside the key, or
// to decode a point through big integers, would take twice the key's size or more.
func TestLoadingAProvingKeyCopiesItOnce(t *testing.T) {
	large := powerLeaf("large", 8000)
	s := open(newHome(t, large), Local)
	entry := must(s.entry(large.Name))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(s.store.readProvingKey(t.Context(), entry))
	runtime.ReadMemStats(&after)
	if allocated := int64(after.TotalAlloc - before.TotalAlloc); allocated > entry.ProvingKeySize*3/2 {
		t.Errorf("a key of %d bytes took %d to load", entry.ProvingKeySize, allocated)
	}
}
