package aggregator

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/turnfold/turnfold/keys"
)

// A scheduler takes the steps of a run in order, and bounds the witnesses held at once.
//
// On one machine it finishes each step before it starts the next. With an executor of many
// machines it starts a step as soon as there is room for the witnesses of its leaves.
type scheduler struct {
	*run
	overlaps bool
	// room has a unit for each leaf whose witness may be held, and roomSize is their number.
	// A step with more leaves than that takes all of the room.
	room     *semaphore.Weighted
	roomSize int
	underWay *errgroup.Group
}

// proveTrees gives each root and each level its proof. Every fold comes before any lift, so that the keys of
// each are loaded once, and are never in memory together.
func (r *run) proveTrees(ctx context.Context, roots []*step, levels ...level) error {
	wanted := slices.Clone(roots)
	for _, level := range levels {
		wanted = append(wanted, level.root)
	}
	folds, err := r.foldsNeededFor(wanted)
	if err != nil {
		return err
	}
	if err := r.schedule(ctx, withoutRepeats(folds)); err != nil {
		return err
	}
	if err := r.schedule(ctx, roots); err != nil {
		return err
	}
	// A level was passed over if the store had a step above it. Levels contain one another, so they take turns.
	for _, level := range levels {
		if err := r.schedule(ctx, []*step{level.root}); err != nil {
			return err
		}
	}
	return nil
}

func withoutRepeats(steps []*step) []*step {
	var distinct []*step
	isListed := map[*step]bool{}
	for _, s := range steps {
		if !isListed[s] {
			isListed[s] = true
			distinct = append(distinct, s)
		}
	}
	return distinct
}

// foldsNeededFor returns the folds in some trees that are under no stored lift or join.
func (r *run) foldsNeededFor(steps []*step) ([]*step, error) {
	var folds []*step
	for _, s := range steps {
		if s.role() == keys.RoleFold {
			folds = append(folds, s)
		}
		if s.role() <= keys.RoleFold {
			continue
		}
		if err := r.findProof(s); err != nil {
			return nil, err
		}
		if s.proof != nil {
			continue
		}
		below, err := r.foldsNeededFor(s.children)
		if err != nil {
			return nil, err
		}
		folds = append(folds, below...)
	}
	return folds, nil
}

func (r *run) schedule(ctx context.Context, roots []*step) error {
	lookahead := r.Executor.Lookahead()
	s := &scheduler{run: r, overlaps: lookahead > 0, roomSize: max(1, lookahead)}
	s.room = semaphore.NewWeighted(int64(s.roomSize))
	s.underWay, ctx = errgroup.WithContext(ctx)
	s.underWay.Go(func() error {
		for _, root := range roots {
			if err := s.start(ctx, root, make(chan struct{})); err != nil {
				return err
			}
		}
		return nil
	})
	return s.underWay.Wait()
}

// start sets about a step and all that is under it, and closes proved once the step has its proof.
func (s *scheduler) start(ctx context.Context, top *step, proved chan struct{}) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if top.isLeaf() {
		return s.startWithLeaves(ctx, top, []*step{top}, func() error {
			close(proved)
			return nil
		})
	}
	if err := s.findProof(top); err != nil {
		return err
	}
	if top.proof != nil {
		close(proved)
		return nil
	}

	// A step's leaves are proved together. Any other child is started by itself.
	var leaves []*step
	var others []chan struct{}
	for _, child := range top.children {
		if child.isLeaf() {
			leaves = append(leaves, child)
			continue
		}
		childProved := make(chan struct{})
		others = append(others, childProved)
		if err := s.start(ctx, child, childProved); err != nil {
			return err
		}
	}
	return s.startWithLeaves(ctx, top, leaves, func() error {
		if err := awaitAll(ctx, others); err != nil {
			return err
		}
		if err := s.proveStep(ctx, top); err != nil {
			return err
		}
		close(proved)
		return nil
	})
}

// startWithLeaves waits for room, and gathers the leaves that top needs. It then proves those
// that are missing and calls finish, both in the background if steps may overlap.
func (s *scheduler) startWithLeaves(ctx context.Context, top *step, leaves []*step, finish func() error) error {
	share := int64(min(len(leaves), s.roomSize))
	if err := s.room.Acquire(ctx, share); err != nil {
		return err
	}
	missing, err := s.gather(ctx, leaves)
	if err != nil {
		return err
	}
	prove := func() error {
		if err := s.proveLeavesOf(ctx, top, missing); err != nil {
			return err
		}
		s.room.Release(share)
		return finish()
	}
	if !s.overlaps {
		return prove()
	}
	s.underWay.Go(prove)
	return nil
}

// proveLeavesOf proves the leaves that top lacks, and preloads top's own keys meanwhile.
func (s *scheduler) proveLeavesOf(ctx context.Context, top *step, missing *batch) error {
	ctx, stopLoading := context.WithCancel(ctx)
	defer stopLoading()
	var loading sync.WaitGroup
	if len(missing.leaves) > 0 && s.mayPreload(top) {
		loading.Go(func() { s.Executor.Preload(ctx, top.circuit) })
	}
	err := s.proveLeaves(ctx, missing)
	if err != nil {
		stopLoading()
	}
	loading.Wait()
	return err
}

// awaitAll returns once every channel is closed, or ctx has ended.
func awaitAll(ctx context.Context, channels []chan struct{}) error {
	for _, channel := range channels {
		select {
		case <-channel:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
