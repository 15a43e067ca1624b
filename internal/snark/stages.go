package snark

import (
	"context"
	"time"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/msm"
)

// A Stage is one step of making a proof.
type Stage string

// The stages, in the order they run.
const (
	StageSolve Stage = "solve"  // the value of every wire
	StageFFT   Stage = "fft"    // the quotient polynomial
	StageH     Stage = "msm-h"  // the quotient's share of C
	StageK     Stage = "msm-k"  // the wires' share of C
	StageA     Stage = "msm-a"  // A
	StageB2    Stage = "msm-b2" // B, in G2
	StageCheck Stage = "check"  // gnark's verifier
)

// stages runs and times the steps of one proof. Once a step fails or the context
// ends, it skips the rest and keeps the error.
type stages struct {
	ctx  context.Context
	opts Options
	err  error
}

func (s *stages) do(stage Stage, step func() error) {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err != nil {
		return
	}
	start := time.Now()
	s.err = step()
	if s.opts.Trace != nil {
		s.opts.Trace(stage, time.Since(start))
	}
}

// multiExp returns Σ scalars[i]·points[i], as one stage of a run.
func multiExp[P, S any](run *stages, stage Stage, points backend.Bases[P, S], scalars []S) (sum P) {
	// Every sum but the quotient's is over the witness, in which many values repeat.
	opts := msm.Options{Threads: run.opts.Threads, Repeats: stage != StageH}
	run.do(stage, func() (err error) {
		sum, err = points.MultiExp(run.ctx, scalars, opts)
		return err
	})
	return sum
}
