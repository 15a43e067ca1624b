//go:build slow

package server

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// BenchmarkRoutes times every route on small and large inputs, through the handler and
// on the machine's disk, with no network and no proving. Run it with -benchtime 1x: each
// row is the median of up to five requests.
func BenchmarkRoutes(b *testing.B) {
	makeScenes(b)
	b.Run("site", func(b *testing.B) { timeSite(timer{b}) })
	for _, size := range leagueSizes {
		b.Run(size.name, func(b *testing.B) { timeLeague(timer{b}, size.name) })
	}
	for _, sample := range samples {
		b.Run(sample.name, func(b *testing.B) { timeMatch(timer{b}, sample) })
	}
	for _, size := range tournamentSizes {
		name := fmt.Sprint("tournament-", size)
		b.Run(name, func(b *testing.B) { timer{b}.proofs(openScene(b, "few"), name) })
	}
}

// A timer makes one row of the benchmark for each kind of request.
type timer struct{ *testing.B }

// A call is one request, which must get a status.
type call struct {
	to                    *direct
	pattern, target, body string
	status                int
}

// each times the calls that next makes ready, until it has five or has spent a second.
func (t timer) each(name string, next func(i int) call) {
	t.Run(name, func(b *testing.B) {
		var took []time.Duration
		var got answer
		for b.Loop() {
			var spent time.Duration
			for len(took) < lastActions && spent < time.Second {
				c := next(len(took))
				started := time.Now()
				got = c.to.send(c.pattern, c.target, c.body)
				elapsed := time.Since(started)
				took = append(took, elapsed)
				spent += elapsed
				if got.status != c.status {
					b.Fatalf("got %s, want %d: %.300s", got, c.status, got.body)
				}
			}
		}
		slices.Sort(took)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(took[len(took)/2].Seconds()*1000, "ms")
		b.ReportMetric(float64(len(got.body)), "bytes")
	})
}

func (t timer) same(name string, c call) { t.each(name, func(int) call { return c }) }

func (t timer) get(s *direct, name, path, target string) {
	t.same(name, call{s, "GET " + path, target, "", 200})
}

func timeSite(t timer) {
	s := openScene(t.B, "")
	t.get(s, "health", "/healthz", "")
	t.get(s, "openapi", "/v1/openapi.yaml", "")
	t.get(s, "style", "/style.css", "")
	t.get(s, "keys", "/v1/keys", "")
	listed := must(keySet.List()).Keys
	bySize := func(a, b keys.ListedKey) int { return cmp.Compare(a.ProvingKeySize, b.ProvingKeySize) }
	t.get(s, "smallest-key", "/v1/keys/{digest}", slices.MinFunc(listed, bySize).ProvingKeyDigest.String())
	t.get(s, "largest-key", "/v1/keys/{digest}", slices.MaxFunc(listed, bySize).ProvingKeyDigest.String())
}

func timeLeague(t timer, name string) {
	const id = "arena"
	const base = "/v1/competitions/{id}"
	s := openScene(t.B, name)
	terms := must(s.board.Competition(id)).Terms
	page := must(s.board.Results(id, nil, "", httpapi.MaxPage))
	busiest := id + "/" + terms.Roster[0].Key.String()
	match := func(i int) string { return id + "/" + page.Matches[i].Match.String() }

	t.get(s, "metrics", "/metrics", "")
	t.get(s, "competitions", "/v1/competitions", "")
	t.get(s, "competition", base, id)
	t.each("standings-after-a-change", func(i int) call {
		must(s.board.Void(id, page.Matches[10+i].Match))
		return call{s, "GET " + base + "/standings", id, "", 200}
	})
	t.get(s, "standings", base+"/standings", id)
	t.get(s, "standings-csv", base+"/standings", id+"?format=csv")
	t.get(s, "player", base+"/players/{key}", busiest)
	t.get(s, "results", base+"/matches", id+"?after="+page.Next)
	t.get(s, "result", base+"/matches/{match}", match(0))
	t.get(s, "home-page", "/{$}", "")
	t.get(s, "competition-page", "/competitions/{id}", id)
	t.get(s, "player-page", "/competitions/{id}/players/{key}", busiest)
	t.get(s, "result-page", "/competitions/{id}/matches/{match}", match(0))
	t.each("void", func(i int) call { return call{s, "DELETE " + base + "/matches/{match}", match(i), "", 200} })
	t.same("amend", call{s, "PATCH " + base, id, `{"max_per_pair": 1000}`, 200})
	t.each("create", func(i int) call {
		terms.ID = fmt.Sprint("new-", i)
		return call{s, "POST /v1/competitions", "", jsonOf(terms), 201}
	})
	t.proofs(s, samples[0].name)
}

// proofs times the upload of a proof whose matches are all new, and then its download.
func (t timer) proofs(s *direct, name string) {
	file := sceneFile(name + ".proof")
	matches := must(aggregator.ReadProof(strings.NewReader(file))).Claim.Matches
	upload := call{s, "POST /v1/competitions/{id}/proofs", matches[0].Context, file, 201}
	t.each("upload", func(int) call {
		for _, m := range matches {
			check(s.Store.Commit(plantedResults.Delete(m.Context + "/" + m.Match.String())))
		}
		return upload
	})
	s.send(upload.pattern, upload.target, upload.body) // The row "upload" may have been left out by -bench.
	target := upload.target + "/" + matches[0].Match.String()
	t.get(s, "result-proof", "/v1/competitions/{id}/matches/{match}/proof", target)
}

func timeMatch(t timer, sample sample) {
	file := sceneFile(sample.name + ".match")
	m := must(game.ReadMatch(strings.NewReader(file)))
	id := idOf(m).String()
	length := len(m.Actions)
	t.Logf("%d actions, in %d bytes", length, len(file))
	t.each("post-match", func(int) call { return call{openScene(t.B, ""), "POST /v1/matches", "", file, 202} })

	action := func(s *direct, i int) call {
		return call{s, "POST /v1/matches/{match}/actions", id, jsonOf(m.Actions[length-lastActions+i]), 202}
	}
	t.each("post-action-after-a-restart", func(int) call { return action(openScene(t.B, "playing"), 0) })
	playing := openScene(t.B, "playing")
	t.each("post-action", func(i int) call {
		if i == 0 {
			playing.send("GET /matches/{match}", id, "") // This brings the job into memory.
		}
		return action(playing, i)
	})

	s := openScene(t.B, "played")
	step := func() string { return fmt.Sprint(id, "?step=", rand.IntN(length)) }
	t.same("post-match-again", call{s, "POST /v1/matches", "", file, 200})
	t.get(s, "job", "/v1/matches/{match}", id)
	s.send("GET /matches/{match}", id, "")
	t.each("job-page", func(int) call { return call{s, "GET /matches/{match}", step(), "", 200} })
	t.each("match-page", func(int) call {
		return call{s, "GET /competitions/{id}/matches/{match}", m.Setup.Context + "/" + step(), "", 200}
	})
	if !sample.unproved {
		t.get(s, "job-proof", "/v1/matches/{match}/proof", id)
		t.proofs(s, sample.name)
	}
}
