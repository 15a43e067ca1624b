package standings

import (
	"bufio"
	"encoding/csv"
	"iter"
	"strings"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

// maxRowBytes bounds the number of cells in a row, as each takes far more memory than its comma.
const maxRowBytes = 64 << 10

func checkLineLengths(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) >= maxRowBytes {
			return jsonfile.Malformed("line %d is over the limit of %d KiB", number, maxRowBytes>>10)
		}
	}
	return nil
}

// rowsOf yields the line on which each row starts, and its cells without the space around
// them. It skips empty lines. If the separator is a space, only the first one separates.
func rowsOf(text string, separator rune) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		// All rows share one buffer, or the CSV reader would allocate one for each.
		buffer := bufio.NewReader(nil)
		line := 1
		rest := strings.TrimSuffix(text, "\n") + "\n"
		for rest != "" {
			if rest[0] == '\n' {
				line++
				rest = rest[1:]
				continue
			}
			cells, size := firstRow(rest, separator, buffer)
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			if !yield(line, cells) {
				return
			}
			line += strings.Count(rest[:size], "\n")
			rest = rest[size:]
		}
	}
}

// firstRow returns the cells of the row that text starts with, and its size in bytes.
//
// A row whose quotes are not CSV's, such as one with the name Ada "Ace" L, is one line in
// which quotes are plain text. The reader's LazyQuotes would instead let a cell that starts
// with a quote run on over the rows below.
func firstRow(text string, separator rune, buffer *bufio.Reader) (cells []string, size int) {
	line := text[:strings.IndexByte(text, '\n')+1]
	if separator == ' ' {
		return strings.SplitN(strings.TrimSpace(line), " ", 2), len(line)
	}
	if strings.Contains(line, `"`) {
		buffer.Reset(strings.NewReader(text[:min(len(text), maxRowBytes)]))
		reader := csv.NewReader(buffer)
		reader.Comma = separator
		reader.TrimLeadingSpace = separator != '\t'
		quoted, err := reader.Read()
		if end := int(reader.InputOffset()); err == nil && end < maxRowBytes {
			return quoted, end
		}
	}
	return strings.Split(line, string(separator)), len(line)
}
