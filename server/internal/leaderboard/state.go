package leaderboard

import (
	"fmt"
	"slices"
	"sync"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// A state is what memory holds of one competition. Its locks are taken in the order of their fields.
type state struct {
	// addingFile is held while a result gains a match file. It is apart from writing,
	// so that the replays of the result's other files hold up no upload.
	addingFile sync.Mutex
	// writing is held from when a change is judged until it is stored and applied.
	writing sync.Mutex
	// mu is never held across a write, so readers do not wait for the disk.
	mu sync.Mutex

	// To change these takes both writing and mu, and to read them takes either.
	competition competition.Competition
	// roster and successors are the competition's own, by key.
	roster     standings.Roster
	successors standings.Successors
	// signups is how many players at the end of the roster have rows of their own, and are not in the competition's.
	signups int
	// These three go by the players' present keys.
	counted   standings.League
	suspended map[game.Digest]aggregator.Summary
	attempts  map[action.PublicKey]int

	// These are guarded by mu alone. After a change each is nil until it is next asked for.
	names standings.Roster // of present and former players
	table []standings.Rated
	rowOf map[action.PublicKey]int // an index of table
	// changed is guarded by mu too. It is nil until [Board.ChangedResults] is first called.
	changed []game.Digest
}

func newState(c competition.Competition) *state {
	s := &state{
		counted:   standings.League{Method: c.Rank},
		suspended: map[game.Digest]aggregator.Summary{},
		attempts:  map[action.PublicKey]int{},
	}
	s.setCompetition(c)
	return s
}

// put returns the writes that store a new version of the competition. Its row has the whole roster, and so takes the
// place of the rows of those who have signed up. Once they are made, call setCompetition.
func (s *state) put(c competition.Competition) []storage.Write {
	writes := []storage.Write{putCompetition(c)}
	for n := range s.signups {
		writes = append(writes, signupRows.Delete(signupKey(c.ID, n)))
	}
	return writes
}

func (s *state) setCompetition(c competition.Competition) {
	c.Roster = slices.Clip(c.Roster) // Whoever gave it may still hold it, and a sign-up appends.
	s.competition = c
	s.roster = c.Names()
	s.successors = c.Successors()
	s.signups = 0
	s.names = nil
}

// addSignup appends to the roster in place. Readers hold only the part before that.
func (s *state) addSignup(e competition.Entrant) {
	s.competition.Roster = append(s.competition.Roster, e)
	s.roster[e.Key] = e.Name
	s.signups++
	s.names = nil
}

func (s *state) entrant(key action.PublicKey) (competition.Entrant, error) {
	if !s.roster.Has(key) {
		const message = "%s is not on the roster of %s"
		return competition.Entrant{}, httpapi.Errorf(competition.CodeNotOnRoster, message, key, s.competition.ID)
	}
	return competition.Entrant{Name: s.roster[key], Key: key}, nil
}

func (s *state) presentKey(key action.PublicKey) action.PublicKey {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.successors.Of(key)
}

// add tallies a result.
func (s *state) add(result competition.Result) {
	s.noteChange(result.Match)
	match := s.successors.Apply(result.AsRuled())
	if result.Counts() {
		s.counted.Add(match)
	} else if !result.Void {
		s.suspended[result.Match] = match
	}
}

// remove undoes add.
func (s *state) remove(result competition.Result) {
	if result.Counts() {
		s.counted.Remove(s.successors.Apply(result.AsRuled()))
	}
	delete(s.suspended, result.Match)
}

// met returns how much of their limit two players have used. A suspended match keeps
// its place, since a ruling will make it count.
func (s *state) met(a, b action.PublicKey) int {
	a = s.successors.Of(a)
	b = s.successors.Of(b)
	met := s.counted.Between(a, b)
	for _, match := range s.suspended {
		if slices.Contains(match.Players, a) && slices.Contains(match.Players, b) {
			met++
		}
	}
	return met
}

// mostMet returns the most that any two of some players have met.
func mostMet(players []action.PublicKey, met func(a, b action.PublicKey) int) int {
	most := 0
	for i, a := range players {
		for _, b := range players[:i] {
			most = max(most, met(a, b))
		}
	}
	return most
}

// commit stores a change, and only then applies it to memory. The caller holds s.writing.
func (s *state) commit(store *storage.Store, writes []storage.Write, apply func()) error {
	if err := store.Commit(writes...); err != nil {
		return fmt.Errorf("storing a change to %s: %w", s.competition.ID, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	s.table = nil
	s.rowOf = nil
	return nil
}

// describe returns the competition with its present count of results.
func (s *state) describe() competition.Competition {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.competition
	c.Roster = slices.Clip(c.Roster)
	c.Counted = s.counted.Matches()
	return c
}

// namesLocked returns a map that is never changed. The caller holds s.mu.
func (s *state) namesLocked() standings.Roster {
	if s.names == nil {
		s.names = s.competition.AllNames()
	}
	return s.names
}

// tableLocked returns the standings. The caller holds s.mu.
func (s *state) tableLocked() []standings.Rated {
	if s.table != nil {
		return s.table
	}
	// A former player has a row only while a match of theirs counts, so they are named after the ranking.
	s.table = s.counted.Rank(s.roster)
	s.rowOf = make(map[action.PublicKey]int, len(s.table))
	names := s.namesLocked()
	for i, row := range s.table {
		s.table[i].Name = names[row.Key]
		s.rowOf[row.Key] = i
	}
	return s.table
}

// rowLocked returns a player's row of the standings. The caller holds s.mu.
func (s *state) rowLocked(key action.PublicKey) (row standings.Rated, found bool) {
	table := s.tableLocked()
	i, found := s.rowOf[key]
	if !found {
		return standings.Rated{}, false
	}
	return table[i], true
}
