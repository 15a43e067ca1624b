package aggregator

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// A plan keeps no witnesses, which would grow with the length of a match. It keeps a
// position now and then, called a checkpoint. When a witness is needed, the actions since
// the last checkpoint are replayed, and that can be done for many checkpoints at once.
// There is a checkpoint wherever a pack would start, whether or not the match is packed.

// excerpts cuts a part into packs, or into single actions.
func (p *Part) excerpts(packed bool) []excerpt {
	var excerpts []excerpt
	for i, checkpoint := range p.checkpoints {
		next := p.end
		if i+1 < len(p.checkpoints) {
			next = p.checkpoints[i+1]
		}
		first := checkpoint.Actions() - p.start().Actions()
		length := next.Actions() - checkpoint.Actions()
		if packed {
			pack := excerpt{part: p, checkpoint: checkpoint, first: first, length: length, packed: true}
			excerpts = append(excerpts, pack)
			continue
		}
		for j := range length {
			excerpts = append(excerpts, excerpt{part: p, checkpoint: checkpoint, first: first + j, length: 1})
		}
	}
	return excerpts
}

// An excerpt is the actions of a part that one leaf proves.
type excerpt struct {
	part *Part
	// checkpoint is the last one that is not after the excerpt's start.
	checkpoint *game.Position
	// first counts from 0 at the start of the part.
	first, length int
	packed        bool
}

// offset returns how many actions of the match come before the excerpt.
func (e excerpt) offset() int { return e.part.start().Actions() + e.first }

func (e excerpt) actions() []action.Signed { return e.part.Match.Actions[e.offset():][:e.length] }

func (e excerpt) span() Span {
	return Span{From: e.part.states[e.first], To: e.part.states[e.first+e.length]}
}

// checkpointBounds returns the index of each leaf that has another checkpoint than the leaf
// before it, and then the number of leaves.
func checkpointBounds(leaves []*step) []int {
	var bounds []int
	for i, leaf := range leaves {
		if i == 0 || leaf.excerpt.checkpoint != leaves[i-1].excerpt.checkpoint {
			bounds = append(bounds, i)
		}
	}
	return append(bounds, len(leaves))
}

// A replayer plays forwards from a checkpoint, to find witnesses.
type replayer struct{ position *game.Position }

// witness returns the witness of an excerpt, which must come after any asked for before.
func (r *replayer) witness(e excerpt) (game.Witness, error) {
	if e.packed {
		return r.position.Pack(e.actions(), e.part.states[e.first:][:e.length])
	}
	var witness game.Witness
	for _, signed := range e.part.Match.Actions[r.position.Actions() : e.offset()+1] {
		transition, err := r.position.Recall(signed)
		if err != nil {
			return game.Witness{}, err
		}
		r.position = transition.After
		witness = transition.Witness
	}
	return witness, nil
}
