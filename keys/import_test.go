package keys

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"testing/iotest"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

func importInto(t testing.TB, s *Set, file []byte) (*Imported, error) {
	return s.Import(t.Context(), bytes.NewReader(file), nil)
}

// wantNoKeys checks that a failed import left no key, staged or published.
func wantNoKeys(t testing.TB, s *Set) {
	t.Helper()
	if files := must(filepath.Glob(s.store.path("*", "*"))); len(files) != 0 {
		t.Fatalf("the home holds %v", files)
	}
}

func TestKeysTravel(t *testing.T) {
	organiser := newHome(t, leaf, fold)
	verifying := export(t, organiser, VerifyingKeys)
	all := export(t, organiser, AllKeys)
	league := must(Open(t.TempDir(), "league", Options{Make: true}))

	if got := must(importInto(t, league, verifying)); got.Added != 2 || got.Contents != VerifyingKeys || got.Digest != sha256.Sum256(verifying) {
		t.Errorf("the first import gave %+v", got)
	}
	proveAndVerify(t, open(organiser, Local), league.Verifier(), fold)
	_, err := league.Prover(t.Context(), fold)
	wantError(t, err, ErrMissing, "no proving key")
	if must(league.CanProve(fold.Name)) {
		t.Error("a set of verifying keys offers to prove")
	}

	if got := must(importInto(t, league, all)); got.Added != 0 || got.Contents != AllKeys || got.Digest != sha256.Sum256(all) {
		t.Errorf("the second import gave %+v", got)
	}
	for _, file := range [][]byte{verifying, all} {
		v := must(ReadVerifier(bytes.NewReader(file)))
		proveAndVerify(t, league, v, leaf)
		proveAndVerify(t, league, v, fold)
		_, err := v.Key("other")
		wantError(t, err, ErrMissing, "other")
	}

	var again bytes.Buffer
	if digest := must(league.Export(t.Context(), &again, AllKeys)); !bytes.Equal(again.Bytes(), all) || digest != sha256.Sum256(all) {
		t.Error("the same keys exported to other bytes")
	}
}

func TestImportedSetMakesNoKeys(t *testing.T) {
	organiser := newHome(t, leaf)
	file := export(t, organiser, AllKeys)
	for _, name := range []string{Local, "league"} {
		s := must(Open(t.TempDir(), name, Options{Make: true}))
		must(importInto(t, s, file))
		_, err := s.Ensure(t.Context(), fold)
		wantError(t, err, ErrMissing, fold.Name)
		if !must(s.CanProve(leaf.Name)) || must(s.CanProve(fold.Name)) {
			t.Error("the set should offer to prove just what it imported")
		}
	}

	// A set that only gets its own keys back is still its owner's.
	must(importInto(t, open(organiser, Local), file))
	must(open(organiser, Local).Ensure(t.Context(), fold))
}

func TestImportAltersNoEntry(t *testing.T) {
	s := open(newHome(t, leaf), Local)
	before := must(s.List())
	_, err := importInto(t, s, export(t, newHome(t, fold, leaf), AllKeys))
	wantError(t, err, ErrMismatch, leaf.Name)
	if !reflect.DeepEqual(must(s.List()), before) {
		t.Error("a refused import changed the set")
	}
}

func TestImportChecksTheExpectedDigest(t *testing.T) {
	home := newHome(t, leaf)
	archive := export(t, home, AllKeys)
	for _, file := range [][]byte{export(t, home, VerifyingKeys), archive, slices.Concat(archive, make([]byte, 10240))} {
		s := open(t.TempDir(), "league")
		digest := Digest(sha256.Sum256(file))
		_, err := s.Import(t.Context(), bytes.NewReader(file), &Digest{1})
		wantError(t, err, ErrMismatch, digest.String())
		wantNoKeys(t, s)
		must(s.Import(t.Context(), iotest.OneByteReader(bytes.NewReader(file)), &digest))
	}
}

func TestImportNamesADamagedFileAndRestoresARemovedOne(t *testing.T) {
	home := newHome(t, leaf)
	s := open(home, Local)
	file := export(t, home, AllKeys)
	path := s.store.path("files", must(s.List()).Keys[0].provingKeyFile())
	overwrite(t, path, []byte("damaged"))
	_, err := importInto(t, s, file)
	wantError(t, err, ErrDamaged, path)

	check(t, os.Remove(path))
	must(importInto(t, s, file))
	proveAndVerify(t, s, s.Verifier(), leaf)
}

func TestMalformedKeysFileIsRefused(t *testing.T) {
	home := newHome(t, leaf)
	valid := export(t, home, VerifyingKeys)
	edited := func(edit func(*exportFile, *exportedKey)) []byte {
		file := must(readExportFile(bytes.NewReader(valid)))
		edit(file, &file.Keys[0])
		return must(jsonfile.Marshal(file))
	}
	for mention, file := range map[string][]byte{
		"empty":            nil,
		"cut short":        valid[:len(valid)/2],
		"larger than":      slices.Concat(valid, bytes.Repeat([]byte{' '}, int(exportFormat.MaxBytes))),
		"turnfold-key-set": must(os.ReadFile(open(home, Local).manifestPath())),
		"version 2":        edited(func(f *exportFile, _ *exportedKey) { f.Version = 2 }),
		"no keys":          edited(func(f *exportFile, _ *exportedKey) { f.Keys = nil }),
		"listed twice":     edited(func(f *exportFile, k *exportedKey) { f.Keys = append(f.Keys, *k) }),
		"limit of 1024":    edited(func(f *exportFile, _ *exportedKey) { f.Keys = slices.Repeat(f.Keys, maxEntries+1) }),
		"invalid name":     edited(func(_ *exportFile, k *exportedKey) { k.Circuit = "\x1b[2J" }),
		"unknown curve":    edited(func(_ *exportFile, k *exportedKey) { k.Curve = "bn254" }),
		"-1 constraints":   edited(func(_ *exportFile, k *exportedKey) { k.Constraints = -1 }),
		"outside 1 to":     edited(func(_ *exportFile, k *exportedKey) { k.ProvingKeySize = maxProvingKeySize + 1 }),
		"match its digest": edited(func(_ *exportFile, k *exportedKey) { k.Data[9] ^= 1 }),
		"invalid encoding": edited(func(_ *exportFile, k *exportedKey) {
			k.Data[9] ^= 1
			k.VerifyingKeyDigest = sha256.Sum256(k.Data)
		}),
	} {
		s := open(t.TempDir(), "league")
		_, err := importInto(t, s, file)
		wantError(t, err, ErrMalformed, mention)
		wantNoKeys(t, s)

		v, err := ReadVerifier(bytes.NewReader(file))
		if err == nil {
			_, err = v.Key(leaf.Name)
		}
		wantError(t, err, ErrMalformed, mention)
	}
}

type member struct {
	name string
	data []byte
}

func archiveOf(t testing.TB, members ...member) []byte {
	var buf bytes.Buffer
	w := tar.NewWriter(&buf)
	for _, m := range members {
		check(t, w.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.data))}))
		must(w.Write(m.data))
	}
	check(t, w.Close())
	return buf.Bytes()
}

func TestMalformedArchiveIsRefused(t *testing.T) {
	home := newHome(t, leaf)
	local := open(home, Local)
	name := must(local.List()).Keys[0].provingKeyFile()
	index := member{indexName, export(t, home, VerifyingKeys)}
	pk := member{name, must(os.ReadFile(local.store.path("files", name)))}
	valid := archiveOf(t, index, pk)

	s := open(t.TempDir(), "league")
	refused := func(file []byte, mention string) {
		t.Helper()
		_, err := importInto(t, s, file)
		wantError(t, err, ErrMalformed, mention)
		wantNoKeys(t, s)
	}
	refused(archiveOf(t, index), "cut short")
	refused(archiveOf(t, index, member{"../" + name, pk.data}), "belongs")
	refused(archiveOf(t, index, member{name, pk.data[1:]}), "belongs")
	refused(archiveOf(t, index, member{name, flipped(pk.data, 99)}), "match its digest")
	refused(archiveOf(t, index, pk, member{"extra", nil}), "unlisted")
	refused(archiveOf(t, pk, index), "")
	huge := must(readExportFile(bytes.NewReader(index.data)))
	huge.Keys = slices.Repeat(huge.Keys, 5)
	for i := range huge.Keys {
		huge.Keys[i].Circuit, huge.Keys[i].ProvingKeySize = strconv.Itoa(i), maxProvingKeySize
	}
	refused(archiveOf(t, member{indexName, must(jsonfile.Marshal(huge))}), "total 40 GiB")
	refused(flipped(valid, 130), "damaged")
	refused(slices.Concat(valid, make([]byte, 2*maxPadding)), "goes on")
	for n := bytes.Index(valid, pk.data) + len(pk.data) - 1; n > 100; n -= 256 {
		refused(valid[:n], "cut short")
	}

	// A connection that drops is not the file's fault.
	dropped := errors.New("connection reset")
	_, err := s.Import(t.Context(), io.MultiReader(bytes.NewReader(valid[:len(valid)/2]), iotest.ErrReader(dropped)), nil)
	wantError(t, err, dropped)
	if errors.Is(err, ErrMalformed) {
		t.Error("a read error was blamed on the file")
	}
	wantNoKeys(t, s)
	must(importInto(t, s, valid))
}

// An import adds keys that all load, or leaves nothing.
func FuzzImport(f *testing.F) {
	home := newHome(f, leaf)
	f.Add(export(f, home, VerifyingKeys))
	f.Add(export(f, home, AllKeys))
	f.Fuzz(func(t *testing.T, file []byte) {
		s := open(t.TempDir(), "league")
		imported, err := importInto(t, s, file)
		if err != nil {
			wantError(t, err, ErrMalformed)
			wantNoKeys(t, s)
			return
		}
		for _, e := range imported.Keys {
			must(s.Verifier().Key(e.Circuit))
		}
	})
}
