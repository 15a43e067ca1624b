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

	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/curve"
	"github.com/turnfold/turnfold/internal/groth16"
	"github.com/turnfold/turnfold/internal/msm"
	"github.com/turnfold/turnfold/internal/solver"
)

// A Prover proves one circuit under one pair of keys. It is safe for concurrent use.
type Prover struct {
	typed typedProver
}

// Options say how one proof may use the processor. The zero value uses all of it.
type Options struct {
	// Threads is the most goroutines that work at once; zero means GOMAXPROCS.
	Threads int
	// Similar says that the witness is much like that of the last such proof, as those of
	// one match's actions are. The prover then keeps it, to save work on the next.
	Similar bool
	// Trace, if set, is told what each stage of a proof took, as it ends. The
	// stages do not overlap.
	Trace func(Stage, time.Duration)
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

// A prover implements [typedProver].
type prover[S, G1, G2 comparable] struct {
	*typedScheme[S, G1, G2]
	backend backend.Curve[S, G1, G2]
	sys     curve.System[S]
	form    Form
	pk      curve.ProvingKey[S, G1, G2]
	vk      groth16.VerifyingKey
	removed removedOnes
	solve   solveFunc[S]
	divider divider[S]
	// idleSolutions keeps *solver.Solution[S] between proofs, as new memory is slow to touch.
	idleSolutions sync.Pool
	// uncollected grows by the circuit's constraints at each call of collectGarbage, until that collects.
	uncollected atomic.Int64
	// lastSums are those of the latest proof that had [Options.Similar] and was verified.
	lastSums atomic.Pointer[witnessSums[S, G1, G2]]
	// bases change when tables come into use, perhaps during a proof.
	bases atomic.Pointer[bases[S, G1, G2]]
}

func (c *typedScheme[S, G1, G2]) newProver(
	cs constraint.ConstraintSystem, pk *ProvingKey, vk groth16.VerifyingKey, on *backend.Backend,
) (typedProver, error) {
	p := &prover[S, G1, G2]{
		typedScheme: c,
		backend:     c.On(on),
		sys:         c.System(cs),
		form:        pk.form,
		pk:          c.ProvingKey(pk.points),
		vk:          vk,
	}
	if err := p.checkShape(); err != nil {
		return nil, err
	}
	domain := p.pk.Domain()
	p.divider = divider[S]{Field: c.Fr, Domain: domain, transforms: p.backend.NewDomain(domain.N)}
	p.removed = findOnes(p.sys, p.form)
	p.solve = c.newSolver(cs)
	p.idleSolutions.New = func() any { return p.newSolution() }
	p.keyPoints().Use()
	return p, nil
}

// firstInK returns the first wire that has a point in K.
func (p *prover[S, G1, G2]) firstInK() int {
	if p.form == Standard {
		return p.sys.PublicWires()
	}
	return 0
}

// checkShape requires keys that have the circuit's sizes, and that share their δ.
func (p *prover[S, G1, G2]) checkShape() error {
	sys := p.sys
	pk := p.pk
	n := p.pk.Domain().N
	inZ := sys.NbConstraints
	if p.form == Standard {
		inZ = n - 1
	}
	for _, size := range []struct {
		what      string
		got, want int
	}{
		{"public inputs", p.vk.NbPublicWitness(), sys.PublicWires() - 1},
		{"points in K", len(pk.G1.K), sys.Wires() - p.firstInK()},
		{"wires in A", len(pk.AbsentA.Wires()), sys.Wires()},
		{"wires in B", len(pk.AbsentB.Wires()), sys.Wires()},
		{"points in A", len(pk.G1.A), curve.CountPresent(pk.AbsentA.Wires())},
		{"G2 points in B", len(pk.G2.B), curve.CountPresent(pk.AbsentB.Wires())},
		{"points in the domain", n, max(n, sys.NbConstraints)}, // A ceremony may give more.
		{"points for the quotient", len(pk.G1.Z), inZ},
	} {
		if size.got != size.want {
			return fmt.Errorf("%w: they have %d %s, expected %d", ErrWrongKey, size.got, size.what, size.want)
		}
	}
	if pk.G2.Delta != *p.VerifyingKey(p.vk).Delta {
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
	threads := msm.Options{Threads: opts.Threads}.Workers()

	p.collectGarbage()
	room := p.idleSolutions.Get().(*solver.Solution[S])
	defer p.idleSolutions.Put(room)
	solved := *room
	run.do(StageSolve, func() error {
		if err := p.solve(w, solved, threads); err != nil {
			return fmt.Errorf("%w: %w", ErrUnsatisfied, err)
		}
		return nil
	})
	p.collectGarbage()
	var h []S
	run.do(StageFFT, func() error {
		h = p.quotient(solved, threads)
		return nil
	})
	if run.err != nil {
		return nil, run.err
	}

	inputs := slices.Clone(solved.Wires[1:p.sys.PublicWires()])
	points := p.bases.Load()
	quotientSum := multiExp(run, StageH, points.h, h)
	sums := p.sumWitness(run, points, solved.Wires, solved.B) // The quotient is done with B.
	result := groth16.NewProof(p.ID)
	pi := p.Proof(result)
	*pi.A = p.G1.Sum(p.pk.G1.Alpha, sums.a)
	*pi.B = p.G2.Sum(p.pk.G2.Beta, sums.b)
	*pi.C = p.G1.Sum(quotientSum, sums.k)
	if p.isBlinded {
		if err := p.blind(pi); err != nil {
			return nil, err
		}
	}

	run.do(StageCheck, func() error {
		if err := p.check(p.vk, result, inputs); err != nil {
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

// quotient returns the scalars of the key's points Z. It overwrites all of a solution but its wires.
func (p *prover[S, G1, G2]) quotient(solved solver.Solution[S], threads int) []S {
	if p.form == Standard {
		return p.divider.standard(solved, threads)
	}
	subtractOnes(p.Fr, solved, p.removed)
	return p.divider.lagrange(solved, threads)
}

// constraintsPerCollection is how much work each thread may do between collections of
// garbage. A circuit with more constraints than this collects every time.
const constraintsPerCollection = 300_000

// collectGarbage is called before and after solving. Left to itself, the collector would
// wait for the heap to double, and most of the heap is keys. They hold no pointers, so a
// collection is quick.
func (p *prover[S, G1, G2]) collectGarbage() {
	constraints := int64(p.sys.NbConstraints)
	uncollected := p.uncollected.Add(constraints)
	threads := int64(runtime.GOMAXPROCS(0))
	if constraints > constraintsPerCollection || uncollected > constraintsPerCollection*threads {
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
func (p *prover[S, G1, G2]) blind(pi curve.Proof[G1, G2]) error {
	var r, s, overR S
	if err := p.Fr.DrawSecrets(&r, &s); err != nil {
		return err
	}
	p.Fr.Inverse(&overR, &r)
	// No multiple could hide that A is the identity, and no honest key gives such an A.
	var identity G1
	if *pi.A == identity {
		return fmt.Errorf("%w: they give a proof that cannot be blinded", ErrWrongKey)
	}
	integer := func(x *S) *big.Int { return p.Fr.BigInt(x, new(big.Int)) }
	sTimesA := p.G1.Times(*pi.A, integer(&s))
	sTimesDelta := p.G2.Times(p.pk.G2.Delta, integer(&s))
	*pi.A = p.G1.Times(*pi.A, integer(&overR))
	*pi.B = p.G2.Times(p.G2.Sum(*pi.B, sTimesDelta), integer(&r))
	*pi.C = p.G1.Sum(*pi.C, sTimesA)
	return nil
}
