package rules

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/turnfold/turnfold/internal/arith"
)

const (
	rowTag  arith.Tag = "table/row"
	nodeTag arith.Tag = "table/node"
)

// A Table is a list of rows in a Merkle tree, so that a step pays only for the
// rows that it touches. It is a field of the board, with its length, a power of
// two, in a tag:
//
//	Pieces rules.Table[piece] `rows:"32"`
//
// The native run keeps the whole tree, and records each path that it uses for
// the circuit to check. At the lowest levels, while two nodes fit in one field
// element, their parent is simply both side by side, which costs no hash.
type Table[Row any] struct {
	// Crown is the engine's. It is one whole level near the top of the tree, at
	// which paths can stop, so that they share the hashes above it.
	Crown []arith.Value

	tree    *node[Row] `bits:"-"`
	depth   int        `bits:"-"`
	rowBits int        `bits:"-"`
}

// Nodes are never changed, so that a copy of a board is a board of its own.
type node[Row any] struct {
	digest   arith.Value
	children [2]*node[Row]
	row      Row // at a leaf
}

// table is what the engine does to a board's tables, whatever their rows.
type table interface {
	resize(depth int)
	crown(levels int)
	rootOf(crown []arith.Value) arith.Value
}

func (t *Table[Row]) resize(depth int) {
	t.depth = depth
	t.rowBits = arith.Width[Row]()
	if err := t.Fill(nil); err != nil {
		panic(err) // rows of zeros fit
	}
}

// crown puts the crown up to this many levels below the root. It stays clear of
// the packed levels, whose nodes would each need a range check.
func (t *Table[Row]) crown(levels int) {
	nodes := []*node[Row]{t.tree}
	for level := t.depth - 1; level >= max(0, t.depth-levels) && !t.packs(level); level-- {
		var below []*node[Row]
		for _, n := range nodes {
			below = append(below, n.children[:]...)
		}
		nodes = below
	}
	t.Crown = make([]arith.Value, len(nodes))
	for i, n := range nodes {
		t.Crown[i] = n.digest
	}
}

func (t *Table[Row]) rootOf(crown []arith.Value) arith.Value {
	if half := len(crown) / 2; half > 0 {
		return nodeTag.Hash(t.rootOf(crown[:half]), t.rootOf(crown[half:]))
	}
	return crown[0]
}

// Root returns the root of the tree outside the step function.
func (t *Table[Row]) Root() Digest { return t.tree.digest.Element() }

// Fill sets the first rows, and the rest to zeros. It is for a game's Setup.
func (t *Table[Row]) Fill(rows []Row) error {
	if len(rows) > 1<<t.depth {
		return fmt.Errorf("%d rows do not fit in a table of %d", len(rows), 1<<t.depth)
	}
	trace := arith.Run(func(s arith.Scope) {
		var zeros Row
		empty := t.leaf(s, zeros)
		nodes := make([]*node[Row], len(rows))
		for i, row := range rows {
			nodes[i] = t.leaf(s, row)
		}
		for level := range t.depth {
			nodes = append(nodes, empty)
			for i := range len(nodes) / 2 {
				nodes[i] = t.parent(level, [2]*node[Row](nodes[2*i:]))
			}
			nodes = nodes[:len(nodes)/2]
			empty = t.parent(level, [2]*node[Row]{empty, empty})
		}
		t.tree = append(nodes, empty)[0]
	})
	t.crown(0)
	if trace.Violation != nil {
		return errors.New(trace.Violation.Reason)
	}
	return nil
}

// Row returns row i outside the step function.
func (t *Table[Row]) Row(i int) Row { return t.node(0, i).row }

// node returns the ancestor of row i at a level, counted from the leaves.
func (t *Table[Row]) node(level, i int) *node[Row] {
	at := t.tree
	for below := t.depth - 1; below >= level; below-- {
		at = at.children[i>>below&1]
	}
	return at
}

// Get returns a row. Where s is enabled, an index outside the table is
// [BadAction]; where it is not, Get returns row 0.
func (t *Table[Row]) Get(s Step, index Int) Row {
	row, _ := t.open(s.scope, index)
	return row
}

// Update lets change alter a row, wherever s is enabled. It must not touch t.
func (t *Table[Row]) Update(s Step, index Int, change func(*Row)) {
	before, p := t.open(s.scope, index)
	after := arith.Clone(before)
	change(&after)
	leaf := t.leaf(s.scope, arith.If(s.scope.Enabled(), after, before))
	p.top.Set(s.scope.Always(), t.climb(leaf.digest, p))

	if s.scope.API() == nil && s.scope.Enabled().Known() {
		for level := range t.depth {
			children := t.node(level+1, p.index).children
			children[p.index>>level&1] = leaf
			leaf = t.parent(level, children)
		}
		t.tree = leaf
	}
}

// A path leads from a leaf to the crown.
type path struct {
	index    int // in a native run
	isRight  []Bool
	siblings []arith.Value
	top      *arith.Cursor[arith.Value]
}

// open takes a row and its path as advice, and checks them against the crown.
func (t *Table[Row]) open(s arith.Scope, index Int) (Row, path) {
	sides := s.Bits(arith.If(s.Enabled(), index, Int{}).Value(), t.depth, "a row's index")
	height := t.depth - bits.TrailingZeros(uint(len(t.Crown)))
	p := path{isRight: sides, top: arith.Pick(t.Crown, arith.FromBits(sides[height:]))}
	if s.API() == nil {
		p.index = arith.FromBits(sides).Known()
	}
	for level := range height {
		width := 0
		if t.packs(level) {
			width = t.rowBits << level // or it could spill into the row beside it
		}
		sibling := t.node(level, p.index^1<<level).digest
		p.siblings = append(p.siblings, s.AdviseBits(fmt.Sprintf("sibling[%d]", level), sibling, width))
	}
	row := arith.Open(s, "row", t.Row(p.index))
	s.Always().RequireEqual(t.climb(t.leaf(s, row).digest, p), p.top.Get(), BadAction, "a row is not in its table")
	return row, p
}

func (t *Table[Row]) climb(digest arith.Value, p path) arith.Value {
	for level, sibling := range p.siblings {
		left := arith.If(p.isRight[level], sibling, digest)
		digest = t.join(level, left, digest.Add(sibling).Sub(left))
	}
	return digest
}

func (t *Table[Row]) leaf(s arith.Scope, row Row) *node[Row] {
	return &node[Row]{digest: condense(rowTag, arith.Pack(s, "row", row)), row: row}
}

func (t *Table[Row]) parent(level int, children [2]*node[Row]) *node[Row] {
	return &node[Row]{digest: t.join(level, children[0].digest, children[1].digest), children: children}
}

func (t *Table[Row]) join(level int, left, right arith.Value) arith.Value {
	if t.packs(level) {
		return left.Add(arith.Shift(right, t.rowBits<<level))
	}
	return nodeTag.Hash(left, right)
}

// packs reports whether two nodes of this level fit in a field element.
func (t *Table[Row]) packs(level int) bool { return t.rowBits<<(level+1) <= arith.WordBits }

// condense returns one element that stands for a packed record. A record of one
// word stands for itself, which is safe because its type fixes its length.
func condense(tag arith.Tag, words []arith.Value) arith.Value {
	if len(words) == 1 {
		return words[0]
	}
	return tag.Hash(words...)
}
