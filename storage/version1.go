package storage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2/record"
	"github.com/cockroachdb/pebble/v2/vfs/atomicfs"
	"github.com/cockroachdb/pebble/v2/wal"
)

// checkFirstVersion looks for damage in a store of version 1, before it is migrated.
// Its writes have no numbers, so the only evidence is in the shape of Pebble's files.
func (s *Store) checkFirstVersion(names []string) error {
	if err := s.checkManifest(); err != nil {
		return err
	}
	logs, err := wal.Scan(wal.Dir{FS: s.files, Dirname: s.dir})
	if err != nil {
		return err
	}
	var newest wal.LogicalLog
	if len(logs) > 0 {
		newest = logs[len(logs)-1]
	}
	if isLogMissingAfter(newest.Num, names) {
		return damagef("the store is damaged: its newest file *.log is missing")
	}
	if len(logs) == 0 {
		return nil
	}
	// Pebble is strict about every log that it needs but the last.
	return s.checkLog(newest)
}

// isLogMissingAfter reports whether the store once had a later log than its newest. Each opening starts a log,
// and then gives its file of options the next number. That log is deleted only once there is a later one.
func isLogMissingAfter(newest wal.NumWAL, names []string) bool {
	for _, name := range names {
		digits, isOptions := strings.CutPrefix(name, "OPTIONS-")
		number, err := strconv.ParseUint(digits, 10, 64)
		if isOptions && err == nil && number > uint64(newest)+1 {
			return true
		}
	}
	return false
}

// checkManifest fails unless the manifest is a series of whole records.
func (s *Store) checkManifest() error {
	name, err := atomicfs.ReadMarker(s.files, s.dir, "manifest")
	if err != nil {
		return err
	}
	data, err := readFile(s.files, s.files.PathJoin(s.dir, name))
	if err != nil {
		return err
	}
	records := record.NewReader(bytes.NewReader(data), 0)
	for {
		next, err := records.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return damagedFile(name)
		}
		if _, err := io.Copy(io.Discard, next); err != nil {
			return damagedFile(name)
		}
	}
}

// A record in a log starts with a checksum, a length, a byte for its kind, and the log's number. These are the
// kinds that start a write, in each of Pebble's two formats of log.
const (
	recyclableWhole = 5
	recyclableFirst = 6
	walSyncWhole    = 9
	walSyncFirst    = 10
)

// pastOwnKind is a distance from the offset at which a record starts. It is beyond that record's kind, even
// after the padding of a block, and not beyond the kind of the record that follows.
const pastOwnKind = 25

// checkLog fails if anything was written after the point at which Pebble stops reading.
// The record there cannot then be one that a crash tore.
func (s *Store) checkLog(log wal.LogicalLog) error {
	stop := whereReadingStops(log)
	_, path := log.SegmentLocation(0)
	data, err := readFile(s.files, path)
	if err != nil {
		return err
	}
	unread := data[min(stop+pastOwnKind, len(data)):]
	for _, kind := range []byte{recyclableWhole, recyclableFirst, walSyncWhole, walSyncFirst} {
		if hasRecord(unread, kind, log.Num) {
			return damagedFile(path)
		}
	}
	// A log that was closed ends in an empty record with the next log's number.
	if hasRecord(unread, recyclableWhole, log.Num+1) {
		return damagedFile(path)
	}
	return nil
}

// whereReadingStops returns the offset of the first record that Pebble cannot read, or of the log's end.
func whereReadingStops(log wal.LogicalLog) int {
	records := log.OpenForRead()
	defer func() { _ = records.Close() }()
	for {
		if _, offset, err := records.NextRecord(); err != nil {
			return int(offset.Physical)
		}
	}
}

// hasRecord looks anywhere in data for the header of a record of one kind and log.
func hasRecord(data []byte, kind byte, log wal.NumWAL) bool {
	header := binary.LittleEndian.AppendUint32([]byte{kind}, uint32(log))
	return bytes.Contains(data, header)
}
