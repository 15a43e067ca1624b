package leaderboard

import (
	"fmt"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/storage"
)

// SignUp puts a player on the roster of an open competition, and reports whether they are new. One who is on any
// competition's roster already keeps their name, which an admin may have changed. The caller has checked that the
// request comes from the key's owner.
//
// It writes one small row, however long the roster is.
func (b *Board) SignUp(id string, e competition.Entrant) (entrant competition.Entrant, isNew bool, err error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Entrant{}, false, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if known, err := s.entrant(e.Key); err == nil {
		return known, false, nil
	}
	c := s.competition
	if err := c.CheckSignUp(e.Key, time.Now()); err != nil {
		return competition.Entrant{}, false, err
	}
	if err := c.CheckEntrant(e); err != nil {
		return competition.Entrant{}, false, err
	}
	if err := c.CheckRoom(); err != nil {
		return competition.Entrant{}, false, err
	}
	write := signupRows.Put(signupKey(id, s.signups), newEntrantRow(e))
	err = s.commit(b.store, []storage.Write{write}, func() { s.addSignup(e) })
	return e, err == nil, err
}

// Entrant returns the player on the roster who has a key.
func (b *Board) Entrant(id string, key action.PublicKey) (competition.Entrant, error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Entrant{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entrant(key)
}

// PutPlayer adds a player to the roster, or renames one who is on it, and reports which.
func (b *Board) PutPlayer(id string, e competition.Entrant) (isNew bool, err error) {
	s, err := b.state(id)
	if err != nil {
		return false, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	c, err := s.competition.WithPlayer(e)
	if err != nil {
		return false, err
	}
	isNew = !s.roster.Has(e.Key)
	return isNew, s.commit(b.store, s.put(c), func() { s.setCompetition(c) })
}

// RemovePlayer takes a player off the roster. Their results go on counting.
func (b *Board) RemovePlayer(id string, key action.PublicKey) (competition.Entrant, error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Entrant{}, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	entrant, err := s.entrant(key)
	if err != nil {
		return competition.Entrant{}, notFound("%v", err)
	}
	hasResults, err := b.hasResults(id, key)
	if err != nil {
		return competition.Entrant{}, err
	}
	c := s.competition.WithoutPlayer(key, hasResults)
	return entrant, s.commit(b.store, s.put(c), func() { s.setCompetition(c) })
}

func (b *Board) hasResults(id string, key action.PublicKey) (bool, error) {
	page, err := b.Results(id, &key, "", 1)
	return len(page.Matches) > 0, err
}

// MovePlayer gives a player's name, results and spent attempts to a new key. The old key can never play again.
func (b *Board) MovePlayer(id string, from, to action.PublicKey) error {
	s, err := b.state(id)
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if from != to && s.successors.Of(from) == to {
		return nil // The request is a repeat.
	}
	if _, err := s.entrant(from); err != nil {
		return notFound("%v", err)
	}
	c, err := s.competition.WithMove(competition.Move{From: from, To: to, Made: time.Now().UTC()})
	if err != nil {
		return err
	}
	// Two records are never joined, since their players may have met.
	hasResults, err := b.hasResults(id, to)
	if err != nil {
		return err
	}
	if hasResults {
		return httpapi.Errorf(competition.CodeBadPlayer, "%s has results of its own in %s", to, id)
	}
	results, writes, err := b.moveFeed(id, from, to)
	if err != nil {
		return err
	}
	return s.commit(b.store, append(writes, s.put(c)...), func() {
		for _, result := range results {
			s.remove(result)
		}
		s.setCompetition(c)
		for _, result := range results {
			s.add(result)
		}
		s.attempts[to] += s.attempts[from]
		delete(s.attempts, from)
	})
}

// moveFeed returns a player's results, and the writes that list them under another key.
func (b *Board) moveFeed(id string, from, to action.PublicKey) ([]competition.Result, []storage.Write, error) {
	var results []competition.Result
	var writes []storage.Write
	for entry, err := range feedRows.Scan(b.store, feedPrefix(id, &from), "") {
		if err != nil {
			return nil, nil, err
		}
		result, err := b.Result(id, entry.Row)
		if err != nil {
			// The cause is not wrapped, or it would pass for a fault of the request.
			return nil, nil, fmt.Errorf("reading the results of %s: %s", from, err.Error())
		}
		results = append(results, result)
		writes = append(writes,
			feedRows.Delete(feedPrefix(id, &from)+entry.Suffix),
			feedRows.Put(feedPrefix(id, &to)+entry.Suffix, entry.Row))
	}
	return results, writes, nil
}
