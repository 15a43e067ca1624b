// Package standings says what the results of verified matches come to.
//
// Verify the proofs first, and take the summaries of their claims. Nothing here checks a proof. Then:
//
//   - To ask what the results show of a player, call [Requirement.Check].
//   - To make a table, call [Select], which keeps the matches that an [Eligibility] lets in, each once.
//     If a competition has already decided which results count, call [CountedFile.Select] instead.
//   - [Method.Rank] ranks those by points, rating, best score or placement. A [League] keeps such a table up to
//     date as results come and go.
//
// [ReadRoster] reads the players' names, and [Method.WriteCSV] writes a table.
package standings

import (
	"errors"
	"fmt"
)

// ErrNotShown reports proofs that hold, but do not show the results that were required of them.
var ErrNotShown = errors.New("the proofs do not show what was required")

// notShownError matches [ErrNotShown], and has a whole message of its own.
type notShownError string

func (e notShownError) Error() string      { return string(e) }
func (notShownError) Is(target error) bool { return target == ErrNotShown }

func notShown(format string, args ...any) error {
	return notShownError(fmt.Sprintf(format, args...))
}
