package arena

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

// Options are the field and the armies of a match.
type Options struct {
	Width  *int `json:"width,omitzero"`  // 650 if nil
	Length *int `json:"length,omitzero"` // 550 if nil
	// MaxTurns counts each player's turn as one. It is 40 if nil.
	MaxTurns *int    `json:"max_turns,omitzero"`
	Pieces   []Piece `json:"pieces"`
}

// A Piece is placed before the match. It has a Unit or its own Stats.
type Piece struct {
	ID    int    `json:"id"`
	Seat  int    `json:"seat"`
	X     int    `json:"x"`
	Y     int    `json:"y"`
	Unit  string `json:"unit,omitzero"`
	Stats *Stats `json:"stats,omitzero"`
	// Health is what it starts with, or nil if it is unwounded.
	Health *int `json:"health,omitzero"`
}

const (
	defaultWidth    = 650
	defaultLength   = 550
	defaultMaxTurns = 40
)

// longestMatch is the most turns that the board can count.
const longestMatch = 1<<16 - 1

func setUp(o *Options, start *rules.Start[board]) error {
	o.Width = cmp.Or(o.Width, new(defaultWidth))
	o.Length = cmp.Or(o.Length, new(defaultLength))
	o.MaxTurns = cmp.Or(o.MaxTurns, new(defaultMaxTurns))
	err := checkLimits(
		limit{"width", *o.Width, 1, maxSide},
		limit{"length", *o.Length, 1, maxSide},
		limit{"max_turns", *o.MaxTurns, 1, longestMatch},
		limit{"the number of pieces", len(o.Pieces), seats, maxPieces},
	)
	if err != nil {
		return err
	}
	f := &start.Board.Arena
	f.Width = rules.Const(*o.Width)
	f.Length = rules.Const(*o.Length)
	f.MaxTurns = rules.Const(*o.MaxTurns)

	rows := make([]piece, maxPieces)
	for i := range o.Pieces {
		p := &o.Pieces[i]
		row, err := p.check(o, o.Pieces[:i])
		if err != nil {
			return fmt.Errorf("piece %d: %w", p.ID, err)
		}
		rows[p.ID] = row
		f.Spots[p.ID] = spot{X: rules.Const(p.X), Y: rules.Const(p.Y), Held: rules.Truth(true)}
		start.Scores[p.Seat] += row.Health.Known()
	}
	if seat := slices.Index(start.Scores, 0); seat >= 0 {
		return fmt.Errorf("seat %d has no living piece", seat)
	}
	return start.Board.Pieces.Fill(rows)
}

// check returns p's row, if p may join the pieces already placed.
func (p *Piece) check(o *Options, placed []Piece) (piece, error) {
	stats, err := p.stats()
	if err != nil {
		return piece{}, err
	}
	for _, other := range placed {
		if other.ID == p.ID {
			return piece{}, errors.New("another piece has the same id")
		}
		if other.X == p.X && other.Y == p.Y {
			return piece{}, fmt.Errorf("piece %d has the same cell", other.ID)
		}
	}
	health := *cmp.Or(p.Health, &stats.Health)
	err = checkLimits(
		limit{"id", p.ID, 0, maxPieces - 1},
		limit{"seat", p.Seat, 0, seats - 1},
		limit{"x", p.X, 0, *o.Width - 1},
		limit{"y", p.Y, 0, *o.Length - 1},
		limit{"health", health, 0, stats.Health},
	)
	if err != nil {
		return piece{}, err
	}
	return stats.piece(p.Seat, health, p.Unit), nil
}

// stats returns the piece's own stats, or its unit's. It also respells the unit's name in
// lower case, which is what players sign.
func (p *Piece) stats() (Stats, error) {
	if (p.Unit == "") == (p.Stats == nil) {
		return Stats{}, errors.New(`it needs a "unit" or "stats", and not both`)
	}
	if p.Stats != nil {
		return *p.Stats, p.Stats.check()
	}
	if u, isNamed := unitNamed(p.Unit); isNamed {
		p.Unit = u.name
		return u.Stats, nil
	}
	var names []string
	for _, u := range units {
		names = append(names, u.name)
	}
	return Stats{}, fmt.Errorf("there is no unit %.40q, only %s", p.Unit, strings.Join(names, ", "))
}
