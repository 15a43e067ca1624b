package calls

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// hostKeys are the keys for secret actions and proofs. Each is fetched only when it is first needed.
type hostKeys struct {
	host Host

	// mu is held during a fetch, so that two calls do not fetch one key.
	mu       sync.Mutex
	verifier *keys.Verifier
	// loading is a lock of its own, so that a match can be checked while a proving key is on its way.
	loading sync.Mutex
	provers map[keys.Digest]*keys.Prover
}

func newHostKeys(host Host) *hostKeys {
	return &hostKeys{host: host, provers: map[keys.Digest]*keys.Prover{}}
}

func (k *hostKeys) forget(context.Context, nothing) (nothing, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.verifier = nil
	return nothing{}, nil
}

// withVerifier calls use, and once more with fresh keys if those in hand lack one. A server's set grows.
func withVerifier[T any](k *hostKeys, use func(*keys.Verifier) (T, error)) (result T, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.verifier != nil {
		result, err = use(k.verifier)
		if !errors.Is(err, keys.ErrMissing) {
			return result, err
		}
	}
	file, err := k.host.VerifyingKeys()
	if err != nil {
		return result, err
	}
	k.verifier, err = keys.ReadVerifier(bytes.NewReader(file))
	if err != nil {
		return result, err
	}
	return use(k.verifier)
}

// ActionVerifier implements [game.VerifyingKeys].
func (k *hostKeys) ActionVerifier(g *rules.Game, named game.KeyDigest) (game.ActionVerifier, error) {
	return withVerifier(k, func(v *keys.Verifier) (game.ActionVerifier, error) { return v.ActionVerifier(g, named) })
}

func (k *hostKeys) actionKey(g *rules.Game) (*keys.VerifyingKey, error) {
	return withVerifier(k, func(v *keys.Verifier) (*keys.VerifyingKey, error) {
		return v.KeyFor(keys.ActionCircuit(g), g.Pins().Action...)
	})
}

// ActionProver implements [game.ProvingKeys].
func (k *hostKeys) ActionProver(ctx context.Context, g *rules.Game) (game.ActionProver, error) {
	vk, err := k.actionKey(g)
	if err != nil {
		return nil, err
	}
	k.loading.Lock()
	defer k.loading.Unlock()
	if k.provers[vk.Digest()] == nil {
		file, err := k.host.ProvingKey(vk.ProvingKeyDigest, vk.ProvingKeySize)
		if err != nil {
			return nil, err
		}
		prover, err := keys.ReadProver(ctx, keys.ActionCircuit(g), vk, bytes.NewReader(file), keys.Options{})
		if err != nil {
			return nil, err
		}
		k.provers[vk.Digest()] = prover
	}
	return reportingProver{Prover: k.provers[vk.Digest()], host: k.host}, nil
}

// A reportingProver tells its host how a proof is coming on.
type reportingProver struct {
	*keys.Prover
	host Host
}

// doneAfter is roughly how much of an action's proof is done when each stage ends, in WebAssembly.
var doneAfter = map[keys.Stage]float64{
	snark.StageSolve: 0.02,
	snark.StageFFT:   0.08,
	snark.StageH:     0.27,
	snark.StageK:     0.43,
	snark.StageA:     0.58,
	snark.StageB2:    0.98,
	snark.StageCheck: 0.99,
}

// ProveAction implements [game.ActionProver].
func (p reportingProver) ProveAction(
	ctx context.Context, named game.KeyDigest, w game.Witness,
) (action.Groth16, error) {
	p.host.Proving(0)
	defer p.host.Proving(1)
	report := func(stage keys.Stage, _ time.Duration) { p.host.Proving(doneAfter[stage]) }
	return p.ProveActionWith(ctx, named, w, keys.ProveOptions{Similar: true, Trace: report})
}
