package rules

import "math/big"

// An idIndex finds the rows of a [Once] by their IDs. It is a binary trie, from the highest
// bit down, so no order of arrival can make it deep. The nil one is empty.
//
// Nodes are never changed, so that a copy of a board is a board of its own.
type idIndex struct {
	children [2]*idIndex

	// A leaf has these, and no children.
	id  *big.Int
	row int
}

// with returns the index that also has this ID.
func (x *idIndex) with(id *big.Int, row int) *idIndex {
	return x.withLeaf(&idIndex{id: id, row: row}, idBits-1)
}

// withLeaf is for a node whose IDs agree with the leaf's above this bit.
func (x *idIndex) withLeaf(leaf *idIndex, bit int) *idIndex {
	if x == nil || bit < 0 { // an ID comes twice only in an action that is refused
		return leaf
	}
	branch := &idIndex{children: x.children}
	if x.id != nil {
		branch.children[x.id.Bit(bit)] = x
	}
	side := leaf.id.Bit(bit)
	branch.children[side] = branch.children[side].withLeaf(leaf, bit-1)
	return branch
}

// rowAtOrAbove returns the row of the least ID from id up, or 0 if there is none.
func (x *idIndex) rowAtOrAbove(id *big.Int) int {
	if leaf := x.leafAtOrAbove(id, idBits-1); leaf != nil {
		return leaf.row
	}
	return 0
}

func (x *idIndex) leafAtOrAbove(id *big.Int, bit int) *idIndex {
	switch {
	case x == nil:
		return nil
	case x.id != nil && x.id.Cmp(id) < 0:
		return nil
	case x.id != nil:
		return x
	}
	side := id.Bit(bit)
	if leaf := x.children[side].leafAtOrAbove(id, bit-1); leaf != nil || side == 1 {
		return leaf
	}
	// Every ID on the other side is greater, so the answer is the least of them.
	return x.children[1].leafAtOrAbove(new(big.Int), bit-1)
}
