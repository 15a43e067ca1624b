package standings

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const (
	// byteOrderMark starts each file, because spreadsheets do not read UTF-8 without it.
	byteOrderMark = "\ufeff"
	// formulaStarts are the characters that make a spreadsheet run a cell as a formula.
	formulaStarts = "=+-@＝＋－＠"
	// cellBreaks are the characters, other than a comma, at which a spreadsheet may start a new cell.
	cellBreaks = ";\t\r\n"
)

var columns = []string{"rank", "name", "key", "played", "wins", "draws", "losses", "points"}

func (r Row) cells() []string {
	return []string{
		strconv.Itoa(r.Rank),
		Cell(r.Name),
		r.Key.String(),
		strconv.Itoa(r.Played),
		strconv.Itoa(r.Wins),
		strconv.Itoa(r.Draws),
		strconv.Itoa(r.Losses),
		strconv.FormatFloat(r.Points, 'f', -1, 64),
	}
}

// WriteCSV writes rows under a header, in UTF-8 with a byte order mark.
// Spreadsheets read every name as text.
func WriteCSV(w io.Writer, rows []Row) error {
	table := [][]string{columns}
	for _, r := range rows {
		table = append(table, r.cells())
	}
	return writeTable(w, table)
}

// WriteRatedCSV is [WriteCSV] with a last column for the rating, which is empty for
// those who have not played.
func WriteRatedCSV(w io.Writer, rows []Rated) error {
	header := append(slices.Clone(columns), "rating")
	table := [][]string{header}
	for _, r := range rows {
		rating := ""
		if r.Played > 0 {
			rating = strconv.Itoa(r.Rating)
		}
		table = append(table, append(r.cells(), rating))
	}
	return writeTable(w, table)
}

// WriteRoster writes the names and keys of everyone in a table, for [ReadRoster]. A player who has no
// name is given the start of their key.
func WriteRoster(w io.Writer, rows []Rated) error {
	table := [][]string{{"name", "key"}}
	for _, r := range rows {
		name := r.Name
		if name == "" {
			name = fmt.Sprintf("%.16s", r.Key)
		}
		table = append(table, []string{Cell(name), r.Key.String()})
	}
	return writeTable(w, table)
}

func writeTable(w io.Writer, table [][]string) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(table)
}

// Cell returns text with an apostrophe before anything that a spreadsheet would run
// as a formula. That includes one after a separator, since a spreadsheet that splits
// on semicolons or tabs would start a cell there.
func Cell(text string) string {
	var cell strings.Builder
	atStart := true
	for _, r := range text {
		if atStart && strings.ContainsRune(formulaStarts, r) {
			cell.WriteByte('\'')
		}
		cell.WriteRune(r)
		// Spaces and quotes at the start of a cell do not keep a formula from running.
		stillAtStart := atStart && (r == ' ' || r == '"')
		atStart = stillAtStart || strings.ContainsRune(cellBreaks, r)
	}
	return cell.String()
}
