package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/cli/internal/detect"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rollup"
)

// This file is "verify" for a season proof or one of its receipts.

func verifySeasonFlags() []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{Name: "extends", Usage: "of a season proof, also require that it extends the one in `FILE`"},
		&urfave.StringFlag{Name: "season", Usage: "of a receipt, check it against the season proof in `FILE`"},
	}
}

// levelOfFormat has the one level of each kind of season file.
var levelOfFormat = map[string]game.Level{
	rollup.ProofFormat:   rollup.LevelSeason,
	rollup.ReceiptFormat: rollup.LevelReceipt,
}

// formatAt returns the format of a file, or "" if that is not known.
func formatAt(path string) string {
	// To look into a pipe would use it up.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	// Whoever reads the file next will say what is wrong with it.
	text, _ := readFile(path, func(r io.Reader) ([]byte, error) { return jsonfile.Text(r, aggregator.MaxProofBytes) })
	return jsonfile.FormatOf(text)
}

// seasonLevel returns the level at which "verify" is to take its file, or "" if it is to take proofs of games.
func (c call) seasonLevel(asked game.Level) game.Level {
	switch {
	case asked == rollup.LevelSeason || c.IsSet("extends"):
		return rollup.LevelSeason
	case asked == rollup.LevelReceipt || c.IsSet("season"):
		return rollup.LevelReceipt
	}
	return levelOfFormat[formatAt(c.Args().First())]
}

func (c call) verifySeasonFile(level, asked game.Level) error {
	if err := c.checkSeasonUsage(level, asked); err != nil {
		return err
	}
	verifier, err := c.verifier()
	if err != nil {
		return err
	}
	path := c.Args().First()
	switch {
	case asked != "" && asked != level:
		err = about(path, fmt.Errorf("%w: it is a %s file, and proves no %.40s", aggregator.ErrLevel, level, asked))
	case detect.IsProof(path):
		err = about(path, fmt.Errorf("%w: it is a proof of games, and no %s file", aggregator.ErrLevel, level))
	case level == rollup.LevelSeason:
		err = c.verifySeason(rollup.Verifier(verifier), path)
	default:
		err = c.verifySeasonReceipt(rollup.Verifier(verifier), path)
	}
	if err == nil {
		return nil
	}
	const advice = `ask their maker for a "keys export" from after the season's last round`
	f := classify(explainMissingSeasonKeys(err, advice))
	f.printed = true
	return errors.Join(report(c, verdict{File: printable(path), Error: f}, func(io.Writer) {}), f)
}

// checkSeasonUsage refuses a requirement that would otherwise go unchecked.
func (c call) checkSeasonUsage(level, asked game.Level) error {
	if c.NArg() > 1 {
		return usage("a %s file is verified by itself; name another with --extends or --season", level)
	}
	if c.IsSet("season") && level != rollup.LevelReceipt {
		return usage("--season is for a receipt, and --extends for a season proof")
	}
	if level == rollup.LevelReceipt && !c.IsSet("season") && asked == "" {
		return usage("a receipt is checked against its season proof, so give that with --season FILE; " +
			"--level receipt accepts it alone, as no more than its operator's signed word")
	}
	for _, flag := range []string{"winner", "against", "player", "at-least", "score-at-least"} {
		if c.IsSet(flag) {
			return usage("--%s is for proofs of games, and not for a %s file", flag, level)
		}
	}
	return nil
}

func readSeason(v rollup.Verifier, path string) (*rollup.Report, error) {
	return readFile(path, func(r io.Reader) (*rollup.Report, error) {
		proof, err := rollup.ReadProof(r)
		if err != nil {
			return nil, err
		}
		return v.Verify(proof)
	})
}

// A seasonVerdict is a report on a file that holds, with the origin of each key.
type seasonVerdict[Report any] struct {
	File   string `json:"file"`
	Valid  bool   `json:"valid"`
	Report Report `json:",embed"`
	// Keys takes the place of the report's own.
	Keys []usedKey `json:"keys"`
	// Since is there if a receipt was checked against a season proof, and says how much more that has.
	Since *rollup.Counts `json:"since,omitzero"`
}

func (c call) verifySeason(v rollup.Verifier, path string) error {
	shown, err := readSeason(v, path)
	if err != nil {
		return err
	}
	if c.IsSet("extends") {
		earlier, err := readSeason(v, c.String("extends"))
		if err != nil {
			return err
		}
		if err := shown.CheckExtends(earlier.Heading); err != nil {
			return fmt.Errorf("%s does not extend %s: %w", path, c.String("extends"), err)
		}
	}
	used, err := c.seasonKeys(v, shown.Heading)
	if err != nil {
		return err
	}
	result := seasonVerdict[rollup.Report]{File: printable(path), Valid: true, Report: *shown, Keys: used}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "%s is a valid season proof.\n", result.File)
		c.describeHeading(w, shown.Heading, used)
		fmt.Fprintf(w, "  setups   %s\n\n", describeSeasonSetups(v.Games, shown))
		printStandings(w, shown.Rank, shown.Standings)
		fmt.Fprintf(w, "\nThe table counts %s. The proof cannot show that none was left out.\n",
			english.Plural(shown.Counted, "match", "matches"))
		if c.IsSet("extends") {
			fmt.Fprintf(w, "It extends %s.\n", printable(c.String("extends")))
		}
	})
}

func (c call) verifySeasonReceipt(v rollup.Verifier, path string) error {
	shown, err := readFile(path, func(r io.Reader) (*rollup.ReceiptReport, error) {
		receipt, err := rollup.ReadReceipt(r)
		if err != nil {
			return nil, err
		}
		return v.VerifyReceipt(receipt)
	})
	if err != nil {
		return err
	}
	var since *rollup.Counts
	if c.IsSet("season") {
		since, err = c.checkReceiptIsOfSeason(v, shown.Heading)
		if err != nil {
			return err
		}
	}
	used, err := c.seasonKeys(v, shown.Heading)
	if err != nil {
		return err
	}
	result := seasonVerdict[rollup.ReceiptReport]{File: printable(path), Valid: true, Report: *shown, Keys: used}
	result.Since = since
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "%s is a valid receipt.\n", result.File)
		c.describeHeading(w, shown.Heading, used)
		describeReceipt(w, shown)
		fmt.Fprintln(w, describeSince(printable(c.String("season")), since))
	})
}

// checkReceiptIsOfSeason returns how much the proof that --season names has gained since a receipt.
func (c call) checkReceiptIsOfSeason(v rollup.Verifier, receipt rollup.Heading) (*rollup.Counts, error) {
	path := c.String("season")
	season, err := readSeason(v, path)
	if err != nil {
		return nil, err
	}
	if err := season.CheckExtends(receipt); err != nil {
		return nil, fmt.Errorf("%s does not extend the receipt's proof: %w", path, err)
	}
	return &rollup.Counts{
		Players:  season.Players - receipt.Players,
		Admitted: season.Admitted - receipt.Admitted,
		Matches:  season.Matches - receipt.Matches,
		Voids:    season.Voids - receipt.Voids,
		Rulings:  season.Rulings - receipt.Rulings,
		Rounds:   season.Rounds - receipt.Rounds,
	}, nil
}

func describeSince(season string, since *rollup.Counts) string {
	switch {
	case since == nil:
		return "Alone it is only its operator's signed word. --season FILE checks it against the season proof."
	case *since == rollup.Counts{}:
		return fmt.Sprintf("It is of the season proof %s.", season)
	}
	return fmt.Sprintf("It is of an earlier round of %s, which has since had %s.", season, describeCounts(*since))
}

// describeSeasonSetups points out any setup but the game's fair one, which could give a seat a head start.
func describeSeasonSetups(games game.Games, r *rollup.Report) string {
	pinned := fmt.Sprint(len(r.Setups), " pinned, which --json shows")
	g, err := games.Find(r.Game, r.RulesVersion)
	if err != nil || len(r.Setups) > 1 {
		return pinned
	}
	fair, err := g.FairOptions()
	if err != nil {
		return pinned
	}
	fairStart, fairErr := game.StartOf(g, fair)
	start, err := game.StartOf(g, r.Setups[0])
	if fairErr != nil || err != nil || start != fairStart {
		return pinned
	}
	return "only the game's fair one"
}

func (c call) seasonKeys(v rollup.Verifier, h rollup.Heading) ([]usedKey, error) {
	var used []usedKey
	for _, name := range h.Keys {
		origin, err := c.keyOrigin(v.Keys, name.Circuit)
		if err != nil {
			return nil, err
		}
		used = append(used, usedKey{KeyName: name, Origin: origin})
	}
	return used, nil
}

func (c call) describeHeading(w io.Writer, h rollup.Heading, used []usedKey) {
	fmt.Fprintf(w, "  season   %s of %s\n", h.Season, h.Game)
	names := c.playerNames()
	names.listParties(w, h.Context, nil, h.Referee)
	names.listParty(w, "operator", h.Operator)
	if h.Limit > 0 {
		fmt.Fprintf(w, "  limit    %d\n", h.Limit)
	}
	fmt.Fprintf(w, "  has      %s\n", describeCounts(h.Counts))
	for _, key := range used {
		fmt.Fprintf(w, "  keys     %s %s, %s\n", key.Circuit, key.Key.Short(), key.Origin)
	}
}

func describeReceipt(w io.Writer, r *rollup.ReceiptReport) {
	names := playerNames{}
	for _, row := range r.Rows {
		names[row.Key] = printable(row.Name)
		names.listParty(w, "player", row.Key)
		totals := fmt.Sprintf("won %d, drawn %d, lost %d", row.Wins, row.Draws, row.Losses)
		if row.Solo != nil {
			totals = fmt.Sprintf("best score %d", row.Solo.BestScore)
		}
		fmt.Fprintf(w, "           played %d, %s\n", row.Played, totals)
	}
	if r.Match == nil {
		return
	}
	clauses := []string{names.ranking(r.Match.Players, r.Match.Ranking())}
	if r.Match.Ruled {
		clauses = append(clauses, "by the operator's ruling")
	}
	if r.Match.Void {
		clauses = append(clauses, "but the match is void")
	}
	fmt.Fprintf(w, "  match    %s\n  result   %s\n", r.Match.Match, strings.Join(clauses, ", "))
}
