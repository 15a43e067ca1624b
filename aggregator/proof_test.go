package aggregator_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

func TestAFileHasTheFirstVersionThatCanHoldIt(t *testing.T) {
	const latest = 3
	field := func(version int) []byte { return fmt.Appendf(nil, `"version": %d`, version) }
	flat := readSample(flatGameSample)
	span := readSample(flatGameSample)
	span.Claim.Levels[0] = aggregator.LevelSpan
	for name, c := range map[string]struct {
		proof   *aggregator.Proof
		version int
	}{
		"a fold":           {proof: flat, version: 1},
		"a fold of a span": {proof: span, version: 2},
		"a join":           {proof: readSample(mergedGameSample), version: 2},
	} {
		file := must(c.proof.Marshal())
		for version := range latest + 2 {
			// The header comes before any game's version.
			relabelled := bytes.Replace(file, field(c.version), field(version), 1)
			_, err := aggregator.ReadProof(bytes.NewReader(relabelled))
			isReadable := c.version <= version && version <= latest
			if isReadable && err != nil || !isReadable && !errors.Is(err, jsonfile.ErrMalformed) {
				t.Errorf("%s in a file of version %d gives %v", name, version, err)
			}
		}
	}
}

func TestEveryValueInAMergedFileIsBound(t *testing.T) {
	skipIfShort(t)
	checkEveryValueIsBound(t, sampleVerifier(), must(os.ReadFile(depthThreeSample)))
}

// An empty list is written back as it was read, so it would give one proof two files.
func TestAMergedFileHasNoEmptyListOfSpans(t *testing.T) {
	for name, forge := range map[string]func(mergedFile){
		"beside the join": func(f mergedFile) { f.Statements[0].Spans = []aggregator.Span{} },
		"in a list":       func(f mergedFile) { f.Tree[joinOfAll].Spans = []aggregator.Span{} },
	} {
		if err := verifyForgery(forge); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
