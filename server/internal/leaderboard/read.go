package leaderboard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

func resultKey(id string, match game.Digest) string { return id + "/" + match.String() }

func feedKey(id string, player *action.PublicKey) string {
	if player == nil {
		return id + "/all/"
	}
	return id + "/" + player.String() + "/"
}

// Standings returns up to limit rows of a table, which must not be changed.
func (b *Board) Standings(id string, offset, limit int) (client.Standings, error) {
	l, err := b.league(id)
	if err != nil {
		return client.Standings{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	table := l.tableLocked()
	rows := table[min(offset, len(table)):]
	byID := func(a, b game.Digest) int { return strings.Compare(a.String(), b.String()) }
	return client.Standings{
		Standings: rows[:min(limit, len(rows))], Players: len(table), Counted: l.ladder.Matches(),
		Suspended: slices.SortedFunc(maps.Keys(l.suspended), byID),
	}, nil
}

func (l *league) tableLocked() []standings.Rated {
	if l.table == nil {
		// A former player has a row only while a match of theirs counts.
		l.table = l.ladder.Rank(l.competition.Names())
		for i, row := range l.table {
			l.table[i].Name = l.names[row.Key]
		}
	}
	return l.table
}

// Player returns the record of someone who is on the roster or has a counted match.
func (b *Board) Player(id string, key action.PublicKey) (client.Player, error) {
	l, err := b.league(id)
	if err != nil {
		return client.Player{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.tableLocked(), func(s standings.Rated) bool { return s.Key == key })
	if i < 0 {
		return client.Player{}, notFound("%s has no player %s", id, key)
	}
	return client.Player{Rated: l.table[i], Opponents: l.ladder.Opponents(key, l.names)}, nil
}

// Result returns what a competition holds of one match.
func (b *Board) Result(id string, match game.Digest) (client.Result, error) {
	if _, err := b.league(id); err != nil {
		return client.Result{}, err
	}
	result, err := results.Get(b.store, resultKey(id, match))
	if err != nil {
		return client.Result{}, err
	}
	if result == nil {
		return client.Result{}, notFound("%s has no match %s", id, match)
	}
	return *result, nil
}

// Results returns a page of a competition's results, or of one player's, newest
// first. The first page is after "".
func (b *Board) Results(id string, player *action.PublicKey, after string, limit int) (page client.ResultPage, err error) {
	if _, err := b.league(id); err != nil {
		return page, err
	}
	for entry, err := range feeds.Scan(b.store, feedKey(id, player), after) {
		if err != nil {
			return page, err
		}
		if len(page.Matches) == limit {
			page.Next = after
			break
		}
		result, err := b.Result(id, entry.Row)
		if err != nil {
			return page, err
		}
		page.Matches = append(page.Matches, result)
		after = entry.Suffix
	}
	return page, nil
}

// Proof returns the file of a result's proof, or of its dispute with this number.
func (b *Board) Proof(id string, match game.Digest, dispute int) (string, error) {
	result, err := b.Result(id, match)
	if err != nil {
		return "", err
	}
	evidence := result.Evidence
	if dispute > len(result.Disputes) {
		return "", notFound("match %s has no dispute %d", match, dispute)
	} else if dispute > 0 {
		evidence = result.Disputes[dispute-1].Evidence
	}
	file, err := proofs.Get(b.store, evidence.Proof.String())
	if err != nil {
		return "", err
	}
	if file == nil {
		return "", fmt.Errorf("the store is damaged: it has lost proof %s", evidence.Proof)
	}
	return *file, nil
}
