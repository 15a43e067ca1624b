package keys

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/consensys/gnark/backend/groth16"

	"github.com/turnfold/turnfold/internal/backend"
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
	wanted := func(m *manifest) bool {
		_, exists := m.find(c.Name)
		return !exists && s.makesKeys(m)
	}
	if m, err := s.manifest(); err != nil || !wanted(m) {
		return nil, err
	}
	u, err := s.store.begin(ctx, s.opts.OnWait)
	if err != nil {
		return nil, err
	}
	defer u.end()
	m, err := s.manifest() // The lock's last holder may have made or imported them.
	if err != nil || !wanted(m) {
		return nil, err
	}

	if s.opts.OnSetup != nil {
		s.opts.OnSetup(c.Name)
	}
	p, err := s.setUp(ctx, u, c)
	if err != nil {
		return nil, fmt.Errorf("make keys for %s: %w", c.Name, err)
	}
	m.Keys = append(m.Keys, p.vk.Entry)
	m.vouchFor(c.Name)
	if err := m.write(s.manifestPath()); err != nil {
		return nil, err
	}
	return p, nil
}

// setUp makes a circuit's keys and publishes their files.
func (s *Set) setUp(ctx context.Context, u *update, c Circuit) (*Prover, error) {
	on, err := backend.Choose(s.opts.Kernel)
	if err != nil {
		return nil, err
	}
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return nil, err
	}
	runtime.GC() // The keys can have the memory that compiling is done with.
	opts := snark.SetupOptions{Threads: s.opts.Threads}
	if s.opts.ForGnark {
		opts.Form = snark.Standard
	}
	pk, vk, err := snark.Setup(ctx, compiled, on, opts)
	if err != nil {
		return nil, err
	}
	e, err := u.keep(ctx, Pair{c.Name, compiled, pk, vk})
	if err != nil {
		return nil, err
	}
	return s.newProver(compiled, pk, &VerifyingKey{e, vk})
}

// A Pair is a compiled circuit's two keys, before any set has them.
type Pair struct {
	Circuit   string
	Compiled  *snark.Circuit
	Proving   *snark.ProvingKey
	Verifying groth16.VerifyingKey
}

// keep publishes a pair's files, and returns the entry that names them.
func (u *update) keep(ctx context.Context, p Pair) (Entry, error) {
	e, err := p.entry(u.stage)
	if err != nil {
		return Entry{}, err
	}
	if err := u.publish(ctx); err != nil {
		return Entry{}, err
	}
	u.cache(e, p.Compiled)
	return e, nil
}

// entry describes the pair, whose two files it passes through measure.
func (p Pair) entry(measure func(extension string, fill func(io.Writer) error) (*digester, error)) (Entry, error) {
	vkFile, err := measure(".vk", func(w io.Writer) error {
		_, err := w.Write(snark.EncodeVerifyingKey(p.Verifying))
		return err
	})
	if err != nil {
		return Entry{}, err
	}
	pkFile, err := measure(".pk", func(w io.Writer) error { return snark.WriteProvingKey(w, p.Proving) })
	if err != nil {
		return Entry{}, err
	}
	return Entry{
		Circuit:            p.Circuit,
		Curve:              curveNames[p.Verifying.CurveID()],
		CircuitDigest:      p.Compiled.Digest(),
		Constraints:        p.Compiled.System().GetNbConstraints(),
		VerifyingKeyDigest: vkFile.digest(),
		ProvingKeyDigest:   pkFile.digest(),
		ProvingKeySize:     pkFile.size,
	}, nil
}
