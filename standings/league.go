package standings

import (
	"cmp"
	"maps"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// A League keeps the table of a competition as its results come and go. The order of the results makes no
// difference. Set its Method before the first is added.
type League struct {
	// Method is [ByRating], [ByBestScore] or [ByPlacement].
	Method Method

	// pairs has each player's record against each opponent.
	pairs   Ratings
	records map[action.PublicKey]Record
	// scores counts how often each player of a solo game got each score, so that a best one can be taken back.
	scores map[action.PublicKey]map[int]int
}

// Add counts a finished match.
func (l *League) Add(match aggregator.Summary) {
	l.pairs.Add(match)
	for seat, key := range match.Players {
		l.setRecord(key, l.records[key].plus(recordOf(match, seat)))
	}
	if isSolo(match) {
		l.countScore(match.Players[0], match.Scores[0], +1)
	}
}

// Remove takes back a match that was added.
func (l *League) Remove(match aggregator.Summary) {
	l.pairs.Remove(match)
	for seat, key := range match.Players {
		l.setRecord(key, l.records[key].minus(recordOf(match, seat)))
	}
	if isSolo(match) {
		l.countScore(match.Players[0], match.Scores[0], -1)
	}
}

// AddPair counts matches for two of which only the tally is known. The record is that of a against b.
func (l *League) AddPair(a, b action.PublicKey, record Record) {
	reversed := Record{Played: record.Played, Wins: record.Losses, Draws: record.Draws, Losses: record.Wins}
	l.pairs.matches += record.Played
	l.pairs.setRecord(a, b, l.pairs.records[a][b].plus(record))
	l.pairs.setRecord(b, a, l.pairs.records[b][a].plus(reversed))
	l.setRecord(a, l.records[a].plus(record))
	l.setRecord(b, l.records[b].plus(reversed))
}

// AddScores counts solo matches of which only the number and the best score are known.
func (l *League) AddScores(key action.PublicKey, played, best int) {
	l.pairs.matches += played
	l.setRecord(key, l.records[key].plus(Record{Played: played}))
	l.countScore(key, best, played)
}

// setRecord keeps no empty record, so a player whose matches are all removed leaves the table.
func (l *League) setRecord(key action.PublicKey, record Record) {
	if record.Played == 0 {
		delete(l.records, key)
		return
	}
	if l.records == nil {
		l.records = map[action.PublicKey]Record{}
	}
	l.records[key] = record
}

func (l *League) countScore(key action.PublicKey, score, times int) {
	if l.scores == nil {
		l.scores = map[action.PublicKey]map[int]int{}
	}
	if l.scores[key] == nil {
		l.scores[key] = map[int]int{}
	}
	l.scores[key][score] += times
	if l.scores[key][score] == 0 {
		delete(l.scores[key], score)
	}
}

// Matches returns how many matches are counted.
func (l *League) Matches() int { return l.pairs.Matches() }

// HasPlayed reports whether a player has a counted match.
func (l *League) HasPlayed(key action.PublicKey) bool { return l.records[key].Played > 0 }

// Between returns how many of the counted matches two players were both in.
func (l *League) Between(a, b action.PublicKey) int { return l.pairs.Between(a, b) }

// Opponents returns a player's record against each opponent, the most met first.
func (l *League) Opponents(key action.PublicKey, names Roster) []Opponent {
	return l.pairs.Opponents(key, names)
}

// Rank returns everyone who has played, the best first, and then the rest of a roster, who have no rank.
func (l *League) Rank(names Roster) []Rated {
	switch l.Method {
	case ByBestScore:
		return l.rank(names, l.scoreRow, byBestScore)
	case ByPlacement:
		return l.rank(names, l.placementRow, byPlacement)
	}
	return l.pairs.Rank(names)
}

func (l *League) rank(names Roster, rowOf func(action.PublicKey) Row, order func(a, b Row) int) []Rated {
	var rows []Row
	for _, key := range everyone(names, maps.Keys(l.records)) {
		row := rowOf(key)
		row.Name = names[key]
		rows = append(rows, row)
	}
	sortAndRank(rows, order)
	return withoutRatings(rows)
}

func withoutRatings(rows []Row) []Rated {
	table := make([]Rated, len(rows))
	for i, row := range rows {
		table[i].Row = row
	}
	return table
}

func (l *League) scoreRow(key action.PublicKey) Row {
	row := Row{Key: key, Record: l.records[key]}
	if row.Played > 0 {
		row.BestScore = new(slices.Max(slices.Collect(maps.Keys(l.scores[key]))))
	}
	return row
}

func byBestScore(a, b Row) int { return cmp.Compare(*b.BestScore, *a.BestScore) }

// placementRow adds up the player's points against each opponent, which is the sum of their [PlacementPoints].
func (l *League) placementRow(key action.PublicKey) Row {
	row := Row{Key: key, Record: l.records[key]}
	for _, record := range l.pairs.records[key] {
		row.Points += record.Points()
	}
	return row
}

// byPlacement puts the most points first, then whoever needed fewer matches for them, and then the most wins.
func byPlacement(a, b Row) int {
	return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(a.Played, b.Played), cmp.Compare(b.Wins, a.Wins))
}
