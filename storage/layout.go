package storage

import (
	"fmt"
	"strings"
)

// Keys are text. A Groth16 proof is kept under the ID of its statement, which starts with the name of its role,
// so no role may have one of the names below. Other keys are one of these prefixes, then hex digests joined
// by slashes.
const (
	versionKey    = "version"
	matchPrefix   = "match/"    // match, its latest state → the match file
	proofPrefix   = "proof/"    // ID → the proof file
	recordPrefix  = "record/"   // ID → a Record
	byMatchPrefix = "by-match/" // match, ID → nothing
	prunedPrefix  = "pruned/"   // match → 1, if it has had no proof since it was pruned
	tablePrefix   = "table/"    // a table's name, its own key → a row
	writePrefix   = "write/"    // the number of the latest write → nothing
)

// The format's version only ever rises, with a migration from each earlier one.
const (
	firstVersion   = "1"
	currentVersion = "2" // numbers its writes
)

// makeKey joins a prefix and its digests.
func makeKey(prefix string, digests ...fmt.Stringer) string {
	parts := make([]string, len(digests))
	for i, digest := range digests {
		parts[i] = digest.String()
	}
	return prefix + strings.Join(parts, "/")
}

// splitKey returns the first digest after a key's prefix, and the rest of the key.
func splitKey(prefix, key string) (first, rest string) {
	first, rest, _ = strings.Cut(strings.TrimPrefix(key, prefix), "/")
	return first, rest
}

// pastPrefix returns a key that sorts after all that start with prefix, as no text has the byte 0xff.
func pastPrefix(prefix string) []byte { return []byte(prefix + "\xff") }
