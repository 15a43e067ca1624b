// Package solver finds the value of every wire of a rank-1 constraint system that gnark
// has compiled, on any number of threads.
//
// gnark's solver shares out only a level of many independent instructions, and our
// circuits are long chains side by side, so it runs on one thread. This one cuts a circuit
// into tasks once, and runs each as soon as its inputs exist. Soundness does not depend on
// this package, since a wrong value gives a proof that does not verify.
//
// Call [New] once for a circuit, and then [Solver.Solve]. To read the code, start at
// step.go, which solves one instruction. plan.go makes the tasks, and run.go runs them.
package solver

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/consensys/gnark/constraint"
)

// ErrUnsupported reports a circuit with instructions that only gnark's solver knows.
var ErrUnsupported = errors.New("the circuit has instructions other than constraints and hints")

// Scalar is a pointer to one of gnark-crypto's field elements.
type Scalar[S any] interface {
	*S
	Add(x, y *S) *S
	Sub(x, y *S) *S
	Neg(x *S) *S
	Mul(x, y *S) *S
	Div(x, y *S) *S
	SetOne() *S
	SetBigInt(x *big.Int) *S
	BigInt(z *big.Int) *big.Int
}

// A Solution holds every wire's value, and each constraint's three sides, for which
// A·B = C. The wires are the constant 1, the inputs, and then the rest.
type Solution[S any] struct {
	Wires, A, B, C []S
}

// A Solver solves one circuit. It is safe for concurrent use.
type Solver[S comparable, PS Scalar[S]] struct {
	sys          *constraint.System
	coefficients []S
	tasks        []task
}

// New plans the solving of a system, which must not change afterwards.
func New[S comparable, PS Scalar[S]](sys *constraint.System, coefficients []S) (*Solver[S, PS], error) {
	tasks, err := plan(sys)
	if err != nil {
		return nil, err
	}
	return &Solver[S, PS]{sys: sys, coefficients: coefficients, tasks: tasks}, nil
}

// Solve fills a solution, whose slices must have the circuit's lengths, from the public
// and then the secret inputs. It fails if a constraint does not hold or a hint fails. If
// there are several such faults and several threads, it may name any of them.
func (s *Solver[S, PS]) Solve(inputs []S, into Solution[S], threads int) error {
	if want := countInputs(s.sys) - 1; len(inputs) != want {
		return fmt.Errorf("invalid witness size, got %d, expected %d", len(inputs), want)
	}
	PS(&into.Wires[0]).SetOne()
	copy(into.Wires[1:], inputs)
	newWorker := func() func(step) error {
		w := &worker[S, PS]{Solver: s, Solution: into, modulus: s.sys.Field()}
		return w.do
	}
	return run(s.tasks, threads, newWorker)
}

// countInputs counts the wires that are known from the start, with the constant.
func countInputs(sys *constraint.System) int { return len(sys.Public) + len(sys.Secret) }
