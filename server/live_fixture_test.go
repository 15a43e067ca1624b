package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/competition/offer"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules"
)

// league is the competition of the tests of live play. Its clock is so long that only PassTime runs it out.
const (
	league      = "league"
	leagueClock = time.Hour
)

// In these games each seat rolls once for its score.
var (
	soloDice  = diceGame(rules.Outline{Name: "solo_dice", Seats: 1})
	partyDice = diceGame(rules.Outline{Name: "party", Seats: 4, Eliminates: true})
	liveGames = slices.Concat(games, game.Games{soloDice, partyDice, endlessDice, blindBids})
)

type tally struct {
	Moves rules.Int `bits:"4"`
}

func smallGame(outline rules.Outline, step func(rules.Step, *tally), isSimultaneous bool) *rules.Game {
	outline.Version = 1
	return rules.Define(rules.Definition[struct{}, tally, int]{
		Outline: outline,
		Setup: func(_ *struct{}, start *rules.Start[tally]) error {
			start.AwaitsAll = isSimultaneous
			return nil
		},
		Step:     step,
		View:     func(b *tally) int { return b.Moves.Known() },
		Describe: func(b *tally) string { return fmt.Sprintln(b.Moves.Known(), "moves") },
		Narrate:  func(e rules.Event, _, _ *tally) string { return "does " + e.Kind },
	})
}

func diceGame(outline rules.Outline) *rules.Game {
	outline.Kinds = []rules.Kind{{Name: "roll", Rolls: true, EndsTurn: rules.Always}}
	return smallGame(outline, func(s rules.Step, _ *tally) {
		rolls := s.When(s.Is("roll"))
		rolls.SetScore(s.Seat(), rolls.Random(rules.Const(1000)))
		rolls.When(s.Seat().Is(outline.Seats - 1)).End()
	}, false)
}

// endlessDice is for one seat, which can roll for ever.
var endlessDice = smallGame(rules.Outline{
	Name:  "endless",
	Seats: 1,
	Kinds: []rules.Kind{{Name: "roll", Rolls: true}},
}, func(s rules.Step, _ *tally) {
	rolls := s.When(s.Is("roll"))
	rolls.SetScore(s.Seat(), rolls.Random(rules.Const(1000)))
}, false)

// blindBids is won by the higher of two simultaneous bids.
var blindBids = smallGame(rules.Outline{
	Name:   "bids",
	Seats:  2,
	Params: []rules.Param{{Name: "amount", Bits: 3}},
	Kinds:  []rules.Kind{{Name: "bid", Params: []string{"amount"}, Sealed: true}},
}, func(s rules.Step, _ *tally) {
	s.When(s.Is("bid")).SetScore(s.Seat(), s.Param("amount"))
	s.When(s.IsLastReveal()).End()
}, true)

func withLiveGames(c *Config) { c.Games = liveGames }

// unproved keeps a server from proving, for the tests that end before a result.
func unproved(c *Config) { c.Executor = heldExecutor{Executor: executor} }

func leagueTerms(g string) competition.Terms {
	terms := competition.Terms{ID: league, Game: g, Signup: competition.SignupOpen}
	terms.ClockSeconds = int(leagueClock.Seconds())
	if g == "arena" {
		terms.Setups = []jsontext.Value{jsontext.Value(duel)}
	}
	return terms
}

// startLeague returns a server with a fresh store in memory that has a competition.
func startLeague(t testing.TB, terms competition.Terms, changes ...func(*Config)) *site {
	t.Helper()
	return startLeagueOn(t, vfs.NewMem(), terms, changes...)
}

func startLeagueOn(t testing.TB, disk vfs.FS, terms competition.Terms, changes ...func(*Config)) *site {
	t.Helper()
	s := start(t, disk, "", append(changes, withLiveGames)...)
	must(s.admin.Create(t.Context(), terms))
	return s
}

func (s *site) league() competition.Competition {
	return must(s.public.Competition(s.Context(), league))
}

func (s *site) expectRefusal(err error, code string) {
	s.Helper()
	if !httpapi.HasCode(err, code) {
		s.Errorf("got the error %v, want the code %s", err, code)
	}
}

// A guest is a visitor who plays live, with package player as a real client does.
type guest struct {
	*site
	name   string
	me     player.Player
	ticket wire.Ticket
	live   *player.Live
}

func (s *site) signUp(name string) *guest {
	me := player.Player{
		Signer:        newKey(),
		Journal:       new(player.MemoryJournal),
		Games:         liveGames,
		VerifyingKeys: keySet.Verifier(),
		ProvingKeys:   keySet,
	}
	must(s.public.SignUp(s.Context(), s.league(), name, me.Signer))
	return &guest{site: s, name: name, me: me}
}

func (g *guest) key() action.PublicKey { return g.me.Signer.Public() }

// find waits for a table, and starts to follow it.
func (g *guest) find(ctx context.Context, invitation string) (err error) {
	c := g.league()
	g.ticket, err = g.public.Find(ctx, c, invitation, g.me.Signer, nil)
	if err != nil {
		return err
	}
	accept := func(offered wire.Offer) error { return offer.Check(c, liveGames, offered) }
	g.live, err = g.me.Follow(ctx, player.Relay{Competition: league, Table: *g.ticket.Table}, accept)
	return err
}

// enter takes a ticket, and does not wait on it.
func (g *guest) enter(invitation string) (wire.Ticket, answer) {
	request := wire.Request{Purpose: wire.Queue, Invitation: invitation}
	got := g.ask("POST /v1/competitions/league/queue", g.signed(request, g.me.Signer))
	var ticket wire.Ticket
	check(json.Unmarshal([]byte(got.body), &ticket))
	return ticket, got
}

// signed completes a request to the league.
func (s *site) signed(request wire.Request, signer action.Signer) string {
	var challenge wire.Challenge
	check(json.Unmarshal([]byte(s.ask("POST /v1/challenges", "").body), &challenge))
	request.Challenge = challenge.Challenge
	request.Context = league
	return jsonOf(must(request.Sign(signer)))
}

func (g *guest) table() *client.Table { return g.public.Table(*g.ticket.Table, g.ticket.Pass) }

func (g *guest) tablePath() string { return fmt.Sprintf("/v1/tables/%x", g.ticket.Table[:]) }

// catchUp takes what is new at the table, and sends nothing.
func (g *guest) catchUp() wire.Update {
	update := must(g.table().Read(g.Context(), g.live.After()))
	check(g.live.Receive(g.Context(), update))
	return update
}

// answer catches up and sends what the guest owes. It reports whether that was anything.
func (g *guest) answer() bool {
	g.catchUp()
	owed := g.live.Outbox()
	must(g.table().Post(g.Context(), owed))
	return len(owed) > 0
}

// sign makes an action that is written as in a script, and returns what there is to send.
func (g *guest) sign(text string) []wire.Event {
	g.catchUp()
	var typed game.Typed
	check(json.Unmarshal([]byte(text), &typed))
	check(g.live.Act(g.Context(), typed))
	return g.live.Outbox()
}

func (g *guest) act(text string) { must(g.table().Post(g.Context(), g.sign(text))) }

func (g *guest) post(events ...wire.Event) error {
	_, err := g.table().Post(g.Context(), events)
	return err
}

// await follows the table until an update is as wanted.
func (g *guest) await(isWanted func(wire.Update) bool) wire.Update {
	g.Helper()
	for update, err := range g.table().Updates(g.Context(), g.live.After()) {
		check(err)
		check(g.live.Receive(g.Context(), update))
		if isWanted(update) {
			return update
		}
	}
	g.Fatalf("the table closed with %+v", g.live.Table().Closing)
	return wire.Update{}
}

func (g *guest) awaitClosing() wire.Closing {
	g.Helper()
	g.await(func(update wire.Update) bool { return update.Stage.IsFinal() })
	return *g.live.Table().Closing
}

// runOutClock returns once the server has dealt with the awaited seat.
func (g *guest) runOutClock() wire.Update {
	g.Helper()
	g.catchUp()
	g.relay.PassTime(leagueClock + time.Second)
	return g.await(func(update wire.Update) bool { return len(update.Events) > 0 })
}

// A party is the guests at one table, by seat.
type party []*guest

// pair has some guests find one table, at which none has taken a seat yet.
func pair(invitation string, guests ...*guest) party {
	var finding sync.WaitGroup
	for _, g := range guests {
		finding.Go(func() { check(g.find(g.Context(), invitation)) })
	}
	finding.Wait()
	var p party
	for _, seat := range must(guests[0].table().Read(guests[0].Context(), 0)).Events[0].Offer.Seats {
		i := slices.IndexFunc(guests, func(g *guest) bool { return g.key() == seat.Key })
		p = append(p, guests[i])
	}
	return p
}

// begin returns a match of new guests, to which all have consented.
func (s *site) begin(names ...string) party {
	var guests []*guest
	for _, name := range names {
		guests = append(guests, s.signUp(name))
	}
	return pair("", guests...).settle()
}

// settle has each guest send what they owe, until nobody owes anything.
func (p party) settle() party {
	for slices.ContainsFunc(p, (*guest).answer) {
		continue
	}
	return p
}

// moveTo has the guests go on at a server that has restarted.
func (p party) moveTo(s *site) {
	for _, g := range p {
		g.site = s
	}
}

func (p party) match() game.Digest { return *p[0].catchUp().Match }

func (p party) result() competition.Result {
	s := p[0].site
	s.Helper()
	if closing := p[0].awaitClosing(); closing.Stage != wire.Counted {
		s.Fatalf("the table closed with %+v", closing)
	}
	return must(s.board.Result(league, p.match()))
}

// The actions of a duel, as a player types them.
const (
	typedMove   = `{"kind": "move", "piece": 1, "x": 300, "y": 200}`
	typedShot   = `{"kind": "ranged", "piece": 1, "target": 2, "end_turn": true}`
	typedResign = `{"kind": "resign"}`
	typedRoll   = `{"kind": "roll"}`
)

func (s *site) expectMetrics(lines ...string) {
	s.Helper()
	metrics := strings.Split(s.ask("GET /metrics", "").body, "\n")
	for _, line := range lines {
		if !slices.Contains(metrics, line) {
			s.Errorf("the metrics lack %s", line)
		}
	}
}

// openStream returns the body of a stream whose headers have come, and which the test's end closes.
func (s *site) openStream(path string) (status int, body io.ReadCloser) {
	request := must(http.NewRequestWithContext(s.Context(), http.MethodGet, s.url+path, nil))
	response, err := http.DefaultClient.Do(request)
	check(err)
	s.Cleanup(func() { _ = response.Body.Close() })
	return response.StatusCode, response.Body
}
