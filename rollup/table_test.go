package rollup

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
)

// A model is a season as a list of results, which package standings ranks.
type model struct {
	results []aggregator.Summary
	isVoid  map[game.Digest]bool
}

func (m *model) counted() []aggregator.Summary {
	var counted []aggregator.Summary
	for _, result := range m.results {
		if !m.isVoid[result.Match] {
			counted = append(counted, result)
		}
	}
	return counted
}

// randomStep makes one change to a draft and to its model, unless the draft refuses it.
func (m *model) randomStep(d *draft, random *rand.Rand) error {
	g := d.season.game
	players := d.head.State.Counts.Players.Known()
	choice := random.IntN(10)
	if choice == 0 {
		return d.admit(entrant(players))
	}
	if choice < 4 && len(m.results) > 0 {
		return m.randomAmendment(d, random, &m.results[random.IntN(len(m.results))])
	}
	var points []int
	for len(points) < g.Seats && (len(points) == 0 || points[0] >= 0) {
		points = append(points, random.IntN(6)+isLate)
	}
	claim := claimOf(play(seating(g, random.Perm(players)[:g.Seats]...), points...))
	if err := d.take(claim); err != nil {
		return err
	}
	m.results = append(m.results, claim.Summary)
	return nil
}

func (m *model) randomAmendment(d *draft, random *rand.Rand, result *aggregator.Summary) error {
	a := Amendment{Match: result.Match, Void: random.IntN(2) == 0}
	ruled := *result
	switch seat := random.IntN(4); {
	case a.Void || seat == 3: // It keeps its result.
	case len(result.Players) == 1:
		a.Score = &seat
		ruled.Scores = []int{seat}
	case seat == draw:
		a.Draw = true
		ruled.Winner = nil
	default:
		a.Winner = &result.Players[seat]
		ruled.Winner = &seat
	}
	if err := d.amend(a); err != nil {
		return err
	}
	m.isVoid[result.Match] = a.Void
	*result = ruled
	return nil
}

func TestRandomSeasonsHaveTheTableOfTheirResults(t *testing.T) {
	const rounds, stepsPerRound = 3, 12
	for seed, g := range games {
		t.Run(g.Name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(17, uint64(seed)))
			season := seasonOf(g, 3, 4)
			m := &model{isVoid: map[game.Digest]bool{}}
			for range rounds {
				season = must(Open(season.store, games))
				d := season.newDraft()
				for range stepsPerRound {
					err := m.randomStep(d, random)
					if _, isRefusal := errors.AsType[*Refusal](err); err != nil && !isRefusal {
						t.Fatal(err)
					}
				}
				checkTable(t, d, m)
			}
			if counts := season.Counts(); counts.Rounds != rounds || counts.Matches != len(m.results) {
				t.Errorf("the counts are %+v", counts)
			}
		})
	}
}

// checkTable commits a draft. Its file must hash to its states, list its matches, and rank as the model does.
func checkTable(t *testing.T, d *draft, m *model) {
	t.Helper()
	g := d.season.game
	p := reread(&Proof{Claim: tableOf(d)})
	first, last, err := p.Claim.digests(g)
	if err != nil || first != d.head.ID || last != d.head.State.knownDigest() {
		t.Fatalf("the file does not hash to the season: %v", err)
	}
	if err := (Verifier{Games: games}).CheckEntries(p, must(d.season.Entries(0, MaxMatches))); err != nil {
		t.Error(err)
	}
	names := standings.Roster{}
	for _, e := range roster(p.Claim.Counts.Players) {
		names[e.Key] = e.Name
	}
	var report Report
	report.rank(g, p.Claim.Players)
	want := standings.MethodFor(g.Seats).Rank(m.counted(), names)
	if !reflect.DeepEqual(report.Standings, want) || report.Counted != len(m.counted()) {
		t.Errorf("got %+v, want %+v", report.Standings, want)
	}
}

func reread(p *Proof) *Proof { return must(ReadProof(bytes.NewReader(must(p.Marshal())))) }

func TestEveryFieldOfAClaimIsHashed(t *testing.T) {
	d, _, _ := underway()
	honest := &Proof{Claim: tableOf(d)}
	for name, alter := range map[string]func(c *Claim){
		"context":         func(c *Claim) { c.Terms.Context += "x" },
		"referee":         func(c *Claim) { c.Terms.Referee = nil },
		"operator":        func(c *Claim) { c.Terms.Operator = entrant(9).Key },
		"limit":           func(c *Claim) { c.Terms.Limit++ },
		"a setup":         func(c *Claim) { c.Terms.Setups[1] = jsontext.Value(`{"target":2}`) },
		"fewer setups":    func(c *Claim) { c.Terms.Setups = c.Terms.Setups[:1] },
		"matches":         func(c *Claim) { c.Counts.Matches++ },
		"voids":           func(c *Claim) { c.Counts.Voids-- },
		"rulings":         func(c *Claim) { c.Counts.Rulings++ },
		"admitted":        func(c *Claim) { c.Counts.Admitted-- },
		"all admitted":    func(c *Claim) { c.Counts.Admitted = 5 },
		"rounds":          func(c *Claim) { c.Counts.Rounds++ },
		"a spilled count": func(c *Claim) { c.Counts.Matches += 1 << 24 },
		"a name":          func(c *Claim) { c.Players[3].Name = "x" },
		"a key":           func(c *Claim) { c.Players[3].Key = entrant(9).Key },
		"a key twice":     func(c *Claim) { c.Players[3].Key = c.Players[0].Key },
		"a row dropped":   func(c *Claim) { c.Players = c.Players[:3] },
		"played":          func(c *Claim) { c.Players[0].Played++ },
		"wins":            func(c *Claim) { c.Players[0].Wins++ },
		"draws":           func(c *Claim) { c.Players[0].Draws-- },
		"losses":          func(c *Claim) { c.Players[0].Losses++ },
		"a score":         func(c *Claim) { c.Players[0].Solo = &Solo{Attempts: 1} },
		"no attempt": func(c *Claim) {
			c.Players[0].Solo = &Solo{ScoresRoot: scoreTree.emptyRoot().Hash.Element()}
		},
		"a tally":         func(c *Claim) { c.Players[1].Against[0] = Tally{Wins: 2} },
		"a tally dropped": func(c *Claim) { c.Players[1].Against = nil },
		"an empty tally":  func(c *Claim) { c.Players[2].Against[1] = Tally{} },
		"a tally that is moved to the same place": func(c *Claim) {
			c.Players[1].Against[1] = c.Players[2].Against[0]
			c.Players[2].Against = nil
		},
		"the matches' root": func(c *Claim) { c.MatchesRoot = game.Digest{} },
		"an earlier state":  func(c *Claim) { c.Earlier.States[0] = c.MatchesRoot },
		"no earlier state":  func(c *Claim) { c.Earlier.States = nil },
	} {
		c := reread(honest).Claim
		alter(&c)
		first, last, err := c.digests(duel)
		if err == nil && first == d.head.ID && last == d.head.State.knownDigest() {
			t.Errorf("%s is not bound", name)
		}
		if err != nil && !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestOnlyTheSeasonsOwnEntriesPass(t *testing.T) {
	d, _, _ := underway()
	p := &Proof{Claim: tableOf(d)}
	for name, alter := range map[string]func(e []Entry) []Entry{
		"one dropped": func(e []Entry) []Entry { return e[1:] },
		"reordered":   func(e []Entry) []Entry { return append(e[1:], e[0]) },
		"not void": func(e []Entry) []Entry {
			e[0].Void = false
			return e
		},
		"a stranger": func(e []Entry) []Entry {
			e[1].Players[0] = entrant(9).Key
			return e
		},
		"the other winner": func(e []Entry) []Entry {
			e[1].Winner = new(1)
			return e
		},
	} {
		err := Verifier{Games: games}.CheckEntries(p, alter(must(d.season.Entries(0, MaxMatches))))
		if !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheChainOfEarlierStatesIsBounded(t *testing.T) {
	var all, kept Earlier
	for round := range MaxEarlier + 2 {
		state := game.ContextDigest(fmt.Sprint(round))
		all.States = append(all.States, state)
		kept = kept.with(state)
	}
	if len(kept.States) != MaxEarlier || kept.chain() != all.chain() {
		t.Errorf("%d states are kept, and they hash to %v", len(kept.States), kept.chain().Element())
	}
}

func TestExtending(t *testing.T) {
	at := func(state string, rounds int) Heading {
		return Heading{State: game.ContextDigest(state), Counts: Counts{Rounds: rounds}}
	}
	latest := Report{Heading: at("d", 4), earlier: []game.Digest{at("b", 2).State, at("c", 3).State}}
	otherSeason := at("c", 3)
	otherSeason.Season = otherSeason.State
	for want, earlier := range map[string]Heading{
		"":                  at("b", 2),
		"different seasons": otherSeason,
		"comes before":      at("e", 5),
		"in between":        at("a", 1),
		"two histories":     at("x", 3),
	} {
		err := latest.CheckExtends(earlier)
		if (want == "") != (err == nil) || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadTermsAreRefused(t *testing.T) {
	soloAlone := termsOf(solo, 0)
	soloAlone.Referee = nil
	trio := throwing(rules.Outline{Name: "trio", Seats: 3})
	for name, c := range map[string]struct {
		terms  Terms
		roster []Entrant
	}{
		"three seats":         {termsOf(trio, 0), nil},
		"a negative limit":    {termsOf(duel, -1), nil},
		"no context":          {Terms{Game: "duel", RulesVersion: 1, Setups: termsOf(duel, 0).Setups}, nil},
		"no setup":            {Terms{Game: "duel", RulesVersion: 1, Context: "x"}, nil},
		"no referee":          {soloAlone, nil},
		"a player twice":      {termsOf(duel, 0), []Entrant{entrant(0), entrant(0)}},
		"the referee playing": {termsOf(duel, 0), []Entrant{{Key: referee().Public()}}},
		"a key of low order":  {termsOf(duel, 0), []Entrant{{}}},
	} {
		_, err := Create(new(memoryStore), append(game.Games{trio}, games...), c.terms, c.roster)
		if !errors.Is(err, ErrTerms) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestALostRecordIsDamage(t *testing.T) {
	d, _, _ := underway()
	tableOf(d)
	check(d.season.store.Commit(map[string]jsontext.Value{pairTree.itemKey(0): nil}))
	if err := d.season.newDraft().take(won(0, 1)); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func FuzzProof(f *testing.F) {
	d, _, _ := underway()
	f.Add(must((&Proof{Claim: tableOf(d)}).Marshal()))
	f.Fuzz(func(t *testing.T, text []byte) {
		p, err := ReadProof(bytes.NewReader(text))
		if err != nil {
			return
		}
		if _, _, err := p.Claim.digests(duel); err != nil && !errors.Is(err, aggregator.ErrInvalid) {
			t.Error(err)
		}
	})
}

func TestARefereeCanEnterARunLater(t *testing.T) {
	h := play(seating(solo, 0), 9)
	h.Match.Entries = h.Match.Entries[:1]
	round := Round{Inputs: []*aggregator.Plan{planOf(h)}, Referee: person(9)}
	season := seasonOf(solo, 1, 0)
	if added := must(season.Check(nil, round)); added.Steps != 0 || added.Refused[0].Code != CodeNoEntry {
		t.Errorf("with a stranger as the referee, got %+v", added)
	}
	round.Referee = referee()
	if added := must(season.Check(nil, round)); len(added.Matches) != 1 {
		t.Errorf("got %+v", added)
	}
}
