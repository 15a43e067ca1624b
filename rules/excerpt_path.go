package rules

import (
	"errors"
	"slices"

	"github.com/turnfold/turnfold/internal/arith"
)

// restoreRow checks a row and its path against t's top, which must be its root. It then
// leaves t with a tree of just that row, so that to read any other panics.
func (t *Table[Row]) restoreRow(i int, row Row, siblings [][]arith.Value) error {
	hasWrongLength := func(level []arith.Value) bool { return len(level) != t.arity-1 }
	if !t.hasRow(i) || len(siblings) != t.depth || slices.ContainsFunc(siblings, hasWrongLength) {
		return errors.New("its path does not fit the table")
	}

	// These are the checks that a circuit makes, in [Table.openRow].
	trace := arith.Run(func(s arith.Scope) {
		p := path{sides: s.Bits(arith.Const(i).Value(), t.indexBits(), "a row's index")}
		for level, known := range siblings {
			p.siblings = append(p.siblings, t.openSiblings(s, level, known))
		}
		t.tree = t.newLeaf(s, row)
		root := arith.Unwrap(t.wrappedTop)[0]
		s.RequireEqual(t.climb(t.tree.digest, p), root, BadAction, "its row is not in the table")
	})
	if trace.Violation != nil {
		return errors.New(trace.Violation.Reason)
	}

	for level := range t.depth {
		children := make([]*node[Row], t.arity)
		children[t.placeOf(level, i)] = t.tree
		t.tree = &node[Row]{children: children}
	}
	t.tree.digest = arith.Unwrap(t.wrappedTop)[0]
	return nil
}

func (t treeShape) hasRow(i int) bool { return i >= 0 && i < t.length() }
