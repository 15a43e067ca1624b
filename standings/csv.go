package standings

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
)

var columns = []string{"rank", "name", "key", "played", "wins", "draws", "losses", "points"}

func (r Row) cells() []string {
	return []string{
		strconv.Itoa(r.Rank), Cell(r.Name), r.Key.String(), strconv.Itoa(r.Played), strconv.Itoa(r.Wins),
		strconv.Itoa(r.Draws), strconv.Itoa(r.Losses), strconv.FormatFloat(r.Points, 'f', -1, 64),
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
	table := [][]string{append(slices.Clip(columns), "rating")}
	for _, r := range rows {
		rating := ""
		if r.Played > 0 {
			rating = strconv.Itoa(r.Rating)
		}
		table = append(table, append(r.cells(), rating))
	}
	return writeTable(w, table)
}

// writeTable starts with a byte order mark, without which spreadsheets do not read UTF-8.
func writeTable(w io.Writer, table [][]string) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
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
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			cell.WriteByte('\'')
		}
		cell.WriteRune(r)
		atStart = strings.ContainsRune(";\t\r\n", r) || atStart && (r == ' ' || r == '"')
	}
	return cell.String()
}
