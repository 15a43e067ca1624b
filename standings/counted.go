package standings

import (
	"io"
	"maps"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A file has the later version only if it needs it, so that every release can read that of a rated competition.
const (
	winnersVersion = 1
	placesVersion  = 2
)

var countedFormat = jsonfile.Format{
	Name: "turnfold-counted", Version: placesVersion, OldestVersion: winnersVersion, MaxBytes: aggregator.MaxProofBytes,
}

// A CountedFile says which results a competition counts. The proofs alone do not say so, because a
// tournament proof cannot be split, and may also hold matches that are void, disputed or from elsewhere.
type CountedFile struct {
	// Header is filled in by Marshal.
	jsonfile.Header
	// Winners has the winning seat of each counted match, or nil if it has none.
	Winners map[game.Digest]*int `json:"winners"`
	// Scores has those of each solo match, and Places those of each match with three or more seats.
	Scores map[game.Digest][]int `json:"scores,omitzero"`
	Places map[game.Digest][]int `json:"places,omitzero"`
	// Moved has the present keys of players whose records have moved.
	Moved Successors `json:"moved,omitzero"`
	// Ruled are the matches whose result comes from a ruling, and so need not be a proof's.
	Ruled []game.Digest `json:"ruled,omitzero"`
}

// ReadCounted decodes the file that [CountedFile.Marshal] makes.
func ReadCounted(r io.Reader) (*CountedFile, error) {
	return jsonfile.Read[CountedFile](r, countedFormat)
}

// Marshal returns the file's text.
func (f CountedFile) Marshal() ([]byte, error) {
	f.Header = countedFormat.Header()
	if f.Scores == nil && f.Places == nil && f.Moved == nil {
		f.Version = winnersVersion
	}
	return jsonfile.Marshal(f)
}

// Select counts exactly the file's results. It fails with [ErrNotShown] unless the endings have them all.
// It takes no [Eligibility], because a competition's terms can change after a result has counted.
func (f CountedFile) Select(endings []aggregator.Summary) (Selection, error) {
	isRuled := map[game.Digest]bool{}
	for _, match := range f.Ruled {
		isRuled[match] = true
	}
	shown := aggregator.Results{}
	for _, ending := range endings {
		winner, isCounted := f.Winners[ending.Match]
		if !isCounted {
			continue
		}
		listed := aggregator.Ranking{Winner: winner, Scores: f.Scores[ending.Match], Places: f.Places[ending.Match]}
		if isRuled[ending.Match] && listed.Fits(ending.Outcome) {
			ending.Outcome = listed.Apply(ending.Outcome)
		}
		if listed.Equal(aggregator.RankingOf(ending.Outcome)) {
			shown[ending.Match] = f.Moved.Apply(ending)
		}
	}
	if missing := len(f.Winners) - len(shown); missing > 0 {
		return Selection{}, notShown("the proofs do not show %d of the counted results", missing)
	}
	counted := slices.Collect(maps.Values(shown))
	return Selection{Counted: counted, Events: eventsOf(counted)}, nil
}
