package standings_test

import (
	"math/rand/v2"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

var (
	red  = action.PublicKey{0xab}
	blue = action.PublicKey{0xcd}
)

// withKeys puts keys in place of the words RED, BLUE and UPPER, which is blue's key in upper case.
func withKeys(text string) string {
	upper := strings.ToUpper(blue.String())
	return strings.NewReplacer("RED", red.String(), "BLUE", blue.String(), "UPPER", upper).Replace(text)
}

// results returns a finished match for each word, such as "a>b" for a win of a and "a=b" for a draw.
// A player's key is their letter, and the matches have the IDs 0, 1, 2 and so on.
func results(words string) []aggregator.Summary {
	var matches []aggregator.Summary
	for i, word := range strings.Fields(words) {
		match := aggregator.Summary{
			Match:   game.Digest{uint64(i)},
			Players: []action.PublicKey{{word[0]}, {word[2]}},
			Outcome: game.Outcome{Finished: true},
		}
		if word[1] == '>' {
			match.Winner = new(0)
		}
		matches = append(matches, match)
	}
	return matches
}

// otherEnding returns the same match as a win for its second player.
func otherEnding(match aggregator.Summary) aggregator.Summary {
	match.Winner = new(1)
	return match
}

func shuffle(random *rand.Rand, matches []aggregator.Summary) {
	random.Shuffle(len(matches), func(i, j int) {
		matches[i], matches[j] = matches[j], matches[i]
	})
}
