package battleships

import (
	"errors"

	"github.com/turnfold/turnfold/rules"
)

// lengths are those of a fleet's ships, in order.
var lengths = [...]int{5, 4, 3, 2}

// A Fleet is what a player hides: four ships, from the longest to the shortest.
type Fleet struct {
	Ships []Ship `json:"ships"`
}

// A Ship starts at a cell, counted from 0 at the top left, and runs right or down.
type Ship struct {
	Row    int  `json:"row"`
	Column int  `json:"column"`
	Down   bool `json:"down,omitzero"`
}

type fleet [len(lengths)]struct {
	Bow  cell
	Down rules.Bool
}

func parseFleet(typed Fleet) (fleet, error) {
	var f fleet
	if len(typed.Ships) != len(f) {
		return f, errors.New("a fleet is four ships, of 5, 4, 3 and 2 cells in that order")
	}
	for i, ship := range typed.Ships {
		f[i].Bow = cellAt(ship.Row, ship.Column)
		f[i].Down = rules.Truth(ship.Down)
	}
	return f, nil
}

func inspect(s rules.Step, b *board, f fleet) {
	hides := s.When(s.Is("hide"))
	hulls := f.hulls()
	for i, hull := range hulls {
		hides.Require(hull.last.onBoard(), OffBoard, "a ship leaves the board")
		hides.Require(hull.meets(hulls[:i]).Not(), Overlap, "two ships overlap")
	}
	s.When(s.Is("answer")).Disclose("hit", b.Target.area().meets(hulls).Int())
}

// An area is a rectangle of cells, from its top left to its bottom right. Ships and
// shots are both areas, so one test finds overlaps and hits.
type area struct {
	first, last cell
}

func (c cell) area() area { return area{c, c} }

// hulls returns the area that each ship covers.
func (f fleet) hulls() []area {
	var hulls []area
	for i, ship := range f {
		bow := ship.Bow
		rest := rules.Const(lengths[i] - 1)
		stern := rules.If(ship.Down, cell{bow.Row.Add(rest), bow.Column}, cell{bow.Row, bow.Column.Add(rest)})
		hulls = append(hulls, area{bow, stern})
	}
	return hulls
}

// meets reports whether a shares a cell with any of the others.
func (a area) meets(others []area) rules.Bool {
	met := rules.Truth(false)
	for _, b := range others {
		met = met.Or(rules.All(
			a.first.Row.AtMost(b.last.Row), b.first.Row.AtMost(a.last.Row),
			a.first.Column.AtMost(b.last.Column), b.first.Column.AtMost(a.last.Column),
		))
	}
	return met
}
