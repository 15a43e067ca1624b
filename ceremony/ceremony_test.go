package ceremony

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/keys"
)

// cube proves knowledge of an X with X³ + Offset = Y.
type cube struct {
	X      frontend.Variable
	Y      frontend.Variable `gnark:",public"`
	Offset int               `gnark:"-"`
}

func (c *cube) Define(api frontend.API) error {
	api.AssertIsEqual(api.Add(api.Mul(c.X, c.X, c.X), c.Offset), c.Y)
	return nil
}

func circuits(offset int) []keys.Circuit {
	build := func() frontend.Circuit { return &cube{Offset: offset} }
	return []keys.Circuit{
		{Name: "fold/2", Curve: ecc.BW6_761, New: build},
		{Name: "cubes/1/action", Curve: ecc.BLS12_377, New: build},
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err, kind error, mention string) {
	t.Helper()
	if !errors.Is(err, kind) || strings.Contains(err.Error(), "\n") || !strings.Contains(err.Error(), mention) {
		t.Errorf("got error %q, want one line matching %q that mentions %q", err, kind, mention)
	}
}

// The places of the steps in the shared ceremony.
const (
	atInit = iota
	atRed
	atBlue
	atClose
	atGreen
	atEnd
)

// A recording is a finished ceremony, and its files in order.
type recording struct {
	*Transcript
	files [][]byte
}

// recorded runs the shared ceremony. Each step has a folder of its own, as if the files had been sent on.
var recorded = sync.OnceValue(func() (r recording) {
	ctx := context.Background()
	root := must(os.MkdirTemp("", "ceremony"))
	defer func() { _ = os.RemoveAll(root) }()
	for _, step := range []func(Folder) (*Transcript, error){
		func(f Folder) (*Transcript, error) { return f.Init(f.Known, "the lottery") },
		func(f Folder) (*Transcript, error) { return f.Contribute(ctx, "red") },
		func(f Folder) (*Transcript, error) { return f.Contribute(ctx, "blue") },
		func(f Folder) (*Transcript, error) { return f.Finish(ctx, "4 8 15") },
		func(f Folder) (*Transcript, error) { return f.Contribute(ctx, "green") },
		func(f Folder) (*Transcript, error) { return f.Finish(ctx, "16 23 42") },
	} {
		f := folderAt(must(os.MkdirTemp(root, "")), r.files...)
		r.Transcript = must(step(f))
		r.files = append(r.files, must(os.ReadFile(filepath.Join(f.Dir, r.Last().File))))
	}
	return r
})

// folderAt names the files in reverse, since their names must not matter.
func folderAt(dir string, files ...[]byte) Folder {
	for i, data := range files {
		if err := os.WriteFile(filepath.Join(dir, string(rune('z'-i))+extension), data, 0o666); err != nil {
			panic(err)
		}
	}
	return Folder{Dir: dir, Known: circuits(5)}
}

func folderOf(t *testing.T, files ...[]byte) Folder { return folderAt(t.TempDir(), files...) }

func verify(ctx context.Context, f Folder) (*Transcript, error) {
	t, err := f.Read()
	if err != nil {
		return nil, err
	}
	return t, f.Verify(ctx, t)
}

// rewritten is a file as a dishonest keeper would change it: with a good checksum.
func rewritten(data []byte, change func(h *header, points *[]byte)) []byte {
	var points []byte
	f := must(decode(bytes.NewReader(data), int64(len(data)), func(r io.Reader) (err error) {
		points, err = io.ReadAll(r)
		return err
	}))
	change(&f.header, &points)
	var out bytes.Buffer
	must(encode(&out, f.header, func(w io.Writer) error {
		_, err := w.Write(points)
		return err
	}))
	return out.Bytes()
}

// relinked makes a chain of any files.
func relinked(files ...[]byte) (chain [][]byte) {
	var previous keys.Digest
	for _, data := range files {
		data = rewritten(data, func(h *header, _ *[]byte) { h.Previous = previous })
		chain = append(chain, data)
		previous = sha256.Sum256(data)
	}
	return chain
}

func TestAnyoneDerivesTheSameWorkingKeys(t *testing.T) {
	ctx := t.Context()
	r := recorded()
	organiser := must(keys.Open(t.TempDir(), "cup", keys.Options{}))
	from, pairs := r.Keys()
	check(t, organiser.Adopt(ctx, from, pairs))
	if want := (keys.Ceremony{Transcript: sha256.Sum256(r.files[atEnd]), Phase1: 2, Phase2: 1}); from != want {
		t.Errorf("got %v, want %v", from, want)
	}
	for _, c := range circuits(5) {
		// A prover returns only proofs that gnark's verifier accepts.
		_, err := must(organiser.Prover(ctx, c)).Prove(ctx, &cube{X: 3, Y: 32}, keys.ProveOptions{})
		check(t, err)
	}

	var mu sync.Mutex
	reached := map[Stage]float64{}
	f := folderOf(t, append(r.files, r.files[atRed])...) // A second copy is no fork.
	f.Progress = func(stage Stage, done float64) {
		mu.Lock()
		defer mu.Unlock()
		reached[stage] = max(reached[stage], done)
	}
	from, pairs = must(f.Finish(ctx, "")).Keys()
	check(t, organiser.Confirm(ctx, from, pairs))
	if len(reached) != 2 || reached[checking] != 1 || reached[deriving] != 1 {
		t.Errorf("progress reached %v", reached)
	}
}

func TestStepsOutOfTurn(t *testing.T) {
	ctx := t.Context()
	files := recorded().files
	_, err := folderOf(t, files[:atRed]...).Finish(ctx, "early")
	wantError(t, err, ErrNoContributions, "phase 1")
	_, err = folderOf(t, files[:atGreen]...).Finish(ctx, "early")
	wantError(t, err, ErrNoContributions, "phase 2")
	_, err = folderOf(t, files[:atClose]...).Finish(ctx, "")
	wantError(t, err, ErrRequest, "needs a beacon")
	_, err = folderOf(t, files[:atRed]...).Contribute(ctx, "red\x1b[2K")
	wantError(t, err, ErrRequest, "printable")
	_, err = folderOf(t, files...).Contribute(ctx, "late")
	wantError(t, err, ErrRequest, "finished")
	_, err = folderOf(t, files...).Finish(ctx, "a better beacon")
	wantError(t, err, ErrRequest, "finished")
	_, err = folderOf(t, files[:atRed]...).Init(circuits(5), "")
	wantError(t, err, ErrRequest, "already")
}

func TestAStepThatDoesNotEndLeavesNothing(t *testing.T) {
	files := recorded().files
	f := folderOf(t, files[atInit])
	ctx, stop := context.WithCancel(t.Context())
	f.Progress = func(Stage, float64) { stop() }
	_, err := f.Contribute(ctx, "stopped")
	wantError(t, err, context.Canceled, "")

	overtake := sync.OnceFunc(func() { folderAt(f.Dir, files[:atBlue]...) })
	f.Progress = func(Stage, float64) { overtake() }
	_, err = f.Contribute(t.Context(), "overtaken")
	wantError(t, err, ErrRequest, "came first")
	if left := must(os.ReadDir(f.Dir)); len(left) != 2 {
		t.Errorf("the folder has %v", left)
	}
}

func TestFalseTranscripts(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks many ceremonies")
	}
	files := recorded().files
	rival := rewritten(files[atRed], func(h *header, _ *[]byte) { h.Contributor = "mauve" })
	pastTheEnd := chainOf(atInit, atRed, atBlue, atClose, atGreen, atEnd, atGreen)
	replayed := chainOf(atInit, atRed, atBlue, atClose, atGreen, atGreen)
	otherBeacon := changed(atClose, func(h *header, _ *[]byte) { h.Beacon = "4 8 16" })
	vast := changed(atInit, func(h *header, _ *[]byte) { h.Circuits[0].Domain = 1 << 30 })
	otherCircuit := changed(atInit, func(h *header, _ *[]byte) { h.Circuits[1].Digest[0]++ })
	unknownCircuit := changed(atInit, func(h *header, _ *[]byte) { h.Circuits[0].Name = "fold/40" })
	withPoints := changed(atInit, func(_ *header, points *[]byte) { *points = []byte{0} })
	circuitTwice := rewritten(files[atInit], func(h *header, _ *[]byte) { h.Circuits[1] = h.Circuits[0] })
	laterVersion := bytes.Replace(files[atInit], []byte(`"version": 1`), []byte(`"version": 2`), 1)
	match := []byte(`{"format": "turnfold-match", "version": 1}`)

	for name, c := range map[string]struct {
		files   [][]byte
		kind    error
		mention string
	}{
		"no files":              {nil, keys.ErrMalformed, "no .ceremony files"},
		"only an init":          {pick(atInit), ErrNoContributions, "nothing to verify"},
		"an empty phase 1":      {chainOf(atInit, atClose, atGreen, atEnd), ErrNoContributions, "phase 1"},
		"an empty phase 2":      {chainOf(atInit, atRed, atBlue, atClose, atEnd), ErrNoContributions, "phase 2"},
		"a missing file":        {pick(atInit, atBlue), ErrInvalid, "broken"},
		"no init":               {chainOf(atRed), ErrInvalid, "init"},
		"a second init":         {chainOf(atInit, atRed, atInit), ErrInvalid, "init"},
		"a step past the end":   {pastTheEnd, ErrInvalid, "finished"},
		"a fork":                {append(pick(atInit, atRed), rival), ErrInvalid, "forks"},
		"a relabelled step":     {[][]byte{files[atInit], rival, files[atBlue]}, ErrInvalid, "broken"},
		"a dropped contributor": {chainOf(atInit, atBlue), ErrInvalid, "do not follow"},
		"a dropped last one":    {chainOf(atInit, atRed, atClose), ErrInvalid, "do not follow"},
		"contributors swapped":  {chainOf(atInit, atBlue, atRed), ErrInvalid, "do not follow"},
		"phase 2 replayed":      {replayed, ErrInvalid, "does not follow"},
		"the wrong phase":       {chainOf(atInit, atGreen), ErrInvalid, "wrong size"},
		"another beacon":        {otherBeacon, ErrInvalid, "beacon"},
		"a vast phase 1":        {vast, ErrInvalid, "wrong size"},
		"another circuit":       {otherCircuit, ErrCircuit, "cubes/1/action"},
		"an unknown circuit":    {unknownCircuit, ErrCircuit, "fold/40"},
		"a circuit twice":       {[][]byte{circuitTwice}, keys.ErrMalformed, "twice"},
		"points in an init":     {withPoints, keys.ErrMalformed, "too many"},
		"a later version":       {[][]byte{laterVersion}, keys.ErrMalformed, "version 2"},
		"another kind of file":  {[][]byte{match}, keys.ErrMalformed, "turnfold-match"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := verify(t.Context(), folderOf(t, c.files...))
			wantError(t, err, c.kind, c.mention)
		})
	}
}

func TestOnlyAContributionHasAReceipt(t *testing.T) {
	r := recorded()
	for at, file := range r.files {
		step, found := r.Contribution(sha256.Sum256(file))
		want := at == atRed || at == atBlue || at == atGreen
		if found != want || found && step != r.Steps[at] {
			t.Errorf("the digest of step %d finds %+v", at, step)
		}
	}
}

func TestOnlyTheLatestCheckGivesKeys(t *testing.T) {
	ctx := t.Context()
	f := folderOf(t, recorded().files...)
	transcript := must(verify(ctx, f))
	folderAt(f.Dir, rewritten(recorded().files[atInit], func(h *header, _ *[]byte) { h.BeaconSource = "my dice" }))
	wantError(t, f.Verify(ctx, transcript), keys.ErrMalformed, "changed while")
	if _, pairs := transcript.Keys(); pairs != nil {
		t.Errorf("a failed check leaves %d pairs of keys", len(pairs))
	}
}

func TestAContributorChecksFirst(t *testing.T) {
	files := recorded().files
	_, err := folderOf(t, relinked(files[atInit], files[atBlue])...).Contribute(t.Context(), "green")
	wantError(t, err, ErrInvalid, "y.ceremony")
}

func decodeBytes(data []byte) (file, error) {
	return decode(bytes.NewReader(data), int64(len(data)), skipPoints)
}

func TestCutOrAlteredFiles(t *testing.T) {
	for _, data := range recorded().files {
		for i := 0; i < len(data); i += 1 + i/64 {
			altered := slices.Clone(data)
			altered[i] ^= 1
			for _, bad := range [][]byte{data[:i], altered, append(slices.Clone(data), data[:i+1]...)} {
				_, err := decodeBytes(bad)
				wantError(t, err, keys.ErrMalformed, "")
			}
		}
	}
}

// The checksum is made good, so that the fuzzer gets past it.
func FuzzDecode(f *testing.F) {
	for _, h := range []header{
		{Kind: KindInit, Circuits: []Circuit{{Name: "fold/17", Domain: 1 << 17}}, BeaconSource: "the lottery"},
		{Kind: KindContribution, Previous: keys.Digest{1}, Contributor: "red"},
		{Kind: KindBeacon, Previous: keys.Digest{2}, Beacon: "4 8 15"},
	} {
		var seed bytes.Buffer
		must(encode(&seed, h, noPoints))
		f.Add(append(seed.Bytes()[:seed.Len()-sha256.Size], "points"...))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		checksum := sha256.Sum256(body)
		data := slices.Concat(body, checksum[:])
		decoded, err := decodeBytes(data)
		if err != nil {
			wantError(t, err, keys.ErrMalformed, "")
			return
		}
		again := rewritten(data, func(*header, *[]byte) {})
		if decoded.digest != sha256.Sum256(data) || !bytes.Equal(again, data) {
			t.Error("the file has a second spelling")
		}
	})
}

// pick returns some of the shared ceremony's files.
func pick(places ...int) (picked [][]byte) {
	for _, i := range places {
		picked = append(picked, recorded().files[i])
	}
	return picked
}

// chainOf makes a chain of some of the shared ceremony's files.
func chainOf(places ...int) [][]byte { return relinked(pick(places...)...) }

// changed returns the chain up to a step, or at least to the first contribution, with a
// change to that step.
func changed(at int, change func(*header, *[]byte)) [][]byte {
	chain := slices.Clone(recorded().files[:max(at, atRed)+1])
	chain[at] = rewritten(chain[at], change)
	return relinked(chain...)
}
