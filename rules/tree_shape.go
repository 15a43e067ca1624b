package rules

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strconv"

	"github.com/turnfold/turnfold/internal/arith"
)

// This file says how the nodes of a [Table]'s tree are hashed. Levels are counted from
// the leaves.

const (
	rowTag  arith.Tag = "table/row"
	nodeTag arith.Tag = "table/node"
)

// The numbers of children that a node can have.
const (
	narrowArity = 2
	wideArity   = 4
)

// A treeShape is all of a table that does not depend on what its rows hold.
type treeShape struct {
	arity, depth int
	rowBits      int
}

// shapeOf returns the shape of a tree of rows with this arity, whose length is in a
// field's tag.
func shapeOf[Row any](field reflect.StructField, arity int) treeShape {
	shape := treeShape{arity: arity, rowBits: arith.Width[Row]()}
	rows, _ := strconv.ParseUint(field.Tag.Get("rows"), 10, 31) // text that is no number gives 0
	shape.depth = bits.TrailingZeros64(rows) / shape.levelBits()
	if rows == 0 || shape.length() != int(rows) {
		power := map[int]string{narrowArity: "two", wideArity: "four"}[arity]
		panic(fmt.Sprintf("rules: table %s needs a power of %s in a tag such as `rows:\"64\"`", field.Name, power))
	}
	return shape
}

// arityOf returns the arity in a table's tag.
func arityOf(field reflect.StructField) int {
	switch field.Tag.Get("arity") {
	case "", "2":
		return narrowArity
	case "4":
		return wideArity
	}
	panic(fmt.Sprintf("rules: table %s needs an arity of 2 or 4", field.Name))
}

// levelBits returns how many bits of a row's index each level takes.
func (t treeShape) levelBits() int { return bits.TrailingZeros(uint(t.arity)) }

func (t treeShape) indexBits() int { return t.depth * t.levelBits() }

func (t treeShape) length() int { return 1 << t.indexBits() }

// placeOf returns which child of its parent is the ancestor of row i at a level.
func (t treeShape) placeOf(level, i int) int { return (i >> (level * t.levelBits())) % t.arity }

// isPacked reports whether two nodes of this level share a field element.
func (t treeShape) isPacked(level int) bool {
	return t.arity == narrowArity && t.rowBits<<(level+1) <= arith.WordBits
}

// join returns the digest of the parent of some nodes of a level.
func (t treeShape) join(level int, children []arith.Value) arith.Value {
	if t.isPacked(level) {
		return children[0].Add(arith.Shift(children[1], t.rowBits<<level))
	}
	return t.hash(children)
}

// hash is [treeShape.join] for a level that is not packed.
//
// A wide tree's hash has no tag to tell a row from a node. It needs none, because every
// path has the same length, and so a row is only ever compared with a row.
func (t treeShape) hash(children []arith.Value) arith.Value {
	if t.arity == wideArity {
		return arith.Compress(children...)
	}
	return nodeTag.Hash(children...)
}

// digestOfRow returns the leaf of a packed row.
func (t treeShape) digestOfRow(words []arith.Value) arith.Value {
	if t.arity == wideArity && len(words) > 1 {
		return arith.Compress(words...)
	}
	return condense(rowTag, words)
}

// rootAbove returns the root of the tree that has this top.
func (t treeShape) rootAbove(top []arith.Value) arith.Value {
	if len(top) == 1 {
		return top[0]
	}
	var children []arith.Value
	for part := range slices.Chunk(top, len(top)/t.arity) {
		children = append(children, t.rootAbove(part))
	}
	return t.hash(children)
}

// levelOf returns the level of a top.
func (t treeShape) levelOf(top []arith.Value) int {
	return t.depth - bits.TrailingZeros(uint(len(top)))/t.levelBits()
}

// condense returns one element that stands for a packed record. A record of one word
// stands for itself. It cannot be mistaken for the hash of a longer one, because every
// record in its place has the same type, and so the same number of words.
func condense(tag arith.Tag, words []arith.Value) arith.Value {
	if len(words) == 1 {
		return words[0]
	}
	return tag.Hash(words...)
}
