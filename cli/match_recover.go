package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

func restoreMatches(c call) error {
	desk, err := c.desk(false)
	if err != nil {
		return err
	}
	matches, err := desk.Matches()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Args().First(), 0o777); err != nil {
		return usage("cannot %v", err)
	}
	var files []string
	for _, m := range matches {
		path := restoredPath(c.Args().First(), m)
		if err := output(path).write(m); err != nil {
			return err
		}
		files = append(files, path)
		rolledBack, err := desk.IsRolledBack(m)
		if err != nil {
			return err
		}
		if rolledBack {
			c.notice("%s is from a backup or an old copy of this home, so you may have signed more.", path)
		}
	}
	return report(c, map[string][]string{"files": files}, func(w io.Writer) {
		if len(files) == 0 {
			fmt.Fprintf(w, "This home has no match of %s's.\n", c.String("as"))
		}
		for _, file := range files {
			fmt.Fprintln(w, file)
		}
	})
}

// restoredPath names a file in folder that holds nothing beyond m. Play may have gone
// on in a file that was restored before.
func restoredPath(folder string, m *game.Match) string {
	stem := filepath.Join(folder, fmt.Sprintf("%s-%x-%d", m.Setup.Game, m.Setup.Nonce[:6], len(m.Actions)))
	path := stem + ".json"
	for n := 2; output(path).holdsData(); n++ {
		old, err := readFile(path, game.ReadMatch)
		if err == nil && player.Extends(m, old) {
			break
		}
		path = fmt.Sprintf("%s-%d.json", stem, n)
	}
	return path
}

func resumeMatch(c call) error {
	hidden, err := parseAction(c.Args().Tail())
	if err != nil {
		return err
	}
	sent, err := readFile(c.Args().First(), readMatch)
	if err != nil {
		return err
	}
	table, err := c.atDesk(false, sent, func(d player.Desk, m *game.Match) (*player.Table, error) {
		return d.Resume(m, hidden)
	})
	if err != nil {
		return err
	}
	c.notice("This home will now sign whatever follows from %s.", c.Args().First())
	return c.reportTable(table, "", false)
}
