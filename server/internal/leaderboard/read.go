package leaderboard

import (
	"maps"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
)

// Standings returns up to limit rows of a table, which must not be changed.
func (b *Board) Standings(id string, offset, limit int) (competition.Standings, error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Standings{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	table := s.tableLocked()
	rows := table[min(offset, len(table)):]
	rows = rows[:min(limit, len(rows))]
	return competition.Standings{
		Rank:      s.competition.Rank,
		Standings: rows,
		Players:   len(table),
		Counted:   s.counted.Matches(),
		Suspended: slices.SortedFunc(maps.Keys(s.suspended), compareDigests),
	}, nil
}

func compareDigests(a, b game.Digest) int { return strings.Compare(a.String(), b.String()) }

// Player returns the record of someone who is on the roster or has a counted match. The key may be an old one.
func (b *Board) Player(id string, key action.PublicKey) (competition.Player, error) {
	s, err := b.state(id)
	if err != nil {
		return competition.Player{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	row, found := s.rowLocked(s.successors.Of(key))
	if !found {
		return competition.Player{}, notFound("%s has no player %s", id, key)
	}
	opponents := s.counted.Opponents(row.Key, s.namesLocked())
	return competition.Player{Rated: row, Opponents: opponents, Attempts: s.attempts[row.Key]}, nil
}

// Result returns what a competition holds of one match.
func (b *Board) Result(id string, match game.Digest) (competition.Result, error) {
	if _, err := b.state(id); err != nil {
		return competition.Result{}, err
	}
	row, err := resultRows.Get(b.store, resultKey(id, match))
	if err != nil {
		return competition.Result{}, err
	}
	if row == nil {
		return competition.Result{}, notFound("%s has no match %s", id, match)
	}
	return row.result(), nil
}

// Results returns a page of a competition's results, or of one player's, newest
// first. The first page is after "".
func (b *Board) Results(id string, player *action.PublicKey, after string, limit int) (httpapi.ResultPage, error) {
	var page httpapi.ResultPage
	s, err := b.state(id)
	if err != nil {
		return page, err
	}
	if player != nil {
		player = new(s.presentKey(*player))
	}
	last := after
	for entry, err := range feedRows.Scan(b.store, feedPrefix(id, player), after) {
		if err != nil {
			return page, err
		}
		if len(page.Matches) == limit {
			page.Next = last
			break
		}
		result, err := b.Result(id, entry.Row)
		if err != nil {
			return page, err
		}
		page.Matches = append(page.Matches, result)
		last = entry.Suffix
	}
	return page, nil
}

// Proof returns the file of a result's own proof if dispute is 0, or else that of its dispute with this number.
func (b *Board) Proof(id string, match game.Digest, dispute int) (string, error) {
	result, err := b.Result(id, match)
	if err != nil {
		return "", err
	}
	if dispute > len(result.Disputes) {
		return "", notFound("match %s has no dispute %d", match, dispute)
	}
	evidence := result.Evidence
	if dispute > 0 {
		evidence = result.Disputes[dispute-1].Evidence
	}
	return b.readFile(proofFiles, "proof", evidence.Proof.String())
}

// MatchFile returns one of the files that were handed in for a match.
func (b *Board) MatchFile(id string, match, history game.Digest) (string, error) {
	result, err := b.Result(id, match)
	if err != nil {
		return "", err
	}
	if !result.HasFile(history) {
		return "", notFound("match %s has no file %s", match, history)
	}
	return b.readFile(matchFiles, "match file", history.String())
}
