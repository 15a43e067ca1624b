package aggregator_test

import (
	"bytes"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/wolf"
)

func verifyFile(v aggregator.Verifier, file []byte) error {
	proof, err := aggregator.ReadProof(bytes.NewReader(file))
	if err != nil {
		return err
	}
	return v.Verify(proof)
}

// alter returns another JSON value that could stand in the place of this one.
func alter(value string) string {
	switch value {
	case "true":
		return "false"
	case "false":
		return "true"
	case "null":
		return `"` + strings.Repeat("1", 64) + `"`
	case `""`:
		return `"x"`
	}
	// The last character of a number or a string is made another hex digit.
	last := len(strings.TrimSuffix(value, `"`)) - 1
	digit := "1"
	if value[last] == '1' {
		digit = "0"
	}
	return value[:last] + digit + value[last+1:]
}

func TestEveryValueInTheFileIsBound(t *testing.T) {
	checkEveryValueIsBound(t, verifier, must(proofOf(sevenActions(), wholeGame).Marshal()))
}

func checkEveryValueIsBound(t *testing.T, v aggregator.Verifier, file []byte) {
	valueEndingALine := regexp.MustCompile(`(?m)("[^"]*"|\d+|true|false|null),?$`)
	values := valueEndingALine.FindAllSubmatchIndex(file, -1)
	for _, at := range values {
		start := at[2]
		end := at[3]
		altered := alter(string(file[start:end]))
		if verifyFile(v, slices.Concat(file[:start], []byte(altered), file[end:])) == nil {
			lineStart := bytes.LastIndexByte(file[:start], '\n') + 1
			t.Errorf("%s can be made %s", file[lineStart:end], altered)
		}
	}
	if err := verifyFile(v, file); err != nil || len(values) < 60 {
		t.Errorf("the file has %d values: %v", len(values), err)
	}
}

func repeatEvidence(p *aggregator.Proof, times int) {
	p.Statements = slices.Repeat(p.Statements, times)
	p.Proofs = slices.Repeat(p.Proofs, times)
}

// A forger keeps the claim consistent with itself, so only the proof can tell.
func TestConsistentForgeries(t *testing.T) {
	honest := proofOf(sevenActions(), wholeGame)
	for name, forge := range map[string]func(*aggregator.Proof){
		"another winner": func(p *aggregator.Proof) {
			claim := &p.Claim.Matches[0]
			slices.Reverse(claim.To.Scores)
			summary := summarize(*claim)
			claim.Outcome = summary.Outcome
			p.Statements[0].Spans[0].To = summary.To
		},
		"a score that spills into the next": func(p *aggregator.Proof) {
			const scoreBits = 24
			scores := p.Claim.Matches[0].To.Scores
			scores[0] = scores[0].Add(arith.Const(-1 << scoreBits))
			scores[1] = scores[1].Add(arith.Const(1))
			p.Claim.Matches[0].Winner = new(1)
		},
		"the fold passed off as a leaf": func(p *aggregator.Proof) { p.Statements[0].Fold = aggregator.KeyName{} },
		"a span split in two": func(p *aggregator.Proof) {
			whole := p.Statements[0].Spans[0]
			middle := proofOf(sevenActions(), aggregator.Selection{Action: 1}).Statements[0].Spans[0].To
			p.Statements[0].Spans = []aggregator.Span{{From: whole.From, To: middle}, {From: middle, To: whole.To}}
		},
		"no evidence": func(p *aggregator.Proof) {
			p.Statements = nil
			p.Proofs = nil
		},
		"no claim": func(p *aggregator.Proof) {
			p.Claim.Matches = nil
			p.Statements = nil
			p.Proofs = nil
		},
		"no proof":          func(p *aggregator.Proof) { p.Proofs = nil },
		"a proof cut short": func(p *aggregator.Proof) { p.Proofs[0] = p.Proofs[0][:foldBytes-1] },
		"the fold twice":    func(p *aggregator.Proof) { repeatEvidence(p, 2) },
		"the match twice": func(p *aggregator.Proof) {
			repeatEvidence(p, 2)
			p.Claim.Levels = []game.Level{aggregator.LevelTournament}
			p.Claim.Matches = slices.Repeat(p.Claim.Matches, 2)
		},
		"too many folds": func(p *aggregator.Proof) { repeatEvidence(p, aggregator.MaxFolds+1) },
	} {
		p := reread(honest)
		forge(p)
		if err := verifier.Verify(p); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSecretActionsNeedTheirProofsAndKeys(t *testing.T) {
	skipIfShort(t)
	m := wolfMatch()
	other := newKeySet(t)
	if _, err := aggregator.NewPlan(games, other.Verifier(), m, wholeGame); !errors.Is(err, keys.ErrMissing) {
		t.Errorf("with no keys: got %v", err)
	}
	must(other.Ensure(t.Context(), keys.ActionCircuit(wolf.Game)))
	if _, err := aggregator.NewPlan(games, other.Verifier(), m, wholeGame); !errors.Is(err, keys.ErrMismatch) {
		t.Errorf("with other keys: got %v", err)
	}
	// The second action comes with no proof, and then with that of the first.
	for _, proof := range []action.Groth16{nil, m.Actions[0].Proof} {
		m.Actions[1].Proof = proof
		_, err := aggregator.NewPlan(games, verifier.Keys, m, wholeGame)
		rejection, isRejected := errors.AsType[*game.Rejection](err)
		if !isRejected || rejection.Code != rules.BadProof || rejection.Action != 2 {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzProof(f *testing.F) {
	honest := proofOf(sevenActions(), wholeGame)
	honestFile := must(honest.Marshal())
	// Each fuzzing process makes its own keys, so the corpus has placeholders for what differs.
	leafKey := honest.Statements[0].Leaf.Key.String()
	foldKey := honest.Statements[0].Fold.Key.String()
	evidence := string(must(honest.Proofs[0].MarshalText()))
	seed := strings.NewReplacer(leafKey, "LEAF", foldKey, "FOLD", evidence, "PROOF").Replace(string(honestFile))
	fillIn := strings.NewReplacer("LEAF", leafKey, "FOLD", foldKey, "PROOF", evidence)
	merged := must(os.ReadFile(depthThreeSample))

	f.Add(seed)
	f.Add(string(merged))
	f.Fuzz(func(t *testing.T, text string) {
		file := []byte(fillIn.Replace(text))
		checkOnlyOneVerifies(t, verifier, file, honestFile)
		checkOnlyOneVerifies(t, sampleVerifier(), file, merged)
	})
}

// checkOnlyOneVerifies checks that a file is accepted if it is the honest one, and else is refused with a known error.
func checkOnlyOneVerifies(t *testing.T, v aggregator.Verifier, file, honestFile []byte) {
	err := verifyFile(v, file)
	if err == nil {
		accepted := must(aggregator.ReadProof(bytes.NewReader(file)))
		if !bytes.Equal(must(accepted.Marshal()), honestFile) {
			t.Error("another proof verifies")
		}
		return
	}
	if bytes.Equal(file, honestFile) {
		t.Errorf("the seed does not verify: %v", err)
	}
	refusals := []error{jsonfile.ErrMalformed, aggregator.ErrInvalid, keys.ErrMismatch, keys.ErrMissing}
	if !slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) }) {
		t.Error(err)
	}
}
