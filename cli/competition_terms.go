package cli

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

func termsFlags() []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{Name: "roster", Usage: "take the players from the CSV `FILE`, with the columns name and key"},
		&urfave.StringFlag{Name: "referee", Usage: "require matches to have the referee `KEY`, or a player of this home"},
		&urfave.BoolFlag{Name: "no-referee", Usage: "have none, and accept that a loser can leave a match unfinished"},
		&urfave.StringFlag{
			Name:  "opens",
			Usage: "take results from `TIME`: 2027-03-01 or 2027-03-01T18:00 in UTC, 2027-03-01T18:00+01:00, or none",
		},
		&urfave.StringFlag{Name: "closes", Usage: "take results until `TIME`; a date alone includes that day"},
		&urfave.IntFlag{Name: "max-per-pair", Usage: "count at most `N` matches between two players", Base: 10, DefaultText: "0, for any number"},
		&urfave.StringSliceFlag{
			Name: "setup", Usage: "pin the game's options in the JSON `FILE`; repeat it to pin several",
			DefaultText: "the game's fair setup", KeepSpace: true,
		},
		&urfave.BoolFlag{Name: "custom-setups", Usage: "admit any legal setup, however unfair"},
	}
}

func (c call) terms() (t client.Terms, err error) {
	t = client.Terms{
		ID: c.Args().First(), Game: c.String("game"), NoReferee: c.Bool("no-referee"),
		MaxPerPair: c.Int("max-per-pair"), CustomSetups: c.Bool("custom-setups"),
	}
	var errs [5]error
	t.Referee, errs[0] = c.playerKey("referee")
	t.Opens, errs[1] = c.instant("opens", 0)
	t.Closes, errs[2] = c.instant("closes", 24*time.Hour)
	if c.IsSet("roster") {
		t.Roster, errs[3] = readFile(c.String("roster"), readEntrants)
	}
	t.Setups, errs[4] = c.setups()
	return t, cmp.Or(errs[:]...)
}

func (c call) setups() (setups []jsontext.Value, err error) {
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
func readEntrants(r io.Reader) (entrants []client.Entrant, err error) {
	roster, err := standings.ReadRoster(r)
	if err != nil {
		return nil, err
	}
	if len(roster) == 0 {
		return nil, jsonfile.Malformed("the roster has a header, and no players")
	}
	for key, name := range roster {
		entrants = append(entrants, client.Entrant{Name: name, Key: key})
	}
	slices.SortFunc(entrants, func(a, b client.Entrant) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), bytes.Compare(a.Key[:], b.Key[:]))
	})
	return entrants, nil
}

// instant returns the time that a flag gives, which is zero for none. A date alone
// means so far into that day.
func (c call) instant(flag string, intoDay time.Duration) (time.Time, error) {
	text := c.String(flag)
	// An empty value is refused below: it is more often an unset variable than a wish.
	if !c.IsSet(flag) || strings.EqualFold(text, "none") {
		return time.Time{}, nil
	}
	instant, ok := parseInstant(text, intoDay)
	if !ok {
		return time.Time{}, usage("--%s needs a time such as 2027-03-01, 2027-03-01 18:00 or 2027-03-01T18:00+01:00, "+
			"or the word none, not %.40q", flag, text)
	}
	if instant.Year() < 1970 || instant.Year() > 9999 {
		return time.Time{}, usage("--%s needs a time from 1970 to before the end of 9999; for no limit, give the word none",
			flag)
	}
	return instant, nil
}

// parseInstant takes a time with no zone to be in UTC, and returns it in UTC.
func parseInstant(text string, intoDay time.Duration) (time.Time, bool) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Add(intoDay), true
	}
	for _, clock := range []string{"T15:04", "T15:04:05", " 15:04", " 15:04:05"} {
		for _, zone := range []string{"", " UTC", "Z07:00", " Z07:00", "Z0700", " Z0700"} {
			if instant, err := time.Parse(time.DateOnly+clock+zone, text); err == nil {
				return instant.UTC(), true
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
	if (terms.Referee != nil) == terms.NoReferee {
		return usage("a competition needs either --referee KEY or --no-referee")
	}
	slow := time.AfterFunc(time.Second, func() { c.notice("Waiting for the server, which makes a game's keys for its first competition.") })
	defer slow.Stop()
	competition, err := api.Create(c.Context.Context, terms)
	return c.reportCompetition(competition, err)
}

func updateCompetition(c call, api *client.Client) error {
	terms, err := c.terms()
	if err != nil {
		return err
	}
	var given client.Patch
	text, err := json.Marshal(terms)
	if err == nil {
		err = json.Unmarshal(text, &given)
	}
	if err != nil {
		return err
	}
	patch := client.Patch{}
	for _, flag := range termsFlags() {
		if name := flag.Names()[0]; c.IsSet(name) {
			// What is zero is not encoded, and a null clears it.
			field := strings.ReplaceAll(name, "-", "_")
			if name == "setup" {
				field = "setups"
			}
			patch[field] = given[field]
			if given[field] == nil {
				patch[field] = jsontext.Value("null")
			}
		}
	}
	if len(patch) == 0 {
		return usage("update needs something to change, such as --roster FILE")
	}
	competition, err := api.Amend(c.Context.Context, terms.ID, patch)
	return c.reportCompetition(competition, err)
}
