package server

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/backend/groth16"
	leafgroth16 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/backend/witness"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/storage"
)

// plantedResults lets a benchmark store results that have no proofs. The server reads these as its own rows.
const plantedResults storage.Table[competition.Result] = "result"

// perSecond shares n tasks among some goroutines, and returns their rate.
func perSecond(n, goroutines int, task func(i int)) float64 {
	var next atomic.Int64
	var all sync.WaitGroup
	started := time.Now()
	for range goroutines {
		all.Go(func() {
			for {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				task(i)
			}
		})
	}
	all.Wait()
	return float64(n) / time.Since(started).Seconds()
}

// bareVerify returns a call of gnark's verifier on a fold that is already decoded.
func bareVerify(proof *aggregator.Proof) func(int) {
	s := proof.Statements[0]
	leafKey := must(keySet.Verifier().Key(s.Leaf.Circuit))
	foldKey := must(keySet.Verifier().Key(s.Fold.Circuit))
	span := fold.Span{From: fr.Element(s.Spans[0].From), To: fr.Element(s.Spans[0].To)}
	inputs := fold.PublicInputs(leafKey.Key.(*leafgroth16.VerifyingKey), []fold.Span{span})
	values := make(chan any, len(inputs))
	for _, input := range inputs {
		values <- input
	}
	close(values)
	public := must(witness.New(ecc.BW6_761.ScalarField()))
	decoded := must(snark.DecodeProof(ecc.BW6_761, proof.Proofs[0]))
	check(public.Fill(len(inputs), 0, values))
	return func(int) { check(groth16.Verify(decoded, foldKey.Key, public)) }
}

// BenchmarkUploads sets accepted uploads beside bare groth16.Verify, with the clients
// on the same cores. A fold takes seconds to make and counts once, so a few go to each
// of many servers, all on the machine's disk.
func BenchmarkUploads(b *testing.B) {
	const servers = 64
	const clientsPerCore = 4
	armies := must(game.Simulation{Game: arena.Game, Seed: 1}.Play(b.Context(), nil)).Match.Setup.Options
	var proofs []*aggregator.Proof
	var files []string
	for range 4 {
		proof := prove(play(seat(red, blue, withOptions(string(armies))), resign(1)))
		proofs = append(proofs, proof)
		files = append(files, fileOf(proof))
	}
	var uploads, bare float64
	for b.Loop() {
		sites := make([]*site, servers)
		for i := range sites {
			sites[i] = startCup(b, func(c *Config) { c.Rate = 1000 })
			sites[i].amend("setups", "["+string(armies)+"]")
		}
		runtime.GC()
		bare += perSecond(servers*len(files), runtime.GOMAXPROCS(0), bareVerify(proofs[0]))
		uploads += perSecond(servers*len(files), clientsPerCore*runtime.GOMAXPROCS(0), func(i int) {
			s := sites[i/len(files)]
			s.expect(s.ask("POST /v1/competitions/cup/proofs", files[i%len(files)]), "201")
		})
		for _, s := range sites {
			check(s.stop())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(uploads/float64(b.N), "uploads/s")
	b.ReportMetric(bare/float64(b.N), "verifies/s")
	b.ReportMetric(uploads/bare, "ratio")
}

// BenchmarkStandings reads the first page of a table of 100 players, whose results are
// put straight into the store. The first read after a change rates everyone again.
func BenchmarkStandings(b *testing.B) {
	terms := competition.Terms{ID: cup, Game: "arena", NoReferee: true}
	for i := range 100 {
		entrant := competition.Entrant{Name: fmt.Sprint("player ", i), Key: newKey().Public()}
		terms.Roster = append(terms.Roster, entrant)
	}
	for _, results := range []int{1000, 100_000} {
		dir := b.TempDir()
		random := rand.New(rand.NewPCG(1, 2))
		s := start(b, nil, dir)
		must(s.admin.Create(b.Context(), terms))
		var writes []storage.Write
		for i := range results {
			seats := random.Perm(len(terms.Roster))
			var r competition.Result
			r.Match = game.Digest(fr.NewElement(uint64(i)))
			r.Players = []action.PublicKey{terms.Roster[seats[0]].Key, terms.Roster[seats[1]].Key}
			// The player who is earlier on the roster wins more often.
			r.Winner = new(min(1, random.IntN(seats[0]+seats[1]+2)/(seats[0]+1)))
			writes = append(writes, plantedResults.Put(cup+"/"+r.Match.String(), r))
		}
		check(s.Store.Commit(writes...))
		check(s.stop())
		s = start(b, nil, dir)
		if counted := must(s.public.Standings(b.Context(), cup)).Counted; counted != results {
			b.Fatalf("the table is of %d results", counted)
		}
		for _, when := range []string{"unchanged", "changed"} {
			b.Run(fmt.Sprintf("%s/%d", when, results), func(b *testing.B) {
				for b.Loop() {
					if when == "changed" {
						b.StopTimer()
						must(s.admin.Amend(b.Context(), cup, competition.Patch{}))
						b.StartTimer()
					}
					if s.ask("GET /v1/competitions/cup/standings", "").status != http.StatusOK {
						b.Fatal("the read failed")
					}
				}
			})
		}
	}
}

// BenchmarkReadsWhileProving starts a read every 10 ms while the queue proves and folds
// two matches. Each is timed from when it was due, so a stall counts against all of them.
func BenchmarkReadsWhileProving(b *testing.B) {
	s := startCup(b)
	s.expect(s.upload(finalProof()), "201")
	match := idOf(finalMatch()).String()
	reads := []string{
		"/v1/competitions/cup/standings",
		"/v1/competitions/cup/matches",
		"/v1/competitions/cup/matches/" + match + "/proof",
		"/competitions/cup",
	}
	var mu sync.Mutex
	var took []time.Duration
	for b.Loop() {
		for range 2 {
			bots := game.Simulation{Game: arena.Game, Seed: rand.Int64(), Actions: 23}
			played := must(bots.Play(b.Context(), nil))
			s.expect(s.post(&played.Match), "202")
		}
		var all sync.WaitGroup
		started := time.Now()
		for i := 0; ; i++ {
			if jobs, _ := s.queue.Depth(); jobs == 0 {
				break
			}
			due := started.Add(time.Duration(i) * 10 * time.Millisecond)
			time.Sleep(time.Until(due))
			all.Go(func() {
				s.expect(s.ask("GET "+reads[i%len(reads)], ""), "200")
				mu.Lock()
				defer mu.Unlock()
				took = append(took, time.Since(due))
			})
		}
		all.Wait()
	}
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(took)), "reads")
	for unit, share := range map[string]int{"p50-ms": 50, "p99-ms": 99, "max-ms": 100} {
		b.ReportMetric(took[(len(took)-1)*share/100].Seconds()*1000, unit)
	}
}
