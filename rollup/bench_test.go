package rollup

import (
	"bytes"
	"context"
	"fmt"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

const benchPlayers = 100

// pebbleStore is what package seasonstore gives, which this package's own tests cannot import.
type pebbleStore struct{ store *storage.Store }

const benchTable storage.Table[jsontext.Value] = "bench"

func (p pebbleStore) Get(key string) (jsontext.Value, error) {
	record, err := benchTable.Get(p.store, key)
	if record == nil {
		return nil, err
	}
	return *record, err
}

func (p pebbleStore) Scan(prefix, after string, visit func(string, jsontext.Value) bool) error {
	for entry, err := range benchTable.Scan(p.store, prefix, after) {
		if err != nil || !visit(entry.Suffix, entry.Row) {
			return err
		}
	}
	return nil
}

func (p pebbleStore) Commit(records map[string]jsontext.Value) error {
	var writes []storage.Write
	for key, record := range records {
		writes = append(writes, benchTable.Put(key, record))
	}
	return p.store.Commit(writes...)
}

// builtSeason returns a season of 100 players with no proof, whose matches go round all the pairs.
func builtSeason(store Store, matches int) *Season {
	season := must(Create(store, games, termsOf(duel, 0), roster(benchPlayers)))
	d := season.newDraft()
	rows := must(season.head.Terms.rowsOf(roster(benchPlayers)))
	groups := map[int]pairGroup{}
	entries := []entry{topEntry()}
	for high, low := 1, 0; len(entries) <= matches; {
		e := entry{Match: game.ContextDigest(fmt.Sprint(len(entries))).Value(), Counts: arith.Truth(true)}
		e.Players = [maxSeats]arith.Int{arith.Const(high), arith.Const(low)}
		e.Result = arith.Const(len(entries) % (draw + 1))
		put(d.records, placePrefix+e.Match.Element().String(), len(entries))
		entries = append(entries, e)
		for seat, number := range []int{high, low} {
			rows[number].Played = rows[number].Played.Add(arith.Const(1))
			rows[number].Total = rows[number].Total.replace(tally{}, e.tallyOf(seat))
		}
		pair := pairNumber(high, low)
		group := groups[pair>>pairGroupBits]
		group[pair%len(group)] = group[pair%len(group)].replace(tally{}, e.tallyOf(0))
		groups[pair>>pairGroupBits] = group

		low = (low + 1) % high
		if low == 0 {
			high = high%(benchPlayers-1) + 1
		}
	}
	linkEntries(entries)
	arith.Run(func(s arith.Scope) {
		d.head.State.Players = playerTree.build(s, d.records, inOrder(rows))
		d.head.State.Pairs = pairTree.build(s, d.records, groups)
		d.head.State.Matches = matchTree.build(s, d.records, inOrder(entries))
	})
	d.head.State.Counts.Matches = arith.Const(matches)
	check(season.commit(d))
	return season
}

// BenchmarkAddAMatch is all of a round that reads the season's state: the step, its proof, the commit and the file. The
// match's own proof, the lifts and the season proof come on top, and see only digests.
func BenchmarkAddAMatch(b *testing.B) {
	local := &aggregator.Local{Keys: must(keys.Open(b.TempDir(), keys.Local, keys.Options{}))}
	for _, matches := range []int{100, 100_000} {
		store := must(storage.Open(b.TempDir(), storage.Options{}))
		season := builtSeason(pebbleStore{store}, matches)
		add := func() {
			d := season.newDraft()
			check(d.take(won(3, 70)))
			steps := []aggregator.Assigned{d.steps[0].assigned()}
			discard := func(int, aggregator.Groth16) error { return nil }
			check(local.ProveAssigned(context.Background(), StepCircuit(duel), steps, discard))
			must((&Proof{Claim: tableOf(d)}).Marshal())
		}
		add() // This makes the keys.
		b.Run(fmt.Sprint("to ", matches), func(b *testing.B) {
			for b.Loop() {
				add()
			}
		})
		check(store.Close())
	}
}

// BenchmarkTableOf100 is all that a verifier does for 100 players who have all met, but for the keys and the pairing.
func BenchmarkTableOf100(b *testing.B) {
	season := builtSeason(new(memoryStore), pairNumber(benchPlayers, 0))
	file := must((&Proof{Claim: tableOf(season.newDraft())}).Marshal())
	for b.Loop() {
		p := must(ReadProof(bytes.NewReader(file)))
		_, last, err := p.Claim.digests(duel)
		if err != nil || last != season.head.State.knownDigest() {
			b.Fatal("the file does not hash to the season", err)
		}
		new(Report).rank(duel, p.Claim.Players)
	}
	b.ReportMetric(float64(len(file)), "file-bytes")
}
