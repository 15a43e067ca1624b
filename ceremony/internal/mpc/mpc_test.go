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
		left := api.Sub(api.Div(x, 3+i), c.X)
		right := api.Add(api.Mul(x, 1000*i), c.Y, -2)
		x = api.Mul(left, right)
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

var (
	beacon1 = []byte("first beacon")
	beacon2 = []byte("second beacon")
)

// A suite runs ceremonies on one curve.
type suite[S, G1, G2 comparable] struct {
	*scheme[S, G1, G2]
	gnarkKeys gnarkCeremony
	// taint adds a point of small order, in the group where one is easiest to miss.
	taint func(*G1, *G2)
}

// A gnarkCeremony is gnark's own, over the contributions to each phase in gnark's encoding.
// Phase 1 has n powers.
type gnarkCeremony func(cs constraint.ConstraintSystem, n int, first, second [][]byte) (KeyPair, error)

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
	gnarkKeys := func(cs constraint.ConstraintSystem, n int, first, second [][]byte) (KeyPair, error) {
		c := must(mpc377.VerifyPhase1(uint64(n), beacon1, decodeAll[mpc377.Phase1](first)...))
		c.G1.AlphaTau = c.G1.AlphaTau[:Domain(cs)] // This is where gnark looks for the size.
		pk, vk, err := mpc377.VerifyPhase2(cs.(*r1cs377.R1CS), &c, beacon2, decodeAll[mpc377.Phase2](second)...)
		return KeyPair{Proving: pk, Verifying: vk}, err
	}
	taint := func(p *bls12377.G1Affine, _ *bls12377.G2Affine) { p.Add(p, &bls12377.G1Affine{Y: fp377.One()}) }
	runSuite(t, bls12377Scheme(usual), gnarkKeys, taint)
}

func TestBW6761(t *testing.T) {
	if testing.Short() {
		t.Skip("ceremonies on this curve take seconds")
	}
	gnarkKeys := func(cs constraint.ConstraintSystem, n int, first, second [][]byte) (KeyPair, error) {
		c := must(mpc761.VerifyPhase1(uint64(n), beacon1, decodeAll[mpc761.Phase1](first)...))
		c.G1.AlphaTau = c.G1.AlphaTau[:Domain(cs)]
		pk, vk, err := mpc761.VerifyPhase2(cs.(*r1cs761.R1CS), &c, beacon2, decodeAll[mpc761.Phase2](second)...)
		return KeyPair{Proving: pk, Verifying: vk}, err
	}
	taint := func(_ *bw6761.G1Affine, q *bw6761.G2Affine) { q.Add(q, &bw6761.G2Affine{Y: fp761.NewElement(2)}) }
	runSuite(t, bw6761Scheme(usual), gnarkKeys, taint)
}

func runSuite[S, G1, G2 comparable](t *testing.T, c *scheme[S, G1, G2], gnarkKeys gnarkCeremony, taint func(*G1, *G2)) {
	t.Parallel()
	s := suite[S, G1, G2]{scheme: c, gnarkKeys: gnarkKeys, taint: taint}
	t.Run("the keys are gnark's", s.testKeysAreGnarks)
	if testing.Short() {
		return // The false steps take seconds.
	}
	honest := s.record(t)
	t.Run("wrong points", honest.testWrongPoints)
	t.Run("cancelled contributions", honest.testCancelledContributions)
	t.Run("steps of other ceremonies", honest.testStepsOfOtherCeremonies)
}

func (suite[S, G1, G2]) onCurve(s *Setup) *typedSetup[S, G1, G2] {
	return s.curves[0].(*typedSetup[S, G1, G2])
}

// One setup makes every step and another accepts it. gnark, given the same
// contributions, must accept them too, and all three must reach the same keys.
func (s suite[S, G1, G2]) testKeysAreGnarks(t *testing.T) {
	ctx := t.Context()
	circuits := compile(s.ID, 1, 12)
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
		first = append(first, encoded(s.onCurve(maker).powers.value))
	}
	check(t, maker.ClosePhase1(ctx, beacon1, &file, ignore))
	check(t, checker.AcceptPhase1(ctx, beacon1, &file, int64(file.Len()), ignore))
	second := make([][][]byte, len(circuits))
	for range 2 {
		contribute()
		for i, c := range s.onCurve(maker).circuits {
			second[i] = append(second[i], encoded(c.delta.value))
		}
	}
	made := must(maker.ClosePhase2(ctx, beacon2, ignore))
	checked := must(checker.ClosePhase2(ctx, beacon2, ignore))
	for i, cs := range circuits {
		want, err := s.gnarkKeys(cs, s.onCurve(maker).n, first, second[i])
		check(t, err)
		for _, ours := range []KeyPair{made[i], checked[i]} {
			isSameProving := bytes.Equal(encoded(ours.Proving), encoded(want.Proving))
			isSameVerifying := bytes.Equal(encoded(ours.Verifying), encoded(want.Verifying))
			if !isSameProving || !isSameVerifying {
				t.Errorf("the keys of circuit %d are not gnark's", i)
			}
		}
	}
}

// A recording is an honest ceremony with one contribution to each phase, which tests falsify.
type recording[S, G1, G2 comparable] struct {
	suite[S, G1, G2]
	circuits []constraint.ConstraintSystem
	// These are the points of phase 1, of its close, and of phase 2.
	powers, start, delta []byte
	// afterPowers is phase 1 before its beacon, and afterDelta is the circuit at the end.
	afterPowers phase1[S, G1, G2]
	afterDelta  *circuit[S, G1, G2]
}

func (s suite[S, G1, G2]) record(t *testing.T) recording[S, G1, G2] {
	circuits := compile(s.ID, 2)
	maker := New(circuits, usual)
	var powers, start, delta bytes.Buffer
	check(t, maker.Contribute(t.Context(), &powers, ignore))
	check(t, maker.ClosePhase1(t.Context(), beacon1, &start, ignore))
	check(t, maker.Contribute(t.Context(), &delta, ignore))

	// The beacon has changed the maker's own powers, so another setup reads them again.
	reader := New(circuits, usual)
	check(t, acceptContribution(t, reader, powers.Bytes()))
	return recording[S, G1, G2]{
		suite: s, circuits: circuits,
		powers: powers.Bytes(), start: start.Bytes(), delta: delta.Bytes(),
		afterPowers: *s.onCurve(reader).powers, afterDelta: s.onCurve(maker).circuits[0],
	}
}

// withPowers returns a fresh setup that has accepted the contribution to phase 1.
func (r recording[S, G1, G2]) withPowers(circuits []constraint.ConstraintSystem) *Setup {
	setup := New(circuits, usual)
	r.onCurve(setup).powers = new(r.afterPowers)
	return setup
}

// inPhase2 returns a fresh setup that has accepted the close of phase 1.
func (r recording[S, G1, G2]) inPhase2(t *testing.T) *Setup {
	setup := r.withPowers(r.circuits)
	check(t, acceptClose(t, setup, beacon1, r.start))
	return setup
}

func acceptContribution(t *testing.T, setup *Setup, file []byte) error {
	return setup.AcceptContribution(t.Context(), bytes.NewReader(file), int64(len(file)), ignore)
}

func acceptClose(t *testing.T, setup *Setup, beacon, file []byte) error {
	return setup.AcceptPhase1(t.Context(), beacon, bytes.NewReader(file), int64(len(file)), ignore)
}

func fileOf(t *testing.T, lists []list) []byte {
	var file bytes.Buffer
	check(t, plan{lists: lists}.produce(t.Context(), &file, ignore))
	return file.Bytes()
}

func wantRefusal(t *testing.T, what string, err error, mention string) {
	t.Helper()
	if !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), mention) {
		t.Errorf("%s gave %v, and not a refusal that mentions %q", what, err, mention)
	}
}

func (r recording[S, G1, G2]) testWrongPoints(t *testing.T) {
	r.falsifyPoints(t, "phase 1", r.powers, r.powersLists(&r.afterPowers), func(file []byte) error {
		return acceptContribution(t, New(r.circuits, usual), file)
	})
	c := r.afterDelta
	closeLists := r.lists(nil, [][]G1{c.a, c.b, c.k, c.z}, [][]G2{c.b2})
	r.falsifyPoints(t, "the close", r.start, closeLists, func(file []byte) error {
		return acceptClose(t, r.withPowers(r.circuits), beacon1, file)
	})
	r.falsifyPoints(t, "phase 2", r.delta, r.deltaLists(c.delta), func(file []byte) error {
		return acceptContribution(t, r.inPhase2(t), file)
	})
}

// falsifyPoints requires that a step is accepted as it is, and refused with any wrong point.
func (s suite[S, G1, G2]) falsifyPoints(t *testing.T, step string, file []byte, ls []list, accept func([]byte) error) {
	check(t, accept(file))
	// The last point of each run is replaced by another of its group.
	offset := 0
	for _, run := range ls[0].(points[G1, S]).runs {
		offset += len(run) * s.G1.EncodedSize
		wrong := s.g1.edited(file, offset, func(p *G1) { *p = s.G1.Generator })
		wantRefusal(t, step+" with a wrong point in G1", accept(wrong), "follow from")
	}
	endOfG1 := offset
	for _, run := range ls[1].(points[G2, S]).runs {
		offset += len(run) * s.G2.EncodedSize
		wrong := s.g2.edited(file, offset, func(p *G2) { *p = s.G2.Generator })
		wantRefusal(t, step+" with a wrong point in G2", accept(wrong), "follow from")
	}
	tainted := s.g1.edited(file, endOfG1, func(p *G1) { s.taint(p, new(G2)) })
	tainted = s.g2.edited(tainted, offset, func(q *G2) { s.taint(new(G1), q) })
	wantRefusal(t, step+" with torsion", accept(tainted), "subgroup")

	flipped := slices.Clone(file)
	flipped[endOfG1-1] ^= 1
	wantRefusal(t, step+" with a flipped bit", accept(flipped), "not on its curve")
}

func (r recording[S, G1, G2]) testCancelledContributions(t *testing.T) {
	// A contribution whose points are all at infinity satisfies every pairing equation.
	zero := r.newPhase1(Domain(r.circuits[0]))
	check(t, r.updatePowers(jobOf(t), &zero, secrets[S]{}))
	err := acceptContribution(t, New(r.circuits, usual), fileOf(t, r.powersLists(&zero)))
	wantRefusal(t, "a secret of zero", err, "zero contribution")

	// To cancel a contribution, a cheat proves secrets of their own against its hash,
	// and applies them to the points from before it.
	restart := r.newPhase1(Domain(r.circuits[0]))
	drawn := restart.drawAfter(r.afterPowers.contribution)
	check(t, r.updatePowers(jobOf(t), &restart, secretsOf(drawn)))
	err = acceptContribution(t, r.withPowers(r.circuits), fileOf(t, r.powersLists(&restart)))
	wantRefusal(t, "a new start to phase 1", err, "update inconsistent")

	checker := r.inPhase2(t)
	check(t, acceptContribution(t, checker, r.delta))
	cheat := r.onCurve(r.inPhase2(t)).circuits[0]
	check(t, cheat.updateDelta(jobOf(t), cheat.delta.drawAfter(r.afterDelta.delta.contribution)))
	err = acceptContribution(t, checker, fileOf(t, r.deltaLists(cheat.delta)))
	wantRefusal(t, "a new start to phase 2", err, "update inconsistent")
}

func (r recording[S, G1, G2]) testStepsOfOtherCeremonies(t *testing.T) {
	larger := compile(r.ID, 6)
	var largerPowers bytes.Buffer
	check(t, New(larger, usual).Contribute(t.Context(), &largerPowers, ignore))
	err := acceptContribution(t, New(r.circuits, usual), largerPowers.Bytes())
	wantRefusal(t, "a larger phase 1", err, "wrong size")
	err = acceptContribution(t, New(larger, usual), r.powers)
	wantRefusal(t, "a smaller phase 1", err, "wrong size")
	err = acceptContribution(t, r.withPowers(r.circuits), r.powers)
	wantRefusal(t, "a contribution made twice", err, "follow from")
	err = acceptClose(t, r.withPowers(r.circuits), beacon2, r.start)
	wantRefusal(t, "another beacon", err, "follow from")

	other := compile(r.ID, 2)
	coefficients := r.System(other[0]).Coefficients
	coefficients[len(coefficients)-1] = r.Fr.One
	err = acceptClose(t, r.withPowers(other), beacon1, r.start)
	wantRefusal(t, "another circuit of the same shape", err, "follow from")
}

// drawAfter is drawSecrets with proofs that claim to follow another contribution.
func (c contribution[S, G1, G2]) drawAfter(other contribution[S, G1, G2]) []S {
	c.value = other.value
	return c.drawSecrets()
}

// edited returns a copy of a file with a change to the point that ends at an offset.
func (g group[P, S]) edited(file []byte, end int, change func(*P)) []byte {
	file = slices.Clone(file)
	var point P
	data := file[end-g.EncodedSize : end]
	if !g.Decode(&point, data) {
		panic("no point ends there")
	}
	change(&point)
	copy(data, g.Encode(&point))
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
		err := acceptContribution(t, New(circuits, usual), file)
		if bytes.Equal(file, valid.Bytes()) {
			check(t, err)
		} else if !errors.Is(err, ErrInvalid) {
			t.Fatalf("an altered file gave %v", err)
		}
	})
}
