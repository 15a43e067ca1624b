package aggregator

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// A plan keeps no witnesses, which would grow with the length of a match. It keeps
// a position now and then, from which each stretch is replayed apart from the others.

// stretchLength is the number of actions from one kept position to the next. It is
// a pack's, so that no pack has to replay what comes before it.
func stretchLength(p *game.Position) int { return p.Game().PackSize }

// cursor returns the last kept position that is not after l's start.
func (l leaf) cursor() cursor { return cursor{l.part.kept[l.first/stretchLength(l.part.from())]} }

// stretches returns where each run of leaves from one kept position starts, and then
// where the last ends.
func (b batch) stretches() (bounds []int) {
	for i, l := range b.leaves {
		if i == 0 || l.cursor() != b.leaves[i-1].cursor() {
			bounds = append(bounds, i)
		}
	}
	return append(bounds, len(b.leaves))
}

// A cursor replays a part a second time, only forwards.
type cursor struct{ at *game.Position }

// witness returns the witness of a leaf that comes after any asked for before.
func (c *cursor) witness(l leaf, packed bool) (game.Witness, error) {
	if packed {
		return c.at.Pack(l.actions(), l.part.states[l.first:][:l.size])
	}
	var t *game.Transition
	last := l.part.from().Actions() + l.first
	for _, a := range l.part.Match.Actions[c.at.Actions() : last+1] {
		var err error
		t, err = c.at.Recall(a)
		if err != nil {
			return game.Witness{}, err
		}
		c.at = t.After
	}
	return t.Witness, nil
}

func (l leaf) actions() []action.Signed {
	return l.part.Match.Actions[l.part.from().Actions()+l.first:][:l.size]
}
