package keys

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/snark"
)

// Tables of a small key's multiples make its proofs quicker. They are kept in the cache,
// followed by a seal: the digest of the key's digest and those bytes. A damaged file is a miss.

const (
	// MaxTableBytes bounds the tables of one key, in memory and on disk.
	MaxTableBytes = snark.MaxTableBytes

	// proofsToLoadTables is about how many proofs repay reading the tables.
	proofsToLoadTables = 4
	// ProofsToMakeTables is how many expected proofs lead [Prover.Expect] to make tables.
	// That takes over a hundred proofs to repay, but is done only once in a home.
	ProofsToMakeTables = 32
)

// TableCost returns about the memory and the new disk space that tables take, if so many
// proofs are expected of an entry's key. For a key that is yet to be made, only the
// entry's ProvingKeySize need be set.
func (s *Set) TableCost(e Entry, proofs int) (memory, disk int64) {
	size := snark.TableBytesFor(e.ProvingKeySize)
	_, err := os.Stat(s.store.tablesPath(e))
	switch isCached := err == nil; {
	case isCached && proofs >= proofsToLoadTables:
		return size, 0
	case !isCached && proofs >= ProofsToMakeTables:
		return size, size
	}
	return 0, 0
}

// tableUse is a prover's progress towards having its tables.
type tableUse struct {
	expected atomic.Int64
	mu       sync.Mutex
	inUse    atomic.Bool
}

// TableBytes returns the memory that [Prover.Expect] may add, and as much disk. It is 0
// for a large key, which tables would hardly help.
func (p *Prover) TableBytes() int64 { return p.prover.TableBytes() }

// UsesTables reports whether the prover has taken on its tables.
func (p *Prover) UsesTables() bool { return p.tables.inUse.Load() }

// Expect says that so many more proofs are to come. Once there have been enough to pay for
// it, the prover takes on tables that make each quicker. It fails only if ctx ends.
func (p *Prover) Expect(ctx context.Context, proofs int) error {
	expected := p.tables.expected.Add(int64(proofs))
	// A call that finds another at work goes on, and proves without the tables meanwhile.
	if expected < proofsToLoadTables || p.TableBytes() == 0 || !p.tables.mu.TryLock() {
		return nil
	}
	defer p.tables.mu.Unlock()
	if p.UsesTables() {
		return nil
	}
	tables, err := p.cachedTables(ctx)
	if err != nil {
		if ctx.Err() != nil || expected < ProofsToMakeTables {
			return ctx.Err()
		}
		tables, err = p.prover.MakeTables(ctx, p.set.opts.Threads)
		if err != nil {
			return err
		}
		p.cacheTables(tables)
	}
	tables.Use()
	p.tables.inUse.Store(true)
	return nil
}

func (s store) tablesPath(e Entry) string {
	return s.path("cache", e.ProvingKeyDigest.String()+".tables")
}

func (p *Prover) newTablesSeal() *digester {
	seal := newDigester()
	fmt.Fprintln(seal, "turnfold tables", p.vk.ProvingKeyDigest, p.TableBytes())
	return seal
}

// cacheTables saves them if it can. A home that is full or read-only still proves.
func (p *Prover) cacheTables(tables snark.Tables) {
	if os.MkdirAll(p.set.store.path("cache"), dirPerm) != nil {
		return
	}
	_ = atomicfile.Stream(p.set.store.tablesPath(p.vk.Entry), filePerm, func(w io.Writer) error {
		seal := p.newTablesSeal()
		if err := tables.Write(io.MultiWriter(w, seal)); err != nil {
			return err
		}
		_, err := w.Write(seal.hash.Sum(nil))
		return err
	})
}

func (p *Prover) cachedTables(ctx context.Context) (snark.Tables, error) {
	f, err := os.Open(p.set.store.tablesPath(p.vk.Entry))
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	defer p.set.timeLoading(p.vk.Circuit)()

	seal := p.newTablesSeal()
	tables, err := p.prover.ReadTables(io.TeeReader(cancellable{ctx, f}, seal))
	if err != nil {
		return nil, err
	}
	var stored Digest
	if _, err := io.ReadFull(f, stored[:]); err != nil {
		return nil, err
	}
	if stored != seal.digest() {
		return nil, errors.New("the cached tables are damaged")
	}
	return tables, nil
}
