package cli

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// A treeNode is one line of the tree that "show" draws, with those under it.
type treeNode struct {
	// Name is for people, as in "turn 2" or "movement phase".
	Name string `json:"name"`
	// Match is set if the node is of one match.
	Match game.Digest `json:"match,omitzero"`
	// The next four are set for a stored proof, which a part of a merged tournament is not.
	ID          keys.Digest `json:"id,omitzero"`
	Level       game.Level  `json:"level,omitzero"`
	FirstAction int         `json:"first_action,omitzero"`
	Actions     int         `json:"actions,omitzero"`
	Parts       []*treeNode `json:"parts,omitzero"`
}

// rows returns the node's line, which starts with branch, and then those of its parts, which start with trunk.
func (n *treeNode) rows(branch, trunk string) [][]string {
	cells := []string{branch + n.Name}
	if n.ID != (keys.Digest{}) {
		cells = append(cells, n.ID.Short())
	}
	if n.Actions > 0 {
		cells = append(cells, describeActions(aggregator.Summary{FirstAction: n.FirstAction, Actions: n.Actions}))
	}
	rows := [][]string{cells}
	for i, part := range n.Parts {
		if i < len(n.Parts)-1 {
			rows = append(rows, part.rows(trunk+"├─ ", trunk+"│  ")...)
		} else {
			rows = append(rows, part.rows(trunk+"└─ ", trunk+"   ")...)
		}
	}
	return rows
}

// treeOf returns nil unless the store has parts of the proof's one match, or it is a tournament with a merged proof.
func (c call) treeOf(store *storage.Store, record storage.Record, proof *aggregator.Proof) (*treeNode, error) {
	if record.Matches > 1 {
		return tournamentTree(record, proof), nil
	}
	parts, err := store.Parts(record, c.games)
	if err != nil || len(parts) == 0 {
		return nil, err
	}
	claim := proof.Claim.Matches[0]
	var phaseNames []string
	// The phases of a game that this program does not know go without their names.
	if g, err := c.games.Find(claim.Setup.Game, claim.Setup.RulesVersion); err == nil {
		phaseNames = g.Phases
	}
	return partTree(&storage.Part{Record: record, End: claim.To, Parts: parts}, phaseNames), nil
}

func partTree(part *storage.Part, phaseNames []string) *treeNode {
	name := string(part.Level)
	phase := part.End.Turn.Phase.Nonce.Known()
	switch {
	case part.Level == game.LevelTurn:
		name = fmt.Sprint("turn ", part.End.Turn.Nonce.Known())
	case part.Level == game.LevelPhase && 1 <= phase && phase <= len(phaseNames):
		name = phaseNames[phase-1] + " phase"
	}
	node := &treeNode{
		Name:        name,
		ID:          part.ID,
		Level:       part.Level,
		Match:       part.Match,
		FirstAction: part.FirstAction,
		Actions:     part.Actions,
	}
	for _, narrower := range part.Parts {
		node.Parts = append(node.Parts, partTree(narrower, phaseNames))
	}
	return node
}

// tournamentTree draws the tree that a merged proof's statement gives, with the matches in place of their spans.
func tournamentTree(record storage.Record, proof *aggregator.Proof) *treeNode {
	if !proof.IsMerged() {
		return nil
	}
	matches := &matchCursor{ahead: proof.Claim.Summaries()}
	var trees []*treeNode
	for _, statement := range proof.Statements {
		nodes := []aggregator.Node{{Spans: statement.Spans}}
		if statement.Join != nil {
			nodes = statement.Join.Tree
		}
		for _, node := range nodes {
			if node.Parts == 0 {
				trees = append(trees, matches.nodeOf(node.Spans))
				continue
			}
			first := max(0, len(trees)-node.Parts)
			join := &treeNode{Name: fmt.Sprintf("join of %d parts", node.Parts), Parts: slices.Clone(trees[first:])}
			trees = append(trees[:first], join)
		}
	}
	if len(trees) == 1 && len(trees[0].Parts) > 0 {
		trees = trees[0].Parts
	}
	return &treeNode{Name: "tournament", ID: record.ID, Level: record.Level, Parts: trees}
}

// A matchCursor follows a tournament's spans through its matches, which are in the same order.
type matchCursor struct {
	ahead   []aggregator.Summary
	current aggregator.Summary
	at      game.Digest
}

// nodeOf returns the match of the next run of spans, or a fold of its matches if it has several.
func (c *matchCursor) nodeOf(spans []aggregator.Span) *treeNode {
	var matches []*treeNode
	for _, span := range spans {
		// A state belongs to one match, so a span that does not follow on from the last starts the next match.
		what := "more of match"
		if span.From != c.at && len(c.ahead) > 0 {
			what = "match"
			c.current = c.ahead[0]
			c.ahead = c.ahead[1:]
		}
		c.at = span.To
		name := fmt.Sprintf("%s %.12s of %s", what, c.current.Match, c.current.Game)
		matches = append(matches, &treeNode{Name: name, Match: c.current.Match})
	}
	if len(matches) == 1 {
		return matches[0]
	}
	return &treeNode{Name: "fold of " + english.Plural(len(matches), "match", "matches"), Parts: matches}
}
