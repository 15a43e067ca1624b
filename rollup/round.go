package rollup

import (
	"context"
	"errors"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A Round is what to add to a season at once. A round costs a few seconds beside its matches, so few large rounds
// are cheaper than many small ones.
type Round struct {
	// Players join the roster before any of the matches.
	Players []Entrant
	// Inputs come from [aggregator.Verifier.Admit]. Where a limit leaves room for only some, the earlier ones count.
	Inputs []*aggregator.Plan
	// Wants, if set, picks the matches to take from the inputs. The others are passed over in silence.
	Wants func(input int, match game.Digest) bool
	// Referee, if it is the season's, signs the referee's entry of each solo match that lacks one. Give it only with
	// matches that the referee is content to have in the season.
	Referee action.Signer
	// Amendments of matches that the season has come before the inputs, so that a void makes room. Others come after.
	Amendments []Amendment
}

// An Amendment makes a match void, or is a ruling. A ruling also undoes a void, and gives a match for two a Winner
// or a Draw, or a solo match a Score. With none of those, the match counts again with the result that it had.
type Amendment struct {
	Match  game.Digest
	Void   bool
	Winner *action.PublicKey
	Draw   bool
	Score  *int
}

// Added says what a round came to.
type Added struct {
	// Matches are those that were taken in, in the order of the inputs.
	Matches []game.Digest
	// Steps counts those and the players and amendments. With none, the season is as it was.
	Steps int
	// Refused changed nothing.
	Refused []Refused
}

// A Refused is one part of a round that the season did not take.
type Refused struct {
	Refusal
	// Input is the index of the input that holds the match, or [NoInput] for a player or an amendment.
	Input int
	// Match is zero for a player.
	Match game.Digest
}

// NoInput is the Input of a [Refused] that is no match.
const NoInput = -1

// Add proves a round, and then makes it part of the season, whole or not at all. Each proof is stored as it is made,
// so the same round resumes after a crash. The key set first makes any keys that it lacks, if it may.
func (s *Season) Add(ctx context.Context, p Prover, round Round) (*Added, error) {
	s.adding.Lock()
	defer s.adding.Unlock()
	chosen, err := s.choose(p.Pipeline.Keys.Verifier(), round)
	if err != nil {
		return nil, err
	}
	if chosen.Steps == 0 {
		return &chosen.Added, nil
	}
	if s.currentHead().Proof == nil && len(chosen.Matches) == 0 {
		return nil, notFound("the season has no match yet, and its first round needs one")
	}
	d, err := s.prove(ctx, p, chosen) // prove.go
	if err != nil {
		return nil, err
	}
	return &chosen.Added, s.commit(d)
}

// Check returns what [Season.Add] would make of a round, and proves and changes nothing.
func (s *Season) Check(own *keys.Verifier, round Round) (*Added, error) {
	s.adding.Lock()
	defer s.adding.Unlock()
	chosen, err := s.choose(own, round)
	if err != nil {
		return nil, err
	}
	return &chosen.Added, nil
}

// commit makes a proved draft the season, and drops the proofs that were kept for resuming it.
func (s *Season) commit(d *draft) error {
	for name := range scan[aggregator.Groth16](d.records, proofPrefix, "") {
		d.records.writes[proofPrefix+name] = nil
	}
	put(d.records, headKey, d.head)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := d.records.commit(); err != nil {
		return err
	}
	s.head = d.head
	return nil
}

// A choice is the part of a round that a season takes.
type choice struct {
	Added
	players []Entrant
	// before and after are the amendments on either side of the inputs.
	before, after []Amendment
	inputs        []chosenInput
}

// A chosenInput has at least one match that is taken.
type chosenInput struct {
	plan *aggregator.Plan
	// taken has each such match by its span.
	taken map[fold.Span]aggregator.MatchClaim
}

// choose tries a round on a draft that is then thrown away. The matches are proved in another order, which changes
// no verdict: all that are chosen fit the limits together.
func (s *Season) choose(own *keys.Verifier, round Round) (*choice, error) {
	d := s.newDraft()
	c := new(choice)
	for _, player := range round.Players {
		isTaken, err := c.judge(d, d.admit(player), NoInput, game.Digest{})
		if err != nil {
			return nil, err
		}
		if isTaken {
			c.players = append(c.players, player)
		}
	}
	var early, late []Amendment
	for _, a := range round.Amendments {
		if placeOfMatch(d.records, a.Match) == absent {
			late = append(late, a)
		} else {
			early = append(early, a)
		}
	}
	var err error
	c.before, err = c.chooseAmendments(d, early)
	if err != nil {
		return nil, err
	}
	for input := range round.Inputs {
		if err := c.chooseMatches(d, own, round, input); err != nil {
			return nil, err
		}
	}
	c.after, err = c.chooseAmendments(d, late)
	c.Steps = len(d.steps)
	return c, err
}

func (c *choice) chooseAmendments(d *draft, amendments []Amendment) ([]Amendment, error) {
	var taken []Amendment
	for _, a := range amendments {
		isTaken, err := c.judge(d, d.amend(a), NoInput, a.Match)
		if err != nil {
			return nil, err
		}
		if isTaken {
			taken = append(taken, a)
		}
	}
	return taken, nil
}

func (c *choice) chooseMatches(d *draft, own *keys.Verifier, round Round, input int) error {
	plan := round.Inputs[input]
	isReadable, err := isShallowEnough(own, plan)
	if err != nil {
		return err
	}
	chosen := chosenInput{plan: plan, taken: map[fold.Span]aggregator.MatchClaim{}}
	for _, claim := range plan.Claim.Matches {
		if round.Wants != nil && !round.Wants(input, claim.Match) {
			continue
		}
		claim, err := d.season.enterAsReferee(claim, round.Referee)
		if err != nil {
			return err
		}
		verdict := refuse(CodeTooDeep, "its proof is over %d merges deep; give the proofs that were merged",
			fold.MaxJoinDepth)
		if isReadable {
			verdict = d.take(claim)
		}
		isTaken, err := c.judge(d, verdict, input, claim.Match)
		if err != nil {
			return err
		}
		if isTaken {
			chosen.taken[d.steps[len(d.steps)-1].span()] = claim
			c.Matches = append(c.Matches, claim.Match)
		}
	}
	if len(chosen.taken) > 0 {
		c.inputs = append(c.inputs, chosen)
	}
	return nil
}

// enterAsReferee returns a verified claim with the referee's entry, if the signer is its referee.
func (s *Season) enterAsReferee(claim aggregator.MatchClaim, signer action.Signer) (aggregator.MatchClaim, error) {
	if signer == nil || claim.Referee == nil || *claim.Referee != signer.Public() {
		return claim, nil
	}
	start, err := claim.Setup.Begin(s.games)
	if err != nil {
		return claim, err
	}
	err = start.EnterAsReferee(&claim.Agreement, signer)
	return claim, err
}

// judge notes a refusal, and returns any other error. A refusal means nothing if a record could not be read.
func (c *choice) judge(d *draft, verdict error, input int, match game.Digest) (isTaken bool, err error) {
	if d.records.err != nil {
		return false, d.records.err
	}
	refusal, isRefusal := errors.AsType[*Refusal](verdict)
	if !isRefusal {
		return verdict == nil, verdict
	}
	c.Refused = append(c.Refused, Refused{Refusal: *refusal, Input: input, Match: match})
	return false, nil
}

// isShallowEnough reports whether the season circuit can reach every run of the proofs that a plan carries.
func isShallowEnough(own *keys.Verifier, plan *aggregator.Plan) (bool, error) {
	isTooDeep := func(s *fold.Source) bool { return len(s.Path) > fold.MaxJoinDepth }
	for _, proof := range plan.Carried() {
		for _, statement := range proof.Statements {
			sources, err := statement.Sources(own)
			if err != nil || slices.ContainsFunc(sources, isTooDeep) {
				return false, err
			}
		}
	}
	return true, nil
}
