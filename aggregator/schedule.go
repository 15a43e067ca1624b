package aggregator

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// proveAll returns the statement and the proof of each batch.
//
// With a [Pool], a batch starts as soon as there is room for its witnesses. Otherwise
// it waits for the fold before it.
func (r *run) proveAll(ctx context.Context, batches []batch) ([]Statement, []Groth16, error) {
	lookahead := 1
	pool, overlaps := r.Executor.(Pool)
	if overlaps {
		lookahead = max(1, pool.Lookahead())
	}
	room := semaphore.NewWeighted(int64(lookahead))
	statements := make([]Statement, len(batches))
	proofs := make([]Groth16, len(batches))

	underWay, ctx := errgroup.WithContext(ctx)
	underWay.Go(func() error {
		for i, b := range batches {
			share := int64(min(len(b.leaves), lookahead))
			if err := room.Acquire(ctx, share); err != nil {
				return err
			}
			w, err := r.gather(ctx, b)
			if err != nil {
				return err
			}
			finish := func() (err error) {
				err = r.proveLeaves(ctx, w)
				if err != nil {
					return err
				}
				room.Release(share)
				statements[i] = w.statement
				proofs[i], err = r.fold(ctx, w)
				return err
			}
			if overlaps {
				underWay.Go(finish)
			} else if err := finish(); err != nil {
				return err
			}
		}
		return nil
	})
	return statements, proofs, underWay.Wait()
}

// proveLeaves makes and stores the missing leaves, and lets go of their witnesses.
func (r *run) proveLeaves(ctx context.Context, w *work) error {
	if len(w.missing) == 0 {
		return nil
	}
	var loading sync.WaitGroup
	defer loading.Wait()
	ctx, stopLoading := context.WithCancel(ctx)
	defer stopLoading()
	if local, ok := r.Executor.(*Local); ok && w.class != 0 {
		loading.Go(func() { local.preload(ctx, w.class) })
	}

	r.report(func(*Progress) { r.proving++ })
	err := r.Executor.ProveLeaves(ctx, w.circuit, w.witnesses, func(i int, proof Groth16) error {
		w.missing[i].Proof = proof
		if err := r.Store.PutGroth16(w.statementOf(w.missing[i]), proof); err != nil {
			return err
		}
		r.report(func(p *Progress) { p.made(&p.Leaves, r.leafWork(w.batch)) })
		return nil
	})
	if err != nil {
		return err
	}
	r.report(func(*Progress) { r.proving-- })
	w.witnesses = nil
	loading.Wait()
	return nil
}

// fold returns the proof of a batch's statement, once it has all of its leaves.
func (r *run) fold(ctx context.Context, w *work) (Groth16, error) {
	switch {
	case w.folded != nil:
		return w.folded, nil
	case w.class == 0:
		return w.proved[0].Proof, nil
	}
	r.report(func(*Progress) { r.folding++ })
	folded, err := r.Executor.Fold(ctx, w.statement, w.proved)
	if err == nil {
		err = r.Store.PutGroth16(w.statement, folded)
	}
	if err != nil {
		return nil, err
	}
	r.report(func(p *Progress) { p.made(&p.Folds, foldWork(w.batch)); r.folding-- })
	return folded, nil
}
