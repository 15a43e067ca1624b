package rules

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/turnfold/turnfold/internal/arith"
)

// This file is the Merkle tree behind a [Table]. Levels are counted from the leaves.

// A table's top is one whole level of its tree, at or near the root, and is all that
// a circuit holds of it. Paths stop there, so that they share the hashes above it.
type wrappedTop = arith.Wrapper[[]arith.Value]

// Nodes are never changed, so that a copy of a board is a board of its own.
type node[Row any] struct {
	digest   arith.Value
	children []*node[Row]
	row      *Row // at a leaf, and not inline, which would make every node as large as a row
}

// anyTree is what the engine does to a field of the board that is a [Table] or a [Once].
type anyTree interface {
	// clear makes it empty, with the length that its field's tag gives.
	clear(field reflect.StructField)
	// placeTop gives it a top of at most 2^bits nodes.
	placeTop(bits int)
	// rootOf returns the root of any packed field that has this one's shape.
	rootOf(packed []arith.Value) arith.Value
}

func (t *Table[Row]) clear(field reflect.StructField) { t.reshape(shapeOf[Row](field, arityOf(field))) }

// reshape makes t a table of zeros.
func (t *Table[Row]) reshape(shape treeShape) {
	t.treeShape = shape
	if err := t.Fill(nil); err != nil {
		panic(err) // rows of zeros fit
	}
}

// placeTop stays clear of the packed levels, whose nodes would each need a range check.
func (t *Table[Row]) placeTop(bits int) {
	nodes := []*node[Row]{t.tree}
	lowest := max(0, t.depth-bits/t.levelBits())
	for level := t.depth - 1; level >= lowest && !t.isPacked(level); level-- {
		var below []*node[Row]
		for _, n := range nodes {
			below = append(below, n.children...)
		}
		nodes = below
	}
	t.wrappedTop = arith.Wrap(digestsOf(nodes))
}

func (t *Table[Row]) rootOf(top []arith.Value) arith.Value { return t.rootAbove(top) }

func digestsOf[Row any](nodes []*node[Row]) []arith.Value {
	digests := make([]arith.Value, len(nodes))
	for i, n := range nodes {
		digests[i] = n.digest
	}
	return digests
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
		for len(nodes)%t.arity != 0 {
			nodes = append(nodes, empty)
		}
		var parents []*node[Row]
		for children := range slices.Chunk(nodes, t.arity) {
			parents = append(parents, t.newParent(level, children))
		}
		nodes = parents
		empty = t.newParent(level, slices.Repeat([]*node[Row]{empty}, t.arity))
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
		children := slices.Clone(t.ancestor(level+1, i).children)
		children[t.placeOf(level, i)] = replacement
		replacement = t.newParent(level, children)
	}
	return replacement
}

// ancestor returns the node of a level that has row i below it.
func (t *Table[Row]) ancestor(level, i int) *node[Row] {
	at := t.tree
	for below := t.depth - 1; below >= level; below-- {
		at = at.children[t.placeOf(below, i)]
	}
	return at
}

// siblingsOf returns the siblings of row i's ancestor at a level, in the order in which
// [putInPlace] takes them: its neighbour, and then in a wide tree the other pair.
func (t *Table[Row]) siblingsOf(level, i int) []arith.Value {
	family := digestsOf(t.ancestor(level+1, i).children)
	var siblings []arith.Value
	for size := 1; size < t.arity; size *= 2 {
		ownGroup := t.placeOf(level, i) / size
		siblings = append(siblings, family[(ownGroup^1)*size:][:size]...)
	}
	return siblings
}

// A path leads from a leaf to a node of the top.
type path struct {
	index    int             // of the row, in a native run
	sides    []arith.Bool    // the bits of the index
	siblings [][]arith.Value // by level
	top      *arith.Cursor[arith.Value]
}

// openRow takes a row and its siblings as advice, and checks them against the top.
//
// The index's low bits give the place at each level, and its high bits pick the node of
// the top, so the prover cannot choose the path. The check holds even where s is not
// enabled, for row 0, because [Table.Update] always writes back through the same path.
func (t *Table[Row]) openRow(s arith.Scope, index arith.Int) (Row, path) {
	index = arith.If(s.Enabled(), index, arith.Const(0))
	sides := s.Bits(index.Value(), t.indexBits(), "a row's index")
	top := arith.Unwrap(t.wrappedTop)
	height := t.levelOf(top)
	p := path{sides: sides, top: arith.Pick(top, arith.FromBits(sides[height*t.levelBits():]))}
	if s.IsNative() {
		p.index = arith.FromBits(sides).Known()
	}
	for level := range height {
		p.siblings = append(p.siblings, t.openSiblings(s, level, t.siblingsOf(level, p.index)))
	}

	row := arith.Open(s, "row", t.Row(p.index))
	if s.IsNative() {
		return row, p // they came from the tree, so there is nothing to check
	}
	reached := t.climb(t.newLeaf(s, row).digest, p)
	s.Always().RequireEqual(reached, p.top.Get(), BadAction, "a row is not in its table")
	return row, p
}

// openSiblings takes as advice the siblings of a node of a level.
//
// At a packed level the parent is a sum and not a hash. The sibling is range-checked
// there, or the prover could alter the row and make up the difference in the sibling.
func (t treeShape) openSiblings(s arith.Scope, level int, known []arith.Value) []arith.Value {
	name := fmt.Sprintf("sibling[%d]", level)
	if t.isPacked(level) {
		return []arith.Value{s.AdviseBits(name, known[0], t.rowBits<<level)}
	}
	siblings := make([]arith.Value, len(known))
	for i, sibling := range known {
		siblings[i] = s.Advise(name, sibling)
	}
	return siblings
}

// climb returns the node of the top that a leaf's digest leads to along a path.
func (t treeShape) climb(digest arith.Value, p path) arith.Value {
	for level, siblings := range p.siblings {
		sides := p.sides[level*t.levelBits():][:t.levelBits()]
		digest = t.join(level, putInPlace(digest, siblings, sides))
	}
	return digest
}

// putInPlace returns a node among its siblings, at the place that has these bits. Each
// bit puts the nodes so far on one side of as many siblings, at a constraint for each.
func putInPlace(digest arith.Value, siblings []arith.Value, sides []arith.Bool) []arith.Value {
	placed := []arith.Value{digest}
	for _, isRight := range sides {
		var lefts, rights []arith.Value
		for i, own := range placed {
			left := arith.If(isRight, siblings[i], own)
			lefts = append(lefts, left)
			rights = append(rights, own.Add(siblings[i]).Sub(left)) // the other one, at no cost
		}
		siblings = siblings[len(placed):]
		placed = slices.Concat(lefts, rights)
	}
	return placed
}

func (t *Table[Row]) newLeaf(s arith.Scope, row Row) *node[Row] {
	return &node[Row]{digest: t.digestOfRow(arith.Pack(s, "row", row)), row: &row}
}

func (t *Table[Row]) newParent(level int, children []*node[Row]) *node[Row] {
	return &node[Row]{digest: t.join(level, digestsOf(children)), children: children}
}
