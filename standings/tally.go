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
	// Rank is from 1, and is shared by players whom nothing separates.
	Rank int              `json:"rank"`
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
	Record
	Points float64 `json:"points"`
}

func newRow(key action.PublicKey, name string, record Record) Row {
	return Row{Name: name, Key: key, Record: record, Points: record.Points()}
}

// Tally ranks everyone who played or is on the roster: by points, then by points in matches among
// those who are level, then by wins. The order of the matches makes no difference.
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
	for i, rank := range sortAndRank(rows, order) {
		rows[i].Rank = rank
	}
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

// sortAndRank sorts rows, and returns the rank of each. Equal rows keep their order and share a rank.
func sortAndRank[T any](rows []T, order func(a, b T) int) []int {
	slices.SortStableFunc(rows, order)
	ranks := make([]int, len(rows))
	for i := range rows {
		if i > 0 && order(rows[i-1], rows[i]) == 0 {
			ranks[i] = ranks[i-1]
		} else {
			ranks[i] = i + 1
		}
	}
	return ranks
}

func byKey(a, b action.PublicKey) int { return bytes.Compare(a[:], b[:]) }
