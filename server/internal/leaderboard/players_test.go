package leaderboard

import (
	"crypto/rand"
	"fmt"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/darts"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/storage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() *action.PrivateKey { return must(action.GenerateKey(rand.Reader)) }

// A testBoard has one open competition, "cup", which the server referees. Its claims enter just after the place where
// a proof is verified, so it makes no keys. The tests of package cli upload real proofs.
type testBoard struct {
	*testing.T
	*Board
	game   *rules.Game
	server *action.PrivateKey
}

func newTestBoard(t *testing.T, g *rules.Game, terms competition.Terms) *testBoard {
	b := &testBoard{T: t, game: g, server: newKey()}
	store := must(storage.Open("", storage.Options{FS: vfs.NewMem()}))
	t.Cleanup(func() { _ = store.Close() })
	terms.ID = "cup"
	terms.Game = g.Name
	terms.Signup = competition.SignupOpen
	terms.Referee = new(b.server.Public())
	b.expect(store.Commit(putCompetition(must(competition.New(game.Games{g}, terms)))), "")
	set := must(keys.Open(t.TempDir(), keys.Local, keys.Options{Make: true}))
	b.Board = must(Open(store, game.Games{g}, set, RandomContext, b.server.Public()))
	return b
}

// restart opens the store afresh, and checks that it gives what memory held.
func (b *testBoard) restart() {
	b.Helper()
	before := b.Board
	b.Board = must(Open(b.store, b.games, b.keys, RandomContext, b.referee))
	if !reflect.DeepEqual(must(before.Standings("cup", 0, 1000)), must(b.Standings("cup", 0, 1000))) {
		b.Error("a restart changes the table")
	}
	if !reflect.DeepEqual(must(before.Competition("cup")).Roster, must(b.Competition("cup")).Roster) {
		b.Error("a restart changes the roster")
	}
}

// expect fails unless err is a refusal with a code, or for "" is nil.
func (b *testBoard) expect(err error, code string) {
	b.Helper()
	if code == "" && err != nil || code != "" && !httpapi.HasCode(err, code) {
		b.Fatalf("got %v, want the code %q", err, code)
	}
}

func (b *testBoard) signUp(name string, key action.Signer) error {
	_, _, err := b.SignUp("cup", competition.Entrant{Name: name, Key: key.Public()})
	return err
}

func (b *testBoard) newPlayers(count int) []action.Signer {
	var players []action.Signer
	for i := range count {
		players = append(players, newKey())
		b.expect(b.signUp(fmt.Sprint("player ", i), players[i]), "")
	}
	return players
}

func (b *testBoard) play(words string, players ...action.Signer) *game.Match {
	seating := game.Seating{Game: b.game, Context: "cup", Players: players, Referee: b.server}
	h := must(game.NewHotseat(b.Context(), seating, rand.Reader))
	for _, a := range darts.Actions(words) {
		must(h.Play(b.Context(), a))
	}
	return &h.Match
}

func (b *testBoard) upload(m *game.Match, began time.Time) error {
	proof := aggregator.Proof{Claim: must(aggregator.NewPlan(b.games, nil, m, aggregator.Selection{})).Claim}
	if refusal := must(b.submitVerified(b.states["cup"], &proof, began)).Matches[0].Error; refusal != nil {
		return refusal
	}
	return nil
}

func (b *testBoard) submit(m *game.Match) error { return b.upload(m, time.Time{}) }

func TestAnAbandonedAttemptIsSpent(t *testing.T) {
	b := newTestBoard(t, darts.Solo, competition.Terms{MaxAttempts: 2})
	ada := b.newPlayers(1)[0]
	abandoned := b.play("0aim", ada)
	finished := b.play("0aim 0:30", ada)
	unissued := b.play("0aim 0:60", ada)
	for _, m := range []*game.Match{abandoned, abandoned, finished} {
		b.expect(b.SpendAttempt("cup", m.Setup), "")
	}
	b.restart()
	b.expect(b.CheckMatch("cup", []action.PublicKey{ada.Public()}), competition.CodeAttemptLimit)
	b.expect(b.SpendAttempt("cup", unissued.Setup), competition.CodeAttemptLimit)
	b.expect(b.SpendAttempt("cup", finished.Setup), "")
	b.expect(b.submit(unissued), competition.CodeNotIssued)
	b.expect(b.submit(finished), "")

	// Neither leaving nor a new key gives an attempt back.
	must(b.RemovePlayer("cup", ada.Public()))
	must(b.PutPlayer("cup", competition.Entrant{Name: "Ada", Key: ada.Public()}))
	renewed := newKey()
	b.expect(b.MovePlayer("cup", ada.Public(), renewed.Public()), "")
	for range 2 {
		b.expect(b.SpendAttempt("cup", b.play("", renewed).Setup), competition.CodeAttemptLimit)
		if p := must(b.Player("cup", renewed.Public())); p.Attempts != 2 || p.Played != 1 || *p.BestScore != 30 {
			t.Errorf("the player is %+v", p)
		}
		b.restart()
	}
}

func TestAttemptsAtOnceStayWithinTheLimit(t *testing.T) {
	b := newTestBoard(t, darts.Solo, competition.Terms{MaxAttempts: 3})
	ada := b.newPlayers(1)[0]
	var all sync.WaitGroup
	for range 10 {
		setup := b.play("", ada).Setup
		all.Go(func() { _ = b.SpendAttempt("cup", setup) })
		all.Go(func() { _ = b.signUp("rival", newKey()) })
		all.Go(func() { _ = len(must(b.Names("cup"))[ada.Public()]) })
	}
	all.Wait()
	b.restart()
	if spent := must(b.Player("cup", ada.Public())).Attempts; spent != 3 {
		t.Errorf("%d attempts were issued", spent)
	}
}

func TestASignUpLeavesTheCompetitionsRowAlone(t *testing.T) {
	b := newTestBoard(t, darts.Trio, competition.Terms{})
	players := b.newPlayers(12)
	if row := must(competitionRows.Get(b.store, "cup")); len(row.Roster) > 0 {
		t.Errorf("the row has %d players", len(row.Roster))
	}
	b.restart()

	// An admin's change outlasts a restart, and signing up again.
	must(b.PutPlayer("cup", competition.Entrant{Name: "renamed", Key: players[0].Public()}))
	must(b.RemovePlayer("cup", players[1].Public()))
	b.newPlayers(1)
	b.expect(b.signUp("as before", players[0]), "")
	b.restart()
	roster := must(b.Competition("cup")).Roster
	if len(roster) != 12 || roster[0].Name != "renamed" || roster[1].Key != players[2].Public() {
		t.Errorf("the roster is %v", roster)
	}
}

func TestWhoMayNotSignUp(t *testing.T) {
	b := newTestBoard(t, darts.Trio, competition.Terms{})
	players := b.newPlayers(3)
	b.expect(b.submit(b.play("0resign", players...)), "")
	must(b.RemovePlayer("cup", players[0].Public()))
	b.expect(b.MovePlayer("cup", players[1].Public(), newKey().Public()), "")

	b.expect(b.signUp("removed", players[0]), competition.CodeNotOnRoster)
	b.expect(b.signUp("moved", players[1]), competition.CodeNotOnRoster)
	b.expect(b.signUp("referee", b.server), competition.CodeBadPlayer)
	b.expect(b.signUp("two\nlines", newKey()), competition.CodeBadPlayer)
	_, _, err := b.SignUp("cup", competition.Entrant{Name: "no key", Key: action.PublicKey{1}})
	b.expect(err, competition.CodeBadPlayer)

	must(b.Amend(t.Context(), "cup", competition.Patch{"closed": jsontext.Value("true")}))
	b.expect(b.signUp("late", newKey()), competition.CodeClosed)
	must(b.Amend(t.Context(), "cup", competition.Patch{"signup": jsontext.Value(`"roster"`)}))
	b.expect(b.signUp("unasked", newKey()), competition.CodeSignupClosed)
}

func TestAMovedRecordKeepsItsResultsAndItsLimits(t *testing.T) {
	b := newTestBoard(t, darts.Trio, competition.Terms{MaxPerPair: 1})
	p := b.newPlayers(6)
	won := b.play("0:9 1:5 2:1", p[0], p[1], p[2])
	b.expect(b.submit(won), "")
	b.expect(b.MovePlayer("cup", p[0].Public(), p[1].Public()), competition.CodeBadPlayer)

	// The record moves twice, the second time to a key that has signed up.
	between := newKey().Public()
	b.expect(b.MovePlayer("cup", p[0].Public(), between), "")
	b.expect(b.MovePlayer("cup", between, p[5].Public()), "")
	b.expect(b.MovePlayer("cup", p[5].Public(), p[0].Public()), competition.CodeNotOnRoster)
	b.restart()
	got := must(b.Player("cup", p[0].Public()))
	if got.Key != p[5].Public() || got.Name != "player 0" || got.Points != 2 {
		t.Errorf("the record is %+v", got)
	}
	listed := must(b.Results("cup", new(p[5].Public()), "", 10)).Matches
	if len(listed) != 1 || listed[0].Players[0] != p[0].Public() {
		t.Fatalf("the new key has the results %+v", listed)
	}

	b.expect(b.submit(b.play("0resign", p[0], p[3], p[4])), competition.CodeNotOnRoster)
	rematch := b.play("0resign", p[3], p[5], p[2])
	b.expect(b.submit(rematch), competition.CodePairLimit)
	must(b.Void("cup", listed[0].Match))
	b.expect(b.submit(rematch), "")
	_, err := b.Unvoid("cup", listed[0].Match)
	b.expect(err, competition.CodePairLimit)
	b.restart()
}

func TestALiveMatchOutlastsTheClose(t *testing.T) {
	b := newTestBoard(t, darts.Trio, competition.Terms{Closes: time.Now().Add(time.Hour)})
	match := b.play("0resign", b.newPlayers(3)...)
	must(b.Amend(t.Context(), "cup", must(competition.Terms{Closes: day(2).AddDate(-1, 0, 0)}.PatchOf("closes"))))
	b.expect(b.submit(match), competition.CodeClosed)
	b.expect(b.upload(match, day(1).AddDate(-1, 0, 0)), "")
}

func TestTheNewRowsKeepTheirBytes(t *testing.T) {
	const text = `{"id": "cup", "game": "", "roster": [], "context": "cup", "rules_version": 0, "keys": [],
		"created": "0001-01-01T00:00:00Z", "counted": 0, "rank": "best_score", "open_signup": true, "clock_seconds": 5,
		"no_spectators": true, "max_attempts": 3,
		"moves": [{"from": "#1", "to": "#2", "made": "2027-01-01T00:00:00Z"}]}`
	c := decodeRow[competitionRow](t, text).competition()
	expectStored(t, []storage.Write{putCompetition(c)}, "competition", map[string]string{"cup": text})

	signup := signupRows.Put(signupKey("cup", 7), entrantRow{Name: "red", Key: key(1)})
	expectStored(t, []storage.Write{signup}, "signup", map[string]string{
		"cup/00000007": `{"name": "red", "key": "#1"}`,
	})
	attempt := attemptRows.Put(resultKey("cup", digest(2)), attemptRow{Player: key(1), Issued: day(1)})
	expectStored(t, []storage.Write{attempt}, "attempt", map[string]string{
		"cup/#2": `{"player": "#1", "issued": "2027-01-01T00:00:00Z"}`,
	})
}
