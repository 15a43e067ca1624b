// Package standings ranks players by the results of verified matches.
//
// Start with the summaries from proofs that have been verified, each match once, and
// keep those that an [Eligibility] lets in.
// [Tally] ranks a tournament by points. A [Ladder] ranks a league, whose players meet
// unevenly, by rating. [ReadRoster] reads names for their keys, and [WriteCSV] and
// [WriteRatedCSV] write the two tables.
package standings

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// A Record is how a player's matches ended.
type Record struct {
	Played int `json:"played"`
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// Add counts one finished match for the player in a seat.
func (r *Record) Add(match aggregator.Summary, seat int) {
	switch r.Played++; {
	case match.Winner == nil:
		r.Draws++
	case *match.Winner == seat:
		r.Wins++
	default:
		r.Losses++
	}
}

// Points gives 1 for a win and a half for a draw.
func (r Record) Points() float64 { return float64(r.Wins) + float64(r.Draws)/2 }

// A Row is one player's place in the table.
type Row struct {
	// Rank is from 1, and is shared by players whom nothing separates.
	Rank int              `json:"rank"`
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
	Record
	Points float64 `json:"points"`
}

// Tally ranks everyone who played or is on the roster: by points, then by points
// in matches among those who are level, then by wins. The order of the matches
// makes no difference.
func Tally(matches []aggregator.Summary, roster Roster) []Row {
	records := map[action.PublicKey]*Record{}
	for key := range roster {
		records[key] = new(Record)
	}
	for _, match := range matches {
		for seat, key := range match.Players {
			records[key] = cmp.Or(records[key], new(Record))
			records[key].Add(match, seat)
		}
	}
	var rows []Row
	for _, key := range slices.SortedFunc(maps.Keys(records), byKey) {
		rows = append(rows, Row{Name: roster[key], Key: key, Record: *records[key], Points: records[key].Points()})
	}
	rank(rows, matches)
	return rows
}

func byKey(a, b action.PublicKey) int { return bytes.Compare(a[:], b[:]) }

// rank sorts rows, which are in order of key, and numbers them.
func rank(rows []Row, matches []aggregator.Summary) {
	points := map[action.PublicKey]float64{}
	for _, row := range rows {
		points[row.Key] = row.Points
	}
	headToHead := map[action.PublicKey]Record{}
	for _, match := range matches {
		for seat, key := range match.Players {
			isRival := func(other action.PublicKey) bool { return other != key && points[other] == points[key] }
			if record := headToHead[key]; slices.ContainsFunc(match.Players, isRival) {
				record.Add(match, seat)
				headToHead[key] = record
			}
		}
	}
	order := func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.Points, a.Points),
			cmp.Compare(headToHead[b.Key].Points(), headToHead[a.Key].Points()), cmp.Compare(b.Wins, a.Wins))
	}
	slices.SortStableFunc(rows, order)
	for i := range rows {
		rows[i].Rank = i + 1
		if i > 0 && order(rows[i-1], rows[i]) == 0 {
			rows[i].Rank = rows[i-1].Rank
		}
	}
}
