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
func (s *Store) inspect(settings pebble.Options) (inspection, error) {
	if err := s.checkPebbleFormat(); err != nil {
		return inspection{}, err
	}
	names, err := s.files.List(s.dir)
	if err != nil {
		return inspection{}, err
	}
	acknowledged, hasCounter, err := readCounters(s.files, s.dir)
	if err != nil {
		return inspection{}, err
	}

	settings.ReadOnly = true
	settings.DisableConsistencyCheck = true // checkSSTables does more, with a shorter error.
	s.db, err = pebble.Open(s.dir, &settings)
	if errors.Is(err, pebble.ErrDBDoesNotExist) {
		return inspection{}, checkNeverWritten(names, acknowledged)
	}
	if errors.Is(err, pebble.ErrDBNotPristine) {
		return inspection{}, damagef("the store is damaged: its file marker.format-version.* is missing")
	}
	if err != nil {
		return inspection{}, describeOpenFailure(err)
	}

	if err := s.checkSSTables(settings); err != nil {
		return inspection{}, err
	}
	version, err := s.readVersion(names)
	if err != nil {
		return inspection{}, err
	}
	if !hasCounter {
		if err := s.checkWithoutCounters(version, names); err != nil {
			return inspection{}, err
		}
	}
	lastWrite, err := s.checkWrites(version, acknowledged)
	if err != nil {
		return inspection{}, err
	}
	return inspection{version: version, lastWrite: lastWrite}, nil
}

// checkPebbleFormat refuses the files of a later Pebble. So would Pebble, but with no error to tell it by.
func (s *Store) checkPebbleFormat() error {
	// A marker that is missing or unreadable is left for Pebble to report.
	marker, _ := atomicfs.ReadMarker(s.files, s.dir, "format-version")
	format, err := strconv.ParseUint(marker, 10, 64)
	if err == nil && format > uint64(pebble.FormatNewest) {
		return fmt.Errorf("%w: Pebble's version %d", ErrVersion, format)
	}
	return nil
}

// checkNeverWritten looks for signs of earlier writes in a folder that Pebble takes for a new store.
func checkNeverWritten(names []string, acknowledged uint64) error {
	if acknowledged > 0 || hasExtension(names, ".log") || hasExtension(names, ".sst") {
		return damagef("the store is damaged: its file marker.manifest.* is missing")
	}
	return nil
}

// readVersion returns a version that this release knows, or "" if the store has had no write yet.
func (s *Store) readVersion(names []string) (string, error) {
	value, err := s.get(versionKey)
	if err != nil {
		return "", err
	}
	if value == nil {
		// The version is the first write, so any table that was ever made would have it.
		if hasExtension(names, ".sst") {
			return "", damagef("the store is damaged: its manifest has lost track of its tables")
		}
		return "", nil
	}
	version := string(value)
	if version != firstVersion && version != currentVersion {
		return "", fmt.Errorf("%w: version %.20q, not %s", ErrVersion, version, currentVersion)
	}
	return version, nil
}

// checkWithoutCounters checks a store that has no whole counter, which only one from before them may lack.
func (s *Store) checkWithoutCounters(version string, names []string) error {
	if version == currentVersion {
		return damagef("the store's files %s and %s are damaged or missing", counterNames[0], counterNames[1])
	}
	return s.checkFirstVersion(names)
}

func hasExtension(names []string, extension string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return filepath.Ext(name) == extension })
}

// checkSSTables reads every block of each of Pebble's tables, which Pebble would check only on use.
func (s *Store) checkSSTables(settings pebble.Options) error {
	levels, err := s.db.SSTables()
	if err != nil {
		return damagef("the store is damaged: a table is missing, or its manifest has changed (%v)", err)
	}
	settings.EnsureDefaults()
	tables := slices.Concat(levels...)
	damagedNames := make([]string, len(tables))
	err = parallel.Each(len(tables), func(i int) error {
		name := tables[i].BackingSSTNum.String() + ".sst"
		err := s.checkSSTable(name, tables[i].Size, settings.MakeReaderOptions())
		if isMachineFault(err) {
			return err
		}
		if err != nil {
			damagedNames[i] = name
		}
		return nil
	})
	if err != nil {
		return err
	}
	damagedNames = slices.DeleteFunc(damagedNames, func(name string) bool { return name == "" })
	switch len(damagedNames) {
	case 0:
		return nil
	case 1:
		return damagedFile(damagedNames[0])
	}
	return damagef("the store's files %s are damaged", strings.Join(damagedNames, ", "))
}

func (s *Store) checkSSTable(name string, size uint64, opts sstable.ReaderOptions) error {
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
	err = table.ValidateBlockChecksums()
	return errors.Join(err, table.Close())
}
