package leaderboard

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

const (
	maxRoster    = 10_000
	maxNameRunes = 100
	maxSetups    = 64
)

// An ID is a part of URLs, of file names and of keys in the store.
var idPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

func badTerms(format string, args ...any) error {
	return client.Refusal(http.StatusBadRequest, "bad_terms", format, args...)
}

// Create adds a competition under its game's latest rules.
func (b *Board) Create(ctx context.Context, terms client.Terms) (client.Competition, error) {
	b.creating.Lock()
	defer b.creating.Unlock()
	g, err := b.games.Latest(terms.Game)
	if err != nil {
		return client.Competition{}, badTerms("%v", err)
	}
	if g.Seats != 2 {
		return client.Competition{}, badTerms("a competition is of a game for two, and %s has %d seats", g.Name, g.Seats)
	}
	if err := check(terms, nil); err != nil {
		return client.Competition{}, err
	}
	terms.Setups, err = pinSetups(g, terms)
	if err != nil {
		return client.Competition{}, err
	}
	if _, err := b.league(terms.ID); err == nil {
		return client.Competition{}, client.Refusal(http.StatusConflict, "exists", "there is already a competition %q", terms.ID)
	}
	if err := b.store.Writable(); err != nil {
		return client.Competition{}, err
	}
	if err := b.ensureKeys(ctx, g); err != nil {
		return client.Competition{}, err
	}
	terms.Game = g.Name
	c, err := b.pin(client.Competition{
		Terms: terms, Context: b.newContext(terms.ID), RulesVersion: g.Version, Created: time.Now().UTC(),
	})
	if err == nil {
		err = b.store.Commit(competitions.Put(c.ID, c))
	}
	if err != nil {
		return client.Competition{}, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.leagues[c.ID] = newLeague(c)
	return c, nil
}

// ensureKeys makes the keys of a game's actions and of fold/17, if the set lacks them.
// Those take seconds, prove a match of any length, and are known to every client.
// Packs and other folds can take minutes, so they are pinned only if the set has them.
func (b *Board) ensureKeys(ctx context.Context, g *rules.Game) error {
	if _, err := b.keys.Ensure(ctx, keys.ActionCircuit(g)); err != nil {
		return err
	}
	_, foldErr := b.keys.Ensure(ctx, aggregator.FoldCircuit(fold.CoarseClasses()[0]))
	if !errors.Is(foldErr, keys.ErrMissing) {
		return foldErr
	}
	// An imported set makes no keys, and any other fold of its own will do.
	for _, class := range fold.Classes() {
		if _, err := b.keys.Verifier().Key(aggregator.FoldCircuit(class).Name); !errors.Is(err, keys.ErrMissing) {
			return err
		}
	}
	return foldErr
}

// Amend changes the terms that results must meet from now on. Those already counted
// stay counted.
func (b *Board) Amend(id string, patch client.Patch) (client.Competition, error) {
	l, err := b.league(id)
	if err != nil {
		return client.Competition{}, err
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	c, err := b.amended(l, patch)
	if err == nil {
		err = l.commit(b.store, []storage.Write{competitions.Put(id, c)}, func() {
			l.competition = c
			l.names = c.AllNames()
		})
	}
	return l.describe(), err
}

func (b *Board) amended(l *league, patch client.Patch) (client.Competition, error) {
	c := l.competition
	g, err := b.games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return c, err
	}
	c.Terms, err = patched(c.Terms, patch)
	if err != nil {
		return c, err
	}
	if err := check(c.Terms, l.names); err != nil {
		return c, err
	}
	// A competition that was stored without pinned setups gets them only when asked,
	// since they would shut out matches that have been played for it.
	if patch["setups"] != nil || c.CustomSetups != l.competition.CustomSetups {
		c.Setups, err = pinSetups(g, c.Terms)
		if err != nil {
			return c, err
		}
	}
	c.Former, err = b.formerPlayers(l.competition, c.Names())
	if err != nil {
		return c, err
	}
	return b.pin(c)
}

// formerPlayers returns those who have a result in c, and are not on its next roster.
func (b *Board) formerPlayers(c client.Competition, next standings.Roster) (former []client.Entrant, err error) {
	for _, entrant := range slices.Concat(c.Former, c.Roster) {
		if _, stays := next[entrant.Key]; stays {
			continue
		}
		page, err := b.Results(c.ID, &entrant.Key, "", 1)
		if err != nil {
			return nil, err
		}
		if len(page.Matches) > 0 {
			former = append(former, entrant)
		}
	}
	return former, nil
}

// pinSetups returns the terms' setups in the form that is signed, or else the game's
// fair one.
func pinSetups(g *rules.Game, t client.Terms) ([]jsontext.Value, error) {
	if len(t.Setups) > maxSetups {
		return nil, badTerms("%d setups are over the limit of %d", len(t.Setups), maxSetups)
	}
	if len(t.Setups) == 0 {
		fair, err := g.FairOptions()
		switch {
		case err == nil:
			return []jsontext.Value{fair}, nil
		case t.CustomSetups:
			return nil, nil
		}
		return nil, badTerms("%s has no default setup, so the competition must pin one: %v", g.Name, err)
	}
	var pinned []jsontext.Value
	for i, typed := range t.Setups {
		options, err := g.Normalize(typed)
		if err != nil {
			return nil, badTerms("setup %d is refused: %v", i+1, err)
		}
		if len(options) > game.MaxOptionsBytes {
			return nil, badTerms("setup %d is over the limit of %d bytes", i+1, game.MaxOptionsBytes)
		}
		pinned = append(pinned, options)
	}
	return pinned, nil
}

func patched(old client.Terms, patch client.Patch) (terms client.Terms, err error) {
	var fields client.Patch
	text, err := json.Marshal(old)
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	if err != nil {
		return terms, err
	}
	// Each of these two stands in for the other.
	if patch["referee"].Kind() == '"' || patch["no_referee"].Kind() == 't' {
		delete(fields, "referee")
		delete(fields, "no_referee")
	}
	maps.Copy(fields, patch)
	maps.DeleteFunc(fields, func(name string, value jsontext.Value) bool {
		return value.Kind() == 'n' && slices.Contains(jsonfile.Fields[client.Terms](), name)
	})
	text, err = json.Marshal(fields)
	if err == nil {
		err = jsonfile.Unmarshal(text, &terms, jsonfile.Exact)
	}
	switch {
	case err != nil:
		return terms, jsonfile.Unplaced(err)
	case terms.ID != old.ID || terms.Game != old.Game:
		return terms, badTerms("a competition's id and game cannot change")
	}
	return terms, nil
}

// check does not decode again the keys that passed it before, as that is slow.
func check(t client.Terms, passed standings.Roster) error {
	switch {
	case !idPattern.MatchString(t.ID):
		return badTerms("an id is up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit; %.70q is not", t.ID)
	case t.Referee == nil && !t.NoReferee:
		return badTerms(`name a "referee", or set "no_referee" and accept that a loser can leave a match unfinished`)
	case t.Referee != nil && t.NoReferee:
		return badTerms(`"referee" and "no_referee" do not go together`)
	case t.MaxPerPair < 0:
		return badTerms("max_per_pair is %d, and must be 1 or more, or 0 for no limit", t.MaxPerPair)
	case !t.Closes.IsZero() && !t.Opens.Before(t.Closes):
		return badTerms("it would close before it opens")
	case len(t.Roster) > maxRoster:
		return badTerms("a roster of %d is over the limit of %d", len(t.Roster), maxRoster)
	}
	if t.Referee != nil {
		if _, err := t.Referee.Decode(); err != nil {
			return badTerms("the referee's key is %v", err)
		}
	}
	seen := map[action.PublicKey]bool{}
	for i, entrant := range t.Roster {
		var badKey error
		if _, ok := passed[entrant.Key]; !ok {
			_, badKey = entrant.Key.Decode()
		}
		switch name := entrant.Name; {
		case strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > maxNameRunes:
			return badTerms("entry %d of the roster needs a name of 1 to %d characters", i+1, maxNameRunes)
		case badKey != nil:
			return badTerms("the key of %q is %v", name, badKey)
		case seen[entrant.Key]:
			return badTerms("the key of %q is on the roster twice", name)
		case t.Referee != nil && *t.Referee == entrant.Key:
			return badTerms("%q is the referee, and cannot play", name)
		}
		seen[entrant.Key] = true
	}
	return nil
}

// pin returns c with each of the set's keys that its proofs could use.
func (b *Board) pin(c client.Competition) (client.Competition, error) {
	g, err := b.games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return c, err
	}
	if err := c.CheckKeys(b.keys.Verifier()); err != nil {
		return c, err
	}
	listing, err := b.keys.List()
	if err != nil {
		return c, err
	}
	c.Keys = nil
	for _, key := range listing.Keys {
		if serves(g, key.Circuit) {
			c.Keys = append(c.Keys, aggregator.KeyName{Circuit: key.Circuit, Key: key.VerifyingKeyDigest})
		}
	}
	return c, nil
}

func serves(g *rules.Game, circuit string) bool {
	return slices.ContainsFunc(aggregator.Circuits(g, game.MaxActions), func(c keys.Circuit) bool { return c.Name == circuit })
}
