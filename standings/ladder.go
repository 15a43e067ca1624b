package standings

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// A Ladder holds each player's record against each other, which is all that a table
// depends on. Its size is that of the pairs who have met, however often. The zero
// value is empty.
type Ladder struct {
	records map[action.PublicKey]map[action.PublicKey]Record
	matches int
}

// A Rated is one player's place on a ladder, where ranks go by rating.
type Rated struct {
	Row
	// Rating is on Elo's scale, and does not depend on the order of the results.
	Rating int `json:"rating"`
}

// An Opponent is someone whom a player has met. The record is the player's.
type Opponent struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
	Record
}

// Add counts a finished match of two players.
func (l *Ladder) Add(match aggregator.Summary) { l.count(match, +1) }

// Remove takes back a match that was added.
func (l *Ladder) Remove(match aggregator.Summary) { l.count(match, -1) }

func (l *Ladder) count(match aggregator.Summary, times int) {
	l.matches += times
	if l.records == nil {
		l.records = map[action.PublicKey]map[action.PublicKey]Record{}
	}
	for seat, key := range match.Players {
		if l.records[key] == nil {
			l.records[key] = map[action.PublicKey]Record{}
		}
		var one Record
		one.Add(match, seat)
		against := l.records[key]
		opponent := match.Players[1-seat]
		against[opponent] = plus(against[opponent], one, times)
		if against[opponent].Played == 0 {
			delete(against, opponent)
		}
		if len(against) == 0 {
			delete(l.records, key)
		}
	}
}

func plus(a, b Record, times int) Record {
	return Record{
		Played: a.Played + times*b.Played, Wins: a.Wins + times*b.Wins,
		Draws: a.Draws + times*b.Draws, Losses: a.Losses + times*b.Losses,
	}
}

// Matches returns how many matches are counted.
func (l *Ladder) Matches() int { return l.matches }

// Between returns how many of them two players had with each other.
func (l *Ladder) Between(a, b action.PublicKey) int { return l.records[a][b].Played }

// Opponents returns a player's record against each opponent, the most met first.
func (l *Ladder) Opponents(key action.PublicKey, names Roster) (opponents []Opponent) {
	for opponent, record := range l.records[key] {
		opponents = append(opponents, Opponent{names[opponent], opponent, record})
	}
	slices.SortFunc(opponents, func(a, b Opponent) int { return cmp.Or(b.Played-a.Played, byKey(a.Key, b.Key)) })
	return opponents
}

// Rank returns everyone who has played, by rating, and then the rest of a roster.
// Equal ratings share a rank.
func (l *Ladder) Rank(names Roster) []Rated {
	// Sums of floats depend on their order, so everything goes in order of key.
	players := slices.AppendSeq(slices.Collect(maps.Keys(names)), maps.Keys(l.records))
	slices.SortFunc(players, byKey)
	players = slices.Compact(players)
	table := make([]Rated, len(players))
	meetings := make([][]meeting, len(players))
	index := make(map[action.PublicKey]int, len(players))
	for i, key := range players {
		index[key] = i
		meetings[i] = make([]meeting, 0, len(l.records[key]))
	}
	for i, key := range players {
		var total Record
		for opponent, r := range l.records[key] {
			// Each appends to its opponent's list, which so fills in order.
			theirs := &meetings[index[opponent]]
			*theirs = append(*theirs, meeting{opponent: i, won: float64(r.Played) - r.Points(), lost: r.Points()})
			total = plus(total, r, 1)
		}
		table[i].Row = Row{Name: names[key], Key: key, Record: total, Points: total.Points()}
	}
	for i, strength := range strengths(meetings) {
		table[i].Rating = int(math.Round(1500 + 400*math.Log10(strength)))
	}
	order := func(a, b Rated) int { return cmp.Or(min(b.Played, 1)-min(a.Played, 1), b.Rating-a.Rating) }
	slices.SortStableFunc(table, order)
	for i := range table {
		table[i].Rank = i + 1
		if i > 0 && order(table[i-1], table[i]) == 0 {
			table[i].Rank = table[i-1].Rank
		}
	}
	return table
}
