package rollup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"sync"

	"github.com/consensys/gnark-crypto/ecc"
	bls12377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A Prover is what a round is proved with.
type Prover struct {
	// Pipeline proves the matches and lifts their proofs. Its executor also makes the steps and the season proofs,
	// if it is an [aggregator.AssignedProver], and otherwise this process does.
	Pipeline aggregator.Pipeline
	// OnProgress, if set, hears of the work that follows the pipeline's, one call at a time.
	OnProgress func(Progress)
}

// Progress is how far a round has come with its steps, and then with its season proofs.
type Progress struct {
	Steps, Seasons aggregator.Count
}

// A proving is one round being proved.
type proving struct {
	Prover
	season   *Season
	executor aggregator.AssignedProver
	own      *keys.Verifier

	mu       sync.Mutex
	progress Progress
}

// prove returns the draft of a round, whose head has its proof.
func (s *Season) prove(ctx context.Context, prover Prover, c *choice) (*draft, error) {
	p := newProving(s, prover)
	names, err := p.ensureKeys(ctx)
	if err != nil {
		return nil, err
	}
	proofs, err := p.proveMatches(ctx, c.inputs)
	if err != nil {
		return nil, err
	}
	l, err := s.layOut(p.own, c, proofs) // slots.go
	if err != nil {
		return nil, err
	}
	names, err = p.liftSources(ctx, l, names)
	if err != nil {
		return nil, err
	}
	if err := p.proveSteps(ctx, l); err != nil {
		return nil, err
	}
	l.draft.head.Keys = names
	l.draft.head.Proof, err = p.proveSeasons(ctx, l, names) // prove_seasons.go
	return l.draft, err
}

func newProving(s *Season, prover Prover) *proving {
	pipeline := &prover.Pipeline
	pipeline.Shape = aggregator.Flat
	executor, provesAssigned := pipeline.Executor.(aggregator.AssignedProver)
	if !provesAssigned {
		executor = &aggregator.Local{Keys: pipeline.Keys, MaxMemory: pipeline.MaxMemory}
	}
	if pipeline.Executor == nil {
		pipeline.Executor = executor
	}
	return &proving{Prover: prover, season: s, executor: executor, own: pipeline.Keys.Verifier()}
}

// ensureKeys finds or makes the season's own keys first, so that a missing or foreign one does not end a round late.
func (p *proving) ensureKeys(ctx context.Context) (Keys, error) {
	if limit := p.Pipeline.MaxMemory; limit != 0 && limit < cost.SeasonMemory {
		return Keys{}, wrap(aggregator.ErrMemory, "a season proof needs about %s", humanize.Bytes(cost.SeasonMemory))
	}
	g := p.season.game
	if h := p.season.currentHead(); h.Proof != nil {
		_, err := h.Keys.own(p.own, g)
		return h.Keys, err
	}
	var names Keys
	for _, wanted := range []struct {
		circuit keys.Circuit
		name    *aggregator.KeyName
	}{
		{StepCircuit(g), &names.Step},
		{SeasonCircuit(), &names.Season},
		{aggregator.JoinCircuit(), &names.Join},
		{aggregator.LiftCircuit(), &names.Lift},
	} {
		key, err := p.Pipeline.Keys.Ensure(ctx, wanted.circuit)
		if err != nil {
			return Keys{}, err
		}
		*wanted.name = aggregator.KeyName{Circuit: key.Circuit, Key: key.Digest()}
	}
	return names, nil
}

// proveMatches returns a proof of each match that is taken. Those that came with their actions are proved together,
// as a tournament is, so that they share their folds and those folds' lifts.
func (p *proving) proveMatches(ctx context.Context, inputs []chosenInput) ([]evidence, error) {
	var proofs []evidence
	var plans []*aggregator.Plan
	together := evidence{taken: map[fold.Span]aggregator.MatchClaim{}}
	for _, input := range inputs {
		if len(input.plan.Parts) == 0 && len(input.plan.Carried()) == 1 {
			proofs = append(proofs, evidence{proof: input.plan.Carried()[0], taken: input.taken})
			continue
		}
		plans = append(plans, input.plan)
		maps.Copy(together.taken, input.taken)
	}
	if len(plans) == 0 {
		return proofs, nil
	}
	plan, err := aggregator.Tournament(plans)
	if err != nil {
		return nil, err
	}
	proved, err := p.Pipeline.Prove(ctx, plan)
	if err != nil {
		return nil, err
	}
	together.proof = proved.Proof
	return append(proofs, together), nil
}

// liftSources gives each source its lift, and returns the season's keys with those under the lifts.
func (p *proving) liftSources(ctx context.Context, l *layout, names Keys) (Keys, error) {
	children := make([]aggregator.Child, len(l.toLift))
	for i, part := range l.toLift {
		children[i] = part.Child
	}
	lifts, err := p.Pipeline.Lift(ctx, children)
	if err != nil {
		return Keys{}, err
	}
	for i, made := range lifts {
		lifted, err := made.Lifted(p.own)
		if err != nil {
			return Keys{}, err
		}
		for _, source := range l.toLift[i].sources {
			source.Lifted = lifted
		}
		names = names.with(p.season.game, made.Statement)
	}
	return names, nil
}

// proveSteps gives each step its proof.
func (p *proving) proveSteps(ctx context.Context, l *layout) error {
	circuit := StepCircuit(p.season.game)
	key, err := p.own.Key(circuit.Name)
	if err != nil {
		return err
	}
	p.report(func(progress *Progress) { progress.Steps.Total = len(l.steps) })
	give := func(step *fold.Step, proof aggregator.Groth16) (err error) {
		step.Proof, err = decodeOnBLS12377(proof)
		p.report(func(progress *Progress) { progress.Steps.Done++ })
		return err
	}

	var missing []aggregator.Assigned
	var awaiting []*fold.Step
	for i, made := range l.draft.steps {
		assigned := made.assigned()
		proof, err := p.stored(key, assigned.Inputs)
		if err != nil {
			return err
		}
		if proof == nil {
			missing = append(missing, assigned)
			awaiting = append(awaiting, l.steps[i])
			continue
		}
		p.report(func(progress *Progress) { progress.Steps.Reused++ })
		if err := give(l.steps[i], proof); err != nil {
			return err
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return p.executor.ProveAssigned(ctx, circuit, missing, func(i int, proof aggregator.Groth16) error {
		if err := p.keep(key, missing[i].Inputs, proof); err != nil {
			return err
		}
		return give(awaiting[i], proof)
	})
}

func decodeOnBLS12377(proof aggregator.Groth16) (*bls12377.Proof, error) {
	decoded, err := snark.DecodeProof(ecc.BLS12_377, proof)
	if err != nil {
		return nil, err
	}
	return decoded.(*bls12377.Proof), nil
}

func (p *proving) report(change func(*Progress)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.progress)
	if p.OnProgress != nil {
		p.OnProgress(p.progress)
	}
}

// stored returns a proof that an earlier try at this round has kept, or nil if there is none that holds.
func (p *proving) stored(key *keys.VerifyingKey, inputs []*big.Int) (aggregator.Groth16, error) {
	r := recordsIn(p.season.store)
	proof := get[aggregator.Groth16](r, proofKey(key, inputs), nil)
	if proof == nil {
		return nil, r.err
	}
	err := aggregator.CheckProof(key, inputs, proof)
	if errors.Is(err, aggregator.ErrInvalid) {
		return nil, nil
	}
	return proof, err
}

func (p *proving) keep(key *keys.VerifyingKey, inputs []*big.Int, proof aggregator.Groth16) error {
	r := recordsIn(p.season.store)
	put(r, proofKey(key, inputs), proof)
	return r.commit()
}

func proofKey(key *keys.VerifyingKey, inputs []*big.Int) string {
	return fmt.Sprintf("%s%x", proofPrefix, sha256.Sum256(fmt.Appendln(nil, key.Digest(), inputs)))
}
