package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

// The years that a competition's dates may be in. JSON has no later ones.
const (
	firstYear = 1970
	lastYear  = 9999
)

func termsFlags() []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{
			Name:  "roster",
			Usage: "take the players from the CSV `FILE`, with the columns name and key",
		},
		&urfave.StringFlag{
			Name:        "signup",
			Usage:       "`WHO` may play: roster, or open for anyone who signs up",
			DefaultText: "roster",
		},
		&urfave.StringFlag{
			Name:        "referee",
			Usage:       "require matches to have the referee `KEY`, or a player of this home",
			DefaultText: "the server",
		},
		&urfave.BoolFlag{
			Name:  "no-referee",
			Usage: "have none, and accept that a loser can leave a match unfinished",
		},
		&urfave.StringFlag{
			Name:        "clock",
			Usage:       "have the server time out a seat that is awaited for `TIME`, such as 90s, 5m or 48h",
			DefaultText: "60s",
		},
		&urfave.BoolFlag{Name: "no-spectators", Usage: "let nobody watch a match while it is played"},
		&urfave.StringFlag{
			Name:  "opens",
			Usage: "take results from `TIME`: 2027-03-01 or 2027-03-01T18:00 in UTC, 2027-03-01T18:00+01:00, or none",
		},
		&urfave.StringFlag{Name: "closes", Usage: "take results until `TIME`; a date alone includes that day"},
		&urfave.IntFlag{
			Name:        "max-per-pair",
			Usage:       "count at most `N` matches between two players, or any number for 0",
			Base:        10,
			DefaultText: fmt.Sprint("0, or with open sign-up ", competition.DefaultPairLimit),
		},
		&urfave.IntFlag{
			Name:        "max-attempts",
			Usage:       "let each player start at most `N` matches of a solo game",
			Base:        10,
			DefaultText: "0, for any number",
		},
		&urfave.StringSliceFlag{
			Name:        "setup",
			Usage:       "pin the game's options in the JSON `FILE`; repeat it to pin several",
			DefaultText: "the game's fair setup",
			KeepSpace:   true,
		},
		&urfave.BoolFlag{Name: "custom-setups", Usage: "admit any legal setup, however unfair"},
		&urfave.BoolFlag{
			Name:  "merged-proofs",
			Usage: "accept merged proofs too; the server makes about 0.8 GB of keys for them, once",
		},
	}
}

func rankFlag() urfave.Flag {
	return &urfave.StringFlag{
		Name:        "rank",
		Usage:       "rank by `METHOD`: rating for two seats, best_score for one, placement for more",
		DefaultText: "the one that fits the game",
	}
}

func serverRefereeFlag() urfave.Flag {
	return &urfave.BoolFlag{Name: "server-referee", Usage: "make the server the referee"}
}

// termsField returns the name in JSON of the field that one of termsFlags sets.
func termsField(flag string) string {
	switch flag {
	case "setup":
		return "setups"
	case "clock":
		return "clock_seconds"
	}
	return strings.ReplaceAll(flag, "-", "_")
}

// terms returns what the flags say. It is the server that validates them.
func (c call) terms() (competition.Terms, error) {
	terms := competition.Terms{
		ID:           c.competitionID(),
		Game:         c.String("game"),
		NoReferee:    c.Bool("no-referee"),
		MaxPerPair:   c.Int("max-per-pair"),
		MaxAttempts:  c.Int("max-attempts"),
		Rank:         rankMethod(c.String("rank")),
		Signup:       competition.Signup(strings.ToLower(c.String("signup"))),
		NoSpectators: c.Bool("no-spectators"),
		CustomSetups: c.Bool("custom-setups"),
		MergedProofs: c.Bool("merged-proofs"),
	}
	var err error
	terms.Referee, err = c.playerKey("referee")
	if err != nil {
		return terms, err
	}
	terms.ClockSeconds, err = c.clockSeconds()
	if err != nil {
		return terms, err
	}
	terms.Opens, err = c.instant("opens", 0)
	if err != nil {
		return terms, err
	}
	terms.Closes, err = c.instant("closes", 24*time.Hour)
	if err != nil {
		return terms, err
	}
	if c.IsSet("roster") {
		terms.Roster, err = readFile(c.String("roster"), readEntrants)
		if err != nil {
			return terms, err
		}
	}
	terms.Setups, err = c.setups()
	return terms, err
}

// clockSeconds returns 0 if there is no --clock. A bare number is of seconds.
func (c call) clockSeconds() (int, error) {
	if !c.IsSet("clock") {
		return 0, nil
	}
	text := strings.ToLower(strings.TrimSpace(c.String("clock")))
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	clock, err := time.ParseDuration(text)
	if err != nil || clock < time.Second || clock%time.Second != 0 {
		return 0, usage("--clock needs one or more whole seconds, as in 90s, 5m or 48h, not %.40q", c.String("clock"))
	}
	return int(clock / time.Second), nil
}

func (c call) setups() ([]jsontext.Value, error) {
	var setups []jsontext.Value
	for _, path := range c.StringSlice("setup") {
		options, err := readFile(path, readOptions)
		if err != nil {
			return nil, err
		}
		setups = append(setups, options)
	}
	return setups, nil
}

// readEntrants refuses a roster of nobody, which would shut every player out.
func readEntrants(r io.Reader) ([]competition.Entrant, error) {
	roster, err := standings.ReadRoster(r)
	if err != nil {
		return nil, err
	}
	if len(roster) == 0 {
		return nil, jsonfile.Malformed("the roster has a header, and no players")
	}
	return competition.Entrants(roster), nil
}

// instant returns the time that a flag gives, which is zero for none. A date alone
// stands for its midnight plus intoDay.
func (c call) instant(flag string, intoDay time.Duration) (time.Time, error) {
	text := c.String(flag)
	// An empty value is refused below: it is more often an unset variable than a wish.
	if !c.IsSet(flag) || strings.EqualFold(text, "none") {
		return time.Time{}, nil
	}
	instant, ok := parseInstant(text, intoDay)
	if !ok {
		const examples = "2027-03-01, 2027-03-01 18:00 or 2027-03-01T18:00+01:00"
		return time.Time{}, usage("--%s needs a time such as %s, or the word none, not %.40q", flag, examples, text)
	}
	if instant.Year() < firstYear || instant.Year() > lastYear {
		const message = "--%s needs a time from %d to before the end of %d; for no limit, give the word none"
		return time.Time{}, usage(message, flag, firstYear, lastYear)
	}
	return instant, nil
}

// parseInstant takes a time with no zone to be in UTC. It keeps any offset, so that the time is shown as typed.
func parseInstant(text string, intoDay time.Duration) (time.Time, bool) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Add(intoDay), true
	}
	for _, clock := range []string{"T15:04", "T15:04:05", " 15:04", " 15:04:05"} {
		for _, zone := range []string{"", " UTC", "Z07:00", " Z07:00", "Z0700", " Z0700"} {
			if instant, err := time.Parse(time.DateOnly+clock+zone, text); err == nil {
				return instant, true
			}
		}
	}
	return time.Time{}, false
}

func createCompetition(c call, api *client.Client) error {
	terms, err := c.terms()
	if err != nil {
		return err
	}
	if terms.Referee != nil && terms.NoReferee {
		return usage("--referee and --no-referee do not go together")
	}
	terms.NoPairLimit = terms.Signup == competition.SignupOpen && c.IsSet("max-per-pair") && terms.MaxPerPair == 0
	delay := "a game's keys for its first competition"
	if terms.MergedProofs {
		delay += ", and " + mergeKeysDelay
	}
	defer c.explainDelay(delay).Stop()
	created, err := api.Create(c.Context.Context, terms)
	if err != nil {
		return err
	}
	return c.reportCompetition(created)
}

const mergeKeysDelay = "the keys of the lift and the join when they are first asked for"

// explainDelay says what the server may be making, unless the timer is stopped soon.
func (c call) explainDelay(making string) *time.Timer {
	return time.AfterFunc(time.Second, func() { c.notice("Waiting for the server, which makes %s.", making) })
}

func updateCompetition(c call, api *client.Client) error {
	terms, err := c.terms()
	if err != nil {
		return err
	}
	var fields []string
	for _, flag := range termsFlags() {
		if name := flag.Names()[0]; c.IsSet(name) {
			fields = append(fields, termsField(name))
		}
	}
	if c.Bool("server-referee") {
		if terms.Referee != nil || terms.NoReferee {
			return usage("--server-referee does not go with --referee or --no-referee")
		}
		fields = append(fields, "referee", "no_referee") // With both cleared, the server referees.
	}
	if len(fields) == 0 {
		return usage("update needs something to change, such as --roster FILE")
	}
	patch, err := terms.PatchOf(fields...)
	if err != nil {
		return err
	}
	if terms.MergedProofs {
		defer c.explainDelay(mergeKeysDelay).Stop()
	}
	return c.amendCompetition(api, patch)
}

// setClosed returns the action of "close" or of "reopen".
func setClosed(closed bool) func(call, *client.Client) error {
	patch := competition.Patch{"closed": jsontext.Value(strconv.FormatBool(closed))}
	return func(c call, api *client.Client) error { return c.amendCompetition(api, patch) }
}

func (c call) amendCompetition(api *client.Client, patch competition.Patch) error {
	amended, err := api.Amend(c.Context.Context, c.competitionID(), patch)
	if err != nil {
		return err
	}
	return c.reportCompetition(amended)
}
