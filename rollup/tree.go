package rollup

import (
	"fmt"
	"sync"

	"github.com/turnfold/turnfold/internal/arith"
)

// codeNotInState is for advice that the season's state does not commit to. Natively, that means a damaged store.
const codeNotInState arith.Code = "not_in_state"

// A tree says how a Merkle tree of items is hashed. Every place that has never been written holds the zero Item.
type tree[Item, Node any] struct {
	name   string
	depth  int
	leaf   func(arith.Scope, Item) Node
	parent func(s arith.Scope, left, right Node) Node
	// empty has the node above nothing but zero items, for each level from the leaves up.
	empty func() []Node
}

func newTree[Item, Node any](
	name string, depth int, leaf func(arith.Scope, Item) Node, parent func(arith.Scope, Node, Node) Node,
) tree[Item, Node] {
	empty := sync.OnceValue(func() []Node {
		nodes := make([]Node, depth+1)
		arith.Run(func(s arith.Scope) {
			nodes[0] = leaf(s, *new(Item))
			for level := range depth {
				nodes[level+1] = parent(s, nodes[level], nodes[level])
			}
		})
		return nodes
	})
	return tree[Item, Node]{name: name, depth: depth, leaf: leaf, parent: parent, empty: empty}
}

func (t tree[Item, Node]) emptyRoot() Node { return t.empty()[t.depth] }

// of returns one of several trees of the same kind, which is kept apart from the others in a store.
func (t tree[Item, Node]) of(owner int) tree[Item, Node] {
	t.name = fmt.Sprintf("%s/%d", t.name, owner)
	return t
}

// A place is one item of a tree, with the proof that it is there.
type place[Item, Node any] struct {
	Item Item

	tree    tree[Item, Node]
	records *records
	index   arith.Int
	isRight []arith.Bool // for each level, whether the item is under the right child
	path    []Node       // for each level, the other child
}

// open takes an item and its path as advice, and requires that they are under root at this index. It does so even
// where s is not enabled, so a step that has no use for a tree opens any item and puts it back as it was.
func (t tree[Item, Node]) open(s arith.Scope, r *records, root Node, index arith.Int) place[Item, Node] {
	at := known(s, index)
	p := place[Item, Node]{
		Item:    arith.Open(s, t.name+".item", t.item(r, at)),
		tree:    t,
		records: r,
		index:   index,
		isRight: s.Bits(index.Value(), t.depth, "a place among the "+t.name),
		path:    arith.Open(s, t.name+".path", t.path(r, at)),
	}
	nodes := p.climb(s, p.Item)
	requireSame(s.Always(), nodes[t.depth], root, codeNotInState, "the "+t.name+" are not this season's")
	return p
}

// replace returns the root with another item in this place. The path is the one that was opened, so no other item
// changes. A native run also records the change.
func (p place[Item, Node]) replace(s arith.Scope, item Item) Node {
	nodes := p.climb(s, item)
	if s.IsNative() {
		at := p.index.Known()
		put(p.records, p.tree.itemKey(at), item)
		for level, node := range nodes {
			put(p.records, p.tree.nodeKey(level, at>>level), node)
		}
	}
	return nodes[p.tree.depth]
}

// climb returns each node from an item's leaf up to the root.
func (p place[Item, Node]) climb(s arith.Scope, item Item) []Node {
	nodes := []Node{p.tree.leaf(s, item)}
	for level, other := range p.path {
		left := arith.If(p.isRight[level], other, nodes[level])
		right := arith.If(p.isRight[level], nodes[level], other)
		nodes = append(nodes, p.tree.parent(s, left, right))
	}
	return nodes
}

// known returns a number in a native run, where it says what to give as advice. A circuit needs only shapes.
func known(s arith.Scope, n arith.Int) int {
	if s.IsNative() {
		return n.Known()
	}
	return 0
}

func requireSame[Record any](s arith.Scope, a, b Record, code arith.Code, reason string) {
	others := arith.Pack(s, "", b)
	for i, word := range arith.Pack(s, "", a) {
		s.RequireEqual(word, others[i], code, reason)
	}
}
