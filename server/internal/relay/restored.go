package relay

import (
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/storage"
)

// A backup lacks whatever was played after it was made. A client that knows of more stops, since to it the relay has
// taken events back. So a table from a backup goes on if its players will, and is cancelled if one does not.

// Restoring returns the writes that mark a store's open tables as being from a backup.
func Restoring(store *storage.Store) ([]storage.Write, error) {
	var writes []storage.Write
	for entry, err := range openRows.Scan(store, "", "") {
		if err != nil {
			return nil, err
		}
		writes = append(writes, restoredRows.Put(entry.Suffix, true))
	}
	return writes, nil
}

// cancelIfRestoredEarly closes a table from a backup that has not begun. Its player may have seen the referee's half
// of a seed since, and must not now choose the other half.
func (d *draft) cancelIfRestoredEarly() error {
	if !d.isRestored || d.HasBegun() {
		return nil
	}
	return d.cancelRestored()
}

func (d *draft) cancelRestored() error {
	return d.close(wire.Closing{Stage: wire.Cancelled, Reason: "the server was restored from a backup in mid-match"})
}
