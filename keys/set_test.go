package keys

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/snark"
)

func TestDigestHasOneSpelling(t *testing.T) {
	want := Digest{0xab, 31: 1}
	text := want.String()
	if got := must(ParseDigest(text)); got != want {
		t.Errorf("%s was read as %s", text, got)
	}
	for _, other := range []string{"", strings.ToUpper(text), "0x" + text, text[2:], text + "00", " " + text[1:]} {
		if _, err := ParseDigest(other); err == nil {
			t.Errorf("accepted %q", other)
		}
	}
}

func TestLocalSetMakesKeysOnce(t *testing.T) {
	home := t.TempDir()
	var made []string
	for range 2 {
		s := must(Open(home, Local, Options{OnSetup: func(circuit string) { made = append(made, circuit) }}))
		proveAndVerify(t, s, s.Verifier(), leaf)
		proveAndVerify(t, s, s.Verifier(), fold)
	}
	if want := []string{leaf.Name, fold.Name}; !slices.Equal(made, want) {
		t.Errorf("made keys for %v, want %v", made, want)
	}
	list := must(open(home, Local).List())
	if len(list.Keys) != 2 || list.Imported || list.Keys[0].Constraints != 3 || list.Keys[1].Curve != "bw6-761" || !list.Keys[1].HasProvingKey {
		t.Errorf("the listing is %+v", list)
	}
}

func TestASetKeepsTheVersionThatItStartedWith(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	if got := must(s.List()).Version; got != 2 {
		t.Errorf("a new set has version %d", got)
	}
	text := must(os.ReadFile(s.manifestPath()))
	setVersion := func(version string) {
		overwrite(t, s.manifestPath(), bytes.Replace(text, []byte(`"version": 2`), []byte(`"version": `+version), 1))
	}

	setVersion("1")
	must(s.Ensure(t.Context(), fold))
	if list := must(s.List()); list.Version != 1 || len(list.Keys) != 2 {
		t.Errorf("after a setup, the listing is %+v", list)
	}
	for _, unknown := range []string{"0", "3"} {
		setVersion(unknown)
		_, err := s.List()
		wantError(t, err, ErrDamaged, "has version "+unknown, "reads versions 1 to 2")
	}
}

func TestLookingWritesNothing(t *testing.T) {
	home := t.TempDir()
	local := open(home, Local)
	league := open(home, "league")
	_, err := local.Verifier().Key(leaf.Name)
	wantError(t, err, ErrMissing, leaf.Name)
	_, err = local.Export(t.Context(), new(bytes.Buffer), VerifyingKeys)
	wantError(t, err, ErrMissing)
	_, err = league.Prover(t.Context(), leaf)
	wantError(t, err, ErrMissing, "league")
	if !must(local.CanProve(leaf.Name)) || must(league.CanProve(leaf.Name)) {
		t.Error("the local set, and it alone, should offer to prove")
	}
	if len(must(local.List()).Keys)+len(must(Names(home)))+len(must(os.ReadDir(home))) != 0 {
		t.Error("the home is not empty")
	}
}

func TestSetsOfOneHomeAreApart(t *testing.T) {
	home := newHome(t, leaf)
	league := must(must(Open(home, "league", Options{Make: true})).Ensure(t.Context(), leaf))
	local := must(open(home, Local).Verifier().Key(leaf.Name))
	wantError(t, local.Match(league.Digest()), ErrMismatch, leaf.Name, league.Digest().Short(), local.Digest().Short())
	if names := must(Names(home)); !slices.Equal(names, []string{"league", Local}) {
		t.Errorf("the sets are %v", names)
	}
}

func TestBadNamesAreRefused(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"", "..", "../x", `a\b`, "League", "a\n", strings.Repeat("a", 65)} {
		_, err := Open(home, name, Options{})
		wantError(t, err, ErrName)
	}
	for _, name := range []string{"", "a//b", "a b", "a\n", strings.Repeat("a", 129)} {
		_, err := open(home, Local).Ensure(t.Context(), powerCircuit(name, ecc.BLS12_377, 3))
		wantError(t, err, ErrName)
	}
}

func TestEnsureReadsNoProvingKeyAndCompilesNothing(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	overwrite(t, s.store.path("files", must(s.List()).Keys[0].provingKeyFile()), nil)
	check(t, os.RemoveAll(s.store.path("cache")))
	if key := must(s.Ensure(t.Context(), Circuit{Name: leaf.Name})); key.Key.NbPublicWitness() != 1 {
		t.Errorf("the key has %d inputs", key.Key.NbPublicWitness())
	}
}

func TestProverServesGnarkAndRefusesAFalseStatement(t *testing.T) {
	_, err := must(open(t.TempDir(), Local).Prover(t.Context(), leaf)).ProvingKey()
	wantError(t, err, snark.ErrForm)

	home := t.TempDir()
	must(must(Open(home, Local, Options{ForGnark: true})).Ensure(t.Context(), leaf))
	proveAndVerify(t, open(home, Local), open(home, Local).Verifier(), leaf)
	p := must(open(home, Local).Prover(t.Context(), leaf))
	w := must(frontend.NewWitness(cubeOfThree, leaf.Curve.ScalarField()))
	proof := must(groth16.Prove(p.ConstraintSystem(), must(p.ProvingKey()), w))
	check(t, groth16.Verify(proof, p.VerifyingKey().Key, must(w.Public())))

	_, err = p.Prove(t.Context(), &power{X: 3, Y: 28}, ProveOptions{})
	wantError(t, err, ErrUnsatisfied)
}

func TestDamagedFileIsNamedBeforeProving(t *testing.T) {
	home := newHome(t, leaf, fold)
	local := open(home, Local)
	list := must(local.List()).Keys
	vk := local.store.path("files", list[0].verifyingKeyFile())
	pk := local.store.path("files", list[0].provingKeyFile())
	stranger := open(newHome(t, leaf), Local)
	twin := must(stranger.List()).Keys[0]

	for _, path := range []string{vk, pk, local.manifestPath()} {
		intact := must(os.ReadFile(path))
		damage := [][]byte{
			nil, intact[:len(intact)/2], slices.Concat(intact, []byte{0}), flipped(intact, 0),
			must(os.ReadFile(local.store.path("files", list[1].provingKeyFile()))),
			must(os.ReadFile(stranger.store.path("files", twin.provingKeyFile()))),
			must(os.ReadFile(stranger.store.path("files", twin.verifyingKeyFile()))),
			export(t, home, VerifyingKeys),
		}
		for i := 1; i < len(intact) && path != local.manifestPath(); i += 23 {
			damage = append(damage, flipped(intact, len(intact)-i))
		}
		for _, data := range damage {
			overwrite(t, path, data)
			_, err := open(home, Local).Prover(t.Context(), leaf)
			wantError(t, err, ErrDamaged, path)
			_, err = local.Export(t.Context(), new(bytes.Buffer), AllKeys)
			wantError(t, err, ErrDamaged, path)
			if !bytes.Equal(must(os.ReadFile(path)), data) {
				t.Fatal("the damaged file was overwritten")
			}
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
	s := open(newHome(t, leaf, powerCircuit("twin", leaf.Curve, 3)), Local)
	m := must(s.manifest())
	m.Keys[0].ProvingKeyDigest = m.Keys[1].ProvingKeyDigest
	check(t, m.write(s.manifestPath()))
	_, err := s.Prover(t.Context(), leaf)
	wantError(t, err, ErrMismatch, m.Keys[1].provingKeyFile())
}

// asAnotherProgram makes the rest of the test look like a different executable.
func asAnotherProgram(t *testing.T) {
	own := executableDigest
	executableDigest = func() (Digest, error) { return Digest{1}, nil }
	t.Cleanup(func() { executableDigest = own })
}

func TestChangedCircuitIsAMismatch(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	asAnotherProgram(t)
	for _, changed := range []Circuit{powerCircuit(leaf.Name, leaf.Curve, 4), powerCircuit(leaf.Name, ecc.BW6_761, 3)} {
		_, err := s.Prover(t.Context(), changed)
		wantError(t, err, ErrMismatch, leaf.Name)
	}
	proveAndVerify(t, s, s.Verifier(), leaf)
}

func TestAnotherProgramBorrowsAFold(t *testing.T) {
	s := open(newHome(t, fold), Local)
	compiles := 0
	asAnotherProgram(t)
	counted := Circuit{Name: fold.Name, Curve: fold.Curve, New: func() frontend.Circuit { compiles++; return fold.New() }}
	proveAndVerify(t, s, s.Verifier(), counted)
	if compiles != 0 {
		t.Errorf("it compiled %d times", compiles)
	}

	// A witness that fails sends it to the compiler, once, to see whose fault that is.
	fourth := &power{X: 3, Y: 81}
	_, err := must(s.Prover(t.Context(), powerCircuit(fold.Name, fold.Curve, 4))).Prove(t.Context(), fourth, ProveOptions{})
	wantError(t, err, ErrMismatch, fold.Name)
	for range 2 {
		_, err = must(s.Prover(t.Context(), counted)).Prove(t.Context(), fourth, ProveOptions{})
		wantError(t, err, ErrUnsatisfied)
		if compiles != 1 {
			t.Errorf("it compiled %d times", compiles)
		}
	}
}

func TestCompiledCircuitIsCachedAndChecked(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	path := s.store.cachePath(must(s.List()).Keys[0].Entry)
	wantCompiles := func(want int) {
		t.Helper()
		compiles := 0
		counted := Circuit{Name: leaf.Name, Curve: leaf.Curve, New: func() frontend.Circuit { compiles++; return leaf.New() }}
		proveAndVerify(t, s, s.Verifier(), counted)
		proveAndVerify(t, s, s.Verifier(), counted)
		if compiles != want {
			t.Errorf("two loads compiled %d times, want %d", compiles, want)
		}
	}
	wantCompiles(0)
	intact := must(os.ReadFile(path))
	for _, data := range [][]byte{nil, intact[:len(intact)-1], flipped(intact, 7), flipped(intact, len(intact)/2), flipped(intact, len(intact)-40)} {
		overwrite(t, path, data)
		wantCompiles(1)
	}
	asAnotherProgram(t)
	wantCompiles(1)

	check(t, os.RemoveAll(s.store.path("cache")))
	overwrite(t, s.store.path("cache"), nil) // Now nothing can be cached.
	wantCompiles(2)
}

func TestRacingSetupsMakeOnePairOfKeys(t *testing.T) {
	home := t.TempDir()
	var setups atomic.Int32
	opts := Options{OnSetup: func(string) { setups.Add(1) }}
	shared := must(Open(home, Local, opts))
	var users sync.WaitGroup
	for _, s := range []*Set{shared, shared, must(Open(home, Local, opts))} {
		for _, c := range []Circuit{leaf, fold} {
			users.Go(func() { proveAndVerify(t, s, shared.Verifier(), c) })
		}
	}
	users.Wait()
	if setups.Load() != 2 {
		t.Errorf("%d setups ran for two circuits", setups.Load())
	}
}

func TestOnlyWritersWaitForTheLock(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := must(Open(newHome(t, leaf), Local, Options{OnWait: cancel}))
	defer must(s.store.begin(ctx, nil)).end()

	proveAndVerify(t, s, s.Verifier(), leaf)
	_, err := s.Ensure(ctx, fold)
	wantError(t, err, context.Canceled)
}
