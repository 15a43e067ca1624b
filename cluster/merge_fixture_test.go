package cluster

import (
	"bytes"
	"context"
	"math/big"
	"strings"
	"sync"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// The lift's real keys take gigabytes. These tests put a stand-in in the place of the fold, the
// lift and the join. Each has the real circuit's public inputs, and can be proved for any values
// of them. So a coordinator accepts a proof just if its task led the worker to the right inputs.

type standIn struct {
	Inputs  []frontend.Variable `gnark:",public"`
	Squares []frontend.Variable
}

func (s *standIn) Define(api frontend.API) error {
	for i, input := range s.Inputs {
		api.AssertIsEqual(api.Mul(input, input), s.Squares[i])
	}
	return nil
}

func standInFor(circuit keys.Circuit) keys.Circuit {
	inputs := lift.Inputs
	if circuit.Role == keys.RoleLift {
		inputs = 1 + lift.Halves
	}
	circuit.New = func() frontend.Circuit {
		return &standIn{Inputs: make([]frontend.Variable, inputs), Squares: make([]frontend.Variable, inputs)}
	}
	return circuit
}

var (
	narrowestClass = fold.Classes()[0]
	narrowestFold  = aggregator.FoldCircuit(narrowestClass)
)

// standInSet proves with the stand-ins.
var standInSet = sync.OnceValue(func() *keys.Set {
	return must(keys.Open(home, "stand-ins", keys.Options{Make: true}))
})

// mergeSet has Nim's action, and the stand-ins' keys recorded as those of the real circuits.
var mergeSet = sync.OnceValue(func() *keys.Set {
	ctx := context.Background()
	circuits := []keys.Circuit{narrowestFold, aggregator.LiftCircuit(), aggregator.JoinCircuit()}
	realDigests := []string{narrowestClass.Digest(), lift.CircuitDigest, fold.JoinDigest}
	var digests []string
	for _, circuit := range circuits {
		key := must(standInSet().Ensure(ctx, standInFor(circuit)))
		digests = append(digests, key.CircuitDigest.String())
	}
	// The stand-ins of the fold and the join have one digest, so each replacement is made once, in order.
	file := exportOf(standInSet())
	for i, digest := range digests {
		file = strings.Replace(file, digest, realDigests[i], 1)
	}
	disguised := must(keys.Open(home, "disguised", keys.Options{}))
	must(disguised.Import(ctx, strings.NewReader(file), nil))
	must(disguised.Import(ctx, strings.NewReader(exportOf(set)), nil))
	return disguised
})

func exportOf(s *keys.Set) string {
	var file bytes.Buffer
	must(s.Export(context.Background(), &file, keys.VerifyingKeys))
	return file.String()
}

func keyOf(circuit string) *keys.VerifyingKey { return must(mergeSet().Verifier().Key(circuit)) }

func nameOf(circuit keys.Circuit) aggregator.KeyName {
	return aggregator.KeyName{Circuit: circuit.Name, Key: keyOf(circuit.Name).Digest()}
}

func proveStandIn(circuit keys.Circuit, inputs []*big.Int) aggregator.Groth16 {
	var assignment standIn
	for _, input := range inputs {
		assignment.Inputs = append(assignment.Inputs, input)
		assignment.Squares = append(assignment.Squares, new(big.Int).Mul(input, input))
	}
	prover := must(standInSet().Prover(context.Background(), standInFor(circuit)))
	return snark.EncodeProof(must(prover.Prove(context.Background(), &assignment, keys.ProveOptions{})))
}

// A standInProver proves leaves in earnest, and all else with the stand-ins.
type standInProver struct {
	*aggregator.Local
	// spoil, if set, may change a witness before it is proved.
	spoil func(*aggregator.MergeWitness)
}

func (standInProver) ProveStep(
	_ context.Context, s aggregator.Statement, _ []aggregator.Child,
) (aggregator.Groth16, error) {
	var spans []fold.Span
	for _, span := range s.Spans {
		spans = append(spans, fold.Span{From: fr.Element(span.From), To: fr.Element(span.To)})
	}
	leafKey := keyOf(s.Leaf.Circuit).Key.(*bls12377.VerifyingKey)
	return proveStandIn(narrowestFold, fold.PublicInputs(leafKey, spans)), nil
}

func (p standInProver) ProveMerge(_ context.Context, w *aggregator.MergeWitness) (aggregator.Groth16, error) {
	if p.spoil != nil {
		p.spoil(w)
	}
	forLift := func(name aggregator.KeyName) *lift.Key { return must(keyOf(name.Circuit).ForLift()) }
	if w.Role() == keys.RoleLift {
		child := w.Children[0]
		inputs := []*big.Int{child.Inputs[0].Int(), child.Inputs[1].Int()}
		return proveStandIn(aggregator.LiftCircuit(), lift.PublicInputs(forLift(child.Key), inputs)), nil
	}
	joinKeys := fold.JoinKeys{Lift: keyOf(w.Lift.Circuit).Key.(*bls12377.VerifyingKey), Join: forLift(w.Key)}
	for _, name := range w.Folds {
		joinKeys.Folds = append(joinKeys.Folds, forLift(name))
	}
	inputs := must(fold.JoinInputs(joinKeys, fold.ContentWithDigest(w.Content.Int())))
	return proveStandIn(aggregator.JoinCircuit(), inputs), nil
}

func newMergingWorker() *Worker {
	return &Worker{
		Games:    games,
		Keys:     mergeSet(),
		Prover:   standInProver{Local: local},
		Capacity: Capacity{Leaves: 1, Merges: true},
		Metrics:  NewMetrics(),
	}
}

func (c *fakeClient) mergingCoordinator(notice func(string)) *Coordinator {
	coordinator := c.coordinator(notice)
	coordinator.keys = mergeSet().Verifier()
	return coordinator
}

// foldOf returns the statement of a fold of one span, which differs for each number.
func foldOf(number uint64) aggregator.Statement {
	span := aggregator.Span{From: game.Digest(fr.NewElement(2 * number)), To: game.Digest(fr.NewElement(2*number + 1))}
	return aggregator.Statement{Leaf: nameOf(nimAction), Fold: nameOf(narrowestFold), Spans: []aggregator.Span{span}}
}

// joinOf returns the statement of a join of some folds and joins, none of which fuse.
func joinOf(merged ...aggregator.Statement) aggregator.Statement {
	join := &aggregator.Join{
		Key:   nameOf(aggregator.JoinCircuit()),
		Lift:  nameOf(aggregator.LiftCircuit()),
		Folds: []aggregator.KeyName{nameOf(narrowestFold)},
	}
	for _, s := range merged {
		if s.Join != nil {
			join.Tree = append(join.Tree, s.Join.Tree...)
		} else {
			join.Tree = append(join.Tree, aggregator.Node{Leaf: s.Leaf, Spans: s.Spans})
		}
	}
	join.Tree = append(join.Tree, aggregator.Node{Parts: len(merged)})
	return aggregator.Statement{Join: join}
}

func liftOf(s aggregator.Statement) aggregator.Statement {
	s.Lift = nameOf(aggregator.LiftCircuit())
	return s
}

// A mergeStep is a lift or a join with its children. Their proofs only take up room.
type mergeStep struct {
	statement aggregator.Statement
	children  []aggregator.Child
}

// longestProof is at least the length of a proof on either curve.
const longestProof = 400

func liftStep(s aggregator.Statement) mergeStep {
	return mergeStep{liftOf(s), []aggregator.Child{{Statement: s, Proof: make([]byte, longestProof)}}}
}

func joinStep(merged ...aggregator.Statement) mergeStep {
	step := mergeStep{statement: joinOf(merged...)}
	for _, s := range merged {
		step.children = append(step.children, aggregator.Child{Statement: liftOf(s), Proof: make([]byte, longestProof)})
	}
	return step
}

func (s mergeStep) goal() goal { return must(stepGoal(mergeSet().Verifier(), s.statement, s.children)) }

// aLiftAndAJoin returns the smallest step of each kind, by the name of its circuit.
func aLiftAndAJoin() map[string]mergeStep {
	return map[string]mergeStep{"lift/1": liftStep(foldOf(1)), "join/1": joinStep(foldOf(1), foldOf(2))}
}
