package player

import (
	"context"
	"fmt"
	"io"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A live match is recorded at every event. To keep that from costing more as the match grows,
// the actions that the relay has confirmed move out of the record into pages, which never change.
// A page is written before the record that counts it, so a crash between the two loses nothing.

// pageActions is the number of actions in a page. It is part of the stored format.
const pageActions = 16

var pageFormat = jsonfile.Format{Name: "turnfold-journal-page", Version: 1, MaxBytes: MaxEntryBytes}

type page struct {
	jsonfile.Header
	Actions []action.Signed `json:"actions"`
}

func decodePage(r io.Reader) (*page, error) { return jsonfile.Read[page](r, pageFormat) }

// readPages returns the first so many actions of a record. It appends to the known ones, which
// must be those of whole pages.
func (p Player) readPages(ctx context.Context, record string, known []action.Signed, count int) (
	[]action.Signed, error,
) {
	actions := known
	for len(actions) < count {
		name := pageName(record, len(actions))
		read, err := readEntry(ctx, p.Journal, name, decodePage)
		if err != nil {
			return nil, err
		}
		if read == nil || len(read.Actions) != pageActions {
			return nil, fmt.Errorf("the record %s is damaged: its page %s is missing or cut short",
				p.Journal.Describe(record), p.Journal.Describe(name))
		}
		actions = append(actions, read.Actions...)
	}
	return actions[:count], nil
}

// writePages stores each new page that a record's confirmed actions fill.
func (p Player) writePages(ctx context.Context, name string, r *record) error {
	for r.Live.Paged+pageActions <= r.Live.Confirmed {
		start := r.Live.Paged
		text, err := jsonfile.Marshal(page{Header: pageFormat.Header(), Actions: r.Match.Actions[start:][:pageActions]})
		if err != nil {
			return err
		}
		if err := p.Journal.Write(ctx, pageName(name, start), text); err != nil {
			return err
		}
		r.Live.Paged += pageActions
	}
	return nil
}
