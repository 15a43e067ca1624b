package aggregator_test

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	outer "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
	inner "github.com/consensys/gnark/backend/groth16/bls12-377"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/wolf"
)

func verifyFile(file []byte) error {
	proof, err := aggregator.ReadProof(bytes.NewReader(file))
	if err != nil {
		return err
	}
	return verifier.Verify(proof)
}

func TestEveryValueInTheFileIsBound(t *testing.T) {
	file := must(proofOf(sevenActions(), aggregator.Selection{}).Marshal())
	values := regexp.MustCompile(`(?m)("[^"]*"|\d+|true|false|null),?$`).FindAllSubmatchIndex(file, -1)
	for _, at := range values {
		value := string(file[at[2]:at[3]])
		altered := map[string]string{"true": "false", "false": "true", "null": `"` + strings.Repeat("1", 64) + `"`, `""`: `"x"`}[value]
		if altered == "" {
			// The last character of a number or a string, made another hex digit.
			last := len(strings.TrimSuffix(value, `"`)) - 1
			altered = value[:last] + map[bool]string{true: "0", false: "1"}[value[last] == '1'] + value[last+1:]
		}
		if verifyFile(slices.Concat(file[:at[2]], []byte(altered), file[at[3]:])) == nil {
			t.Errorf("%s can be made %s", file[bytes.LastIndexByte(file[:at[2]], '\n')+1:at[3]], altered)
		}
	}
	if err := verifyFile(file); err != nil || len(values) < 60 {
		t.Errorf("the file has %d values: %v", len(values), err)
	}
}

// A forger keeps the claim consistent with itself, so only the proof can tell.
func TestConsistentForgeries(t *testing.T) {
	honest := proofOf(sevenActions(), aggregator.Selection{})
	start := must(sevenActions().Begin(games, nil))
	for name, forge := range map[string]func(*aggregator.Proof){
		"another winner": func(p *aggregator.Proof) {
			claim := &p.Claim.Matches[0]
			slices.Reverse(claim.To.Scores)
			span := must(start.Span(claim.From, claim.To))
			claim.Outcome = span.Outcome
			p.Statements[0].Spans[0].To = span.To
		},
		"a score that spills into the next": func(p *aggregator.Proof) {
			scores := p.Claim.Matches[0].To.Scores
			scores[0], scores[1] = scores[0].Add(rules.Const(-1<<24)), scores[1].Add(rules.Const(1))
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
		"a proof cut short": func(p *aggregator.Proof) { p.Proofs[0] = p.Proofs[0][:387] },
		"the fold twice": func(p *aggregator.Proof) {
			p.Statements, p.Proofs = slices.Repeat(p.Statements, 2), slices.Repeat(p.Proofs, 2)
		},
		"the match twice": func(p *aggregator.Proof) {
			p.Statements, p.Proofs = slices.Repeat(p.Statements, 2), slices.Repeat(p.Proofs, 2)
			p.Claim = aggregator.Claim{Levels: []game.Level{aggregator.LevelTournament}, Matches: slices.Repeat(p.Claim.Matches, 2)}
		},
		"too many folds": func(p *aggregator.Proof) {
			p.Statements, p.Proofs = slices.Repeat(p.Statements, aggregator.MaxFolds+1), slices.Repeat(p.Proofs, aggregator.MaxFolds+1)
		},
	} {
		p := reread(honest)
		forge(p)
		if err := verifier.Verify(p); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLink(t *testing.T) {
	part := func(s aggregator.Selection) *aggregator.Proof { return proofOf(sevenActions(), s) }
	early := part(aggregator.Selection{Turn: 1, Phase: "early"})
	grab := part(aggregator.Selection{Action: 3})
	second := part(aggregator.Selection{Turn: 2})
	last := part(aggregator.Selection{Action: 7})

	first := must(verifier.Link(grab, early))
	if err := verifier.VerifyLevel(reread(first), game.LevelTurn); err != nil {
		t.Fatal(err)
	}
	whole := must(verifier.Link(second, last, first))
	if err := verifier.Verify(reread(whole)); err != nil || *whole.Claim.Matches[0].Winner != 0 || len(whole.Proofs) != 4 {
		t.Fatal(err)
	}
	stranger := proofOf(nimMatch(4, 7), aggregator.Selection{Action: 3})
	for name, proofs := range map[string][]*aggregator.Proof{
		"a gap": {first, last}, "an overlap": {first, grab}, "no level": {first, second}, "another match": {early, stranger}, "nothing": {},
	} {
		if _, err := verifier.Link(proofs...); !errors.Is(err, aggregator.ErrLink) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	grab.Proofs[0] = last.Proofs[0]
	if _, err := verifier.Link(early, grab); !errors.Is(err, aggregator.ErrInvalid) {
		t.Errorf("a false part: got %v", err)
	}
}

// resigned returns the seven actions' match, in which a seat has resigned at once.
func resigned(seat int) *game.Match {
	h, _, err := game.Simulation{Game: games[0], Seed: 1, Actions: 7}.Start(context.Background())
	must(must(h, err).Play(context.Background(), rules.Action{Seat: seat, Kind: action.Resign}))
	return &h.Match
}

// cup is three packed matches and one with secrets, and a carried game proof.
var cup = sync.OnceValue(func() *aggregator.Result {
	secretive := must(game.Simulation{Game: wolf.Game, Seed: 3, Keys: set}.Play(context.Background(), nil))
	plans := []*aggregator.Plan{must(verifier.Carry(proofOf(sevenActions(), aggregator.Selection{})))}
	for _, m := range []*game.Match{nimMatch(5, 1), &secretive.Match, nimMatch(6, 4), nimMatch(7, 5), nimMatch(6, 4)} {
		plans = append(plans, must(verifier.Admit(bytes.NewReader(must(m.Marshal())))))
	}
	return must(shared.Prove(context.Background(), must(aggregator.Tournament(plans))))
})

func TestTournament(t *testing.T) {
	honest := cup().Proof
	if err := verifier.Verify(reread(honest)); err != nil || len(honest.Claim.Matches) != 5 || len(honest.Proofs) != 3 || len(honest.Statements[0].Spans) != 3 {
		t.Fatalf("%d matches in %d proofs: %v", len(honest.Claim.Matches), len(honest.Proofs), err)
	}
	if carried := proofOf(sevenActions(), aggregator.Selection{}); !bytes.Equal(honest.Proofs[2], carried.Proofs[0]) {
		t.Error("the carried proof has changed")
	}
	type spans = []aggregator.Span
	type matches = []aggregator.MatchClaim
	added := planOf(nimMatch(8, 2), aggregator.Selection{})
	short := planOf(nimMatch(7, 5), aggregator.Selection{Turn: 1})
	spanOf := func(c aggregator.MatchClaim) aggregator.Span {
		span := must(must(c.Begin(games, nil)).Span(c.From, c.To))
		return aggregator.Span{From: span.From, To: span.To}
	}
	// Each forgery is tried with the fold's spans as they are, and made to agree.
	for name, forge := range map[string]func(matches) matches{
		"dropped":   func(m matches) matches { return m[1:] },
		"added":     func(m matches) matches { return slices.Concat(added.Claim.Matches, m) },
		"repeated":  func(m matches) matches { return slices.Concat(m[:1], m) },
		"reordered": func(m matches) matches { m[0], m[1] = m[1], m[0]; return m },
		"cut short": func(m matches) matches { m[2] = short.Claim.Matches[0]; return m },
		"won by another": func(m matches) matches {
			slices.Reverse(m[1].To.Scores)
			m[1].Winner = new(1 - *m[1].Winner)
			return m
		},
	} {
		p := reread(honest)
		p.Claim.Matches = forge(p.Claim.Matches)
		unmended := verifier.Verify(p)
		p.Statements[0].Spans = spans{}
		for _, claim := range p.Claim.Matches[:len(p.Claim.Matches)-2] {
			p.Statements[0].Spans = append(p.Statements[0].Spans, spanOf(claim))
		}
		if mended := verifier.Verify(p); !errors.Is(unmended, aggregator.ErrInvalid) || !errors.Is(mended, aggregator.ErrInvalid) {
			t.Errorf("a match %s: got %v, and then %v", name, unmended, mended)
		}
	}
}

func TestTournamentCountsEachMatchOnce(t *testing.T) {
	whole := planOf(sevenActions(), aggregator.Selection{})
	carried := must(verifier.Carry(cup().Proof))
	for name, c := range map[string]struct {
		other *aggregator.Plan
		want  error
	}{
		"the same winner by another path": {planOf(resigned(1), aggregator.Selection{}), nil},
		"its own proof":                   {must(verifier.Carry(proofOf(sevenActions(), aggregator.Selection{}))), nil},
		"another winner":                  {planOf(resigned(0), aggregator.Selection{}), aggregator.ErrDispute},
		"a proof of it and of others":     {carried, aggregator.ErrOverlap},
		"a part of it":                    {planOf(sevenActions(), aggregator.Selection{Turn: 1}), aggregator.ErrSelection},
	} {
		joined, err := aggregator.Tournament([]*aggregator.Plan{whole, c.other})
		if !errors.Is(err, c.want) || err == nil && (len(joined.Claim.Matches) != 1 || joined.Level != game.LevelGame) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSecretActionsNeedTheirProofsAndKeys(t *testing.T) {
	m := &must(game.Simulation{Game: wolf.Game, Seed: 3, Keys: set}.Play(t.Context(), nil)).Match
	other := must(keys.Open(t.TempDir(), keys.Local, keys.Options{}))
	if _, err := aggregator.NewPlan(games, other.Verifier(), m, aggregator.Selection{}); !errors.Is(err, keys.ErrMissing) {
		t.Errorf("with no keys: got %v", err)
	}
	must(other.Ensure(t.Context(), keys.ActionCircuit(wolf.Game)))
	if _, err := aggregator.NewPlan(games, other.Verifier(), m, aggregator.Selection{}); !errors.Is(err, keys.ErrMismatch) {
		t.Errorf("with other keys: got %v", err)
	}
	for _, proof := range []action.Groth16{nil, m.Actions[0].Proof} {
		m.Actions[1].Proof = proof
		_, err := aggregator.NewPlan(games, verifier.Keys, m, aggregator.Selection{})
		if r, ok := errors.AsType[*game.Rejection](err); !ok || r.Code != rules.BadProof || r.Action != 2 {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzProof(f *testing.F) {
	honest := proofOf(sevenActions(), aggregator.Selection{})
	// Each fuzzing process makes its own keys, so the corpus has names for what differs.
	s := honest.Statements[0]
	seed := string(must(honest.Marshal()))
	own := []string{"LEAF", s.Leaf.Key.String(), "FOLD", s.Fold.Key.String(), "PROOF", string(must(honest.Proofs[0].MarshalText()))}
	for pair := range slices.Chunk(own, 2) {
		seed = strings.ReplaceAll(seed, pair[1], pair[0])
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) {
		file := []byte(strings.NewReplacer(own...).Replace(text))
		err := verifyFile(file)
		if text == seed && err != nil {
			t.Errorf("the seed does not verify: %v", err)
		}
		if err == nil && !bytes.Equal(must(must(aggregator.ReadProof(bytes.NewReader(file))).Marshal()), must(honest.Marshal())) {
			t.Error("another proof verifies")
		}
		kinds := []error{nil, jsonfile.ErrMalformed, aggregator.ErrInvalid, keys.ErrMismatch, keys.ErrMissing}
		if !slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }) {
			t.Error(err)
		}
	})
}

// BenchmarkVerify times a game proof from its file, with keys read afresh or kept,
// beside the groth16.Verify inside it.
func BenchmarkVerify(b *testing.B) {
	proof := proofOf(sevenActions(), aggregator.Selection{})
	file := must(proof.Marshal())
	s := proof.Statements[0]
	// The built-in games are pinned, so that a fresh verifier compiles nothing.
	nim.Game.Pin(rules.Pins{Action: []string{must(verifier.Keys.Key(s.Leaf.Circuit)).CircuitDigest.String()}})
	defer nim.Game.Pin(rules.Pins{})
	afresh := func() *keys.Verifier { return must(keys.Open(home, keys.Local, keys.Options{})).Verifier() }
	for name, own := range map[string]func() *keys.Verifier{"cold": afresh, "warm": set.Verifier} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				v := aggregator.Verifier{Games: games, Keys: own()}
				must(0, v.Verify(must(aggregator.ReadProof(bytes.NewReader(file)))))
			}
		})
	}
	span := fold.Span{From: [4]uint64(s.Spans[0].From), To: [4]uint64(s.Spans[0].To)}
	var inputs []outer.Element
	for _, input := range fold.PublicInputs(must(verifier.Keys.Key(s.Leaf.Circuit)).Key.(*inner.VerifyingKey), []fold.Span{span}) {
		inputs = append(inputs, *new(outer.Element).SetBigInt(input))
	}
	key := must(verifier.Keys.Key(s.Fold.Circuit)).Key
	decoded := must(snark.DecodeProof(ecc.BW6_761, proof.Proofs[0]))
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			must(0, snark.Verify(key, decoded, inputs...))
		}
	})
}
