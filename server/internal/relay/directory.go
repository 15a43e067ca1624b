package relay

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
)

// An entrant is a player in one competition.
type entrant struct {
	competition string
	key         action.PublicKey
}

// A directory finds the tables that are not closed.
type directory struct {
	mu        sync.RWMutex
	byID      map[wire.TableID]*Table
	byEntrant map[entrant][]*Table
	byMatch   map[game.Digest]*Table
}

func newDirectory() *directory {
	return &directory{
		byID:      map[wire.TableID]*Table{},
		byEntrant: map[entrant][]*Table{},
		byMatch:   map[game.Digest]*Table{},
	}
}

func (d *directory) add(t *Table) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byID[t.id] = t
	for _, occupant := range t.offer.Seats {
		e := entrant{t.offer.Competition, occupant.Key}
		d.byEntrant[e] = append(d.byEntrant[e], t)
	}
}

// addMatch lets a table be found by its match's ID too.
func (d *directory) addMatch(match game.Digest, t *Table) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byMatch[match] = t
}

func (d *directory) remove(t *Table) {
	match := t.current().id
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.byID, t.id)
	if match != nil {
		delete(d.byMatch, *match)
	}
	for _, occupant := range t.offer.Seats {
		e := entrant{t.offer.Competition, occupant.Key}
		d.byEntrant[e] = slices.DeleteFunc(d.byEntrant[e], func(other *Table) bool { return other == t })
		if len(d.byEntrant[e]) == 0 {
			delete(d.byEntrant, e)
		}
	}
}

func (d *directory) get(id wire.TableID) *Table {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.byID[id]
}

func (d *directory) ofMatch(match game.Digest) *Table {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.byMatch[match]
}

func (d *directory) of(competition string, player action.PublicKey) []*Table {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return slices.Clone(d.byEntrant[entrant{competition, player}])
}

func (d *directory) all() []*Table {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return slices.Collect(maps.Values(d.byID))
}

func (d *directory) size() int {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return len(d.byID)
}

// newestFirst returns a competition's tables, or those of one player in it.
func (d *directory) newestFirst(competition string, player *action.PublicKey) []*Table {
	var tables []*Table
	if player != nil {
		tables = d.of(competition, *player)
	} else {
		tables = slices.DeleteFunc(d.all(), func(t *Table) bool { return t.offer.Competition != competition })
	}
	slices.SortFunc(tables, func(a, b *Table) int {
		return cmp.Or(b.offered.Compare(a.offered), slices.Compare(a.id[:], b.id[:]))
	})
	return tables
}
