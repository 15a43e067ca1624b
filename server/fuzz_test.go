package server

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/wolf"
)

// FuzzBody sends one request to a server that has a competition, a result and a job.
func FuzzBody(f *testing.F) {
	skipIfShort(f)
	var words glossary
	truth, seeds := fuzzSeeds()
	disk := vfs.NewCrashableMem()
	s := openDirect(disk, "store")
	for _, seed := range seeds[:setupSeeds] {
		s.send(seed.pattern, seed.target, seed.body)
	}
	check(s.Store.Close())
	s = openDirect(disk.CrashClone(vfs.CrashCloneCfg{}), "store")
	f.Cleanup(func() { check(s.Store.Close()) })

	// try puts back whatever a request changes, so that no input depends on another.
	try := func(t testing.TB, pattern, target, body string) answer {
		before := s.written()
		got := s.send(pattern, target, body)
		changed := s.written() != before
		if changed {
			defer func() {
				check(s.Store.Close())
				s = openDirect(disk.CrashClone(vfs.CrashCloneCfg{}), "store")
			}()
			truth.examine(t, s, got)
		}
		checkShape(t, got)
		// The only refusal that stores anything is that of a rival proof.
		mayWrite := got.status < 300 || strings.Contains(got.body, `"code":"dispute"`)
		if changed && (strings.HasPrefix(pattern, "GET") || !mayWrite) {
			t.Errorf("%s wrote to the store, and answered %s", pattern, got)
		}
		return got
	}
	for _, seed := range seeds[setupSeeds:] {
		target := words.shorten(seed.target)
		body := words.shorten(seed.body)
		if got := try(f, seed.pattern, words.expand(target), words.expand(body)); got.String() != seed.want {
			f.Fatalf("the seed %s %s gives %s, want %s: %.300s", seed.pattern, target, got, seed.want, got.body)
		}
		f.Add(uint8(s.indexOf(seed.pattern)), target, body, []byte{})
	}
	f.Fuzz(func(t *testing.T, route uint8, target, body string, edits []byte) {
		try(t, s.routes[int(route)%len(s.routes)].pattern, words.expand(target), edit(words.expand(body), edits))
	})
}

type fuzzSeed struct{ pattern, target, body, want string }

// setupSeeds is how many of the seeds make the store that every input starts from.
const setupSeeds = 3

// fuzzSeeds returns requests with their answers.
func fuzzSeeds() (truth, []fuzzSeed) {
	const (
		create = "POST /v1/competitions"
		amend  = "PATCH /v1/competitions/{id}"
		submit = "POST /v1/competitions/{id}/proofs"
		post   = "POST /v1/matches"
		extend = "POST /v1/matches/{match}/actions"
	)
	final := finalMatch()
	fork := play(finalSeats(), resign(0))
	fresh := play(seat(green, blue), move, shot)
	secret := []*game.Match{opening(compass.Game), opening(wolf.Game)}
	won := forfeit(seat(green, red), 1)
	other := forfeit(seat(blue, green), 0)
	ineligible := forfeit(seat(red, stranger), 1)
	var plans []*aggregator.Plan
	for _, proof := range []*aggregator.Proof{won, other, ineligible} {
		plans = append(plans, must(verifier().Carry(proof)))
	}
	tournament := provePlan(must(aggregator.Tournament(plans)), executor)

	t := truth{states: map[game.Digest]bool{}}
	for _, proof := range []*aggregator.Proof{finalProof(), won, other} {
		t.results = append(t.results, proof.Claim.Summaries()...)
	}
	for _, m := range append(secret, final, fork, fresh) {
		must(m.Replay(games, keySet.Verifier(), func(step *game.Transition) error {
			t.states[step.Before.Digest()] = true
			t.states[step.After.Digest()] = true
			return nil
		}))
	}

	match := idOf(final).String()
	player := "cup/" + red.Public().String()
	terms := cupTerms()
	terms.ID = "plate"
	return t, []fuzzSeed{
		{create, "", jsonOf(cupTerms()), "201"},
		{submit, cup, fileOf(finalProof()), "201"},
		{post, "", fileOf(play(finalSeats(), move)), "202"},

		{create, "", jsonOf(terms), "201"},
		{create, "", `{"id": "x", "game": "wolf", "no_referee": true, "roster": [], "opens": "2020-01-01T00:00:00Z",
			"closes": "2999-01-01T00:00:00+01:00", "closed": false, "max_per_pair": 2, "custom_setups": true}`, "201"},
		{amend, cup, jsonOf(cupTerms()), "200"},
		{amend, cup, `{"no_referee": true, "opens": null, "closes": "2999-01-01T00:00:00Z", "max_per_pair": 1}`, "200"},
		{submit, cup, fileOf(won), "201"},
		{submit, cup, fileOf(tournament), "201"},
		{submit, cup, fileOf(finalProof()), "200"},
		{submit, cup, fileOf(forfeit(finalSeats(), 0)), "409 dispute"},
		{submit, cup, fileOf(ineligible), "422 not_on_roster"},
		{submit, cup, fileOf(proveFirst(fresh)), "422 wrong_level"},
		{post, "", fileOf(fresh), "202"},
		{post, "", fileOf(secret[0]), "202"},
		{post, "", fileOf(secret[1]), "202"},
		{post, "", fileOf(fork), "409 forked_history"},
		{extend, match, jsonOf(final.Actions), "202"},
		{extend, match, jsonOf(final.Actions[1]), "202"},
		{extend, match, jsonOf(final.Actions[0]), "200"},
		{extend, match, jsonOf(final.Actions[2]), "409 out_of_order"},
		{"DELETE /v1/competitions/{id}/matches/{match}", "cup/" + match, "", "200"},
		{"DELETE /v1/competitions/{id}/matches/{match}/void", "cup/" + match, "", "200"},
		{"POST /v1/competitions/{id}/matches/{match}/files", "cup/" + match,
			fileOf(fork), "409 not_disputed"},
		{"PUT /v1/competitions/{id}/matches/{match}/ruling", "cup/" + match,
			jsonOf(competition.Decision{Winner: new(red.Public()), Reason: "seen"}), "200"},
		{"GET /v1/competitions/{id}/standings", "cup?offset=1&limit=2&format=csv", "", "200"},
		{"GET /v1/competitions/{id}/matches", "cup?limit=1&after=0", "", "200"},
		{"GET /v1/competitions/{id}/matches/{match}/proof", "cup/" + match + "?dispute=1", "", "404 not_found"},
		{"GET /competitions/{id}", "cup?offset=1&after=0", "", "200"},
		{"GET /competitions/{id}/players/{key}", player + "?after=0", "", "200"},
		{"GET /competitions/{id}/matches/{match}", "cup/" + match + "?step=1", "", "200"},
		{"GET /matches/{match}", match + "?step=1", "", "200"},
	}
}

// opening returns the first actions of a match between bots.
func opening(g *rules.Game) *game.Match {
	h, next, err := game.Simulation{Game: g, Seed: 1, Keys: keySet}.Start(context.Background())
	check(err)
	must(h.Play(context.Background(), next()))
	return &h.Match
}

// checkShape requires that a refusal is the request's fault, and is as the docs say.
func checkShape(t testing.TB, got answer) {
	if got.status >= 500 || got.status == http.StatusTooManyRequests {
		t.Fatalf("got %s: %.300s", got, got.body)
	}
	if got.status < 400 || got.header.Get("Content-Security-Policy") != "" {
		return // A page's refusal is a page.
	}
	var body refusedUpload
	err := json.Unmarshal([]byte(got.body), &body, json.RejectUnknownMembers(true))
	isComplete := body.Error != nil && body.Error.Code != "" && body.Error.Message != ""
	if err != nil || !isComplete || got.header.Get("Content-Type") != "application/json" {
		t.Fatalf("a refusal with %d is %.300q: %v", got.status, got.body, err)
	}
}

// The truth is all that was really proved and may count, and all that was really played.
// A fuzzer can neither sign nor prove, so it can add nothing to that.
type truth struct {
	results []aggregator.Summary
	states  map[game.Digest]bool
}

func (truth truth) hasResult(summary aggregator.Summary) bool {
	return slices.ContainsFunc(truth.results, func(s aggregator.Summary) bool { return reflect.DeepEqual(s, summary) })
}

// examine checks a server that has stored something, and one that starts on its store.
func (truth truth) examine(t testing.TB, s *direct, got answer) {
	restarted, err := New(s.Config)
	if err != nil {
		t.Fatalf("no server can start after that: %v", err)
	}
	now := jsonOf(s.board.Competitions())
	then := jsonOf(restarted.board.Competitions())
	if now != then {
		t.Errorf("a restart turns %s into %s", now, then)
	}
	for _, c := range s.board.Competitions() {
		counted := 0
		for _, result := range must(s.board.Results(c.ID, nil, "", httpapi.MaxPage)).Matches {
			if c.ID != cup || !truth.hasResult(result.Summary) {
				t.Errorf("%s counts %+v", c.ID, result)
			}
			if result.Counts() {
				counted++
			}
		}
		if page := s.send("GET /competitions/{id}", c.ID, ""); page.status != http.StatusOK || c.Counted != counted {
			t.Errorf("%s counts %d of %d results, and its page gives %s", c.ID, c.Counted, counted, page)
		}
	}
	if got.status != http.StatusAccepted {
		return
	}
	var job client.Job
	check(json.Unmarshal([]byte(got.body), &job))
	if replay, err := restarted.queue.Replay(job.Match, 0); err != nil || !truth.states[replay.Last.Digest()] {
		t.Errorf("the job %s was never played: %v", job.Match, err)
	}
}
