package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/server/backup"
)

func (p *program) backup() *urfave.Command {
	return p.command(command{
		name:    "backup",
		summary: "check the whole home and copy it to one file, also while serve runs",
		example: "backup -o league.zip",
		flags:   []urfave.Flag{outputFlag("write to `FILE`, which holds secret keys and tokens")},
		run:     backUp,
	})
}

func backUp(c call) error {
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	if _, err := os.Stat(c.home()); err != nil {
		return usage("there is no home to back up: %v", err)
	}
	var size backup.Size
	err = c.withSnapshot(func(snapshot string) error {
		size, err = backup.WriteFile(string(out), c.home(), snapshot)
		return err
	})
	if damage, ok := errors.AsType[backup.Damage](err); ok {
		return c.reportDamage("no backup was written, as the home is damaged", damage)
	}
	if err != nil {
		return err
	}
	return report(c, size, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote %s to %s. It holds secrets, so keep it private.\n", describeSize(size), out)
	})
}

func describeSize(s backup.Size) string {
	return fmt.Sprintf("%s (%s)", english.Plural(s.Files, "file", ""), humanize.Bytes(uint64(s.Bytes)))
}

func (p *program) restore() *urfave.Command {
	return p.command(command{
		name:    "restore",
		summary: "check a backup, and make a new home from it",
		args:    []string{"FILE"},
		example: "restore league.zip --home /srv/league",
		run:     restore,
	})
}

func restore(c call) error {
	size, err := backup.Restore(c.Args().First(), c.home())
	switch {
	case errors.Is(err, backup.ErrOccupied):
		message := err.Error() + "; name a new one with --home"
		return &failure{Code: "home_not_empty", Message: message, status: statusUsage}
	case errors.Is(err, jsonfile.ErrMalformed):
		return about(c.Args().First(), err)
	case err != nil:
		return err
	}
	return report(c, size, func(w io.Writer) {
		fmt.Fprintf(w, "Restored %s to %s.\n", describeSize(size), c.home())
	})
}
