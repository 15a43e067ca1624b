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

const damagedHome = "damaged_home"

func (p *program) check() *urfave.Command {
	return p.command(command{
		name: "check", summary: "read the whole home and name anything damaged, also while serve runs",
		example: "check", run: checkHome,
	})
}

func checkHome(c call) error {
	if _, err := os.Stat(c.home()); err != nil {
		return usage("there is no home to check: %v", err)
	}
	err := c.explainLock(backup.Check(c.home(), c.storeDir()))
	if _, ok := errors.AsType[*heldByServer](err); ok {
		err = c.withSnapshot(func(snapshot string) error { return backup.Check(c.home(), snapshot) })
	}
	if damage, ok := errors.AsType[backup.Damage](err); ok {
		return c.reportDamage("the home is damaged", damage)
	}
	if err != nil {
		return err
	}
	result := struct {
		Home  string `json:"home"`
		Whole bool   `json:"whole"`
	}{c.home(), true}
	return report(c, result, func(w io.Writer) { fmt.Fprintf(w, "Found no damage in %s.\n", c.home()) })
}

// reportDamage returns the failure of a damaged home. If there are several faults, it
// first gives a notice of each.
func (c call) reportDamage(verdict string, damage backup.Damage) error {
	f := &failure{Code: damagedHome, Message: verdict + ": " + damage.Error(), status: statusMachine}
	for _, fault := range damage {
		reason := &failure{Code: damagedHome, Message: printable(fault.Err.Error()), status: statusMachine}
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
