package standings

import (
	"encoding/csv"
	"fmt"
	"io"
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

// Columns returns the headings of a table that is ranked by this method, as they are in JSON and CSV.
func (m Method) Columns() []string {
	columns := []string{"rank", "name", "key", "played"}
	if m == ByBestScore {
		return append(columns, "best_score")
	}
	columns = append(columns, "wins", "draws", "losses", "points")
	if m == ByRating {
		return append(columns, "rating")
	}
	return columns
}

// Text returns the row's value in one of [Method.Columns]. The rank, the rating and the best score are "" for a
// player who has not played.
func (r Rated) Text(column string) string {
	switch column {
	case "name":
		return r.Name
	case "key":
		return r.Key.String()
	case "played":
		return strconv.Itoa(r.Played)
	case "wins":
		return strconv.Itoa(r.Wins)
	case "draws":
		return strconv.Itoa(r.Draws)
	case "losses":
		return strconv.Itoa(r.Losses)
	case "points":
		return strconv.FormatFloat(r.Points, 'f', -1, 64)
	}
	switch {
	case r.Played == 0:
		return ""
	case column == "rank":
		return strconv.Itoa(r.Rank)
	case column == "rating":
		return strconv.Itoa(r.Rating)
	case column == "best_score" && r.BestScore != nil:
		return strconv.Itoa(*r.BestScore)
	}
	return ""
}

// WriteCSV writes a table under the method's headings, in UTF-8 with a byte order mark.
// Spreadsheets read every name as text.
func (m Method) WriteCSV(w io.Writer, rows []Rated) error {
	columns := m.Columns()
	table := [][]string{columns}
	for _, row := range rows {
		row.Name = Cell(row.Name)
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = row.Text(column)
		}
		table = append(table, cells)
	}
	return writeTable(w, table)
}

// WriteCSV is [Method.WriteCSV] for the rows of [Tally].
func WriteCSV(w io.Writer, rows []Row) error { return ByPoints.WriteCSV(w, withoutRatings(rows)) }

// WriteRatedCSV is [Method.WriteCSV] for the rows of [Ratings.Rank].
func WriteRatedCSV(w io.Writer, rows []Rated) error { return ByRating.WriteCSV(w, rows) }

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
