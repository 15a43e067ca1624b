package cli

import (
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/rollup/seasonstore"
	"github.com/turnfold/turnfold/storage"
)

func (p *program) rollup() *urfave.Command {
	return group("rollup", "keep a whole season in one proof of its standings",
		p.command(command{
			name:    "new",
			summary: "start a season in the home, and give the context that its matches must have",
			args:    []string{"NAME"},
			example: "rollup new spring --terms terms.json",
			flags: []urfave.Flag{
				&urfave.StringFlag{Name: "terms", Usage: "a competition's terms, as JSON in `FILE`"},
			},
			run: newSeason,
		}),
		p.command(command{
			name:    "add",
			summary: "take in matches, game proofs and tournament proofs, and write the season proof so far",
			proves:  true,
			args:    []string{"NAME", "[INPUT]…"},
			example: "rollup add spring round1/ -o season.json",
			flags:   addFlags(),
			run:     addToSeason,
		}),
		p.command(command{
			name:    "void",
			summary: "take matches out of the standings, by the starts of their IDs",
			proves:  true,
			args:    []string{"NAME", "MATCH…"},
			example: "rollup void spring 3fa9c2d1 -o season.json",
			flags:   roundFlags(),
			run:     voidInSeason,
		}),
		p.command(command{
			name:    "uphold",
			summary: "rule on a match, which then counts; with no result named, it counts as it last did",
			proves:  true,
			args:    []string{"NAME", "MATCH"},
			example: "rollup uphold spring 3fa9c2d1 --winner red -o season.json",
			flags:   append(roundFlags(), rulingFlags()...),
			run:     upholdInSeason,
		}),
		p.command(command{
			name:    "show",
			summary: "say how far a season has come",
			args:    []string{"NAME"},
			example: "rollup show spring -o season.json",
			flags:   []urfave.Flag{seasonOutputFlag()},
			run:     showSeason,
		}),
		p.command(command{
			name:    "receipt",
			summary: "write the receipt of one player's row or one match, from the home's season or a server's",
			args:    []string{"NAME"},
			example: "rollup receipt spring --player red -o receipt.json",
			flags:   seasonReceiptFlags(),
			run:     writeSeasonReceipt,
		}),
		p.command(command{
			name:    "setup",
			summary: "make the keys that a game's season proofs need beside those of its matches",
			proves:  true,
			example: "rollup setup --game " + p.games[0].Name + " --keyset league",
			flags:   []urfave.Flag{p.gameFlag()},
			run:     setUpSeasons,
		}),
	)
}

func seasonOutputFlag() urfave.Flag { return outputFlag("also write the season proof to `FILE`") }

// seasonNamePattern is that of a competition's ID. A name is part of keys in the store, so it has no slash.
var seasonNamePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// seasonName returns the first argument of a subcommand of "rollup".
func (c call) seasonName() (string, error) {
	name := c.Args().First()
	if !seasonNamePattern.MatchString(name) {
		return "", usage("a season's name is up to 64 letters, digits, dots, dashes and underscores, not %.70q", name)
	}
	return name, nil
}

// withSeason opens the season that the first argument names, in the store that open gives.
func (c call) withSeason(open func(func(*storage.Store) error) error, use func(namedSeason) error) error {
	name, err := c.seasonName()
	if err != nil {
		return err
	}
	return open(func(store *storage.Store) error {
		season, err := rollup.Open(seasonstore.Named(store, name), c.games)
		if errors.Is(err, rollup.ErrNotFound) {
			return fmt.Errorf(`%w: this home has no season %q; start one with "rollup new"`, rollup.ErrNotFound, name)
		}
		if err != nil {
			return err
		}
		return use(namedSeason{Season: season, name: name, store: store})
	})
}

// A namedSeason is one of the home's.
type namedSeason struct {
	*rollup.Season
	name  string
	store *storage.Store
}

// A seasonStatus is how far one of the home's seasons has come.
type seasonStatus struct {
	Name   string      `json:"name"`
	Season game.Digest `json:"season"`
	rollup.Terms
	rollup.Counts
}

func (s namedSeason) status() seasonStatus {
	return seasonStatus{Name: s.name, Season: s.ID(), Terms: s.Terms(), Counts: s.Counts()}
}

func (s seasonStatus) describe(w io.Writer) {
	fmt.Fprintf(w, "Season %s, of %s, has %s.\n", s.Name, s.Game, english.Plural(s.Players, "player", ""))
	fmt.Fprintf(w, "  season   %s\n", s.Season)
	playerNames{}.listParties(w, s.Context, nil, s.Referee)
	fmt.Fprintf(w, "  has      %s\n", describeCounts(s.Counts))
}

func describeCounts(c rollup.Counts) string {
	return fmt.Sprintf("%s, %s, %s and %s, in %s",
		english.Plural(c.Matches, "match", "matches"),
		english.Plural(c.Voids, "void", ""),
		english.Plural(c.Rulings, "ruling", ""),
		english.Plural(c.Admitted, "added player", ""),
		english.Plural(c.Rounds, "round", ""))
}

func showSeason(c call) error {
	out, err := c.optionalOutput()
	if err != nil {
		return err
	}
	return c.withSeason(c.readStore, func(season namedSeason) error {
		if err := season.writeProof(out); err != nil {
			return err
		}
		status := season.status()
		return report(c, status, status.describe)
	})
}

func (s namedSeason) writeProof(out output) error {
	if out == noOutput {
		return nil
	}
	proof, err := s.Proof()
	if err != nil {
		return err
	}
	return out.write(proof)
}

func setUpSeasons(c call) error {
	g, err := c.game()
	if err != nil {
		return err
	}
	if err := rollup.CheckGame(g); err != nil {
		return err
	}
	set, err := c.keySet(true)
	if err != nil {
		return err
	}
	var made struct {
		Keys []aggregator.KeyName `json:"keys"`
	}
	for _, circuit := range rollup.Circuits(g) {
		key, err := set.Ensure(c.Context.Context, circuit)
		if err != nil {
			return err
		}
		made.Keys = append(made.Keys, aggregator.KeyName{Circuit: key.Circuit, Key: key.Digest()})
	}
	return report(c, made, func(w io.Writer) {
		fmt.Fprintf(w, "Key set %q has the keys for season proofs of %s.\n", set.Name(), g.Name)
	})
}
