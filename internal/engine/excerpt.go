package engine

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/internal/arith"
)

// The errors of an [Excerpter].
var (
	ErrNoItem     = errors.New("no such item")
	ErrNotInBoard = errors.New("the excerpt is not of this board")
)

// An Excerpter takes excerpts of a game's boards, and reads them. Every [Definition] is one.
type Excerpter interface {
	// Excerpt returns the part of a board that shows an item.
	Excerpt(b Board, item int) (Excerpt, error)
	// ReadExcerpt shows an item, if the excerpt is of the board that has this root.
	ReadExcerpt(e Excerpt, item int, root arith.Element) (Item, error)
}

// An Excerpt is a board without its tables' rows, but for one.
type Excerpt struct {
	// Fields is the board, with just the root of each table.
	Fields PackedBoard `json:"fields"`
	// Row is packed, and Path has its siblings at each level from the leaves up.
	Row  []arith.Value   `json:"row"`
	Path [][]arith.Value `json:"path"`
}

// An Item is what an excerpt shows, to programs and to people.
type Item struct {
	View jsontext.Value
	Text string
	// Owner is a public key, or zeros if the item has no owner.
	Owner [32]byte
}
