package keys

import (
	"os"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
)

// asAnotherProgram makes the rest of the test look like a different executable.
func asAnotherProgram(t *testing.T) {
	own := executableDigest
	executableDigest = func() (Digest, error) { return Digest{1}, nil }
	t.Cleanup(func() { executableDigest = own })
}

func TestChangedCircuitIsAMismatch(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	asAnotherProgram(t)
	for _, changed := range []Circuit{powerLeaf(leaf.Name, 4), onCurve(ecc.BW6_761, leaf)} {
		_, err := s.Prover(t.Context(), changed)
		wantError(t, err, ErrMismatch, leaf.Name)
	}
	proveAndVerify(t, s, s.Verifier(), leaf)
}

func TestAnotherProgramUsesACachedFold(t *testing.T) {
	s := open(newHome(t, fold), Local)
	asAnotherProgram(t)
	counted, compilations := counting(fold)
	proveAndVerify(t, s, s.Verifier(), counted)
	if *compilations != 0 {
		t.Errorf("it compiled %d times", *compilations)
	}

	// If a witness fails, the program compiles its own circuit, once, to see which is at fault.
	proveFourthPower := func(c Circuit) error {
		p := must(s.Prover(t.Context(), c))
		_, err := p.Prove(t.Context(), &power{X: 3, Y: 81}, ProveOptions{})
		return err
	}
	wantError(t, proveFourthPower(powerFold(fold.Name, 4)), ErrMismatch, fold.Name)
	for range 2 {
		wantError(t, proveFourthPower(counted), ErrUnsatisfied)
		if *compilations != 1 {
			t.Errorf("it compiled %d times", *compilations)
		}
	}
}

func TestTheRoleAndNotTheCurveSaysWhetherToCompileAgain(t *testing.T) {
	gamesCircuit, gameCompilations := counting(onCurve(ecc.BW6_761, leaf))
	enginesCircuit, engineCompilations := counting(onCurve(ecc.BLS12_377, fold))
	s := open(newHome(t, gamesCircuit, enginesCircuit), Local)
	asAnotherProgram(t)
	proveAndVerify(t, s, s.Verifier(), gamesCircuit)
	proveAndVerify(t, s, s.Verifier(), enginesCircuit)
	if *gameCompilations != 2 || *engineCompilations != 1 {
		t.Errorf("with its setup, the game's circuit was compiled %d times and the engine's %d, want 2 and 1",
			*gameCompilations, *engineCompilations)
	}
}

func TestCompiledCircuitIsCachedAndChecked(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	wantCompilations := func(want int) {
		t.Helper()
		counted, compilations := counting(leaf)
		proveAndVerify(t, s, s.Verifier(), counted)
		proveAndVerify(t, s, s.Verifier(), counted)
		if *compilations != want {
			t.Errorf("two loads compiled %d times, want %d", *compilations, want)
		}
	}
	wantCompilations(0)

	path := pathIn(s, "cache", must(s.entry(leaf.Name)).circuitFile())
	intact := must(os.ReadFile(path))
	inExecutablesDigest := len(intact) - 40
	for _, data := range [][]byte{
		nil,
		intact[:len(intact)-1],
		flipped(intact, 7),
		flipped(intact, len(intact)/2),
		flipped(intact, inExecutablesDigest),
	} {
		overwrite(t, path, data)
		wantCompilations(1)
	}

	asAnotherProgram(t)
	wantCompilations(1)
	blockCache(t, s)
	wantCompilations(2)
}
