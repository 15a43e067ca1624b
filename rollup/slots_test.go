package rollup

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
)

// spansIn reads spans such as "ab cd", in which each letter is a state.
func spansIn(text string) []fold.Span {
	var spans []fold.Span
	for word := range strings.FieldsSeq(text) {
		spans = append(spans, fold.Span{From: fr.NewElement(uint64(word[0])), To: fr.NewElement(uint64(word[1]))})
	}
	return spans
}

func TestOnlyWhatIsNeededIsRead(t *testing.T) {
	// Sources are set apart by "|", and "!" marks a reading that takes in a match.
	for _, c := range []struct{ sources, taken, want string }{
		{"ab cd ef", "ab cd ef", "ef! cd! ab!"},
		{"ab cd ef", "cd", "ef cd!"},
		{"ab | cd | ef", "cd", "cd!"},
		{"xy ab | bc | cd pq", "ad", "pq cd bc ab!"},
		{"ab cd | de fg", "ab fg", "fg! cd ab!"},
	} {
		var sources []*fold.Source
		for text := range strings.SplitSeq(c.sources, "|") {
			sources = append(sources, &fold.Source{Spans: spansIn(text)})
		}
		taken := map[fold.Span]aggregator.MatchClaim{}
		for _, span := range spansIn(c.taken) {
			taken[span] = aggregator.MatchClaim{}
		}
		var got []string
		for _, r := range neededReadings(sources, taken) {
			span := r.Source.Spans[r.Span]
			word := fmt.Sprintf("%c%c", rune(span.From.Uint64()), rune(span.To.Uint64()))
			if r.match != nil {
				word += "!"
			}
			got = append(got, word)
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%q of %q: got %v, want %s", c.taken, c.sources, got, c.want)
		}
	}
}
