// Package mpc is the arithmetic of a Groth16 ceremony: the two phases of Bowe,
// Gabizon and Miers (eprint 2017/1050), as gnark's mpcsetup runs them.
//
// Start with [New]. Each step can be made, which writes its points, or accepted,
// which reads and checks someone else's. Phase 1 makes the powers of τ, once for
// each curve; phase 2 gives each circuit its δ. A beacon closes each.
//
// Contributions are gnark's own values, and gnark's Verify judges every one. The
// multiplications are package bulk's, and give the points that gnark's would.
// Read phase1.go, circuit.go, audit.go and phase2.go, in that order.
package mpc

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
)

// ErrInvalid matches every error that is the fault of the points that were read.
var ErrInvalid = errors.New("invalid ceremony")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrInvalid, fmt.Errorf(format, args...))
}

// minDomain is the fewest powers that gnark's test of their ratios can take.
const minDomain = 4

// Domain returns the size of a circuit's evaluation domain.
func Domain(cs constraint.ConstraintSystem) int {
	return max(minDomain, int(ecc.NextPowerOfTwo(uint64(cs.GetNbConstraints()))))
}

// A Setup is a ceremony for some circuits, as far as it has got. The caller keeps
// the steps in order, and drops the Setup if one fails.
type Setup struct {
	curves []curveSetup
	keys   []KeyPair
}

// A KeyPair is what a ceremony makes for one circuit.
type KeyPair struct {
	Proving   groth16.ProvingKey
	Verifying groth16.VerifyingKey
}

// A curveSetup is the ceremony on one curve, with the curve's types hidden. Its methods
// only return plans, and the ceremony moves on as their tasks run.
type curveSetup interface {
	contribute() plan
	acceptContribution() plan
	closePhase1(beacon []byte) plan
	acceptPhase1(beacon []byte) plan
	closePhase2(beacon []byte, keys []KeyPair) plan
}

// New begins a ceremony for circuits on BLS12-377 and BW6-761 with no commitments.
func New(circuits []constraint.ConstraintSystem, on *backend.Backend) *Setup {
	s := &Setup{keys: make([]KeyPair, len(circuits))}
	s.curves = appendCurve(s.curves, bls12377Scheme(on), circuits)
	s.curves = appendCurve(s.curves, bw6761Scheme(on), circuits)
	return s
}

// A Meter is told what part of a step is done, from 0 to 1, by many goroutines.
type Meter func(done float64)

// Contribute mixes fresh secrets into the phase that is open, and writes the result.
//
// The secrets come from crypto/rand and never leave the call. Go gives no way to
// clear every copy of them, so the process should end soon afterwards.
func (s *Setup) Contribute(ctx context.Context, w io.Writer, meter Meter) error {
	return s.plan(curveSetup.contribute).produce(ctx, w, meter)
}

// AcceptContribution reads what [Setup.Contribute] wrote, which has the given size.
func (s *Setup) AcceptContribution(ctx context.Context, r io.Reader, size int64, meter Meter) error {
	return s.plan(curveSetup.acceptContribution).accept(ctx, r, size, meter)
}

// ClosePhase1 mixes in a beacon, and writes each circuit's starting point for phase 2.
func (s *Setup) ClosePhase1(ctx context.Context, beacon []byte, w io.Writer, meter Meter) error {
	p := s.plan(func(c curveSetup) plan { return c.closePhase1(beacon) })
	return p.produce(ctx, w, meter)
}

// AcceptPhase1 reads what [Setup.ClosePhase1] wrote, which has the given size.
func (s *Setup) AcceptPhase1(ctx context.Context, beacon []byte, r io.Reader, size int64, meter Meter) error {
	p := s.plan(func(c curveSetup) plan { return c.acceptPhase1(beacon) })
	return p.accept(ctx, r, size, meter)
}

// ClosePhase2 mixes in a beacon, and returns the keys in the order of the circuits.
func (s *Setup) ClosePhase2(ctx context.Context, beacon []byte, meter Meter) ([]KeyPair, error) {
	p := s.plan(func(c curveSetup) plan { return c.closePhase2(beacon, s.keys) })
	if err := p.run(ctx, meter); err != nil {
		return nil, err
	}
	return s.keys, nil
}

// plan joins the plans of one step on every curve.
func (s *Setup) plan(step func(curveSetup) plan) (whole plan) {
	for _, c := range s.curves {
		whole.add(step(c))
	}
	return whole
}
