package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

func printJSON[T any](w io.Writer, result T) error {
	text, err := jsonfile.Marshal(result)
	if err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

// report prints a command's result: as JSON, or through describe for a person.
func report[T any](c call, result T, describe func(io.Writer)) error {
	if c.json {
		return printJSON(c.stdout, result)
	}
	describe(c.stdout)
	return nil
}

// notice prints a line that is no part of the result, and so goes to standard error.
func (p *program) notice(format string, args ...any) { fmt.Fprintf(p.stderr, format+"\n", args...) }

// printTable aligns cells, whose text may come from a file or a server.
func printTable(w io.Writer, rows [][]string) {
	const gap = 2
	table := tabwriter.NewWriter(w, 0, 0, gap, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // As with any other print, there is nobody to tell of a failure.
}

// printable keeps text from a file on one line, and from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// bySeat returns scores or places as in "3 0 1".
func bySeat(numbers []int) string { return strings.Trim(fmt.Sprint(numbers), "[]") }

// indent puts two spaces before each line, and ends the last.
func indent(lines string) string {
	lines = strings.TrimSuffix(lines, "\n")
	return "  " + strings.ReplaceAll(lines, "\n", "\n  ") + "\n"
}
