package standings

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// Ratings are on Elo's scale.
const (
	// baseRating is that of a player who has not played.
	baseRating = 1500
	// ratingPerTenfold is the lead of a player whose odds of winning are ten to one.
	ratingPerTenfold = 400
)

// Ratings ranks the players of two-player matches. It keeps each player's record against each
// opponent, so it grows with the pairs who have met, and not with the matches. The zero value is empty.
type Ratings struct {
	// records is by player, and then by opponent.
	records map[action.PublicKey]map[action.PublicKey]Record
	matches int
}

// A Rated is one player's place in a table whose ranks go by rating.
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
func (r *Ratings) Add(match aggregator.Summary) {
	r.matches++
	for seat, key := range match.Players {
		opponent := match.Players[1-seat]
		before := r.records[key][opponent]
		r.setRecord(key, opponent, before.plus(recordOf(match, seat)))
	}
}

// Remove takes back a match that was added.
func (r *Ratings) Remove(match aggregator.Summary) {
	r.matches--
	for seat, key := range match.Players {
		opponent := match.Players[1-seat]
		before := r.records[key][opponent]
		r.setRecord(key, opponent, before.minus(recordOf(match, seat)))
	}
}

// setRecord keeps no empty record, so a player whose matches are all removed leaves the table.
func (r *Ratings) setRecord(key, opponent action.PublicKey, record Record) {
	if record.Played == 0 {
		delete(r.records[key], opponent)
		if len(r.records[key]) == 0 {
			delete(r.records, key)
		}
		return
	}
	if r.records == nil {
		r.records = map[action.PublicKey]map[action.PublicKey]Record{}
	}
	if r.records[key] == nil {
		r.records[key] = map[action.PublicKey]Record{}
	}
	r.records[key][opponent] = record
}

// Matches returns how many matches are counted.
func (r *Ratings) Matches() int { return r.matches }

// Between returns how many of the counted matches two players had with each other.
func (r *Ratings) Between(a, b action.PublicKey) int { return r.records[a][b].Played }

// Opponents returns a player's record against each opponent, the most met first.
func (r *Ratings) Opponents(key action.PublicKey, names Roster) []Opponent {
	var opponents []Opponent
	for opponent, record := range r.records[key] {
		opponents = append(opponents, Opponent{Name: names[opponent], Key: opponent, Record: record})
	}
	slices.SortFunc(opponents, func(a, b Opponent) int {
		return cmp.Or(cmp.Compare(b.Played, a.Played), byKey(a.Key, b.Key))
	})
	return opponents
}

// Rank returns everyone who has played, by rating, and then the rest of a roster. Equal ratings share a rank.
func (r *Ratings) Rank(names Roster) []Rated {
	players := r.playersWith(names)
	meetings, totals := r.meetings(players)
	table := make([]Rated, len(players))
	for i, strength := range fitStrengths(meetings) {
		table[i].Row = newRow(players[i], names[players[i]], totals[i])
		table[i].Rating = int(math.Round(baseRating + ratingPerTenfold*math.Log10(strength)))
	}
	for i, rank := range sortAndRank(table, byRating) {
		table[i].Rank = rank
	}
	return table
}

// playersWith returns everyone who has played or is on a roster, in order of key.
func (r *Ratings) playersWith(roster Roster) []action.PublicKey {
	players := slices.Collect(maps.Keys(roster))
	players = slices.AppendSeq(players, maps.Keys(r.records))
	slices.SortFunc(players, byKey)
	return slices.Compact(players)
}

// meetings returns each player's meetings, and each player's record in all of them.
//
// A sum of floats depends on its order, so each list of meetings must be in the order of players, and
// not in that of a map. That is why each player in turn appends to the lists of their opponents.
func (r *Ratings) meetings(players []action.PublicKey) (meetings [][]meeting, totals []Record) {
	meetings = make([][]meeting, len(players))
	totals = make([]Record, len(players))
	indexOf := make(map[action.PublicKey]int, len(players))
	for i, key := range players {
		indexOf[key] = i
		meetings[i] = make([]meeting, 0, len(r.records[key]))
	}
	for i, key := range players {
		for opponent, record := range r.records[key] {
			totals[i] = totals[i].plus(record)

			j := indexOf[opponent]
			conceded := float64(record.Played) - record.Points()
			meetings[j] = append(meetings[j], meeting{opponent: i, won: conceded, lost: record.Points()})
		}
	}
	return meetings, totals
}

// byRating puts the highest rating first, and those who have not played after all who have.
func byRating(a, b Rated) int {
	switch {
	case a.Played > 0 && b.Played == 0:
		return -1
	case a.Played == 0 && b.Played > 0:
		return +1
	}
	return cmp.Compare(b.Rating, a.Rating)
}
