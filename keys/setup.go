package keys

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/groth16"
	"github.com/turnfold/turnfold/internal/snark"
)

// Ensure returns the circuit's verifying key, and first makes its keys if they
// are missing and the set may.
//
// For keys that exist it is as cheap as [Verifier.Key]. It compiles nothing, so
// only [Set.Prover] and [Verifier.KeyFor] find out that a circuit has changed under its name.
func (s *Set) Ensure(ctx context.Context, c Circuit) (*VerifyingKey, error) {
	if _, err := s.makeIfMissing(ctx, c); err != nil {
		return nil, err
	}
	return s.verifier.Key(c.Name)
}

// makeIfMissing returns the prover of the keys that it made, or nil if the set
// has them already or may not make them.
func (s *Set) makeIfMissing(ctx context.Context, c Circuit) (*Prover, error) {
	if err := checkCircuitName(c.Name); err != nil {
		return nil, err
	}
	m, err := s.manifest()
	if err != nil {
		return nil, err
	}
	if !s.shouldMake(m, c) {
		return nil, nil
	}
	u, err := s.beginUpdate(ctx)
	if err != nil {
		return nil, err
	}
	defer u.end()
	// Whoever held the lock last may have made or imported the keys meanwhile.
	if !s.shouldMake(u.manifest, c) {
		return nil, nil
	}

	if s.opts.OnSetup != nil {
		s.opts.OnSetup(c.Name)
	}
	p, err := u.makeKeys(ctx, c)
	if err != nil {
		return nil, fmt.Errorf("make keys for %s: %w", c.Name, err)
	}
	u.manifest.Keys = append(u.manifest.Keys, p.vk.Entry)
	u.manifest.markFirstHand(c.Name)
	if err := u.saveManifest(); err != nil {
		return nil, err
	}
	return p, nil
}

func (s *Set) shouldMake(m *manifest, c Circuit) bool {
	_, exists := m.find(c.Name)
	return !exists && s.makesKeys(m)
}

// makeKeys runs a circuit's setup and publishes the key files. It leaves the manifest alone.
func (u *update) makeKeys(ctx context.Context, c Circuit) (*Prover, error) {
	opts := u.set.opts
	kernel, err := backend.Choose(opts.Kernel)
	if err != nil {
		return nil, err
	}
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return nil, err
	}
	runtime.GC() // This lets the keys reuse the memory that compiling is done with.

	setup := snark.SetupOptions{Threads: opts.Threads}
	if opts.ForGnark {
		setup.Form = snark.Standard
	}
	pk, vk, err := snark.Setup(ctx, compiled, kernel, setup)
	if err != nil {
		return nil, err
	}
	e, err := u.publishPair(ctx, Pair{Circuit: c.Name, Compiled: compiled, Proving: pk, Verifying: vk})
	if err != nil {
		return nil, err
	}
	return u.set.newProver(compiled, pk, &VerifyingKey{Entry: e, Key: vk})
}

// A Pair is a compiled circuit's two keys, before any set has them.
type Pair struct {
	Circuit   string
	Compiled  *snark.Circuit
	Proving   *snark.ProvingKey
	Verifying groth16.VerifyingKey
}

func (p Pair) writeProvingKey(w io.Writer) error { return snark.WriteProvingKey(w, p.Proving) }

// entry describes the pair, given what its two files hold.
func (p Pair) entry(verifyingKey Digest, provingKey fingerprint) Entry {
	return Entry{
		Circuit:            p.Circuit,
		Curve:              curveNames[p.Verifying.CurveID()],
		CircuitDigest:      p.Compiled.Digest(),
		Constraints:        p.Compiled.System().GetNbConstraints(),
		VerifyingKeyDigest: verifyingKey,
		ProvingKeyDigest:   provingKey.digest,
		ProvingKeySize:     provingKey.size,
	}
}

// publishPair publishes a pair's files, caches its circuit, and returns the entry that names them.
func (u *update) publishPair(ctx context.Context, p Pair) (Entry, error) {
	verifyingKey, err := u.stage(verifyingKeyExtension, fillWith(snark.EncodeVerifyingKey(p.Verifying)))
	if err != nil {
		return Entry{}, err
	}
	provingKey, err := u.stage(provingKeyExtension, p.writeProvingKey)
	if err != nil {
		return Entry{}, err
	}
	if err := u.publish(ctx); err != nil {
		return Entry{}, err
	}
	e := p.entry(verifyingKey.digest, provingKey)
	u.set.store.cacheCircuit(e, p.Compiled)
	return e, nil
}
