package ceremony

import (
	"fmt"
	"math"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/ceremony/internal/mpc"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// A Scope says which circuits a ceremony makes keys for.
type Scope struct {
	// Game is nil for a second ceremony, which adds the lift and the join to the key set of a first.
	Game *rules.Game
	// MaxActions decides the widest fold. Only coarse folds are included, since every
	// circuit makes a ceremony longer.
	MaxActions int
	// Packs includes the pack circuit, if the game has one.
	Packs bool
	// Merge includes the lift and the join, which merging proofs needs.
	Merge bool
}

// Circuits returns the circuits to give to [Folder.Init].
func (s Scope) Circuits() []keys.Circuit {
	circuits := s.flatCircuits()
	if s.Merge {
		circuits = append(circuits, aggregator.MergeCircuits()...)
	}
	return circuits
}

// flatCircuits returns the game's leaves and the folds.
func (s Scope) flatCircuits() []keys.Circuit {
	if s.Game == nil {
		return nil
	}
	circuits := aggregator.CoarseCircuits(s.Game, s.MaxActions)
	if s.Packs {
		return circuits
	}
	pack := keys.PackCircuit(s.Game)
	return slices.DeleteFunc(circuits, func(c keys.Circuit) bool { return c.Name == pack.Name })
}

// KnownCircuits returns every circuit that a ceremony for one of the games, or for merging,
// may name. It is for [Folder.Known].
func KnownCircuits(games game.Games) []keys.Circuit {
	known := aggregator.MergeCircuits()
	for _, g := range games {
		widest := Scope{Game: g, MaxActions: math.MaxInt, Packs: true}
		known = append(known, widest.Circuits()...)
	}
	return known
}

// A Circuit is what a ceremony's first file says of one circuit.
type Circuit struct {
	Name   string      `json:"circuit"`
	Digest keys.Digest `json:"circuit_digest"`
	// Domain is how many powers of τ it needs. A reader only compares it.
	Domain int `json:"domain"`
}

// compile returns a circuit, and what a ceremony's first file says of it.
func compile(c keys.Circuit) (*snark.Circuit, Circuit, error) {
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return nil, Circuit{}, fmt.Errorf("compile %s: %w", c.Name, err)
	}
	return compiled, Circuit{Name: c.Name, Digest: compiled.Digest(), Domain: mpc.Domain(compiled.System())}, nil
}

// compileNamed returns this program's circuit, if it is the one that a transcript names.
func (f Folder) compileNamed(named Circuit) (*snark.Circuit, error) {
	i := slices.IndexFunc(f.Known, func(c keys.Circuit) bool { return c.Name == named.Name })
	if i < 0 {
		return nil, fmt.Errorf("%w: this program has no %.128q", ErrCircuit, named.Name)
	}
	compiled, ours, err := compile(f.Known[i])
	switch {
	case err != nil:
		return nil, err
	case ours.Digest != named.Digest:
		const differs = "%w: this program's %s is %s, and the ceremony is for %s"
		return nil, fmt.Errorf(differs, ErrCircuit, ours.Name, ours.Digest.Short(), named.Digest.Short())
	case ours.Domain != named.Domain:
		const wrongSize = "%w: phase 1 is of the wrong size: %s takes %d, not %d"
		return nil, fmt.Errorf(wrongSize, ErrInvalid, ours.Name, ours.Domain, named.Domain)
	}
	return compiled, nil
}
