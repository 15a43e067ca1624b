package rollup

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/turnfold/turnfold/internal/arith"
)

// This file is the part of a tree that no circuit has: where it is stored, and how it is hashed whole.

func (t tree[Item, Node]) itemPrefix() string { return t.name + "/item/" }

// itemKey pads the index, so that a store keeps the items in order.
func (t tree[Item, Node]) itemKey(index int) string { return t.itemPrefix() + indexText(index) }

func indexText(index int) string { return fmt.Sprintf("%09d", index) }

func (t tree[Item, Node]) nodeKey(level, index int) string {
	return fmt.Sprintf("%s/node/%d/%d", t.name, level, index)
}

func (t tree[Item, Node]) item(r *records, index int) Item {
	return get(r, t.itemKey(index), *new(Item))
}

func (t tree[Item, Node]) path(r *records, index int) []Node {
	path := make([]Node, t.depth)
	for level := range path {
		path[level] = get(r, t.nodeKey(level, (index>>level)^1), t.empty()[level])
	}
	return path
}

// itemsAfter yields the items that the store has after an index, in order. It does not see writes that are pending.
func (t tree[Item, Node]) itemsAfter(r *records, index int) iter.Seq2[int, Item] {
	after := ""
	if index >= 0 {
		after = indexText(index)
	}
	return func(yield func(int, Item) bool) {
		for suffix, item := range scan[Item](r, t.itemPrefix(), after) {
			index, err := strconv.Atoi(suffix)
			r.note(err)
			if err != nil || !yield(index, item) {
				return
			}
		}
	}
}

// build returns the root of the tree that has only these items. It records the whole tree, unless r is nil.
func (t tree[Item, Node]) build(s arith.Scope, r *records, items map[int]Item) Node {
	nodes := make(map[int]Node, len(items))
	for index, item := range items {
		nodes[index] = t.leaf(s, item)
		if r != nil {
			put(r, t.itemKey(index), item)
		}
	}
	for level := range t.depth {
		above := make(map[int]Node, len(nodes)/2+1)
		for index, node := range nodes {
			if r != nil {
				put(r, t.nodeKey(level, index), node)
			}
			if _, isHashed := above[index/2]; !isHashed {
				above[index/2] = t.parent(s, t.nodeAt(nodes, level, index&^1), t.nodeAt(nodes, level, index|1))
			}
		}
		nodes = above
	}
	return t.nodeAt(nodes, t.depth, 0)
}

func (t tree[Item, Node]) nodeAt(nodes map[int]Node, level, index int) Node {
	if node, isThere := nodes[index]; isThere {
		return node
	}
	return t.empty()[level]
}

// holds reports whether an item's path leads to root.
func (t tree[Item, Node]) holds(s arith.Scope, root Node, index int, item Item, path []Node) bool {
	if len(path) != t.depth {
		return false
	}
	isRight := s.Bits(arith.Const(index).Value(), t.depth, "a place among the "+t.name)
	reached := place[Item, Node]{tree: t, isRight: isRight, path: path}.climb(s, item)[t.depth]
	return slices.Equal(arith.Pack(s, "", reached), arith.Pack(s, "", root))
}

// inOrder returns a list as the items of a tree.
func inOrder[Item any](list []Item) map[int]Item {
	items := make(map[int]Item, len(list))
	for index, item := range list {
		items[index] = item
	}
	return items
}
