package snark

import (
	"context"
	"fmt"
	"io"
	"math/big"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/msm"
	"github.com/turnfold/turnfold/internal/solver"
)

// A Prover proves one circuit under one pair of keys. It is safe for concurrent use.
type Prover struct {
	typed typedProver
}

// A typedProver is a [prover], with the curve's types hidden.
type typedProver interface {
	prove(context.Context, witness.Witness, Options) (groth16.Proof, error)
	tableBytes() int64
	makeTables(context.Context, msm.Options) (Tables, error)
	readTables(io.Reader) (Tables, error)
}

// NewProver ties keys to their circuit and prepares them on a back end. It fails with
// [ErrWrongKey] if they are not a pair or have another shape.
func NewProver(circuit *Circuit, pk *ProvingKey, vk groth16.VerifyingKey, on *backend.Backend) (*Prover, error) {
	if pk.points.CurveID() != circuit.curve || vk.CurveID() != circuit.curve {
		return nil, fmt.Errorf("%w: they are not on %s", ErrWrongKey, circuit.curve)
	}
	typed, err := circuit.scheme.newProver(circuit.cs, pk, vk, on)
	if err != nil {
		return nil, err
	}
	return &Prover{typed: typed}, nil
}

// Prove returns a proof that gnark's verifier has accepted. It fails with
// [ErrUnsatisfied] for a bad witness, and with [ErrWrongKey] for keys that have
// the circuit's shape but were made for another.
//
// A proof on BLS12-377 is zero-knowledge. One on BW6-761 is not: it is a function
// of the key and the witness, so it confirms a correct guess of the witness.
func (p *Prover) Prove(ctx context.Context, w witness.Witness, opts Options) (groth16.Proof, error) {
	return p.typed.prove(ctx, w, opts)
}

type prover[S, G1, G2 comparable] struct {
	*curve[S, G1, G2]
	backend backend.Curve[S, G1, G2]
	sys     system[S]
	form    Form
	pk      provingKey[S, G1, G2]
	vk      groth16.VerifyingKey
	ones    ones
	solve   solveFunc[S]
	divider divider[S]
	// idleSolutions keeps *solver.Solution[S] between proofs, as new memory is slow to touch.
	idleSolutions sync.Pool
	// uncollected counts constraints, once for each call of collectGarbage since it last collected.
	uncollected atomic.Int64
	// lastSums are those of the latest proof that had [Options.Similar] and was verified.
	lastSums atomic.Pointer[witnessSums[S, G1, G2]]
	// bases change when tables come into use, perhaps during a proof.
	bases atomic.Pointer[bases[S, G1, G2]]
}

func (c *curve[S, G1, G2]) newProver(
	cs constraint.ConstraintSystem, pk *ProvingKey, vk groth16.VerifyingKey, on *backend.Backend,
) (typedProver, error) {
	p := &prover[S, G1, G2]{curve: c, backend: c.on(on), sys: c.system(cs), form: pk.form, pk: c.provingKey(pk.points), vk: vk}
	if err := p.checkShape(); err != nil {
		return nil, err
	}
	d := p.pk.domain()
	p.divider = divider[S]{c.fr, d, p.backend.NewDomain(d.n)}
	p.ones = p.sys.findOnes(p.form)
	p.solve = p.sys.newSolver()
	p.idleSolutions.New = func() any { return p.newSolution() }
	p.bare().Use()
	return p, nil
}

// firstInK returns the first wire that has a point in K.
func (p *prover[S, G1, G2]) firstInK() int {
	if p.form == Standard {
		return p.sys.publicWires()
	}
	return 0
}

func (p *prover[S, G1, G2]) checkShape() error {
	sys := p.sys
	pk := p.pk
	n := p.pk.domain().n
	inZ := sys.NbConstraints
	if p.form == Standard {
		inZ = n - 1
	}
	for _, size := range []struct {
		what      string
		got, want int
	}{
		{"public inputs", p.vk.NbPublicWitness(), sys.publicWires() - 1},
		{"points in K", len(pk.g1.K), sys.wires() - p.firstInK()},
		{"wires in A", len(*pk.absentA.wires), sys.wires()},
		{"wires in B", len(*pk.absentB.wires), sys.wires()},
		{"points in A", len(pk.g1.A), countPresent(*pk.absentA.wires)},
		{"G2 points in B", len(pk.g2.B), countPresent(*pk.absentB.wires)},
		{"points in the domain", n, max(n, sys.NbConstraints)}, // A ceremony may give more.
		{"points for the quotient", len(pk.g1.Z), inZ},
	} {
		if size.got != size.want {
			return fmt.Errorf("%w: they have %d %s, expected %d", ErrWrongKey, size.got, size.what, size.want)
		}
	}
	if pk.g2.Delta != *p.verifyingKey(p.vk).delta {
		return fmt.Errorf("%w: the two come from different setups", ErrWrongKey)
	}
	return nil
}

// prove computes, for wire values xᵢ and the quotient h,
//
//	A = α + Σ xᵢ·uᵢ(τ)
//	B = β + Σ xᵢ·vᵢ(τ)
//	C = Σ xᵢ·Kᵢ over the private wires + h(τ)·(τⁿ − 1)/δ
//
// and then blinds the three. A [Lagrange] key moves a part of the last term into K.
func (p *prover[S, G1, G2]) prove(ctx context.Context, w witness.Witness, opts Options) (groth16.Proof, error) {
	run := &stages{ctx: ctx, opts: opts}

	p.collectGarbage()
	room := p.idleSolutions.Get().(*solver.Solution[S])
	defer p.idleSolutions.Put(room)
	solved := *room
	run.do(StageSolve, func() error {
		if err := p.solve(w, solved, opts.msm().Workers()); err != nil {
			return fmt.Errorf("%w: %w", ErrUnsatisfied, err)
		}
		return nil
	})
	p.collectGarbage()
	var h []S
	run.do(StageFFT, func() error {
		if p.form == Standard {
			h = p.divider.standard(solved, opts.msm().Workers())
		} else {
			p.fr.takeOnes(solved, p.ones)
			h = p.divider.lagrange(solved, opts.msm().Workers())
		}
		return nil
	})
	if run.err != nil {
		return nil, run.err
	}

	inputs := slices.Clone(solved.Wires[1:p.sys.publicWires()])
	points := p.bases.Load()
	quotientSum := combine(run, StageH, points.h, h)
	sums := p.sumWitness(run, points, solved.Wires, solved.B) // The quotient is done with B.
	result := groth16.NewProof(p.id)
	pi := p.proof(result)
	*pi.a = p.g1.sum(p.pk.g1.Alpha, sums.a)
	*pi.b = p.g2.sum(p.pk.g2.Beta, sums.b)
	*pi.c = p.g1.sum(quotientSum, sums.k)
	if p.blinded {
		if err := p.blind(pi); err != nil {
			return nil, err
		}
	}

	run.do(StageCheck, func() error {
		if err := p.verify(p.vk, result, inputs); err != nil {
			return fmt.Errorf("%w: a proof made with them fails: %w", ErrWrongKey, err)
		}
		return nil
	})
	if run.err != nil {
		return nil, run.err
	}
	if opts.Similar {
		p.lastSums.Store(sums)
	}
	return result, nil
}

// collectGarbage comes before and after solving. It runs the collector every few small
// proofs, and each time in a large one. Left to itself, that would wait for the heap to
// double, and most of the heap is keys. They hold no pointers, so a collection is quick.
func (p *prover[S, G1, G2]) collectGarbage() {
	const large = 300_000
	constraints := int64(p.sys.NbConstraints)
	uncollected := p.uncollected.Add(constraints)
	if constraints > large || uncollected > large*int64(runtime.GOMAXPROCS(0)) {
		p.uncollected.Store(0)
		runtime.GC()
	}
}

// blind makes a proof uniform among those of its statement. With random r and s,
//
//	A′ = A/r    B′ = r·(B + s·δ)    C′ = C + s·A
//
// A′ and B′ are then uniform and independent, and the verifier's equation fixes C′.
// Groth's own blinding has the same result, but needs B in G1 too, which is a fifth
// multi-scalar multiplication. This is the re-randomisation that anyone can do.
func (p *prover[S, G1, G2]) blind(pi proof[G1, G2]) error {
	var r, s, overR S
	if err := p.fr.randomize(&r, &s); err != nil {
		return err
	}
	integer := func(x *S) *big.Int { return p.fr.bigInt(x, new(big.Int)) }
	// No multiple could hide that A is the identity, and no honest key leads there.
	if *pi.a == *new(G1) {
		return fmt.Errorf("%w: they give a proof that cannot be blinded", ErrWrongKey)
	}
	*pi.c = p.g1.sum(*pi.c, p.g1.scale(*pi.a, integer(&s)))
	*pi.b = p.g2.scale(p.g2.sum(*pi.b, p.g2.scale(p.pk.g2.Delta, integer(&s))), integer(&r))
	*pi.a = p.g1.scale(*pi.a, integer(p.fr.inverse(&overR, &r)))
	return nil
}

// combine returns Σ scalars[i]·points[i], as one stage of a run.
func combine[P, S any](run *stages, stage Stage, points backend.Bases[P, S], scalars []S) (sum P) {
	run.do(stage, func() (err error) {
		opts := run.opts.msm()
		opts.Repeats = stage != StageH // The rest are sums over the witness.
		sum, err = points.MultiExp(run.ctx, scalars, opts)
		return err
	})
	return sum
}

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
