package standings

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// Ratings are on Elo's scale.
const (
	// BaseRating is that of a player who has not played.
	BaseRating = 1500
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

// A Rated is one player's place in a competition's table.
type Rated struct {
	Row
	// Rating is on Elo's scale, and does not depend on the order of the results. It is 0 in a table whose
	// ranks go by something else.
	Rating int `json:"rating,omitzero"`
}

// An Opponent is someone whom a player has met. The record is the player's.
type Opponent struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
	Record
}

// Add counts a finished match, as a meeting of each two of its players.
func (r *Ratings) Add(match aggregator.Summary) {
	r.matches++
	r.update(match, Record.plus)
}

// Remove takes back a match that was added.
func (r *Ratings) Remove(match aggregator.Summary) {
	r.matches--
	r.update(match, Record.minus)
}

func (r *Ratings) update(match aggregator.Summary, change func(before, meeting Record) Record) {
	for seat, key := range match.Players {
		for other, opponent := range match.Players {
			if other != seat {
				r.setRecord(key, opponent, change(r.records[key][opponent], recordAgainst(match.Outcome, seat, other)))
			}
		}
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

// Rank returns everyone who has played, by rating, and then the rest of a roster, who have no rank. Equal ratings
// share a rank.
func (r *Ratings) Rank(names Roster) []Rated {
	players := everyone(names, maps.Keys(r.records))
	meetings, totals := r.meetings(players)
	rows := make([]Row, len(players))
	ratings := make(map[action.PublicKey]int, len(players))
	for i, strength := range fitStrengths(meetings) {
		rows[i] = newRow(players[i], names[players[i]], totals[i])
		ratings[players[i]] = int(math.Round(BaseRating + ratingPerTenfold*math.Log10(strength)))
	}
	sortAndRank(rows, func(a, b Row) int { return cmp.Compare(ratings[b.Key], ratings[a.Key]) })
	table := make([]Rated, len(rows))
	for i, row := range rows {
		table[i] = Rated{Row: row, Rating: ratings[row.Key]}
	}
	return table
}

// everyone returns those who are on a roster or have played, in order of key.
func everyone(roster Roster, played iter.Seq[action.PublicKey]) []action.PublicKey {
	players := slices.Collect(maps.Keys(roster))
	players = slices.AppendSeq(players, played)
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
