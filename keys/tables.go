package keys

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/turnfold/turnfold/internal/snark"
)

// Tables hold multiples of a small proving key's points, and make its proofs quicker. A home
// caches them in a file that ends with a checksum of the key's digest and the tables. A
// damaged file is treated as absent.

const (
	// MaxTableBytes bounds the tables of one key, in memory and on disk.
	MaxTableBytes = snark.MaxTableBytes

	// proofsToLoadTables is about how many proofs save as much time as reading the tables takes.
	proofsToLoadTables = 4
	// ProofsToMakeTables is how many expected proofs lead [Prover.Expect] to make tables.
	// Making them takes as long as over a hundred proofs save, but is done only once in a home.
	ProofsToMakeTables = 32
)

// TableCost returns about the memory and the new disk space that tables take, if so many
// proofs are expected of an entry's key. For a key that is yet to be made, only the
// entry's ProvingKeySize need be set.
func (s *Set) TableCost(e Entry, proofs int) (memory, disk int64) {
	size := snark.TableBytesFor(e.ProvingKeySize)
	isCached := s.store.dir.IsCached(e.tablesFile())
	switch {
	case isCached && proofs >= proofsToLoadTables:
		return size, 0
	case !isCached && proofs >= ProofsToMakeTables:
		return size, size
	}
	return 0, 0
}

// MakeTables leaves a circuit's tables in the home, so that later provers need only load
// them. It does nothing if the set cannot prove the circuit.
func (s *Set) MakeTables(ctx context.Context, c Circuit) error {
	canProve, err := s.CanProve(c.Name)
	if err != nil || !canProve {
		return err
	}
	p, err := s.Prover(ctx, c)
	if err != nil {
		return err
	}
	return p.Expect(ctx, ProofsToMakeTables)
}

// tableUse is a prover's progress towards having its tables.
type tableUse struct {
	// expected is the sum of all calls of [Prover.Expect].
	expected atomic.Int64
	// preparing is held while the tables are loaded or made.
	preparing sync.Mutex
	inUse     atomic.Bool
}

// TableBytes returns the memory that [Prover.Expect] may add, and as much disk. It is 0
// for a large key, which tables would hardly help.
func (p *Prover) TableBytes() int64 { return p.prover.TableBytes() }

// UsesTables reports whether the prover has its tables.
func (p *Prover) UsesTables() bool { return p.tables.inUse.Load() }

// Expect says that so many more proofs are to come. Once there have been enough to be worth
// it, the prover loads or makes tables that make each proof quicker. It fails only if ctx ends.
func (p *Prover) Expect(ctx context.Context, proofs int) error {
	expected := p.tables.expected.Add(int64(proofs))
	if expected < proofsToLoadTables || p.TableBytes() == 0 {
		return nil
	}
	if !p.tables.preparing.TryLock() {
		return nil // Another call is preparing the tables. This caller proves without them meanwhile.
	}
	defer p.tables.preparing.Unlock()
	if p.UsesTables() {
		return nil
	}

	if tables, err := p.cachedTables(ctx); err == nil {
		p.useTables(tables)
		return nil
	}
	if ctx.Err() != nil || expected < ProofsToMakeTables {
		return ctx.Err()
	}
	tables, err := p.prover.MakeTables(ctx, p.opts.Threads)
	if err != nil {
		return err
	}
	p.cacheTables(tables)
	p.useTables(tables)
	return nil
}

func (p *Prover) useTables(tables snark.Tables) {
	tables.Use()
	p.tables.inUse.Store(true)
}

func (e Entry) tablesFile() string { return e.ProvingKeyDigest.String() + ".tables" }

func (p *Prover) newTablesChecksum() *digester {
	checksum := newDigester()
	fmt.Fprintln(checksum, "turnfold tables", p.vk.ProvingKeyDigest, p.TableBytes())
	return checksum
}

// cacheTables saves the tables if it can.
func (p *Prover) cacheTables(tables snark.Tables) {
	if p.store != nil {
		p.store.cacheWithChecksum(p.vk.tablesFile(), p.newTablesChecksum(), tables.Write)
	}
}

func (p *Prover) cachedTables(ctx context.Context) (snark.Tables, error) {
	if p.store == nil {
		return nil, ErrMissing
	}
	f, err := p.store.dir.OpenCached(p.vk.tablesFile())
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	defer p.opts.reportLoad(p.vk.Circuit, time.Now())

	checksum := p.newTablesChecksum()
	tables, err := p.prover.ReadTables(io.TeeReader(cancellable{ctx, f}, checksum))
	if err != nil {
		return nil, err
	}
	var stored Digest
	if _, err := io.ReadFull(f, stored[:]); err != nil {
		return nil, err
	}
	if stored != checksum.digest() {
		return nil, errUnusableCache
	}
	return tables, nil
}
