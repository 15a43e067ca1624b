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

func setUp(o *Options, start *rules.Start[board]) error {
	o.MaxTurns = cmp.Or(o.MaxTurns, new(60))
	if *o.MaxTurns < 1 || *o.MaxTurns > 65535 {
		return fmt.Errorf("max_turns is %d, and must be from 1 to 65535", *o.MaxTurns)
	}
	centre := player{Marker: cell{rules.Const(side / 2), rules.Const(side / 2)}}
	start.Board = board{Players: [2]player{centre, centre}, MaxTurns: rules.Const(*o.MaxTurns)}
	return nil
}

// A Grid is what a player hides: five rows from the top, such as "NNEEE".
type Grid struct {
	Rows []string `json:"grid"`
}

// arrow returns the direction in cell i, counted along the rows, or −1.
func (g Grid) arrow(i int) int {
	return slices.Index(directions, strings.ToUpper(g.Rows[i/side][i%side:][:1]))
}

func parseGrid(typed Grid) (g grid, err error) {
	errShape := errors.New("a grid is five rows of five arrows, each N, E, S or W")
	if len(typed.Rows) != side || slices.ContainsFunc(typed.Rows, func(row string) bool { return len(row) != side }) {
		return g, errShape
	}
	for i := range g.Arrows {
		g.Arrows[i] = rules.Const(typed.arrow(i))
		if typed.arrow(i) < 0 {
			return grid{}, errShape
		}
	}
	return g, nil
}
