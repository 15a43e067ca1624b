package standings

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// A Row is one player's place in the table.
type Row struct {
	// Rank is from 1, and is shared by players whom nothing separates. It is 0 for one who has not played.
	Rank int              `json:"rank"`
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
	Record
	// Points are [PlacementPoints], which between two seats are 1 for a win and a half for a draw.
	Points float64 `json:"points"`
	// BestScore is nil unless the player has played a solo game.
	BestScore *int `json:"best_score,omitzero"`
}

func newRow(key action.PublicKey, name string, record Record) Row {
	return Row{Name: name, Key: key, Record: record, Points: record.Points()}
}

// Tally ranks the players of matches for two: by points, then by points in matches among those who are level, then
// by wins. The rest of the roster follow, with no rank. The order of the matches makes no difference.
func Tally(matches []aggregator.Summary, roster Roster) []Row {
	records := map[action.PublicKey]Record{}
	for key := range roster {
		records[key] = Record{}
	}
	for _, match := range matches {
		for seat, key := range match.Players {
			records[key] = records[key].plus(recordOf(match, seat))
		}
	}
	var rows []Row
	for _, key := range slices.SortedFunc(maps.Keys(records), byKey) {
		rows = append(rows, newRow(key, roster[key], records[key]))
	}

	headToHead := recordsAmongLevelPlayers(matches, records)
	order := func(a, b Row) int {
		return cmp.Or(
			cmp.Compare(b.Points, a.Points),
			cmp.Compare(headToHead[b.Key].Points(), headToHead[a.Key].Points()),
			cmp.Compare(b.Wins, a.Wins),
		)
	}
	sortAndRank(rows, order)
	return rows
}

// recordsAmongLevelPlayers returns each player's record in the matches in which they met someone
// who has the same number of points overall.
func recordsAmongLevelPlayers(
	matches []aggregator.Summary, overall map[action.PublicKey]Record,
) map[action.PublicKey]Record {
	records := map[action.PublicKey]Record{}
	for _, match := range matches {
		for seat, key := range match.Players {
			isLevel := func(other action.PublicKey) bool {
				return other != key && overall[other].Points() == overall[key].Points()
			}
			if slices.ContainsFunc(match.Players, isLevel) {
				records[key] = records[key].plus(recordOf(match, seat))
			}
		}
	}
	return records
}

// sortAndRank sorts and ranks the rows of those who have played, and leaves the others after them. Equal rows keep
// their order and share a rank.
func sortAndRank(rows []Row, order func(a, b Row) int) {
	slices.SortStableFunc(rows, func(a, b Row) int {
		if a.Played == 0 || b.Played == 0 {
			return cmp.Compare(b.Played, a.Played)
		}
		return order(a, b)
	})
	for i, row := range rows {
		switch {
		case row.Played == 0:
			return
		case i > 0 && order(rows[i-1], row) == 0:
			rows[i].Rank = rows[i-1].Rank
		default:
			rows[i].Rank = i + 1
		}
	}
}

func byKey(a, b action.PublicKey) int { return bytes.Compare(a[:], b[:]) }
