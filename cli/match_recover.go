package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

type restoredMatches struct {
	Files []string `json:"files"`
}

func restoreMatches(c call) error {
	me, _, err := c.openPlayer(mustExist)
	if err != nil {
		return err
	}
	matches, err := me.Matches(c.Context.Context)
	if err != nil {
		return err
	}
	folder := c.Args().First()
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return usage("cannot %v", err)
	}
	var restored restoredMatches
	for _, recorded := range matches {
		path := restoredPath(folder, recorded.Match)
		if err := output(path).write(recorded.Match); err != nil {
			return err
		}
		restored.Files = append(restored.Files, path)
		if recorded.RolledBack {
			c.notice("%s is from a backup or an old copy of this home, so you may have signed more.", path)
		}
	}
	return report(c, restored, func(w io.Writer) {
		if len(restored.Files) == 0 {
			fmt.Fprintf(w, "This home has no match of %s's.\n", c.String("as"))
		}
		for _, path := range restored.Files {
			fmt.Fprintln(w, path)
		}
	})
}

// restoredPath names a file in folder that holds nothing beyond m. Play may have gone
// on in a file that was restored before.
func restoredPath(folder string, m *game.Match) string {
	const nonceBytes = 6
	name := fmt.Sprintf("%s-%x-%d", m.Setup.Game, m.Setup.Nonce[:nonceBytes], len(m.Actions))
	stem := filepath.Join(folder, name)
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
	path := c.Args().First()
	sent, err := readFile(path, readMatch)
	if err != nil {
		return err
	}
	hidden, err := c.parseActionIn(sent)
	if err != nil {
		return err
	}
	me, _, err := c.openPlayer(mustExist)
	if err != nil {
		return err
	}
	view, err := me.Resume(c.Context.Context, sent, hidden)
	if err != nil {
		return about(path, err)
	}
	c.notice("This home will now sign whatever follows from %s.", path)
	return c.reportStatus(view, briefly)
}
