package game

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

var (
	// ErrNoItem is for a number that no item of the board has, or a game that has no excerpts.
	ErrNoItem = engine.ErrNoItem
	// ErrNotInBoard is for an excerpt that is altered, or is of another match or position.
	ErrNotInBoard = engine.ErrNotInBoard
)

var excerptFormat = jsonfile.Format{Name: "turnfold-excerpt", Version: 1, MaxBytes: 1 << 20}

// An Excerpt is the part of a board that shows one item, such as a ticket. With a proof of
// the match, it lets anyone check that item without the match file. See [rules.Excerpts].
type Excerpt struct {
	Match Digest `json:"match"`
	// Actions is how many actions led to the board.
	Actions int          `json:"actions"`
	Item    int          `json:"item"`
	Board   BoardExcerpt `json:"board"`
}

// A BoardExcerpt is a board's small fields, and one row of a table with its path.
type BoardExcerpt = engine.Excerpt

// An Item is what an excerpt shows: a View for programs, and a Text for people.
type Item struct {
	View jsontext.Value
	Text string
	// Owner is zeros if the item has none.
	Owner action.PublicKey
}

// Excerpt returns the part of the board that shows an item.
func (p *Position) Excerpt(item int) (*Excerpt, error) {
	part, err := excerpterOf(p.game).Excerpt(p.board, item)
	if err != nil {
		return nil, err
	}
	return &Excerpt{Match: p.Match(), Actions: p.Actions(), Item: item, Board: part}, nil
}

// Check returns the item, if e is of the board in a state of a match of g. It trusts that
// state, so take it from the end of an anchored claim whose proof has been verified.
func (e *Excerpt) Check(g *rules.Game, state State) (Item, error) {
	if e.Match != state.Match.Element() {
		return Item{}, fmt.Errorf("%w: it is of another match", ErrNotInBoard)
	}
	if actions := state.Actions.Known(); e.Actions != actions {
		return Item{}, fmt.Errorf("%w: it was taken after action %d, and not %d", ErrNotInBoard, e.Actions, actions)
	}
	item, err := excerpterOf(g).ReadExcerpt(e.Board, e.Item, state.Board.Element())
	return Item{View: item.View, Text: item.Text, Owner: item.Owner}, err
}

func excerpterOf(g *rules.Game) engine.Excerpter { return definitionOf(g).(engine.Excerpter) }

type excerptFile struct {
	jsonfile.Header
	Excerpt
}

// ReadExcerpt decodes an excerpt's file. Only [Excerpt.Check] checks what it says.
func ReadExcerpt(r io.Reader) (*Excerpt, error) {
	file, err := jsonfile.Read[excerptFile](r, excerptFormat)
	if err != nil {
		return nil, err
	}
	return &file.Excerpt, nil
}

// Marshal returns the excerpt's file.
func (e *Excerpt) Marshal() ([]byte, error) {
	return jsonfile.Marshal(excerptFile{Header: excerptFormat.Header(), Excerpt: *e})
}
