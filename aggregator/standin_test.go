package aggregator_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A real lift takes seconds. So most tests of merging use a key set of lax circuits, whose manifest says that they
// are the real ones. Their proofs take milliseconds, and the pipeline and the verifier check them as any others.

// otherNim has the rules of Nim, and keys of its own.
var otherNim = nim.New("other", 2)

// A standInSet has lax keys, and makes no others.
type standInSet struct {
	keys     *keys.Set
	provers  map[string]*keys.Prover
	verifier aggregator.Verifier
}

var (
	// standIn can merge. Its folds have 6 and 9 slots.
	standIn = sync.OnceValue(func() *standInSet {
		return newStandInSet("merging", append(flatCircuits(), aggregator.MergeCircuits()...))
	})
	// flatStandIn has no keys for the lift or the join.
	flatStandIn = sync.OnceValue(func() *standInSet { return newStandInSet("flat", flatCircuits()) })
)

func flatCircuits() []keys.Circuit {
	return []keys.Circuit{
		keys.ActionCircuit(nim.Game), keys.PackCircuit(nim.Game), keys.ActionCircuit(otherNim),
		aggregator.FoldCircuit(fold.Classes()[0]), aggregator.FoldCircuit(fold.Classes()[1]),
	}
}

func newStandInSet(name string, circuits []keys.Circuit) *standInSet {
	s := &standInSet{provers: map[string]*keys.Prover{}}
	ownHome := filepath.Join(home, name)
	maker := must(keys.Open(ownHome, name, keys.Options{Make: true}))
	for _, circuit := range circuits {
		s.provers[circuit.Name] = laxProver(maker, circuit)
	}

	// The manifest lists the circuits in the order in which their keys were made.
	path := filepath.Join(ownHome, "keys", "sets", name+".json")
	manifest := must(os.ReadFile(path))
	for _, circuit := range circuits {
		laxDigest := s.provers[circuit.Name].VerifyingKey().CircuitDigest.String()
		manifest = bytes.Replace(manifest, []byte(laxDigest), []byte(realDigest(circuit)), 1)
	}
	check(os.WriteFile(path, manifest, 0o600))

	s.keys = must(keys.Open(ownHome, name, keys.Options{}))
	s.verifier = aggregator.Verifier{Games: game.Games{nim.Game, otherNim}, Keys: s.keys.Verifier()}
	return s
}

func realDigest(circuit keys.Circuit) string {
	switch circuit.Role {
	case keys.RoleFold:
		class, _ := aggregator.FoldClass(circuit.Name)
		return class.Digest()
	case keys.RoleLift:
		return lift.CircuitDigest
	case keys.RoleJoin:
		return fold.JoinDigest
	}
	return keys.Digest(must(snark.Compile(circuit.Curve, circuit.New())).Digest()).String()
}

// pipeline returns one with an empty store, and its executor.
func (s *standInSet) pipeline(shape aggregator.Shape) (aggregator.Pipeline, *standInExecutor) {
	executor := &standInExecutor{set: s, shapes: map[string]string{}}
	p := aggregator.Pipeline{
		Keys: s.keys, Store: new(mapStore), Executor: executor, Shape: shape, Packing: aggregator.PackNever,
	}
	return p, executor
}

func (s *standInSet) plan(m *game.Match, selection aggregator.Selection) *aggregator.Plan {
	return must(aggregator.NewPlan(s.verifier.Games, nil, m, selection))
}

// prove returns the flat proof of a part of a match.
func (s *standInSet) prove(m *game.Match, selection aggregator.Selection) *aggregator.Proof {
	p, _ := s.pipeline(aggregator.Flat)
	return must(p.Prove(context.Background(), s.plan(m, selection))).Proof
}

// proveEachAction returns an action proof for each action of a match.
func (s *standInSet) proveEachAction(m *game.Match) []*aggregator.Proof {
	proofs := make([]*aggregator.Proof, len(m.Actions))
	for i := range proofs {
		proofs[i] = s.prove(m, aggregator.Selection{Action: i + 1})
	}
	return proofs
}

func (s *standInSet) merge(proofs ...*aggregator.Proof) *aggregator.Proof {
	p, _ := s.pipeline(aggregator.Flat)
	return mergeWith(p, s.verifier, proofs...)
}

// A standInExecutor proves any step whose children hold, and notes what it has made.
type standInExecutor struct {
	set       *standInSet
	lookahead int

	mu sync.Mutex
	// made has the role of each proof, in order.
	made []keys.Role
	// shapes draws each step that it has made, by ID. A fold is the number of its leaves, and a join is
	// what it has lifted, in brackets.
	shapes map[string]string
}

func (e *standInExecutor) Lookahead() int                      { return e.lookahead }
func (*standInExecutor) Preload(context.Context, keys.Circuit) {}

func (e *standInExecutor) ProveLeaves(
	_ context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	for i, witness := range witnesses {
		e.mu.Lock()
		e.made = append(e.made, keys.RoleLeaf)
		e.mu.Unlock()
		inputs := inputsOfLeaf(aggregator.Span{From: witness.From, To: witness.To})
		if err := done(i, proveLaxly(e.set.provers[circuit.Name], inputs)); err != nil {
			return err
		}
	}
	return nil
}

func (e *standInExecutor) ProveStep(
	_ context.Context, s aggregator.Statement, children []aggregator.Child,
) (aggregator.Groth16, error) {
	own := e.set.verifier.Keys
	for _, child := range children {
		if err := child.Statement.Check(own, child.Proof); err != nil {
			return nil, fmt.Errorf("a child of a %s: %w", s.Role(), err)
		}
	}
	e.note(s, children)
	return proveLaxly(e.set.provers[s.Key().Circuit], must(s.PublicInputs(own))), nil
}

func (e *standInExecutor) note(s aggregator.Statement, children []aggregator.Child) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.made = append(e.made, s.Role())
	var below []string
	for _, child := range children {
		below = append(below, e.shapeOf(child.Statement))
	}
	switch s.Role() {
	case keys.RoleFold:
		e.shapes[s.ID()] = fmt.Sprint(len(children))
	case keys.RoleLift:
		e.shapes[s.ID()] = below[0]
	case keys.RoleJoin:
		e.shapes[s.ID()] = "[" + strings.Join(below, " ") + "]"
	}
}

// shapeOf draws a step, or else names its role if it was made elsewhere.
func (e *standInExecutor) shapeOf(s aggregator.Statement) string {
	if shape, isMadeHere := e.shapes[s.ID()]; isMadeHere {
		return shape
	}
	return s.Role().String()
}

// A mapStore is a store in memory, whose proofs a test can take away.
type mapStore struct {
	mu     sync.Mutex
	proofs map[string]aggregator.Groth16
}

func (s *mapStore) Groth16(statement aggregator.Statement) (aggregator.Groth16, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.proofs[statement.ID()], nil
}

func (s *mapStore) PutGroth16(statement aggregator.Statement, proof aggregator.Groth16) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.proofs == nil {
		s.proofs = map[string]aggregator.Groth16{}
	}
	s.proofs[statement.ID()] = proof
	return nil
}

func (s *mapStore) clone() *mapStore { return &mapStore{proofs: maps.Clone(s.proofs)} }
