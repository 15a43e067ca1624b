package leaderboard

import (
	"fmt"
	"math"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/storage"
)

// The names of these tables, their keys and their rows are part of the store's format.
const (
	competitionRows storage.Table[competitionRow] = "competition" // by ID
	resultRows      storage.Table[resultRow]      = "result"      // by ID and match
	feedRows        storage.Table[game.Digest]    = "feed"        // by ID, player or "all", and age
	signupRows      storage.Table[entrantRow]     = "signup"      // by ID and order
	attemptRows     storage.Table[attemptRow]     = "attempt"     // by ID and match
	proofFiles      storage.Table[string]         = "evidence"    // by their digests
	matchFiles      storage.Table[string]         = "match-file"  // by the hashes of their actions
)

func putCompetition(c competition.Competition) storage.Write {
	return competitionRows.Put(c.ID, newCompetitionRow(c))
}

func resultPrefix(id string) string { return id + "/" }

func signupKey(id string, n int) string { return fmt.Sprintf("%s%08d", resultPrefix(id), n) }

func resultKey(id string, match game.Digest) string { return resultPrefix(id) + match.String() }

func putResult(id string, result competition.Result) storage.Write {
	return resultRows.Put(resultKey(id, result.Match), newResultRow(result))
}

// feedPrefix starts the keys that list one player's results, or with nil those of all players.
func feedPrefix(id string, player *action.PublicKey) string {
	if player == nil {
		return id + "/all/"
	}
	return id + "/" + player.String() + "/"
}

// putInFeeds lists a new result for its competition and for each of its players.
func putInFeeds(id string, result competition.Result) []storage.Write {
	// Newer results sort first. The match's ID keeps apart those of one upload.
	age := fmt.Sprintf("%016x%s", math.MaxInt64-result.Received.UnixNano(), result.Match)
	writes := []storage.Write{feedRows.Put(feedPrefix(id, nil)+age, result.Match)}
	for _, player := range result.Players {
		writes = append(writes, feedRows.Put(feedPrefix(id, &player)+age, result.Match))
	}
	return writes
}

// readFile returns a file that a result names, and which must therefore be there.
func (b *Board) readFile(table storage.Table[string], kind, key string) (string, error) {
	text, err := table.Get(b.store, key)
	if err != nil {
		return "", err
	}
	if text == nil {
		return "", fmt.Errorf("the store is damaged: it has lost %s %s", kind, key)
	}
	return *text, nil
}
