package keys

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/turnfold/turnfold/internal/snark"
)

// Prover loads the circuit and its keys, and first makes them if they are missing and the
// set may. It fails with [ErrMismatch] if the set's keys of that name are for other
// constraints. If the circuit is not a game's, that may only come to light when a proof fails.
//
// Each call loads afresh, and a fold's prover takes gigabytes: keep it for as long
// as there is proving to do, and no longer.
func (s *Set) Prover(ctx context.Context, c Circuit) (*Prover, error) {
	// The collector lets the heap double between cycles. A cycle now lets proofs reuse the
	// memory that decoding or compiling left behind. It is quick, since keys hold no pointers.
	defer runtime.GC()
	made, err := s.makeIfMissing(ctx, c)
	if err != nil {
		return nil, err
	}
	if made != nil {
		return made, nil
	}
	return s.loadProver(ctx, c)
}

func (s *Set) loadProver(ctx context.Context, c Circuit) (*Prover, error) {
	defer s.opts.reportLoad(c.Name, time.Now())
	vk, err := s.verifier.Key(c.Name)
	if err != nil {
		return nil, err
	}
	if !s.store.hasProvingKey(vk.Entry) {
		return nil, fmt.Errorf("%w: key set %q can verify %s, but has no proving key for it",
			ErrMissing, s.name, c.Name)
	}

	var (
		pk        *snark.ProvingKey
		compiled  *snark.Circuit
		isForeign bool
	)
	loading, ctx := errgroup.WithContext(ctx)
	loading.Go(func() (err error) {
		pk, err = s.store.readProvingKey(ctx, vk.Entry)
		return err
	})
	loading.Go(func() (err error) {
		compiled, isForeign, err = s.loadCircuit(c, vk.Entry)
		return err
	})
	if err := loading.Wait(); err != nil {
		return nil, err
	}

	pk = pk.ForProving()
	p, err := s.newProver(compiled, pk, vk)
	if err != nil {
		return nil, err
	}
	if isForeign {
		p.recompiled = sync.OnceValues(func() (*Prover, error) { return s.compileProver(c, pk, vk) })
	}
	return p, nil
}

// loadCircuit returns an entry's circuit from the cache, or else compiles it. It reports
// whether another executable compiled it.
func (s *Set) loadCircuit(c Circuit, e Entry) (compiled *snark.Circuit, isForeign bool, err error) {
	compiled, isForeign, err = s.store.cachedCircuit(c, e)
	if err == nil {
		return compiled, isForeign, nil
	}
	compiled, err = s.compileAndCache(c, e)
	return compiled, false, err
}

func (s *Set) compileAndCache(c Circuit, e Entry) (*snark.Circuit, error) {
	compiled, err := c.compileFor(e, fmt.Sprintf("key set %q", s.name))
	if err != nil {
		return nil, err
	}
	s.store.cacheCircuit(e, compiled)
	return compiled, nil
}

// compileProver returns a prover of the circuit as this program compiles it, whatever is in the cache.
func (s *Set) compileProver(c Circuit, pk *snark.ProvingKey, vk *VerifyingKey) (*Prover, error) {
	compiled, err := s.compileAndCache(c, vk.Entry)
	if err != nil {
		return nil, err
	}
	return s.newProver(compiled, pk, vk)
}

// newProver returns a prover that has the set's options and home.
func (s *Set) newProver(circuit *snark.Circuit, pk *snark.ProvingKey, vk *VerifyingKey) (*Prover, error) {
	p, err := newProver(circuit, pk, vk, s.opts)
	if err != nil {
		return nil, err
	}
	p.store = s.store
	return p, nil
}
