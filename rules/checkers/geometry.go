package checkers

import "github.com/turnfold/turnfold/rules"

const (
	side       = 8
	perRow     = side / 2
	lastSquare = side * perRow
	noSquare   = 0
)

// placeOf returns a square's row and column, counted from 0 at the top left.
func placeOf(square int) (row, column int) {
	row = (square - 1) / perRow
	column = (square-1)%perRow*2 + 1 - row%2
	return row, column
}

// squareAt returns the number of a dark square, or noSquare for any other place.
func squareAt(row, column int) int {
	isOnBoard := min(row, column) >= 0 && max(row, column) < side
	if !isOnBoard || row%2 == column%2 {
		return noSquare
	}
	return row*perRow + column/2 + 1
}

// isEndRow reports whether a square is in the top row or the bottom one.
func isEndRow(square rules.Int) rules.Bool {
	return square.AtMost(rules.Const(perRow)).Or(square.Greater(rules.Const(lastSquare - perRow)))
}

// A path is a step or a jump along a diagonal. A step is over noSquare.
type path struct {
	from, over, to int
}

// paths are all that an empty board has.
var paths = func() (all []path) {
	for from := 1; from <= lastSquare; from++ {
		row, column := placeOf(from)
		for _, down := range []int{-1, +1} {
			for _, right := range []int{-1, +1} {
				near := squareAt(row+down, column+right)
				if near != noSquare {
					all = append(all, path{from: from, to: near})
				}
				if far := squareAt(row+2*down, column+2*right); far != noSquare {
					all = append(all, path{from: from, over: near, to: far})
				}
			}
		}
	}
	return all
}()

func (p path) isJump() bool { return p.over != noSquare }

func (p path) number() rules.Int { return pathNumber(rules.Const(p.from), rules.Const(p.to)) }

// pathNumber is different for each pair of six-bit parameters.
func pathNumber(from, to rules.Int) rules.Int { return from.Mul(rules.Const(1 << 6)).Add(to) }

// jumpedSquare returns the square that a jump passes over, and noSquare for anything else.
func jumpedSquare(from, to rules.Int) rules.Int {
	chosen := pathNumber(from, to)
	over := rules.Const(noSquare)
	for _, p := range paths {
		if p.isJump() {
			over = rules.If(chosen.Equal(p.number()), rules.Const(p.over), over)
		}
	}
	return over
}
