package rollup_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/circuittest"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/rules/arena"
)

// The files in testdata are of a real season of Arena, and every later release must accept them. Red beat blue, and
// blue beat green, in first.json. Green then beat red, and in season.json the first win is void.

func sample(name string) []byte { return circuittest.Must(os.ReadFile("testdata/" + name)) }

func read[File any](name string, decode func(io.Reader) (File, error)) File {
	return circuittest.Must(decode(bytes.NewReader(sample(name))))
}

func sampleVerifier() rollup.Verifier {
	return rollup.Verifier{Games: game.Games{arena.Game}, Keys: read("keys.json", keys.ReadVerifier)}
}

func TestTheSampleSeason(t *testing.T) {
	v := sampleVerifier()
	latest := circuittest.Must(v.Verify(read("season.json", rollup.ReadProof)))
	if want := (rollup.Counts{Players: 3, Admitted: 1, Matches: 3, Voids: 1, Rounds: 3}); latest.Counts != want {
		t.Errorf("got %+v", latest.Counts)
	}
	var names []string
	for _, row := range latest.Standings {
		names = append(names, row.Name)
	}
	if !slices.Equal(names, []string{"blue", "green", "red"}) || latest.Counted != 2 {
		t.Errorf("got %+v", latest.Standings)
	}

	first := circuittest.Must(v.Verify(read("first.json", rollup.ReadProof)))
	if latest.CheckExtends(first.Heading) != nil || first.CheckExtends(latest.Heading) == nil {
		t.Error("the rounds are out of order")
	}
	receipt := circuittest.Must(v.VerifyReceipt(read("receipt.json", rollup.ReadReceipt)))
	if receipt.State != latest.State || !receipt.Match.Void || receipt.Rows[*receipt.Match.Winner].Name != "red" {
		t.Errorf("got %+v", receipt)
	}
}

func TestASeasonProofRestsOnItsOwnKeys(t *testing.T) {
	v := sampleVerifier()
	for name, c := range map[string]struct {
		alter func(p *rollup.Proof)
		want  error
	}{
		"an earlier proof": {
			func(p *rollup.Proof) { p.Proofs = read("first.json", rollup.ReadProof).Proofs }, aggregator.ErrInvalid,
		},
		"an earlier signature": {
			func(p *rollup.Proof) { p.Signature = read("first.json", rollup.ReadProof).Signature },
			aggregator.ErrInvalid,
		},
		"no proof":           {func(p *rollup.Proof) { p.Proofs = nil }, aggregator.ErrInvalid},
		"another win":        {func(p *rollup.Proof) { p.Claim.Players[0].Wins++ }, aggregator.ErrInvalid},
		"no leaves":          {func(p *rollup.Proof) { p.Keys.Leaves = nil }, aggregator.ErrInvalid},
		"a step as a leaf":   {func(p *rollup.Proof) { p.Keys.Leaves[0] = p.Keys.Step }, aggregator.ErrInvalid},
		"a season as a fold": {func(p *rollup.Proof) { p.Keys.Folds[0] = p.Keys.Season }, aggregator.ErrInvalid},
		"a join as a season": {func(p *rollup.Proof) { p.Keys.Season = p.Keys.Join }, aggregator.ErrInvalid},
		"another step key":   {func(p *rollup.Proof) { p.Keys.Step.Key[0] ^= 1 }, keys.ErrMismatch},
		"another season key": {func(p *rollup.Proof) { p.Keys.Season.Key[0] ^= 1 }, keys.ErrMismatch},
		"another lift key":   {func(p *rollup.Proof) { p.Keys.Lift.Key[0] ^= 1 }, keys.ErrMismatch},
	} {
		p := read("season.json", rollup.ReadProof)
		c.alter(p)
		if _, err := v.Verify(p); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// lastOfValue matches the last digit or letter of each number and each text in a file.
var lastOfValue = regexp.MustCompile(`(?m)\w"?,?$`)

func TestNoValueOfAReceiptCanChange(t *testing.T) {
	circuittest.SkipIfShort(t)
	v := sampleVerifier()
	honest := sample("receipt.json")
	for _, found := range lastOfValue.FindAllIndex(honest, -1) {
		altered := slices.Clone(honest)
		altered[found[0]] ^= 1
		receipt, err := rollup.ReadReceipt(bytes.NewReader(altered))
		if err == nil {
			_, err = v.VerifyReceipt(receipt)
		}
		if err == nil {
			t.Errorf("this changes nothing: %s", altered[max(0, found[0]-80):found[1]])
		}
	}
}

func FuzzReceipt(f *testing.F) {
	v := sampleVerifier()
	honest := circuittest.Must(v.VerifyReceipt(read("receipt.json", rollup.ReadReceipt)))
	f.Add(sample("receipt.json"))
	f.Fuzz(func(t *testing.T, text []byte) {
		receipt, err := rollup.ReadReceipt(bytes.NewReader(text))
		if err != nil {
			return
		}
		if shown, err := v.VerifyReceipt(receipt); err == nil && shown.State != honest.State {
			t.Error("it shows another state")
		}
	})
}

// BenchmarkVerifySample reads the keys afresh each time, as the command does.
// For a large season, add the time of BenchmarkTableOf100.
func BenchmarkVerifySample(b *testing.B) {
	for b.Loop() {
		circuittest.Must(sampleVerifier().Verify(read("season.json", rollup.ReadProof)))
	}
}
