package rollup

import (
	"context"
	"math/big"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bw6761 "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// This file makes a round's season proofs. Each verifies the lift of the one before it, so they come one at a time.

// A seasonProof is one link of that chain.
type seasonProof struct {
	keys  fold.SeasonKeys
	claim fold.SeasonClaim
	proof aggregator.Groth16 // or nil, before a season's first
}

// proveSeasons returns the last season proof of a round whose steps and sources all have their proofs.
func (p *proving) proveSeasons(ctx context.Context, l *layout, names Keys) (aggregator.Groth16, error) {
	own, err := names.own(p.own, p.season.game)
	if err != nil {
		return nil, err
	}
	latest, err := p.published()
	if err != nil {
		return nil, err
	}
	var batches [][]fold.Slot
	for slots := l.slots; len(slots) > 0; {
		count := fold.FitSlots(slots)
		batches = append(batches, slots[:count])
		slots = slots[count:]
	}
	p.report(func(progress *Progress) { progress.Seasons.Total = len(batches) })

	for i, slots := range batches {
		w := fold.SeasonWitness{
			Keys:         own.SeasonKeys,
			From:         latest.claim,
			PreviousKeys: latest.keys,
			Slots:        slots,
			EndsRound:    i == len(batches)-1,
			SpareStep:    *l.steps[0],
		}
		if latest.proof == nil {
			w.SpareLift = l.toLift[0].sources[0].Lifted // A first round has a match.
		}
		latest, err = p.extend(ctx, latest, w)
		if err != nil {
			return nil, err
		}
		p.report(func(progress *Progress) { progress.Seasons.Done++ })
	}
	return latest.proof, nil
}

// published returns the proof that the round extends.
func (p *proving) published() (seasonProof, error) {
	h := p.season.currentHead()
	claim := fold.SeasonClaim{Start: fr.Element(h.ID), State: fr.Element(h.State.knownDigest())}
	if h.Proof == nil {
		return seasonProof{claim: claim}, nil
	}
	own, err := h.Keys.own(p.own, p.season.game)
	return seasonProof{keys: own.SeasonKeys, claim: claim, proof: h.Proof}, err
}

// extend returns the proof of a witness that lacks only the lift of the previous proof.
func (p *proving) extend(ctx context.Context, previous seasonProof, w fold.SeasonWitness) (seasonProof, error) {
	next := seasonProof{keys: w.Keys, claim: w.Claim()}
	inputs, err := fold.SeasonInputs(next.keys, next.claim)
	if err != nil {
		return next, err
	}
	next.proof, err = p.findOrProve(ctx, SeasonCircuit(), inputs, func() (frontend.Circuit, error) {
		if previous.proof != nil {
			w.Previous, err = p.lift(ctx, previous)
			if err != nil {
				return nil, err
			}
		}
		return w.Assign()
	})
	return next, err
}

func (p *proving) lift(ctx context.Context, s seasonProof) (*fold.Lifted, error) {
	inputs, err := fold.SeasonInputs(s.keys, s.claim)
	if err != nil {
		return nil, err
	}
	lifted := &fold.Lifted{Inputs: lift.PublicInputs(s.keys.Season, inputs)}
	proof, err := p.findOrProve(ctx, aggregator.LiftCircuit(), lifted.Inputs, func() (frontend.Circuit, error) {
		decoded, err := snark.DecodeProof(ecc.BW6_761, s.proof)
		if err != nil {
			return nil, wrap(ErrDamaged, "its proof cannot be read: %v", err)
		}
		return lift.Assign(s.keys.Season, decoded.(*bw6761.Proof), inputs)
	})
	if err != nil {
		return nil, err
	}
	lifted.Proof, err = decodeOnBLS12377(proof)
	return lifted, err
}

// findOrProve calls assign only if the store has no proof of the inputs.
func (p *proving) findOrProve(
	ctx context.Context, circuit keys.Circuit, inputs []*big.Int, assign func() (frontend.Circuit, error),
) (aggregator.Groth16, error) {
	key, err := p.own.Key(circuit.Name)
	if err != nil {
		return nil, err
	}
	proof, err := p.stored(key, inputs)
	if err != nil || proof != nil {
		return proof, err
	}
	witness, err := assign()
	if err != nil {
		return nil, err
	}
	one := []aggregator.Assigned{{Inputs: inputs, Witness: witness}}
	err = p.executor.ProveAssigned(ctx, circuit, one, func(_ int, made aggregator.Groth16) error {
		proof = made
		return p.keep(key, inputs, made)
	})
	return proof, err
}
