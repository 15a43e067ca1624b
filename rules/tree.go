package rules

import (
	"fmt"
	"math/bits"

	"github.com/turnfold/turnfold/internal/arith"
)

// This file is the Merkle tree behind a [Table]. Levels are counted from the leaves.

const (
	rowTag  arith.Tag = "table/row"
	nodeTag arith.Tag = "table/node"
)

// A table's top is one whole level of its tree, at or near the root, and is all that
// a circuit holds of it. Paths stop there, so that they share the hashes above it.
type wrappedTop = arith.Wrapper[[]arith.Value]

// Nodes are never changed, so that a copy of a board is a board of its own.
type node[Row any] struct {
	digest   arith.Value
	children [2]*node[Row]
	row      Row // at a leaf
}

// anyTable is what the engine does to a board's tables, whatever their rows.
type anyTable interface {
	resize(depth int)
	placeTop(levels int)
}

// resize makes t a table of 2^depth rows of zeros.
func (t *Table[Row]) resize(depth int) {
	t.depth = depth
	t.rowBits = arith.Width[Row]()
	if err := t.Fill(nil); err != nil {
		panic(err) // rows of zeros fit
	}
}

// placeTop puts the top up to this many levels below the root. It stays clear of the
// packed levels, whose nodes would each need a range check.
func (t *Table[Row]) placeTop(levels int) {
	nodes := []*node[Row]{t.tree}
	lowest := max(0, t.depth-levels)
	for level := t.depth - 1; level >= lowest && !t.isPacked(level); level-- {
		var below []*node[Row]
		for _, n := range nodes {
			below = append(below, n.children[:]...)
		}
		nodes = below
	}
	top := make([]arith.Value, len(nodes))
	for i, n := range nodes {
		top[i] = n.digest
	}
	t.wrappedTop = arith.Wrap(top)
}

// rootAbove returns the root of the tree that has this top.
func rootAbove(top []arith.Value) arith.Value {
	if len(top) == 1 {
		return top[0]
	}
	left := rootAbove(top[:len(top)/2])
	right := rootAbove(top[len(top)/2:])
	return nodeTag.Hash(left, right)
}

// build returns the tree of these rows, followed by rows of zeros. All the empty
// subtrees of a level are one node, so its cost follows the rows and not the table.
func (t *Table[Row]) build(s arith.Scope, rows []Row) *node[Row] {
	var zeros Row
	empty := t.newLeaf(s, zeros)
	nodes := make([]*node[Row], len(rows))
	for i, row := range rows {
		nodes[i] = t.newLeaf(s, row)
	}
	for level := range t.depth {
		if len(nodes)%2 == 1 {
			nodes = append(nodes, empty)
		}
		parents := make([]*node[Row], len(nodes)/2)
		for i := range parents {
			parents[i] = t.newParent(level, nodes[2*i], nodes[2*i+1])
		}
		nodes = parents
		empty = t.newParent(level, empty, empty)
	}
	if len(nodes) == 0 {
		return empty
	}
	return nodes[0]
}

// treeWith returns the tree that is t's but for the leaf of row i.
func (t *Table[Row]) treeWith(i int, leaf *node[Row]) *node[Row] {
	replacement := leaf
	for level := range t.depth {
		children := t.ancestor(level+1, i).children
		children[(i>>level)&1] = replacement
		replacement = t.newParent(level, children[0], children[1])
	}
	return replacement
}

// ancestor returns the node of a level that has row i below it.
func (t *Table[Row]) ancestor(level, i int) *node[Row] {
	at := t.tree
	for below := t.depth - 1; below >= level; below-- {
		at = at.children[(i>>below)&1]
	}
	return at
}

// A path leads from a leaf to a node of the top.
type path struct {
	index    int // of the row, in a native run
	isRight  []arith.Bool
	siblings []arith.Value
	top      *arith.Cursor[arith.Value]
}

// openRow takes a row and its siblings as advice, and checks them against the top.
//
// The index's low bits give the side at each level, and its high bits pick the node of
// the top, so the prover cannot choose the path. The check holds even where s is not
// enabled, for row 0, because [Table.Update] always writes back through the same path.
func (t *Table[Row]) openRow(s arith.Scope, index arith.Int) (Row, path) {
	index = arith.If(s.Enabled(), index, arith.Const(0))
	sides := s.Bits(index.Value(), t.depth, "a row's index")
	top := arith.Unwrap(t.wrappedTop)
	height := t.depth - bits.TrailingZeros(uint(len(top)))
	p := path{isRight: sides, top: arith.Pick(top, arith.FromBits(sides[height:]))}
	if s.IsNative() {
		p.index = arith.FromBits(sides).Known()
	}
	for level := range height {
		p.siblings = append(p.siblings, t.openSibling(s, level, p.index))
	}

	row := arith.Open(s, "row", t.Row(p.index))
	reached := t.climb(t.newLeaf(s, row).digest, p)
	s.Always().RequireEqual(reached, p.top.Get(), BadAction, "a row is not in its table")
	return row, p
}

// openSibling takes as advice the sibling of row i's ancestor at a level.
//
// At a packed level the parent is a sum and not a hash. The sibling is range-checked
// there, or the prover could alter the row and make up the difference in the sibling.
func (t *Table[Row]) openSibling(s arith.Scope, level, i int) arith.Value {
	name := fmt.Sprintf("sibling[%d]", level)
	sibling := t.ancestor(level, i^(1<<level)).digest
	if t.isPacked(level) {
		return s.AdviseBits(name, sibling, t.rowBits<<level)
	}
	return s.Advise(name, sibling)
}

// climb returns the node of the top that a leaf's digest leads to along a path.
func (t *Table[Row]) climb(digest arith.Value, p path) arith.Value {
	for level, sibling := range p.siblings {
		left := arith.If(p.isRight[level], sibling, digest)
		right := digest.Add(sibling).Sub(left) // the other one, at no cost
		digest = t.join(level, left, right)
	}
	return digest
}

func (t *Table[Row]) newLeaf(s arith.Scope, row Row) *node[Row] {
	return &node[Row]{digest: condense(rowTag, arith.Pack(s, "row", row)), row: row}
}

func (t *Table[Row]) newParent(level int, left, right *node[Row]) *node[Row] {
	return &node[Row]{digest: t.join(level, left.digest, right.digest), children: [2]*node[Row]{left, right}}
}

// join returns the digest of the parent of two nodes of a level.
func (t *Table[Row]) join(level int, left, right arith.Value) arith.Value {
	if t.isPacked(level) {
		return left.Add(arith.Shift(right, t.rowBits<<level))
	}
	return nodeTag.Hash(left, right)
}

// isPacked reports whether two nodes of this level fit in a field element.
func (t *Table[Row]) isPacked(level int) bool { return t.rowBits<<(level+1) <= arith.WordBits }

// condense returns one element that stands for a packed record. A record of one word
// stands for itself. It cannot be mistaken for the hash of a longer one, because every
// record in its place has the same type, and so the same number of words.
func condense(tag arith.Tag, words []arith.Value) arith.Value {
	if len(words) == 1 {
		return words[0]
	}
	return tag.Hash(words...)
}
