package snark

import (
	"context"
	"io"

	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/msm"
	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

// A key's points never change, so their multiples can be worked out once for all its
// proofs. These are its tables: some more rows, each as large as the key's own points.
const (
	// MaxTableBytes bounds the tables of one key, in memory and on disk.
	MaxTableBytes = 64_000_000
	// minRows is the fewest rows that save more time than it takes to read them.
	minRows = 3
	// maxRows makes an action's sums an eighth quicker. More rows add little to that,
	// because their buckets outgrow the cache.
	maxRows = 5
)

// tableRows returns how many rows a key of that size has, with its own.
func tableRows(keyBytes int64) int {
	rows := int(min(maxRows, 1+MaxTableBytes/max(keyBytes, 1)))
	if rows < minRows {
		return 1
	}
	return rows
}

// TableBytesFor bounds the tables of a proving key whose file has that size.
func TableBytesFor(keyBytes int64) int64 { return int64(tableRows(keyBytes)-1) * keyBytes }

// Tables make a [Prover] quicker, and change none of its proofs. They are the same on
// every back end.
type Tables interface {
	// Write streams them for [Prover.ReadTables], with points as in a proving key.
	Write(w io.Writer) error
	// Use makes their prover use them from now on.
	Use()
}

// TableBytes returns the size of the prover's tables. It is 0 for a key too large for any.
func (p *Prover) TableBytes() int64 { return p.typed.tableBytes() }

// MakeTables works the tables out, which takes as long as some dozens of proofs.
func (p *Prover) MakeTables(ctx context.Context, threads int) (Tables, error) {
	return p.typed.makeTables(ctx, msm.Options{Threads: threads})
}

// ReadTables reads [Prover.TableBytes] bytes. It checks no point, so the caller must know
// that the bytes are intact and of this key before it uses them.
func (p *Prover) ReadTables(r io.Reader) (Tables, error) { return p.typed.readTables(r) }

// tables are the four lists that a proof sums over, with any rows of multiples.
type tables[S, G1, G2 comparable] struct {
	prover  *prover[S, G1, G2]
	h, k, a msm.Multiples[G1]
	b       msm.Multiples[G2]
}

// bases are those lists, once the back end has prepared them.
type bases[S, G1, G2 any] struct {
	h, k, a backend.Bases[G1, S]
	b       backend.Bases[G2, S]
}

// keyPoints returns the key's own points, with no more rows.
func (p *prover[S, G1, G2]) keyPoints() *tables[S, G1, G2] {
	return &tables[S, G1, G2]{
		prover: p,
		h:      msm.Multiples[G1]{p.pk.G1.Z},
		k:      msm.Multiples[G1]{p.pk.G1.K},
		a:      msm.Multiples[G1]{p.pk.G1.A},
		b:      msm.Multiples[G2]{p.pk.G2.B},
	}
}

func (t *tables[S, G1, G2]) inG1() []*msm.Multiples[G1] {
	return []*msm.Multiples[G1]{&t.h, &t.k, &t.a}
}

func (t *tables[S, G1, G2]) Use() {
	on := t.prover.backend
	t.prover.bases.Store(&bases[S, G1, G2]{
		h: on.G1.Prepare(t.h),
		k: on.G1.Prepare(t.k),
		a: on.G1.Prepare(t.a),
		b: on.G2.Prepare(t.b),
	})
}

// rows returns how many rows the prover's tables have, with the key's own.
func (p *prover[S, G1, G2]) rows() int {
	header := p.header(p.form, p.pk)
	return tableRows(p.keyBytes(header, p.form))
}

func (p *prover[S, G1, G2]) tableBytes() int64 {
	var rowBytes int64
	for _, section := range p.keyPoints().row(0) {
		rowBytes += limbBytes * int64(len(section))
	}
	return int64(p.rows()-1) * rowBytes
}

func (p *prover[S, G1, G2]) makeTables(ctx context.Context, opts msm.Options) (Tables, error) {
	t := p.keyPoints()
	rows := p.rows()
	var err error
	for _, list := range t.inG1() {
		*list, err = p.backend.G1.NewMultiples(ctx, (*list)[0], rows, opts)
		if err != nil {
			return nil, err
		}
	}
	t.b, err = p.backend.G2.NewMultiples(ctx, t.b[0], rows, opts)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (p *prover[S, G1, G2]) readTables(r io.Reader) (Tables, error) {
	t := p.keyPoints()
	rows := p.rows()
	for _, list := range t.inG1() {
		addBlankRows(list, rows)
	}
	addBlankRows(&t.b, rows)
	if err := readLimbs(r, t.sections()); err != nil {
		return nil, err
	}
	return t, nil
}

// addBlankRows extends m to so many rows. They share one allocation, so that it is large
// enough for huge pages.
func addBlankRows[P any](m *msm.Multiples[P], rows int) {
	length := len((*m)[0])
	memory := hugepage.Make[P]((rows - 1) * length)
	for row := range rows - 1 {
		*m = append(*m, memory[row*length:][:length])
	}
}

func (t *tables[S, G1, G2]) Write(w io.Writer) error { return writeLimbs(w, t.sections()) }

// sections returns the memory of the rows that the key does not have, in file order.
func (t *tables[S, G1, G2]) sections() (sections [][]uint64) {
	for row := 1; row < len(t.h); row++ {
		sections = append(sections, t.row(row)...)
	}
	return sections
}

func (t *tables[S, G1, G2]) row(i int) [][]uint64 {
	return [][]uint64{allLimbs(t.h[i]), allLimbs(t.k[i]), allLimbs(t.a[i]), allLimbs(t.b[i])}
}
