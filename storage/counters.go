package storage

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strconv"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// counterNames are the files that hold the number of the last acknowledged write.
// They are overwritten in turn, so a crash can tear only one, and one can be lost.
var counterNames = [2]string{"ACKNOWLEDGED-1", "ACKNOWLEDGED-2"}

// counters are those files, open for writing. The zero value has none open.
type counters struct {
	files []vfs.File
	// next is the index of the file to overwrite next.
	next int
	// acknowledged is the number of the last write that is known to be durable.
	acknowledged uint64
}

// counterText is the number and its checksum. It always has the same length, so to overwrite it takes no
// new disk space.
func counterText(number uint64) []byte {
	digits := fmt.Appendf(nil, "%020d", number)
	return fmt.Appendf(nil, "%s %08x\n", digits, crc32.ChecksumIEEE(digits))
}

// parseCounter reports whether a counter's text is whole.
func parseCounter(text []byte) (number uint64, isWhole bool) {
	digits, _, _ := strings.Cut(string(text), " ")
	number, err := strconv.ParseUint(digits, 10, 64)
	return number, err == nil && bytes.Equal(text, counterText(number))
}

// readCounters returns the highest number in a store's counters, and whether either is whole.
func readCounters(files vfs.FS, dir string) (acknowledged uint64, found bool, err error) {
	for _, name := range counterNames {
		text, err := readFile(files, files.PathJoin(dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, false, err
		}
		if number, isWhole := parseCounter(text); isWhole {
			acknowledged = max(acknowledged, number)
			found = true
		}
	}
	return acknowledged, found, nil
}

// writeCounters replaces both counters with new files. That repairs a damaged one, and separates them from
// those of any copy of the store that was made with hard links.
func writeCounters(files vfs.FS, dir string, acknowledged uint64) error {
	for _, name := range counterNames {
		if err := replaceFile(files, files.PathJoin(dir, name), counterText(acknowledged)); err != nil {
			return err
		}
	}
	return syncDir(files, dir)
}

func openCounters(files vfs.FS, dir string, acknowledged uint64) (counters, error) {
	if err := writeCounters(files, dir, acknowledged); err != nil {
		return counters{}, err
	}
	c := counters{acknowledged: acknowledged}
	for _, name := range counterNames {
		f, err := files.OpenReadWrite(files.PathJoin(dir, name), vfs.WriteCategoryUnspecified)
		if err != nil {
			return counters{}, errors.Join(err, c.close())
		}
		c.files = append(c.files, f)
	}
	return c, nil
}

// advance durably records that the writes up to a number are acknowledged.
func (c *counters) advance(acknowledged uint64) error {
	f := c.files[c.next]
	if _, err := f.WriteAt(counterText(acknowledged), 0); err != nil {
		return err
	}
	if err := f.SyncData(); err != nil {
		return err
	}
	c.next = (c.next + 1) % len(c.files)
	c.acknowledged = acknowledged
	return nil
}

func (c *counters) close() error {
	var errs []error
	for _, f := range c.files {
		errs = append(errs, f.Close())
	}
	return errors.Join(errs...)
}
