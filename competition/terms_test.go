package competition_test

import (
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
)

func TestBadTermsAreNamed(t *testing.T) {
	type terms = competition.Terms
	notAKey := action.PublicKey{1}
	for want, spoil := range map[string]func(*terms){
		"chess":                  func(c *terms) { c.Game = "chess" },
		"ranks by rating":        func(c *terms) { c.Rank = "placement" },
		"signup is roster":       func(c *terms) { c.Signup = "invited" },
		"clock_seconds is -1":    func(c *terms) { c.ClockSeconds = -1 },
		"max_attempts is -1":     func(c *terms) { c.MaxAttempts = -1 },
		"is for a solo game":     func(c *terms) { c.MaxAttempts = 1 },
		"an id is":               func(c *terms) { c.ID = "a/b" },
		`name a "referee"`:       func(c *terms) { c.Referee = nil },
		"do not go together":     func(c *terms) { c.NoReferee = true },
		"max_per_pair is -1":     func(c *terms) { c.MaxPerPair = -1 },
		"before it opens":        func(c *terms) { c.Opens = c.Closes },
		"a roster of 10001":      func(c *terms) { c.Roster = make([]competition.Entrant, 10_001) },
		"the referee's key":      func(c *terms) { c.Referee = &notAKey },
		"entry 1 of the roster":  func(c *terms) { c.Roster[0].Name = " " },
		"entry 2 of the roster":  func(c *terms) { c.Roster[1].Name = strings.Repeat("é", 101) },
		`the key of "red" is`:    func(c *terms) { c.Roster[0].Key = notAKey },
		"on the roster twice":    func(c *terms) { c.Roster[1].Key = red.Public() },
		`"blue" is the referee`:  func(c *terms) { c.Referee = new(blue.Public()) },
		"65 setups":              func(c *terms) { c.Setups = slices.Repeat(c.Setups, 65) },
		"setup 1 is refused":     func(c *terms) { c.Setups[0] = jsontext.Value(`{"heap": 0}`) },
		"nim has no default set": func(c *terms) { c.Setups = nil },
	} {
		t.Run(want, func(t *testing.T) {
			spoiled := cupTerms()
			spoiled.Closes = noon
			spoil(&spoiled)
			_, err := competition.New(games, spoiled)
			expectCode(t, err, competition.CodeBadTerms)
			if err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("the message is %q", err)
			}
		})
	}
}

func TestARefereeAndNoRefereeReplaceEachOther(t *testing.T) {
	without := must(newCup().Amended(games, competition.Patch{"no_referee": jsontext.Value("true")}))
	if without.Referee != nil || !without.NoReferee {
		t.Errorf("with no_referee the terms are %+v", without.Terms)
	}
	with := must(without.Amended(games, must(cupTerms().PatchOf("referee"))))
	if with.Referee == nil || with.NoReferee {
		t.Errorf("with a referee the terms are %+v", with.Terms)
	}
}

func TestAPatchCannotChangeTheIDOrTheGame(t *testing.T) {
	for _, field := range []string{"id", "game"} {
		_, err := newCup().Amended(games, competition.Patch{field: jsontext.Value(`"arena"`)})
		expectCode(t, err, competition.CodeBadTerms)
	}
}

// randomTerms are valid, and any patch between two of them is too. Each field is often zero.
func randomTerms(random *mathrand.Rand) competition.Terms {
	terms := newCup().Terms
	terms.MaxPerPair = random.IntN(3)
	terms.Closed = random.IntN(2) == 0
	terms.Roster = terms.Roster[:random.IntN(3)]
	if days := random.IntN(3); days > 0 {
		terms.Opens = noon.AddDate(0, 0, -days)
	}
	if days := random.IntN(3); days > 0 {
		terms.Closes = noon.AddDate(0, 0, days)
	}
	return terms
}

func TestAPatchChangesJustTheFieldsThatItNames(t *testing.T) {
	random := mathrand.New(mathrand.NewPCG(1, 2))
	fields := []string{"max_per_pair", "closed", "roster", "opens", "closes"}
	valueOf := func(terms competition.Terms, field string) string {
		return string(must(json.Marshal(must(terms.PatchOf(field)))))
	}
	for range 50 {
		before := newCup()
		before.Terms = randomTerms(random)
		target := randomTerms(random)
		random.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		named := fields[:random.IntN(len(fields)+1)]

		after := must(before.Amended(games, must(target.PatchOf(named...))))
		for _, field := range fields {
			want := valueOf(before.Terms, field)
			if slices.Contains(named, field) {
				want = valueOf(target, field)
			}
			if got := valueOf(after.Terms, field); got != want {
				t.Fatalf("a patch of %v gives %s, want %s", named, got, want)
			}
		}
	}
}

func TestDatesBoundSubmission(t *testing.T) {
	dated := competition.Terms{Opens: noon, Closes: noon.Add(time.Hour)}
	closed := competition.Terms{Opens: noon, Closed: true}
	for _, c := range []struct {
		terms  competition.Terms
		after  time.Duration
		status competition.Status
		code   string
	}{
		{dated, -1, competition.Upcoming, competition.CodeNotOpen},
		{dated, 0, competition.Open, ""},
		{dated, time.Hour - 1, competition.Open, ""},
		{dated, time.Hour, competition.Closed, competition.CodeClosed},
		{closed, -1, competition.Closed, competition.CodeClosed},
		{competition.Terms{}, 0, competition.Open, ""},
	} {
		now := noon.Add(c.after)
		expectCode(t, c.terms.CheckOpen(now), c.code)
		if got := c.terms.Status(now); got != c.status {
			t.Errorf("at %v it is %s, want %s", now, got, c.status)
		}
	}
}
