package standings

import (
	"io"
	"maps"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

var countedFormat = jsonfile.Format{Name: "turnfold-counted", Version: 1, MaxBytes: aggregator.MaxProofBytes}

// A CountedFile says which results a competition counts. The proofs alone do not say so, because a
// tournament proof cannot be split, and may also hold matches that are void, disputed or from elsewhere.
type CountedFile struct {
	// Header is filled in by Marshal.
	jsonfile.Header
	// Winners has the winning seat of each counted match, or nil for a draw.
	Winners map[game.Digest]*int `json:"winners"`
	// Ruled are the matches whose winner comes from a ruling, and so need not be a proof's.
	Ruled []game.Digest `json:"ruled,omitzero"`
}

// ReadCounted decodes the file that [CountedFile.Marshal] makes.
func ReadCounted(r io.Reader) (*CountedFile, error) {
	return jsonfile.Read[CountedFile](r, countedFormat)
}

// Marshal returns the file's text.
func (f CountedFile) Marshal() ([]byte, error) {
	f.Header = countedFormat.Header()
	return jsonfile.Marshal(f)
}

// Select counts exactly the file's results. It fails with [ErrNotShown] unless the endings have them all.
// It takes no [Eligibility], because a competition's terms can change after a result has counted.
func (f CountedFile) Select(endings []aggregator.Summary) (Selection, error) {
	shown := aggregator.Results{}
	for _, ending := range endings {
		winner, isCounted := f.Winners[ending.Match]
		if !isCounted {
			continue
		}
		if slices.Contains(f.Ruled, ending.Match) && isSeatOrDraw(winner, len(ending.Players)) {
			ending.Winner = winner
		}
		if aggregator.SameSeat(ending.Winner, winner) {
			shown[ending.Match] = ending
		}
	}
	if missing := len(f.Winners) - len(shown); missing > 0 {
		return Selection{}, notShown("the proofs do not show %d of the counted results", missing)
	}
	counted := slices.Collect(maps.Values(shown))
	return Selection{Counted: counted, Events: eventsOf(counted)}, nil
}

func isSeatOrDraw(winner *int, seats int) bool {
	return winner == nil || 0 <= *winner && *winner < seats
}
