package rollup

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
)

// An Entry is how one match stands in a season. A season file has only the root of its entries.
type Entry struct {
	Match   game.Digest        `json:"match"`
	Players []action.PublicKey `json:"players"`
	// Winner is a seat, or nil for a draw or a solo match.
	Winner *int `json:"winner"`
	// A solo match has a Score, and its number among its player's attempts, from 0.
	Score   *int `json:"score,omitzero"`
	Attempt int  `json:"attempt,omitzero"`
	Void    bool `json:"void,omitzero"`
	// Ruled holds if the result is the operator's word, and so need not be the one that was proved.
	Ruled bool `json:"ruled,omitzero"`
}

// Ranking returns the entry's result, whether or not it is void.
func (e Entry) Ranking() aggregator.Ranking {
	if e.Score != nil {
		return aggregator.Ranking{Scores: []int{*e.Score}}
	}
	return aggregator.Ranking{Winner: e.Winner}
}

func (s *Season) plainEntry(r *records, e entry) Entry {
	plain := Entry{
		Match:   e.Match.Element(),
		Attempt: e.Attempt.Known(),
		Void:    !e.Counts.Known(),
		Ruled:   e.Ruled.Known(),
	}
	for _, number := range e.Players[:s.game.Seats] {
		plain.Players = append(plain.Players, playerTree.item(r, number.Known()).Entrant.Key)
	}
	switch result := e.Result.Known(); {
	case s.game.Seats == 1:
		plain.Score = &result
	case result != draw:
		plain.Winner = &result
	}
	return plain
}

// inCircuit undoes [Season.plainEntry], given the number of each player. It leaves Below for the caller to set.
func (e Entry) inCircuit(seats int, numbers map[action.PublicKey]int) (entry, error) {
	hasBadWinner := e.Winner != nil && (seats == 1 || *e.Winner < 0 || *e.Winner >= seats)
	if len(e.Players) != seats || (seats == 1) != (e.Score != nil) || hasBadWinner {
		return entry{}, invalid("match %s has no result of a game of %d seats", e.Match, seats)
	}
	made := entry{
		Match:   e.Match.Value(),
		Attempt: arith.Const(e.Attempt),
		Result:  arith.Const(*cmp.Or(e.Score, e.Winner, new(draw))),
		Counts:  arith.Truth(!e.Void),
		Ruled:   arith.Truth(e.Ruled),
	}
	for seat, key := range e.Players {
		number, isListed := numbers[key]
		if !isListed {
			return entry{}, invalid("%s played in match %s, and has no row", key, e.Match)
		}
		made.Players[seat] = arith.Const(number)
	}
	return made, nil
}

// Entry returns how a match stands, or nil if it is not in the season.
func (s *Season) Entry(match game.Digest) (*Entry, error) {
	var found *Entry
	err := s.read(func(_ head, r *records) error {
		if place := placeOfMatch(r, match); place != absent {
			found = new(s.plainEntry(r, matchTree.item(r, place)))
		}
		return nil
	})
	return found, err
}

// Entries returns up to limit entries in the order in which they came, without the first offset of them.
func (s *Season) Entries(offset, limit int) ([]Entry, error) {
	var entries []Entry
	err := s.read(func(_ head, r *records) error {
		for _, e := range matchTree.itemsAfter(r, min(offset, MaxMatches)) {
			if len(entries) == limit {
				break
			}
			entries = append(entries, s.plainEntry(r, e))
		}
		return nil
	})
	return entries, err
}

// CheckEntries fails with [aggregator.ErrInvalid] unless these are all the entries of a verified proof, in order.
func (v Verifier) CheckEntries(p *Proof, entries []Entry) error {
	g, err := p.Claim.Terms.findGame(v.Games)
	if err != nil {
		return err
	}
	if len(entries) != p.Claim.Counts.Matches {
		return invalid("it has %d matches, and %d are listed", p.Claim.Counts.Matches, len(entries))
	}
	numbers := map[action.PublicKey]int{}
	for number, player := range p.Claim.Players {
		numbers[player.Key] = number
	}
	all := []entry{topEntry()}
	for _, e := range entries {
		made, err := e.inCircuit(g.Seats, numbers)
		if err != nil {
			return err
		}
		all = append(all, made)
	}
	linkEntries(all)
	var root arith.Value
	trace := arith.Run(func(s arith.Scope) { root = matchTree.build(s, nil, inOrder(all)) })
	if trace.Violation != nil || root.Element() != p.Claim.MatchesRoot {
		return invalid("the matches that are listed are not its own")
	}
	return nil
}

// linkEntries has each entry name the next lower match ID.
func linkEntries(entries []entry) {
	type sorted struct {
		id    [fr.Bytes]byte
		entry *entry
	}
	byID := make([]sorted, len(entries))
	for i := range entries {
		byID[i] = sorted{id: entries[i].Match.Element().Bytes(), entry: &entries[i]}
	}
	slices.SortFunc(byID, func(a, b sorted) int { return bytes.Compare(a.id[:], b.id[:]) })
	for i, higher := range byID[1:] {
		higher.entry.Below = byID[i].entry.Match
	}
}

// Find returns up to limit IDs of the season's matches that start with a prefix of lower-case hex.
func (s *Season) Find(prefix string, limit int) ([]game.Digest, error) {
	var found []game.Digest
	err := s.read(func(_ head, r *records) error {
		// A scan starts after an empty suffix, so the prefix leaves at least one digit out.
		short := prefix[:min(len(prefix), 2*fr.Bytes-1)]
		for suffix, place := range scan[int](r, placePrefix+short, "") {
			if len(found) == limit {
				break
			}
			if strings.HasPrefix(short+suffix, prefix) {
				found = append(found, matchTree.item(r, place).Match.Element())
			}
		}
		return nil
	})
	return found, err
}
