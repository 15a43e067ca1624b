package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/server/backup"
)

func (p *program) check() *urfave.Command {
	return p.command(command{
		name:    "check",
		summary: "read the whole home and name anything damaged, also while serve runs",
		example: "check",
		run:     checkHome,
	})
}

type checkedHome struct {
	Home  string `json:"home"`
	Whole bool   `json:"whole"`
}

func (h checkedHome) describe(w io.Writer) { fmt.Fprintf(w, "Found no damage in %s.\n", h.Home) }

func checkHome(c call) error {
	if _, err := os.Stat(c.home()); err != nil {
		return usage("there is no home to check: %v", err)
	}
	err := c.explainLock(backup.Check(c.home(), c.storeDir()))
	if _, ok := errors.AsType[*heldByServer](err); ok {
		err = c.withSnapshot(func(snapshot string) error {
			return backup.Check(c.home(), snapshot)
		})
	}
	if damage, ok := errors.AsType[backup.Damage](err); ok {
		return c.reportDamage("the home is damaged", damage)
	}
	if err != nil {
		return err
	}
	checked := checkedHome{Home: c.home(), Whole: true}
	return report(c, checked, checked.describe)
}

// reportDamage returns the failure of a damaged home. If there are several faults, it
// first gives a notice of each.
func (c call) reportDamage(verdict string, damage backup.Damage) error {
	f := damagedHome(verdict + ": " + damage.Error())
	for _, fault := range damage {
		reason := damagedHome(printable(fault.Err.Error()))
		f.Files = append(f.Files, badFile{File: fault.Path, failure: reason})
	}
	if len(damage) > 1 {
		for _, file := range f.Files {
			c.notice("%s", file.Message)
		}
		f.Message = verdict + " in " + english.Plural(len(damage), "place", "")
	}
	return f
}

func damagedHome(message string) *failure {
	return &failure{Code: "damaged_home", Message: message, status: statusMachine}
}
