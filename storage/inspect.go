package storage

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/vfs/atomicfs"

	"github.com/turnfold/turnfold/internal/parallel"
)

// An inspection is what a whole store was found to hold. A new store's is zero.
type inspection struct {
	version   string
	lastWrite uint64
}

// inspect checks that the store is whole and of a known version, and changes no file.
// It leaves s.db open for reading, unless the store is yet to be made.
func (s *Store) inspect(settings pebble.Options) (found inspection, err error) {
	// Pebble refuses a later format of its own too, but with no error to tell it by.
	marker, _ := atomicfs.ReadMarker(s.files, s.dir, "format-version")
	if format, err := strconv.ParseUint(marker, 10, 64); err == nil && format > uint64(pebble.FormatNewest) {
		return found, fmt.Errorf("%w: Pebble's version %d", ErrVersion, format)
	}
	names, err := s.files.List(s.dir)
	if err != nil {
		return found, err
	}
	acknowledged, hasCounter, err := readCounters(s.files, s.dir)
	if err != nil {
		return found, err
	}

	settings.ReadOnly = true
	settings.DisableConsistencyCheck = true // checkTables does more, with a shorter error
	s.db, err = pebble.Open(s.dir, &settings)
	switch {
	case errors.Is(err, pebble.ErrDBDoesNotExist):
		if acknowledged > 0 || hasExtension(names, ".log") || hasExtension(names, ".sst") {
			return found, damage("the store is damaged: its file marker.manifest.* is missing")
		}
		return found, nil
	case errors.Is(err, pebble.ErrDBNotPristine):
		return found, damage("the store is damaged: its file marker.format-version.* is missing")
	case err != nil:
		return found, describeOpenFailure(err)
	}
	if err := s.checkTables(settings); err != nil {
		return found, err
	}

	version, err := s.get(versionKey)
	found.version = string(version)
	switch {
	case err != nil:
		return found, err
	case version == nil && hasExtension(names, ".sst"):
		return found, damage("the store is damaged: its manifest has lost track of its tables")
	case version != nil && found.version != firstVersion && found.version != formatVersion:
		return found, fmt.Errorf("%w: version %.20q, not %s", ErrVersion, version, formatVersion)
	case !hasCounter && found.version == formatVersion:
		return found, damagef("the store's files %s and %s are damaged or missing", counterNames[0], counterNames[1])
	case !hasCounter:
		if err := s.checkFirstVersion(names); err != nil {
			return found, err
		}
	}
	found.lastWrite, err = s.checkWrites(found.version, acknowledged)
	return found, err
}

func hasExtension(names []string, extension string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return filepath.Ext(name) == extension })
}

// checkTables reads every block of every table, which Pebble would check only on use.
func (s *Store) checkTables(settings pebble.Options) error {
	levels, err := s.db.SSTables()
	if err != nil {
		return damagef("the store is damaged: a table is missing, or its manifest has changed (%v)", err)
	}
	settings.EnsureDefaults()
	tables := slices.Concat(levels...)
	bad := make([]string, len(tables))
	err = parallel.Each(len(tables), func(i int) error {
		name := tables[i].BackingSSTNum.String() + ".sst"
		err := s.checkTable(name, tables[i].Size, settings.MakeReaderOptions())
		if isMachineFault(err) {
			return err
		}
		if err != nil {
			bad[i] = name
		}
		return nil
	})
	bad = slices.DeleteFunc(bad, func(name string) bool { return name == "" })
	switch {
	case err != nil || len(bad) == 0:
		return err
	case len(bad) == 1:
		return damagedFile(bad[0])
	}
	return damagef("the store's files %s are damaged", strings.Join(bad, ", "))
}

func (s *Store) checkTable(name string, size uint64, opts sstable.ReaderOptions) error {
	f, err := s.files.Open(s.files.PathJoin(s.dir, name))
	if err != nil {
		return err
	}
	readable, err := sstable.NewSimpleReadable(f)
	if err != nil {
		return errors.Join(err, f.Close())
	}
	if uint64(readable.Size()) != size {
		return errors.Join(damagedFile(name), readable.Close())
	}
	table, err := sstable.NewReader(context.Background(), readable, opts)
	if err != nil {
		return errors.Join(err, readable.Close())
	}
	return errors.Join(table.ValidateBlockChecksums(), table.Close())
}
