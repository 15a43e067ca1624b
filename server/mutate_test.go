package server

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A glossary writes each key, digest, signature and proof as "$" and a number. Every
// process has its own of those, so only then does an input mean the same to a fuzzer's
// workers and to a later run. It also lets one changed digit swap two of them.
type glossary []string

var (
	longHex   = regexp.MustCompile(`[0-9a-f]{32,}`)
	reference = regexp.MustCompile(`\$\d{1,3}`)
)

func (g *glossary) shorten(text string) string {
	return longHex.ReplaceAllStringFunc(text, func(hex string) string {
		if !slices.Contains(*g, hex) {
			*g = append(*g, hex)
		}
		return fmt.Sprint("$", slices.Index(*g, hex))
	})
}

func (g glossary) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(ref string) string {
		number := must(strconv.Atoi(ref[1:]))
		return g[number%len(g)]
	})
}

var oddValues = []string{
	`null`, `true`, `false`, `0`, `1`, `2`, `3`, `-1`, `255`, `16777216`,
	`9223372036854775807`, `-9223372036854775808`, `1e999`, `0.5`,
	`""`, `"\u0000"`, `"0000-01-01T00:00:00+23:59"`, `"9999-12-31T23:59:59-23:59"`,
	`[]`, `[null]`, `[{}]`, `[[]]`, `{}`,
	`"` + strings.Repeat("0", 64) + `"`, `"` + strings.Repeat("f", 64) + `"`,
}

const (
	maxEdits = 4
	// bytesPerEdit are two that say where, one that says which kind of edit, and one for its argument.
	bytesPerEdit = 4
)

// The kinds of edit.
const (
	putOddValue = iota
	putOtherValue
	repeatValue
	changeDigit
	dropValue
	editKinds
)

// edit changes a few values of a JSON text. Changes to its bytes would seldom leave it well formed.
func edit(text string, edits []byte) string {
	count := min(maxEdits, len(edits)/bytesPerEdit)
	for e := range slices.Chunk(edits[:count*bytesPerEdit], bytesPerEdit) {
		text = editOnce(text, int(binary.BigEndian.Uint16(e)), int(e[2]), int(e[3]))
	}
	return text
}

func editOnce(text string, where, how, n int) string {
	values := valuesIn(text)
	if len(values) == 0 {
		return text
	}
	at := where % len(values)
	before := text[:values[at].start]
	value := values[at].in(text)
	after := text[values[at].end:]
	switch how % editKinds {
	case putOddValue:
		value = oddValues[n%len(oddValues)]
	case putOtherValue:
		value = values[(at+n)%len(values)].in(text)
	case repeatValue:
		value += strings.Repeat(","+value, 1+n%3)
	case changeDigit:
		digit := (1 + n) % len(value)
		value = fmt.Sprintf("%s%x%s", value[:digit], how/16, value[digit+1:])
	case dropValue:
		// Its name and one comma go with it.
		before = before[:strings.LastIndexAny(before, ",[{")+1]
		if trimmed, ok := strings.CutSuffix(before, ","); ok {
			return trimmed + after
		}
		return before + strings.TrimPrefix(after, ",")
	}
	return before + value + after
}

// An extent is where a value lies in a text.
type extent struct{ start, end int }

func (e extent) in(text string) string { return text[e.start:e.end] }

// valuesIn finds the values at every depth, as far as text is JSON.
func valuesIn(text string) (values []extent) {
	in := jsontext.NewDecoder(strings.NewReader(text))
	var starts []int
	for {
		start := len(text) - len(strings.TrimLeft(text[in.InputOffset():], " \t\r\n,:"))
		token, err := in.ReadToken()
		if err != nil {
			return values
		}
		switch token.Kind() {
		case '{', '[':
			starts = append(starts, start)
			continue
		case '}', ']':
			start = starts[len(starts)-1]
			starts = starts[:len(starts)-1]
		}
		parent, length := in.StackIndex(in.StackDepth())
		if isName := parent == '{' && length%2 == 1; !isName {
			values = append(values, extent{start, int(in.InputOffset())})
		}
	}
}
