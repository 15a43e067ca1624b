package leaderboard

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
)

// The types in this file are the store's format. They repeat the fields of package competition on purpose,
// so that the API can change without a migration of the store. A test pins their bytes.

type competitionRow struct {
	ID           string            `json:"id"`
	Game         string            `json:"game"`
	Referee      *action.PublicKey `json:"referee,omitzero"`
	NoReferee    bool              `json:"no_referee,omitzero"`
	Roster       []entrantRow      `json:"roster"`
	Opens        time.Time         `json:"opens,omitzero"`
	Closes       time.Time         `json:"closes,omitzero"`
	Closed       bool              `json:"closed,omitzero"`
	MaxPerPair   int               `json:"max_per_pair,omitzero"`
	Setups       []jsontext.Value  `json:"setups,omitzero"`
	CustomSetups bool              `json:"custom_setups,omitzero"`
	MergedProofs bool              `json:"merged_proofs,omitzero"`
	Context      string            `json:"context"`
	RulesVersion int               `json:"rules_version"`
	Keys         []pinRow          `json:"keys"`
	Created      time.Time         `json:"created"`
	// Counted is always 0, since the results are counted afresh at each start.
	Counted int          `json:"counted"`
	Former  []entrantRow `json:"former,omitzero"`

	// A row has these only if they differ from what a row without them means: ratings and a roster.
	Rank         standings.Method `json:"rank,omitzero"`
	OpenSignup   bool             `json:"open_signup,omitzero"`
	ClockSeconds int              `json:"clock_seconds,omitzero"`
	NoSpectators bool             `json:"no_spectators,omitzero"`
	MaxAttempts  int              `json:"max_attempts,omitzero"`
	Moves        []moveRow        `json:"moves,omitzero"`
}

func newCompetitionRow(c competition.Competition) competitionRow {
	row := competitionRow{
		ID:           c.ID,
		Game:         c.Game,
		Referee:      c.Referee,
		NoReferee:    c.NoReferee,
		Roster:       convert(c.Roster, newEntrantRow),
		Opens:        c.Opens,
		Closes:       c.Closes,
		Closed:       c.Closed,
		MaxPerPair:   c.MaxPerPair,
		Setups:       c.Setups,
		CustomSetups: c.CustomSetups,
		MergedProofs: c.MergedProofs,
		Context:      c.Context,
		RulesVersion: c.RulesVersion,
		Keys:         convert(c.Keys, newPinRow),
		Created:      c.Created,
		Former:       convert(c.Former, newEntrantRow),
		OpenSignup:   c.Signup == competition.SignupOpen,
		ClockSeconds: c.ClockSeconds,
		NoSpectators: c.NoSpectators,
		MaxAttempts:  c.MaxAttempts,
		Moves:        convert(c.Moves, newMoveRow),
	}
	if c.Rank != standings.ByRating {
		row.Rank = c.Rank
	}
	return row
}

func (r competitionRow) competition() competition.Competition {
	terms := competition.Terms{
		ID:           r.ID,
		Game:         r.Game,
		Referee:      r.Referee,
		NoReferee:    r.NoReferee,
		Roster:       convert(r.Roster, entrantRow.entrant),
		Opens:        r.Opens,
		Closes:       r.Closes,
		Closed:       r.Closed,
		MaxPerPair:   r.MaxPerPair,
		Setups:       r.Setups,
		CustomSetups: r.CustomSetups,
		MergedProofs: r.MergedProofs,
		Rank:         cmp.Or(r.Rank, standings.ByRating),
		Signup:       competition.SignupRoster,
		ClockSeconds: r.ClockSeconds,
		NoSpectators: r.NoSpectators,
		MaxAttempts:  r.MaxAttempts,
	}
	if r.OpenSignup {
		terms.Signup = competition.SignupOpen
	}
	return competition.Competition{
		Terms: terms,
		// The matches of one that was stored without a context were played under its ID.
		Context:      cmp.Or(r.Context, r.ID),
		RulesVersion: r.RulesVersion,
		Keys:         convert(r.Keys, pinRow.pin),
		Created:      r.Created,
		Former:       convert(r.Former, entrantRow.entrant),
		Moves:        convert(r.Moves, moveRow.move),
	}
}

type entrantRow struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
}

func newEntrantRow(e competition.Entrant) entrantRow { return entrantRow{Name: e.Name, Key: e.Key} }

func (r entrantRow) entrant() competition.Entrant {
	return competition.Entrant{Name: r.Name, Key: r.Key}
}

type moveRow struct {
	From action.PublicKey `json:"from"`
	To   action.PublicKey `json:"to"`
	Made time.Time        `json:"made"`
}

func newMoveRow(m competition.Move) moveRow { return moveRow{From: m.From, To: m.To, Made: m.Made} }

func (r moveRow) move() competition.Move {
	return competition.Move{From: r.From, To: r.To, Made: r.Made}
}

// An attemptRow is a solo match that the server issued.
type attemptRow struct {
	Player action.PublicKey `json:"player"`
	Issued time.Time        `json:"issued"`
}

type pinRow struct {
	Circuit string      `json:"circuit"`
	Key     keys.Digest `json:"key"`
}

func newPinRow(pin aggregator.KeyName) pinRow { return pinRow{Circuit: pin.Circuit, Key: pin.Key} }

func (r pinRow) pin() aggregator.KeyName { return aggregator.KeyName{Circuit: r.Circuit, Key: r.Key} }

type resultRow struct {
	endingRow
	History   game.Digest    `json:"history"`
	Voided    time.Time      `json:"voided,omitzero"`
	Void      bool           `json:"void"`
	Disputes  []disputeRow   `json:"disputes"`
	Files     []matchFileRow `json:"files,omitzero"`
	Suspended bool           `json:"suspended"`
	Ruling    *rulingRow     `json:"ruling,omitzero"`
}

func newResultRow(r competition.Result) resultRow {
	return resultRow{
		endingRow: newEndingRow(r.Summary, r.Evidence),
		History:   r.History,
		Voided:    r.Voided,
		Void:      r.Void,
		Disputes:  convert(r.Disputes, newDisputeRow),
		Files:     convert(r.Files, newMatchFileRow),
		Suspended: r.Suspended,
		Ruling:    newRulingRow(r.Ruling),
	}
}

func (r resultRow) result() competition.Result {
	return competition.Result{
		Summary:   r.summary(),
		Evidence:  r.evidence(),
		History:   r.History,
		Voided:    r.Voided,
		Void:      r.Void,
		Disputes:  convert(r.Disputes, disputeRow.dispute),
		Files:     convert(r.Files, matchFileRow.matchFile),
		Suspended: r.Suspended,
		Ruling:    r.Ruling.ruling(),
	}
}

// An endingRow is what a proof says of a match, and which proof that is.
type endingRow struct {
	Game        string             `json:"game"`
	Match       game.Digest        `json:"match"`
	Context     string             `json:"context"`
	Players     []action.PublicKey `json:"players"`
	Referee     *action.PublicKey  `json:"referee"`
	FirstAction int                `json:"first_action"`
	Actions     int                `json:"actions"`
	Anchored    bool               `json:"anchored"`
	outcomeRow
	Proof    keys.Digest `json:"proof"`
	Received time.Time   `json:"received"`
}

func newEndingRow(s aggregator.Summary, e competition.Evidence) endingRow {
	return endingRow{
		Game:        s.Game,
		Match:       s.Match,
		Context:     s.Context,
		Players:     s.Players,
		Referee:     s.Referee,
		FirstAction: s.FirstAction,
		Actions:     s.Actions,
		Anchored:    s.Anchored,
		outcomeRow:  newOutcomeRow(s.Outcome),
		Proof:       e.Proof,
		Received:    e.Received,
	}
}

func (r endingRow) summary() aggregator.Summary {
	return aggregator.Summary{
		Game:        r.Game,
		Match:       r.Match,
		Context:     r.Context,
		Players:     r.Players,
		Referee:     r.Referee,
		FirstAction: r.FirstAction,
		Actions:     r.Actions,
		Anchored:    r.Anchored,
		Outcome:     r.outcome(),
	}
}

func (r endingRow) evidence() competition.Evidence {
	return competition.Evidence{Proof: r.Proof, Received: r.Received}
}

type outcomeRow struct {
	Finished bool         `json:"finished"`
	Winner   *int         `json:"winner"`
	EndedBy  *game.Ending `json:"ended_by"`
	Scores   []int        `json:"scores,omitzero"`
	Places   []int        `json:"places,omitzero"`
}

func newOutcomeRow(o game.Outcome) outcomeRow {
	return outcomeRow{Finished: o.Finished, Winner: o.Winner, EndedBy: o.EndedBy, Scores: o.Scores, Places: o.Places}
}

func (r outcomeRow) outcome() game.Outcome {
	o := game.Outcome{Finished: r.Finished, Winner: r.Winner, EndedBy: r.EndedBy, Scores: r.Scores, Places: r.Places}
	if o.Finished && o.Places == nil {
		// A row without places is of a match for two, so they follow from its winner. Only its proof has its scores.
		return aggregator.Ranking{Winner: r.Winner}.Apply(o)
	}
	return o
}

type disputeRow struct {
	endingRow
	History game.Digest `json:"history,omitzero"`
}

func newDisputeRow(d competition.Dispute) disputeRow {
	return disputeRow{endingRow: newEndingRow(d.Summary, d.Evidence), History: d.History}
}

func (r disputeRow) dispute() competition.Dispute {
	return competition.Dispute{Summary: r.summary(), Evidence: r.evidence(), History: r.History}
}

type matchFileRow struct {
	History game.Digest `json:"history"`
	outcomeRow
	Received time.Time `json:"received"`
}

func newMatchFileRow(f competition.MatchFile) matchFileRow {
	return matchFileRow{History: f.History, outcomeRow: newOutcomeRow(f.Outcome), Received: f.Received}
}

func (r matchFileRow) matchFile() competition.MatchFile {
	return competition.MatchFile{History: r.History, Outcome: r.outcome(), Received: r.Received}
}

type rulingRow struct {
	Winner *int      `json:"winner"`
	Scores []int     `json:"scores,omitzero"`
	Places []int     `json:"places,omitzero"`
	By     string    `json:"by"`
	Reason string    `json:"reason"`
	Made   time.Time `json:"made"`
}

func newRulingRow(r *competition.Ruling) *rulingRow {
	if r == nil {
		return nil
	}
	return &rulingRow{
		Winner: r.Winner,
		Scores: r.Scores,
		Places: r.Places,
		By:     string(r.By),
		Reason: r.Reason,
		Made:   r.Made,
	}
}

func (r *rulingRow) ruling() *competition.Ruling {
	if r == nil {
		return nil
	}
	ranking := aggregator.Ranking{Winner: r.Winner, Scores: r.Scores, Places: r.Places}
	return &competition.Ruling{Ranking: ranking, By: competition.Authority(r.By), Reason: r.Reason, Made: r.Made}
}

// convert keeps a nil list nil, since JSON leaves out a nil list and writes an empty one.
func convert[From, To any](list []From, each func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = each(item)
	}
	return converted
}
