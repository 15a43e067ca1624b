package keys

import (
	"fmt"
	"regexp"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/snark"
)

// A Circuit says what keys are for.
type Circuit struct {
	// Name is words joined by slashes, such as "arena/1/action" or "fold/17".
	// Within one program, a name must always stand for the same circuit.
	Name string
	// Curve is BLS12-377 or BW6-761.
	Curve ecc.ID
	// New returns the circuit for gnark to compile. It is called only if needed.
	New func() frontend.Circuit
	// Role is the circuit's place in a proof. The zero value is [RoleLeaf].
	Role Role
}

// A Role is a circuit's place in the tree that makes up a proof.
type Role int

const (
	// RoleLeaf proves actions of one game.
	RoleLeaf Role = iota
	// RoleFold verifies leaves, and is the same for every game.
	RoleFold
	// RoleLift verifies one fold or join, so that a join can verify that.
	RoleLift
	// RoleJoin verifies lifts. Like the lift, it is the same for every game.
	RoleJoin
)

// String returns the role's name, such as "leaf".
func (r Role) String() string {
	switch r {
	case RoleLeaf:
		return "leaf"
	case RoleFold:
		return "fold"
	case RoleLift:
		return "lift"
	case RoleJoin:
		return "join"
	}
	return fmt.Sprintf("role %d", int(r))
}

// belongsToGame reports whether the circuit holds a game's rules, which the game's author
// may change. Every other circuit is the engine's own, and is the same for every game.
func (c Circuit) belongsToGame() bool { return c.Role == RoleLeaf }

func (c Circuit) compile() (*snark.Circuit, error) {
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return nil, fmt.Errorf("compile %s: %w", c.Name, err)
	}
	return compiled, nil
}

// compileFor compiles the circuit, and fails with [ErrMismatch] unless the entry's keys
// were made for it. The error says that the keys are from source.
func (c Circuit) compileFor(e Entry, source string) (*snark.Circuit, error) {
	compiled, err := c.compile()
	if err != nil {
		return nil, err
	}
	digest := Digest(compiled.Digest())
	if digest != e.CircuitDigest {
		constraints := compiled.System().GetNbConstraints()
		return nil, fmt.Errorf("%w: this program's %s is circuit %s (%d constraints), and %s is for circuit %s (%d)",
			ErrMismatch, c.Name, digest.Short(), constraints, source, e.CircuitDigest.Short(), e.Constraints)
	}
	return compiled, nil
}

const maxCircuitNameLength = 128

var circuitName = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)*$`)

func checkCircuitName(name string) error {
	if len(name) > maxCircuitNameLength || !circuitName.MatchString(name) {
		return fmt.Errorf("%w for a circuit: %.40q", ErrName, name)
	}
	return nil
}
