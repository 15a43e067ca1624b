package server

import (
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
	return reference.ReplaceAllStringFunc(text, func(ref string) string { return g[must(strconv.Atoi(ref[1:]))%len(g)] })
}

var oddValues = []string{
	`null`, `true`, `false`, `0`, `1`, `2`, `3`, `-1`, `255`, `16777216`, `9223372036854775807`, `-9223372036854775808`, `1e999`, `0.5`,
	`""`, `"\u0000"`, `"0000-01-01T00:00:00+23:59"`, `"9999-12-31T23:59:59-23:59"`, `[]`, `[null]`, `[{}]`, `[[]]`, `{}`,
	`"` + strings.Repeat("0", 64) + `"`, `"` + strings.Repeat("f", 64) + `"`,
}

// edit changes up to four values of a JSON text, which changes to its bytes would seldom
// leave well formed. Each takes four bytes of edits: two say where, and two say how.
func edit(text string, edits []byte) string {
	for e := range slices.Chunk(edits[:min(16, len(edits)&^3)], 4) {
		values := valuesIn(text)
		if len(values) == 0 {
			break
		}
		at := (int(e[0])<<8 | int(e[1])) % len(values)
		n := int(e[3])
		before := text[:values[at].start]
		value := values[at].in(text)
		after := text[values[at].end:]
		switch e[2] % 5 {
		case 0:
			value = oddValues[n%len(oddValues)]
		case 1:
			value = values[(at+n)%len(values)].in(text)
		case 2:
			value += strings.Repeat(","+value, 1+n%3)
		case 3:
			digit := (1 + n) % len(value)
			value = value[:digit] + string("0123456789abcdef"[e[2]/16]) + value[digit+1:]
		case 4: // drop it, with its name and a comma
			before = before[:strings.LastIndexAny(before, ",[{")+1]
			value = ""
			if trimmed, ok := strings.CutSuffix(before, ","); ok {
				before = trimmed
			} else {
				after = strings.TrimPrefix(after, ",")
			}
		}
		text = before + value + after
	}
	return text
}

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
		if parent, length := in.StackIndex(in.StackDepth()); parent != '{' || length%2 == 0 {
			values = append(values, extent{start, int(in.InputOffset())})
		}
	}
}
