// Package relay hosts live matches. It checks what players send, syncs it, and only then tells whoever follows the
// match. It also keeps the clocks, referees, and sees each ending proved and counted.
//
// [Open] returns a [Relay], and [Relay.Run] does its work in the background. [Relay.Offer] makes a [Table], which
// takes [Table.Post] and gives [Table.Update]. The store has every event, and memory has the tables that are not
// closed. A refusal is an Error of package httpapi, or a [*game.Rejection].
package relay

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/server/internal/leaderboard"
	"github.com/turnfold/turnfold/storage"
)

// cachedTables is how many closed tables are kept in memory, for those who read one a part at a time.
const cachedTables = 32

// Config is what a relay works with.
type Config struct {
	Store   *storage.Store
	Games   game.Games
	Keys    *keys.Set
	Board   *leaderboard.Board
	Queue   *jobs.Queue
	Referee *action.PrivateKey
	// MaxTables is the most tables that may be without a result at once.
	MaxTables int
	// MaxActions is the length of the longest match. If it is 0, that is the most that the queue proves.
	MaxActions int
	// OnEvents is told of events once they are stored.
	OnEvents func([]wire.Event)
	Log      *slog.Logger
}

// A Relay is all of a server's live matches. It is safe for concurrent use.
type Relay struct {
	Config
	uptime *uptime
	open   *directory
	closed *lru.Cache[wire.TableID, *Table]
	// unsettled are the tables that may have something for the proving queue or the leaderboard.
	unsettled *worklist
}

// Open reads the tables that are not closed. Their clocks stand still until [Relay.Run].
func Open(config Config) (*Relay, error) {
	closed, err := lru.New[wire.TableID, *Table](cachedTables)
	if err != nil {
		return nil, err
	}
	config.MaxActions = cmp.Or(config.MaxActions, jobs.MaxActions)
	r := &Relay{Config: config, uptime: new(uptime), open: newDirectory(), closed: closed, unsettled: newWorklist()}
	saved, err := uptimeRows.Get(r.Store, uptimeKey)
	if err != nil {
		return nil, err
	}
	if saved != nil {
		r.uptime.raiseTo(saved.duration())
	}
	for entry, err := range openRows.Scan(r.Store, "", "") {
		if err != nil {
			return nil, err
		}
		if err := r.resume(entry.Row); err != nil {
			// One match that cannot go on must not keep the others from it.
			r.Log.Error("a live match cannot be resumed", "table", entry.Suffix, "error", err)
		}
	}
	for _, t := range r.open.all() {
		t.allowReconnecting()
	}
	return r, nil
}

// Run keeps the clocks, and has matches proved and counted, until ctx ends.
func (r *Relay) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { r.keepClocks(ctx) })
	loops.Go(func() { r.settleAll(ctx) })
	loops.Wait()
}

// Table returns a table, whether or not it is closed, and how many events it had to read from the store for that.
func (r *Relay) Table(id wire.TableID) (t *Table, loaded int, err error) {
	if t := r.open.get(id); t != nil {
		return t, 0, nil
	}
	if t, ok := r.closed.Get(id); ok {
		return t, 0, nil
	}
	t, err = r.load(id)
	if err != nil {
		return nil, 0, err
	}
	if t.current().Closing == nil {
		return nil, 0, fmt.Errorf("table %s could not be resumed when the server started", tableKey(id))
	}
	r.closed.Add(id, t)
	return t, t.current().Last, nil
}

// TableOf returns the table of a match, or nil if the match is not one of this server's.
func (r *Relay) TableOf(match game.Digest) (*wire.TableID, error) {
	return matchRows.Get(r.Store, match.String())
}

// Snapshot returns a table as it stands, if the viewer may watch it. A spectator is nil.
func (r *Relay) Snapshot(id wire.TableID, viewer *action.PublicKey) (wire.Table, wire.Stage, error) {
	t, _, err := r.Table(id)
	if err != nil {
		return wire.Table{}, "", err
	}
	if err := t.CheckViewer(viewer); err != nil {
		return wire.Table{}, "", err
	}
	s := t.current()
	return s.Table, s.stage(), nil
}

// List returns a competition's tables that are not closed, newest first. Given a player, it has only theirs.
func (r *Relay) List(competition string, player *action.PublicKey) []wire.Listing {
	var listings []wire.Listing
	for _, t := range r.open.newestFirst(competition, player) {
		s := t.current()
		listings = append(listings, wire.Listing{
			Table:     t.id,
			Stage:     s.stage(),
			Players:   s.Offer.Seats,
			Actions:   len(s.Match.Actions),
			Watchable: t.CheckViewer(nil) == nil,
		})
	}
	return listings
}

// Count returns how many tables are in a stage that is not final.
func (r *Relay) Count(stage wire.Stage) int {
	count := 0
	for _, t := range r.open.all() {
		if t.current().stage() == stage {
			count++
		}
	}
	return count
}
