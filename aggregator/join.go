package aggregator

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/keys"
)

// A Join is what a merged proof proves: the runs in Tree, under these keys at every depth.
type Join struct {
	Key  KeyName `json:"key"`
	Lift KeyName `json:"lift"`
	// Folds has the key of each class of fold under the join, in the order of their names.
	Folds []KeyName `json:"folds"`
	// Tree lists each node after its parts, so that a file has the same nesting at any depth.
	Tree []Node `json:"tree"`
}

// A Node of a join's tree is either a run of spans under a leaf key, or else the list of the last
// Parts trees before it.
type Node struct {
	Leaf  KeyName `json:"leaf,omitzero"`
	Spans []Span  `json:"spans,omitzero"`
	Parts int     `json:"parts,omitzero"`
}

// newJoin returns what a join of these folds and joins proves.
func newJoin(key, lift KeyName, merged []Statement) *Join {
	j := &Join{Key: key, Lift: lift}
	parts := 0
	for i, s := range merged {
		j.Folds = append(j.Folds, s.foldKeys()...)
		tree := s.tree()
		if i == 0 || !fuses(merged[i-1], s) {
			j.Tree = append(j.Tree, tree...)
			parts++
			continue
		}
		last := &j.Tree[len(j.Tree)-1]
		last.Spans = []Span{{From: last.Spans[0].From, To: tree[0].Spans[0].To}}
	}
	if parts > 1 {
		j.Tree = append(j.Tree, Node{Parts: parts})
	}
	slices.SortFunc(j.Folds, func(a, b KeyName) int { return cmp.Compare(a.Circuit, b.Circuit) })
	j.Folds = slices.Compact(j.Folds)
	return j
}

// tree returns what a fold or a join brings to the join above it.
func (s Statement) tree() []Node {
	if s.Join != nil {
		return s.Join.Tree
	}
	return []Node{{Leaf: s.Leaf, Spans: s.Spans}}
}

func (s Statement) foldKeys() []KeyName {
	if s.Join != nil {
		return s.Join.Folds
	}
	return []KeyName{s.Fold}
}

// singleSpan returns the only node of a fold or join that proves just one span.
func (s Statement) singleSpan() (node Node, isSingle bool) {
	tree := s.tree()
	if len(tree) != 1 || len(tree[0].Spans) != 1 {
		return Node{}, false
	}
	return tree[0], true
}

// fuses reports whether a join makes one span of two neighbours.
func fuses(first, second Statement) bool {
	a, firstIsSingle := first.singleSpan()
	b, secondIsSingle := second.singleSpan()
	return firstIsSingle && secondIsSingle && a.Leaf == b.Leaf && a.Spans[0].To == b.Spans[0].From
}

func (j *Join) hash() keys.Digest {
	hash := sha256.New()
	for _, fold := range j.Folds {
		fmt.Fprintln(hash, fold.Key)
	}
	for _, node := range j.Tree {
		fmt.Fprintln(hash, node.Parts, node.Leaf.Key, hashSpans(node.Spans))
	}
	return keys.Digest(hash.Sum(nil))
}
