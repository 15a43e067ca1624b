package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
)

func (s *site) post(m *game.Match) answer {
	return s.askAs(proverToken, "POST /v1/matches", fileOf(m))
}

func (s *site) postAction(m *game.Match, a action.Signed) answer {
	return s.askAs(proverToken, fmt.Sprintf("POST /v1/matches/%s/actions", idOf(m)), jsonOf(a))
}

func TestMatchIsProvedAsItIsPlayed(t *testing.T) {
	skipIfShort(t)
	dir := t.TempDir()
	m := finalMatch()
	match := idOf(finalMatch())
	s := start(t, nil, dir)
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expect(s.postAction(m, m.Actions[0]), "404 not_found")
	s.expect(s.post(play(finalSeats())), "202")
	s.expect(s.post(play(finalSeats())), "200")

	forged := m.Actions[1]
	forged.Signature = m.Actions[0].Signature
	s.expect(s.postAction(m, m.Actions[1]), "409 out_of_order")
	_, err := s.prover.PostActions(t.Context(), match, m.Actions[0], forged)
	if refusal := refusalIn(err); refusal.Code != "bad_signature" || refusal.Action != 2 {
		t.Errorf("a forged action gives %v", err)
	}
	s.expect(s.postAction(m, m.Actions[0]), "202")
	s.expect(s.postAction(m, m.Actions[0]), "200")
	s.expect(s.post(play(finalSeats(), resign(0))), "409 forked_history")
	must(s.prover.PostActions(t.Context(), match, m.Actions[:2]...))
	if job := s.await(match, client.Waiting); job.Proved != 2 || job.Finished {
		t.Errorf("the job is %+v", job)
	}
	s.expect(s.askAs(proverToken, fmt.Sprintf("GET /v1/matches/%s/proof", match), ""), "409 not_ready")

	// Another server, with nothing in memory, has just the last action and the fold to prove.
	check(s.stop())
	s = start(t, nil, dir, func(c *Config) { c.Executor = &aggregator.Local{Keys: keySet} })
	s.expect(s.post(m), "202")
	s.await(match, client.Done)
	s.expect(s.post(m), "200")
	proof := must(s.prover.JobProof(t.Context(), match))
	check(verifier().Verify(proof))

	page := fmt.Sprintf("GET /competitions/cup/matches/%s", match)
	s.expect(s.ask(page, ""), "404")
	s.expect(s.upload(proof), "201")
	if !strings.Contains(s.ask(page, "").body, "moves archer 1") {
		t.Error("the page of a counted match lacks its actions")
	}
	must(s.admin.Void(t.Context(), cup, match))
	if strings.Contains(s.ask(page, "").body, "archer") {
		t.Error("the page of a void match has its actions")
	}

	metrics := s.ask("GET /metrics", "").body
	for _, line := range []string{
		`turnfold_proofs_total{circuit="arena/1/action"} 1`,
		`turnfold_proofs_total{circuit="fold/15.5"} 1`,
		`turnfold_proving_seconds_count{circuit="fold/15.5",stage="solve"} 1`,
		`turnfold_proving_seconds_count{circuit="arena/1/action",stage="leaves"} 1`,
		`turnfold_verifications_total{outcome="counted"} 1`,
		`turnfold_http_requests_total{route="POST /v1/matches",status="202"} 1`,
		`turnfold_queue_depth 0`,
		`turnfold_store_writable 1`,
		`# TYPE turnfold_pebble_disk_bytes gauge`,
	} {
		if !slices.Contains(strings.Split(metrics, "\n"), line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
}

func TestFoldKeysLoadBeforeTheLastAction(t *testing.T) {
	skipIfShort(t)
	loaded := make(chan string, 16)
	onLoad := func(circuit string, _ time.Duration) { loaded <- circuit }
	s := start(t, nil, t.TempDir(), func(c *Config) {
		c.Keys = must(keys.Open(home, keys.Local, keys.Options{OnLoad: onLoad}))
		c.Executor = &aggregator.Local{Keys: c.Keys}
	})
	s.expect(s.post(play(finalSeats(), move)), "202")
	if got := <-loaded + " " + <-loaded; !strings.Contains(got, "fold/15.5") {
		t.Errorf("it loaded %s", got)
	}
	s.expect(s.post(finalMatch()), "202")
	s.await(idOf(finalMatch()), client.Done)
	if len(loaded) > 0 {
		t.Errorf("it loaded %s again", <-loaded)
	}
}

func TestOnlyTheProvedActionsBecomePublic(t *testing.T) {
	held, _ := hold()
	s := startCup(t, held)
	s.expect(s.post(finalMatch()), "202")
	s.expect(s.upload(forfeit(finalSeats(), 1)), "201")
	page := s.ask(fmt.Sprintf("GET /competitions/cup/matches/%s", idOf(finalMatch())), "")
	if page.status != http.StatusOK || strings.Contains(page.body, "archer") {
		t.Errorf("the page is %d: %s", page.status, page.body)
	}
}

func TestAnyStepOfALongMatchIsDrawnFromNearby(t *testing.T) {
	skipIfShort(t)
	const length = 240
	var steps []*game.Transition
	bots := game.Simulation{Game: arena.Game, Seed: 1, Actions: length}
	played := must(bots.Play(t.Context(), func(step *game.Transition) error {
		steps = append(steps, step)
		return nil
	}))
	m := &played.Match
	match := idOf(m)
	files := vfs.NewMem()
	s := openDirect(files, "store")
	post := func(actions []action.Signed) string {
		return s.send("POST /v1/matches/{match}/actions", match.String(), jsonOf(actions)).String()
	}
	s.send("POST /v1/matches", "", fileOf(firstActions(m, 30)))
	// A list that is refused at its end must leave no trace of its start.
	refused := post(slices.Concat(m.Actions[30:40], m.Actions[50:51]))
	taken := post(m.Actions[30:])
	if refused != "409 out_of_order" || taken != "202" {
		t.Fatalf("the posts give %s and %s", refused, taken)
	}

	expectStep := func(step, wantReplayed int) {
		got := must(s.queue.Replay(match, step))
		want := steps[step-1]
		isInPlace := got.Before.Digest() == want.Before.Digest() && got.After.Digest() == want.After.Digest()
		if !isInPlace || got.Lines[step-1].Words != want.Narrate() {
			t.Errorf("step %d is %+v", step, got.Lines[step-1])
		}
		if got.Replayed != wantReplayed || len(got.Lines) != length {
			t.Errorf("step %d of %d replayed %d actions, want %d", step, len(got.Lines), got.Replayed, wantReplayed)
		}
		page := s.send("GET /matches/{match}", fmt.Sprint(match, "?step=", step), "").body
		marksStep := strings.Contains(page, fmt.Sprintf(`"?step=%d#replay" aria-current`, step))
		listsAll := strings.Count(page, "<li ") >= length
		linksEarlier := strings.Contains(page, `id="earlier"`)
		linksLater := strings.Contains(page, `id="later"`)
		if !marksStep || listsAll || linksEarlier != (step >= 120) || linksLater != (step <= 120) {
			t.Errorf("the page of step %d is %s", step, page)
		}
	}
	earlierSteps := []int{1, 32, 33, 34, 120}
	expectStep(length, 0)
	for _, step := range earlierSteps {
		expectStep(step, 0)
	}

	// After a restart, only the first request replays the match.
	check(s.Store.Close())
	s = openDirect(files, "store")
	expectStep(length, length)
	for _, step := range earlierSteps {
		expectStep(step, 0)
	}
	check(s.Store.Close())
}

func TestQueueIsBounded(t *testing.T) {
	skipIfShort(t)
	held, release := hold()
	s := startCup(t, held, func(c *Config) { c.MaxBacklog = 1 })
	first := play(seat(red, blue), move, shot)
	second := play(seat(red, green), move)
	s.expect(s.post(first), "202") // An idle queue takes any match.
	s.expect(s.post(first), "200")
	got := s.post(second)
	s.expect(got, "429 queue_full")
	if got.header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	if !strings.Contains(s.ask("GET /metrics", "").body, "\nturnfold_queue_depth 2\n") {
		t.Error("the queue's depth is not 2")
	}
	release()
	// The client waits as it is told, but a slow machine can outlast its patience.
	_, err := s.prover.PostMatch(t.Context(), second)
	for httpapi.HasCode(err, "queue_full") {
		_, err = s.prover.PostMatch(t.Context(), second)
	}
	check(err)
	s.await(idOf(second), client.Waiting)
}

// A failingExecutor fails once each time that it is broken.
type failingExecutor struct {
	aggregator.Executor
	broken *atomic.Bool
}

func (f failingExecutor) ProveLeaves(
	ctx context.Context, c keys.Circuit, w []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	if f.broken.Swap(false) {
		return errors.New("out of order")
	}
	return f.Executor.ProveLeaves(ctx, c, w, done)
}

func TestFailedJobSaysWhyAndCanBePostedAgain(t *testing.T) {
	var broken atomic.Bool
	broken.Store(true)
	s := startCup(t, func(c *Config) { c.Executor = failingExecutor{executor, &broken} })
	m := play(seat(red, blue), move)
	s.expect(s.post(m), "202")
	if job := s.await(idOf(m), client.Failed); job.Failure != "out of order" {
		t.Errorf("the job is %+v", job)
	}
	s.expect(s.post(m), "202")
	s.await(idOf(m), client.Waiting)
}
