package aggregator

import (
	"context"
	"errors"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/parallel"
)

// work is a batch with what it already has, and what it takes to prove the rest.
type work struct {
	batch
	statement Statement
	folded    Groth16 // if that was stored, nothing else is gathered
	proved    []Leaf
	// Each witness is for the leaf at the same place in missing.
	missing   []*Leaf
	witnesses []game.Witness
}

func (w *work) statementOf(l *Leaf) Statement {
	return Statement{Leaf: w.statement.Leaf, Spans: []Span{l.Span}}
}

// gather finds each proof of a batch in its match or the store, or else its witness.
func (r *run) gather(ctx context.Context, b batch) (w *work, err error) {
	w = &work{batch: b, statement: Statement{Leaf: r.name(b.circuit), Spans: b.spans()}}
	if b.class != 0 {
		w.statement.Fold = r.name(FoldCircuit(b.class))
		w.folded, err = r.stored(w.statement, b.leaves[0], &r.progress.Folds)
		if err != nil {
			return nil, err
		}
	}
	if w.folded != nil {
		r.report(func(p *Progress) {
			p.found(&p.Folds, 1, foldWork(b))
			p.found(&p.Leaves, len(b.leaves), r.leafWork(b))
			p.Leaves.Reused += len(b.leaves)
		})
		return w, nil
	}

	w.proved = make([]Leaf, len(b.leaves))
	witnesses := make([]game.Witness, len(b.leaves))
	stretches := b.stretches()
	if err := parallel.Each(len(stretches)-1, func(stretch int) (err error) {
		replay := b.leaves[stretches[stretch]].cursor()
		for i := stretches[stretch]; i < stretches[stretch+1] && err == nil; i++ {
			w.proved[i], err = r.find(w, b.leaves[i])
			if err == nil && w.proved[i].Proof == nil {
				witnesses[i], err = replay.witness(b.leaves[i], b.packed)
			}
			err = errors.Join(err, ctx.Err())
		}
		return err
	}); err != nil {
		return nil, err
	}
	for i := range w.proved {
		if w.proved[i].Proof == nil {
			w.missing = append(w.missing, &w.proved[i])
			w.witnesses = append(w.witnesses, witnesses[i])
		}
	}
	return w, nil
}

// find returns a leaf with its player's proof, the store's, or none.
func (r *run) find(w *work, l leaf) (found Leaf, err error) {
	found = (Leaf{l.span(), l.actions()[0].Proof})
	if found.Proof == nil {
		found.Proof, err = r.stored(w.statementOf(&found), l, &r.progress.Leaves)
	}
	if found.Proof != nil {
		r.report(func(p *Progress) { p.found(&p.Leaves, 1, r.leafWork(w.batch)) })
	}
	return found, err
}

// stored returns the store's proof of s, which starts with the leaf first, or nil if it
// has none that holds.
func (r *run) stored(s Statement, first leaf, count *Count) (Groth16, error) {
	proof, err := r.Store.Groth16(s)
	if proof == nil || err != nil {
		return nil, err
	}
	switch err = s.Check(r.own, proof); {
	case errors.Is(err, ErrInvalid):
		from := first.part.from()
		r.report(func(*Progress) {
			r.damaged = append(r.damaged, Damage{from.Match(), from.Actions() + first.first + 1, s.IsFold()})
		})
		return nil, nil
	case err != nil:
		return nil, err
	}
	r.report(func(*Progress) { count.Reused++ })
	return proof, nil
}
