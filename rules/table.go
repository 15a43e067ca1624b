package rules

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/internal/arith"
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
//
// With the tag `arity:"4"` as well, each node has four children, and the length must be a
// power of four. No level is then packed, but a hashed path costs two fifths less. That
// suits a long table whose rows have over 126 bits.
type Table[Row any] struct {
	wrappedTop

	tree *node[Row]
	treeShape
}

// Root returns the root of the tree outside the step function.
func (t *Table[Row]) Root() Digest { return t.tree.digest.Element() }

// Row returns row i outside the step function.
func (t *Table[Row]) Row(i int) Row { return *t.ancestor(0, i).row }

// Fill sets the first rows, and the rest to zeros. It is for a game's Setup.
func (t *Table[Row]) Fill(rows []Row) error {
	if len(rows) > t.length() {
		return fmt.Errorf("%d rows do not fit in a table of %d", len(rows), t.length())
	}
	trace := arith.Run(func(s arith.Scope) { t.tree = t.build(s, rows) })
	t.placeTop(0)
	if trace.Violation != nil {
		return errors.New(trace.Violation.Reason)
	}
	return nil
}

// Get returns a row. Where s is enabled, an index outside the table is
// [BadAction]; where it is not, Get returns row 0.
func (t *Table[Row]) Get(s Step, index Int) Row {
	row, _ := t.openRow(s.scope, index.unwrap())
	return row
}

// Update lets change alter a row, wherever s is enabled. It must not touch t.
func (t *Table[Row]) Update(s Step, index Int, change func(*Row)) {
	before, path := t.openRow(s.scope, index.unwrap())
	after := arith.Clone(before)
	change(&after)
	if s.scope.IsNative() {
		t.replaceKnownRow(s.scope, path, after)
		return
	}

	// The new row is hashed with the siblings that the old one was checked with, so no
	// other row can change. Where s is not enabled, the old row gives the old node.
	leaf := t.newLeaf(s.scope, arith.If(s.scope.Enabled(), after, before))
	path.top.Set(s.scope.Always(), t.climb(leaf.digest, path))
}

// replaceKnownRow ends a native [Table.Update], which keeps the nodes that it hashes.
func (t *Table[Row]) replaceKnownRow(s arith.Scope, p path, row Row) {
	if !s.Enabled().Known() {
		return
	}
	t.tree = t.treeWith(p.index, t.newLeaf(s, row))
	p.top.Set(s, t.ancestor(len(p.siblings), p.index).digest)
}
