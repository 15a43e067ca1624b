package mpc

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
	"github.com/consensys/gnark/backend/groth16"
	mpc377 "github.com/consensys/gnark/backend/groth16/bls12-377/mpcsetup"
	mpc761 "github.com/consensys/gnark/backend/groth16/bw6-761/mpcsetup"
	"github.com/consensys/gnark/constraint"
	r1cs377 "github.com/consensys/gnark/constraint/bls12-377"
	r1cs761 "github.com/consensys/gnark/constraint/bw6-761"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/bulk"
	"github.com/turnfold/turnfold/internal/snark"
)

// mixer has coefficients that are small, negative and of full length, and a wire
// that is in no constraint.
type mixer struct {
	X, Unused frontend.Variable
	Y         frontend.Variable `gnark:",public"`
	Rounds    int               `gnark:"-"`
}

func (c *mixer) Define(api frontend.API) error {
	x := c.X
	for i := range c.Rounds {
		x = api.Mul(api.Sub(api.Div(x, 3+i), c.X), api.Add(api.Mul(x, 1000*i), c.Y, -2))
	}
	api.AssertIsEqual(x, c.Y)
	return nil
}

func compile(curve ecc.ID, rounds ...int) (circuits []constraint.ConstraintSystem) {
	for _, n := range rounds {
		circuits = append(circuits, must(snark.Compile(curve, &mixer{Rounds: n})).System())
	}
	return circuits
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

func ignore(float64) {}

func encoded(value io.WriterTo) []byte {
	var b bytes.Buffer
	must(value.WriteTo(&b))
	return b.Bytes()
}

var beacon1, beacon2 = []byte("first beacon"), []byte("second beacon")

// A suite runs ceremonies on one curve.
type suite[S, G1, G2 comparable] struct {
	*curve[S, G1, G2]
	id ecc.ID
	// gnarkKeys runs gnark's ceremony over contributions in gnark's own encoding.
	gnarkKeys func(cs constraint.ConstraintSystem, n int, first, second [][]byte) (groth16.ProvingKey, groth16.VerifyingKey, error)
	// taint adds a point of small order, in the group where one is easiest to miss.
	taint func(*G1, *G2)
}

func decodeAll[T any, P interface {
	*T
	io.ReaderFrom
}](files [][]byte) (values []*T) {
	for _, file := range files {
		value := new(T)
		must(P(value).ReadFrom(bytes.NewReader(file)))
		values = append(values, value)
	}
	return values
}

func TestBLS12377(t *testing.T) {
	runSuite(t, bls12377Curve(usual), ecc.BLS12_377,
		func(cs constraint.ConstraintSystem, largest int, first, second [][]byte) (groth16.ProvingKey, groth16.VerifyingKey, error) {
			c := must(mpc377.VerifyPhase1(uint64(largest), beacon1, decodeAll[mpc377.Phase1](first)...))
			n := Domain(cs)
			c.G1.AlphaTau = c.G1.AlphaTau[:n] // which is where gnark looks for the size
			return mpc377.VerifyPhase2(cs.(*r1cs377.R1CS), &c, beacon2, decodeAll[mpc377.Phase2](second)...)
		},
		func(p *bls12377.G1Affine, _ *bls12377.G2Affine) { p.Add(p, &bls12377.G1Affine{Y: fp377.One()}) })
}

func TestBW6761(t *testing.T) {
	runSuite(t, bw6761Curve(usual), ecc.BW6_761,
		func(cs constraint.ConstraintSystem, largest int, first, second [][]byte) (groth16.ProvingKey, groth16.VerifyingKey, error) {
			c := must(mpc761.VerifyPhase1(uint64(largest), beacon1, decodeAll[mpc761.Phase1](first)...))
			n := Domain(cs)
			c.G1.AlphaTau = c.G1.AlphaTau[:n]
			return mpc761.VerifyPhase2(cs.(*r1cs761.R1CS), &c, beacon2, decodeAll[mpc761.Phase2](second)...)
		},
		func(_ *bw6761.G1Affine, q *bw6761.G2Affine) { q.Add(q, &bw6761.G2Affine{Y: fp761.NewElement(2)}) })
}

func runSuite[S, G1, G2 comparable](t *testing.T, c *curve[S, G1, G2], id ecc.ID,
	gnarkKeys func(constraint.ConstraintSystem, int, [][]byte, [][]byte) (groth16.ProvingKey, groth16.VerifyingKey, error), taint func(*G1, *G2),
) {
	t.Parallel()
	s := suite[S, G1, G2]{c, id, gnarkKeys, taint}
	t.Run("the keys are gnark's", s.testKeysAreGnarks)
	t.Run("false steps", s.testFalseSteps)
}

func (suite[S, G1, G2]) track(s *Setup) *curveTrack[S, G1, G2] {
	return s.tracks[0].(*curveTrack[S, G1, G2])
}

// One setup makes every step and another accepts it. gnark, given the same
// contributions, must accept them too, and all three must reach the same keys.
func (s suite[S, G1, G2]) testKeysAreGnarks(t *testing.T) {
	ctx := t.Context()
	circuits := compile(s.id, 1, 12)
	maker := New(circuits, usual)
	checker := New(circuits, usual)
	var file bytes.Buffer
	contribute := func() {
		check(t, maker.Contribute(ctx, &file, ignore))
		check(t, checker.AcceptContribution(ctx, &file, int64(file.Len()), ignore))
	}
	var first [][]byte
	for range 2 {
		contribute()
		first = append(first, encoded(s.track(maker).powers.value))
	}
	check(t, maker.ClosePhase1(ctx, beacon1, &file, ignore))
	check(t, checker.AcceptPhase1(ctx, beacon1, &file, int64(file.Len()), ignore))
	second := make([][][]byte, len(circuits))
	for range 2 {
		contribute()
		for i, c := range s.track(maker).circuits {
			second[i] = append(second[i], encoded(c.delta.value))
		}
	}
	made := must(maker.ClosePhase2(ctx, beacon2, ignore))
	checked := must(checker.ClosePhase2(ctx, beacon2, ignore))
	for i, cs := range circuits {
		pk, vk, err := s.gnarkKeys(cs, s.track(maker).n, first, second[i])
		check(t, err)
		for _, ours := range []KeyPair{made[i], checked[i]} {
			if !bytes.Equal(encoded(ours.Proving), encoded(pk)) || !bytes.Equal(encoded(ours.Verifying), encoded(vk)) {
				t.Errorf("the keys of circuit %d are not gnark's", i)
			}
		}
	}
}

func (s suite[S, G1, G2]) testFalseSteps(t *testing.T) {
	ctx := t.Context()
	circuits := compile(s.id, 2)
	maker := New(circuits, usual)
	var powers, start, delta bytes.Buffer
	check(t, maker.Contribute(ctx, &powers, ignore))
	afterPowers := s.reread(t, circuits, powers.Bytes()) // The maker's own is about to be sealed.
	check(t, maker.ClosePhase1(ctx, beacon1, &start, ignore))
	check(t, maker.Contribute(ctx, &delta, ignore))

	// Each step is accepted by a fresh setup that has reached it.
	resume := func(circuits []constraint.ConstraintSystem) *Setup {
		setup := New(circuits, usual)
		s.track(setup).powers = new(afterPowers)
		return setup
	}
	acceptPowers := func(file []byte) error {
		return New(circuits, usual).AcceptContribution(ctx, bytes.NewReader(file), int64(len(file)), ignore)
	}
	acceptStart := func(setup *Setup, beacon, file []byte) error {
		return setup.AcceptPhase1(ctx, beacon, bytes.NewReader(file), int64(len(file)), ignore)
	}
	acceptDelta := func(file []byte) error {
		setup := resume(circuits)
		check(t, acceptStart(setup, beacon1, start.Bytes()))
		return setup.AcceptContribution(ctx, bytes.NewReader(file), int64(len(file)), ignore)
	}
	refused := func(what string, err error, mention string) {
		t.Helper()
		if !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), mention) {
			t.Errorf("%s gave %v, and not a refusal that mentions %q", what, err, mention)
		}
	}

	c := s.track(maker).circuits[0]
	for _, step := range []struct {
		name   string
		file   []byte
		lists  []list
		accept func([]byte) error
	}{
		{"phase 1", powers.Bytes(), s.powersLists(&afterPowers), acceptPowers},
		{"the close", start.Bytes(), s.lists(nil, [][]G1{c.a, c.b, c.k, c.z}, [][]G2{c.b2}),
			func(file []byte) error { return acceptStart(resume(circuits), beacon1, file) }},
		{"phase 2", delta.Bytes(), s.deltaLists(c.delta), acceptDelta},
	} {
		check(t, step.accept(step.file))
		// The last point of each run is replaced by another of its group.
		offset := 0
		for _, run := range step.lists[0].(points[G1, S]).runs {
			offset += len(run) * s.g1.encodedSize
			refused(step.name+" with a wrong point in G1", step.accept(s.g1.edited(step.file, offset, func(p *G1) { *p = s.g1.generator })), "follow from")
		}
		endOfG1 := offset
		for _, run := range step.lists[1].(points[G2, S]).runs {
			offset += len(run) * s.g2.encodedSize
			refused(step.name+" with a wrong point in G2", step.accept(s.g2.edited(step.file, offset, func(p *G2) { *p = s.g2.generator })), "follow from")
		}
		tainted := s.g1.edited(step.file, endOfG1, func(p *G1) { s.taint(p, new(G2)) })
		tainted = s.g2.edited(tainted, offset, func(q *G2) { s.taint(new(G1), q) })
		refused(step.name+" with torsion", step.accept(tainted), "subgroup")

		flipped := slices.Clone(step.file)
		flipped[endOfG1-1] ^= 1
		refused(step.name+" with a flipped bit", step.accept(flipped), "not on its curve")
	}

	// All of a contribution at infinity satisfies every pairing equation.
	zero := s.newPhase1(Domain(circuits[0]))
	check(t, s.updatePowers(jobOf(t), &zero, secrets[S]{}))
	var file bytes.Buffer
	check(t, plan{lists: s.powersLists(&zero)}.make(ctx, &file, ignore))
	refused("a secret of zero", acceptPowers(file.Bytes()), "zero contribution")

	// To cancel a contribution, a cheat proves secrets of their own against its hash,
	// and applies them to the points from before it.
	restart := s.newPhase1(Domain(circuits[0]))
	check(t, s.updatePowers(jobOf(t), &restart, secretsOf(restart.drawAfter(afterPowers.contribution))))
	file.Reset()
	check(t, plan{lists: s.powersLists(&restart)}.make(ctx, &file, ignore))
	refused("a new start to phase 1", resume(circuits).AcceptContribution(ctx, &file, int64(file.Len()), ignore), "update inconsistent")

	cheat := resume(circuits)
	checker := resume(circuits)
	check(t, acceptStart(cheat, beacon1, start.Bytes()))
	check(t, acceptStart(checker, beacon1, start.Bytes()))
	check(t, checker.AcceptContribution(ctx, bytes.NewReader(delta.Bytes()), int64(delta.Len()), ignore))
	before := s.track(cheat).circuits[0]
	check(t, before.updateDelta(jobOf(t), before.delta.drawAfter(c.delta.contribution)))
	file.Reset()
	check(t, plan{lists: s.deltaLists(before.delta)}.make(ctx, &file, ignore))
	refused("a new start to phase 2", checker.AcceptContribution(ctx, &file, int64(file.Len()), ignore), "update inconsistent")

	file.Reset()
	check(t, New(compile(s.id, 6), usual).Contribute(ctx, &file, ignore))
	refused("a larger phase 1", acceptPowers(file.Bytes()), "wrong size")
	refused("a smaller phase 1", New(compile(s.id, 6), usual).AcceptContribution(ctx, &powers, int64(powers.Len()), ignore), "wrong size")
	refused("a contribution made twice", resume(circuits).AcceptContribution(ctx, &powers, int64(powers.Len()), ignore), "follow from")
	refused("another beacon", acceptStart(resume(circuits), beacon2, start.Bytes()), "follow from")

	other := compile(s.id, 2)
	_, coefficients := s.system(other[0])
	coefficients[len(coefficients)-1] = s.fr.one
	refused("another circuit of the same shape", acceptStart(resume(other), beacon1, start.Bytes()), "follow from")
}

// drawAfter is drawSecrets with proofs that claim to follow another contribution.
func (c contribution[S, G1, G2]) drawAfter(other contribution[S, G1, G2]) []S {
	c.value = other.value
	return c.drawSecrets()
}

func (s suite[S, G1, G2]) reread(t *testing.T, circuits []constraint.ConstraintSystem, file []byte) phase1[S, G1, G2] {
	setup := New(circuits, usual)
	check(t, setup.AcceptContribution(t.Context(), bytes.NewReader(file), int64(len(file)), ignore))
	return *s.track(setup).powers
}

// edited returns a copy of a file with a change to the point that ends at an offset.
func (g group[P, S]) edited(file []byte, end int, change func(*P)) []byte {
	file = slices.Clone(file)
	var point P
	data := file[end-g.encodedSize : end]
	if !g.decode(&point, data) {
		panic("no point ends there")
	}
	change(&point)
	copy(data, g.encode(&point))
	return file
}

// usual is the fastest back end, unless the environment names another.
var usual = must(backend.Choose(""))

func jobOf(t *testing.T) bulk.Job { return bulk.Job{Context: t.Context(), Advance: func(int64) {}} }

// Whatever a point's bytes are, they decode only if they are its one encoding.
func FuzzPoints(f *testing.F) {
	circuits := slices.Concat(compile(ecc.BLS12_377, 1), compile(ecc.BW6_761, 1))
	var valid bytes.Buffer
	check(f, New(circuits, usual).Contribute(f.Context(), &valid, ignore))
	f.Add(uint16(0), []byte{0x40})
	f.Add(uint16(0), []byte{0xa0})
	f.Add(uint16(96), append([]byte{0x40}, make([]byte, 95)...))
	f.Add(uint16(valid.Len()-192), make([]byte, 192))
	f.Fuzz(func(t *testing.T, offset uint16, patch []byte) {
		file := slices.Clone(valid.Bytes())
		copy(file[int(offset)%len(file):], patch)
		err := New(circuits, usual).AcceptContribution(t.Context(), bytes.NewReader(file), int64(len(file)), ignore)
		if intact := bytes.Equal(file, valid.Bytes()); intact != (err == nil) || !intact && !errors.Is(err, ErrInvalid) {
			t.Fatalf("intact: %t, error: %v", intact, err)
		}
	})
}
