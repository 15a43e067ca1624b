package storage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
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
	// Each opening starts a log, and then gives its options the next number. That log
	// is deleted only once there is a later one.
	for _, name := range names {
		digits, isOptions := strings.CutPrefix(name, "OPTIONS-")
		number, err := strconv.ParseUint(digits, 10, 64)
		if isOptions && err == nil && number > uint64(newest.Num)+1 {
			return damage("the store is damaged: its newest file *.log is missing")
		}
	}
	if len(logs) == 0 {
		return nil
	}
	// Pebble is strict about every log that it needs but the last.
	return s.checkLog(newest)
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
		if err == nil {
			_, err = io.Copy(io.Discard, next)
		}
		if err != nil {
			return damagedFile(name)
		}
	}
}

// A record in a log starts with a checksum, a length, a byte for its kind, and the log's
// number. A log that was closed ends in an empty record with the next number.
var recordKinds = []byte{5, 6, 9, 10} // whole or the first part, in each of two formats

const (
	closingKind = 5
	// pastOwnKind is beyond the kind of a record that starts at an offset, even after
	// the padding of a block, and not beyond the kind of the record that follows.
	pastOwnKind = 25
)

// checkLog fails if anything was written after the point at which Pebble stops reading.
// The record there cannot then be one that a crash tore.
func (s *Store) checkLog(log wal.LogicalLog) error {
	records := log.OpenForRead()
	defer func() { _ = records.Close() }()
	var stop wal.Offset
	for err := error(nil); err == nil; {
		_, stop, err = records.NextRecord()
	}
	_, path := log.SegmentLocation(0)
	data, err := readFile(s.files, path)
	if err != nil {
		return err
	}
	rest := data[min(int(stop.Physical)+pastOwnKind, len(data)):]
	hasRecord := func(kind byte, number wal.NumWAL) bool {
		return bytes.Contains(rest, binary.LittleEndian.AppendUint32([]byte{kind}, uint32(number)))
	}
	hasWrite := slices.ContainsFunc(recordKinds, func(kind byte) bool { return hasRecord(kind, log.Num) })
	if hasWrite || hasRecord(closingKind, log.Num+1) {
		return damagedFile(path)
	}
	return nil
}
