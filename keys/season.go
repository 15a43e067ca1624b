package keys

import "regexp"

// seasonCircuitName matches the name of the season circuit or of a game's step, such as "season/1" or "arena/1/step".
var seasonCircuitName = regexp.MustCompile(`^season/[^/]+$|^[^/]+/\d+/step$`)

// IsForSeasons reports whether only a season proof needs the keys. It goes by the circuit's name.
func (e Entry) IsForSeasons() bool { return seasonCircuitName.MatchString(e.Circuit) }

// isForFlatProofs reports whether a prover who neither merges nor keeps a season may need the keys.
func (e Entry) isForFlatProofs() bool { return !e.IsForMerging() && !e.IsForSeasons() }
