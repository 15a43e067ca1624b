package checkers

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/rules"
)

// Options are what players agree before a match.
type Options struct {
	// Board is the first position, written as in a [View]. It is the usual one if empty.
	Board string `json:"board,omitzero"`
}

const usualBoard = "bbbbbbbbbbbb........wwwwwwwwwwww"

// The letters of a written board.
const (
	emptyLetter = '.'
	blackMan    = 'b'
	blackKing   = 'B'
	whiteMan    = 'w'
	whiteKing   = 'W'
)

func setUp(o *Options, start *rules.Start[board]) error {
	o.Board = cmp.Or(o.Board, usualBoard)
	letters := []rune(o.Board)
	if len(letters) != lastSquare {
		return fmt.Errorf("board has %d squares, and must have %d", len(letters), lastSquare)
	}
	q := &start.Board.Squares
	for i, letter := range letters {
		var err error
		q[i+1], err = parsePiece(letter, i+1)
		if err != nil {
			return err
		}
	}
	if !q.canMove(rules.Const(0)).Known() {
		return errors.New("seat 0 has no first move on that board")
	}
	if q.count(1) == 0 {
		return errors.New("seat 1 has no piece on that board")
	}
	return nil
}

func parsePiece(letter rune, square int) (piece, error) {
	row, _ := placeOf(square)
	isWhite := letter == whiteMan || letter == whiteKing
	isBlack := letter == blackMan || letter == blackKing
	switch {
	case letter == emptyLetter:
		return piece{}, nil
	case !isWhite && !isBlack:
		return piece{}, fmt.Errorf("square %d is %q, and must be b, w, B, W or a full stop", square, letter)
	case letter == whiteMan && row == 0, letter == blackMan && row == side-1:
		return piece{}, fmt.Errorf("the man on square %d is in the far row, where only a king can be", square)
	}
	isKing := rules.Truth(letter == blackKing || letter == whiteKing)
	return piece{Exists: rules.Truth(true), IsWhite: rules.Truth(isWhite), IsKing: isKing, Home: square}, nil
}
