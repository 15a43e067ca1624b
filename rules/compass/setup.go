package compass

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/rules"
)

// Options are what players agree before a match.
type Options struct {
	// MaxTurns is the number of turns after which it is drawn, or nil for 60.
	MaxTurns *int `json:"max_turns,omitzero"`
}

const (
	defaultMaxTurns = 60
	longestMatch    = 1<<16 - 1 // the most turns that the board can count
)

func setUp(o *Options, start *rules.Start[board]) error {
	o.MaxTurns = cmp.Or(o.MaxTurns, new(defaultMaxTurns))
	if *o.MaxTurns < 1 || *o.MaxTurns > longestMatch {
		return fmt.Errorf("max_turns is %d, and must be from 1 to %d", *o.MaxTurns, longestMatch)
	}
	centre := player{Marker: cell{Row: rules.Const(side / 2), Column: rules.Const(side / 2)}}
	start.Board = board{Players: [seats]player{centre, centre}, MaxTurns: rules.Const(*o.MaxTurns)}
	return nil
}

// A Grid is what a player hides: five rows from the top, such as "NNEEE".
type Grid struct {
	Rows []string `json:"grid"`
}

// arrow returns the direction in cell i, counted along the rows, or −1.
func (g Grid) arrow(i int) int {
	row := g.Rows[i/side]
	column := i % side
	return slices.Index(directions, strings.ToUpper(row[column:column+1]))
}

var errGridShape = errors.New("a grid is five rows of five arrows, each N, E, S or W")

func parseGrid(typed Grid) (grid, error) {
	hasWrongLength := func(row string) bool { return len(row) != side }
	if len(typed.Rows) != side || slices.ContainsFunc(typed.Rows, hasWrongLength) {
		return grid{}, errGridShape
	}
	var g grid
	for i := range g.Arrows {
		direction := typed.arrow(i)
		if direction < 0 {
			return grid{}, errGridShape
		}
		g.Arrows[i] = rules.Const(direction)
	}
	return g, nil
}
