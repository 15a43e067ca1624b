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
	"sync/atomic"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/bulk"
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
	tracks []track
	keys   []KeyPair
}

// A KeyPair is what a ceremony makes for one circuit.
type KeyPair struct {
	Proving   groth16.ProvingKey
	Verifying groth16.VerifyingKey
}

// A track is the ceremony on one curve, with the curve's types hidden. Its methods
// only plan: the track moves on as the plan's tasks run.
type track interface {
	contribute() plan
	acceptContribution() plan
	closePhase1(beacon []byte) plan
	acceptPhase1(beacon []byte) plan
	closePhase2(beacon []byte, keys []KeyPair) plan
}

// A plan is a step: its points in file order, and the work that makes or checks them.
type plan struct {
	lists []list
	tasks []task
}

// A task has a cost, in the units of [bulk.Group.Cost], for the sake of showing progress.
type task struct {
	cost int64
	run  func(bulk.Job) error
}

func (p *plan) do(cost int64, run func(bulk.Job) error) { p.tasks = append(p.tasks, task{cost, run}) }

func (p *plan) add(q plan) {
	p.lists = append(p.lists, q.lists...)
	p.tasks = append(p.tasks, q.tasks...)
}

// New begins a ceremony for circuits on BLS12-377 and BW6-761 with no commitments.
func New(circuits []constraint.ConstraintSystem, on *backend.Backend) *Setup {
	s := &Setup{keys: make([]KeyPair, len(circuits))}
	s.tracks = bw6761Curve(on).appendTrack(bls12377Curve(on).appendTrack(nil, circuits), circuits)
	return s
}

// A Meter is told what part of a step is done, from 0 to 1, by many goroutines.
type Meter func(done float64)

// Contribute mixes fresh secrets into the phase that is open, and writes the result.
//
// The secrets come from crypto/rand and never leave the call. Go gives no way to
// clear every copy of them, so the process should end soon afterwards.
func (s *Setup) Contribute(ctx context.Context, w io.Writer, meter Meter) error {
	return s.plan(track.contribute).make(ctx, w, meter)
}

// AcceptContribution reads what [Setup.Contribute] wrote, which has the given size.
func (s *Setup) AcceptContribution(ctx context.Context, r io.Reader, size int64, meter Meter) error {
	return s.plan(track.acceptContribution).accept(ctx, r, size, meter)
}

// ClosePhase1 mixes in a beacon, and writes each circuit's starting point for phase 2.
func (s *Setup) ClosePhase1(ctx context.Context, beacon []byte, w io.Writer, meter Meter) error {
	return s.plan(func(t track) plan { return t.closePhase1(beacon) }).make(ctx, w, meter)
}

// AcceptPhase1 reads what [Setup.ClosePhase1] wrote, which has the given size.
func (s *Setup) AcceptPhase1(ctx context.Context, beacon []byte, r io.Reader, size int64, meter Meter) error {
	return s.plan(func(t track) plan { return t.acceptPhase1(beacon) }).accept(ctx, r, size, meter)
}

// ClosePhase2 mixes in a beacon, and returns the keys in the order of the circuits.
func (s *Setup) ClosePhase2(ctx context.Context, beacon []byte, meter Meter) ([]KeyPair, error) {
	return s.keys, s.plan(func(t track) plan { return t.closePhase2(beacon, s.keys) }).run(ctx, meter)
}

func (s *Setup) plan(step func(track) plan) (whole plan) {
	for _, t := range s.tracks {
		whole.add(step(t))
	}
	return whole
}

func (p plan) make(ctx context.Context, w io.Writer, meter Meter) error {
	if err := p.run(ctx, meter); err != nil {
		return err
	}
	for _, l := range p.lists {
		if err := l.write(w); err != nil {
			return err
		}
	}
	return nil
}

func (p plan) accept(ctx context.Context, r io.Reader, size int64, meter Meter) error {
	var reading plan
	var want int64
	for _, l := range p.lists {
		want += l.size()
		reading.do(l.readCost(), func(job bulk.Job) error { return l.read(job, r) })
	}
	if size != want {
		return invalid("the step is of the wrong size: it has %d bytes of points, and these circuits take %d", size, want)
	}
	reading.add(p)
	return reading.run(ctx, meter)
}

func (p plan) run(ctx context.Context, meter Meter) error {
	var before, total int64
	for _, t := range p.tasks {
		total += t.cost
	}
	for _, t := range p.tasks {
		var done atomic.Int64
		advance := func(cost int64) { meter(float64(before+min(done.Add(cost), t.cost)) / float64(total)) }
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.run(bulk.Job{Context: ctx, Advance: advance}); err != nil {
			return err
		}
		advance(t.cost)
		before += t.cost
	}
	return nil
}
