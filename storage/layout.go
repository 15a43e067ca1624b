package storage

import (
	"fmt"
	"strings"
)

// Keys are text: one of these prefixes, then hex digests joined by slashes.
const (
	versionKey    = "version"
	leafPrefix    = "leaf/"     // key, from, to → a Groth16 proof
	foldPrefix    = "fold/"     // key, leaf key, hash of the spans → a Groth16 proof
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
