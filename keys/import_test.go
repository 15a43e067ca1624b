package keys

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"testing/iotest"

	"github.com/turnfold/turnfold/internal/jsonfile"
)

func TestKeysTravel(t *testing.T) {
	organiser := newHome(t, leaf, fold)
	verifying := export(t, organiser, VerifyingKeys)
	all := export(t, organiser, AllKeys)
	league := must(Open(t.TempDir(), "league", Options{Make: true}))
	wantImport := func(file []byte, contents Contents, added int) {
		t.Helper()
		got := must(importInto(t, league, file))
		if got.Added != added || got.Contents != contents || got.Digest != sha256.Sum256(file) {
			t.Errorf("the import gave %+v", got)
		}
	}

	wantImport(verifying, VerifyingKeys, 2)
	proveAndVerify(t, open(organiser, Local), league.Verifier(), fold)
	_, err := league.Prover(t.Context(), fold)
	wantError(t, err, ErrMissing, "no proving key")
	if must(league.CanProve(fold.Name)) {
		t.Error("a set of verifying keys offers to prove")
	}

	wantImport(all, AllKeys, 0)
	for _, file := range [][]byte{verifying, all} {
		v := must(ReadVerifier(bytes.NewReader(file)))
		proveAndVerify(t, league, v, leaf)
		proveAndVerify(t, league, v, fold)
		_, err := v.Key("other")
		wantError(t, err, ErrMissing, "other")
	}

	var again bytes.Buffer
	digest := must(league.Export(t.Context(), &again, AllKeys))
	if !bytes.Equal(again.Bytes(), all) || digest != sha256.Sum256(all) {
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
	const tarRecordSize = 10240
	padded := slices.Concat(archive, make([]byte, tarRecordSize))
	for _, file := range [][]byte{export(t, home, VerifyingKeys), archive, padded} {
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
	path := provingKeyPath(s, leaf)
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
	editFile := func(edit func(*exportFile)) []byte {
		file := must(readExportFile(bytes.NewReader(valid)))
		edit(file)
		return must(jsonfile.Marshal(file))
	}
	editKey := func(edit func(*exportedKey)) []byte {
		return editFile(func(f *exportFile) { edit(&f.Keys[0]) })
	}
	for mention, file := range map[string][]byte{
		"empty":            nil,
		"cut short":        valid[:len(valid)/2],
		"larger than":      slices.Concat(valid, bytes.Repeat([]byte{' '}, int(exportFormat.MaxBytes))),
		"turnfold-key-set": must(os.ReadFile(open(home, Local).manifestPath())),
		"version 2":        editFile(func(f *exportFile) { f.Version = 2 }),
		"no keys":          editFile(func(f *exportFile) { f.Keys = nil }),
		"listed twice":     editFile(func(f *exportFile) { f.Keys = slices.Repeat(f.Keys, 2) }),
		"limit of 1024":    editFile(func(f *exportFile) { f.Keys = slices.Repeat(f.Keys, maxEntries+1) }),
		"invalid name":     editKey(func(k *exportedKey) { k.Circuit = "\x1b[2J" }),
		"unknown curve":    editKey(func(k *exportedKey) { k.Curve = "bn254" }),
		"-1 constraints":   editKey(func(k *exportedKey) { k.Constraints = -1 }),
		"outside 1 to":     editKey(func(k *exportedKey) { k.ProvingKeySize = maxProvingKeySize + 1 }),
		"match its digest": editKey(func(k *exportedKey) { k.Data[9] ^= 1 }),
		"invalid encoding": editKey(func(k *exportedKey) {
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
	name := must(local.entry(leaf.Name)).provingKeyFile()
	vks := member{firstMember, export(t, home, VerifyingKeys)}
	pk := member{name, must(os.ReadFile(provingKeyPath(local, leaf)))}
	valid := archiveOf(t, vks, pk)

	s := open(t.TempDir(), "league")
	refused := func(file []byte, mention string) {
		t.Helper()
		_, err := importInto(t, s, file)
		wantError(t, err, ErrMalformed, mention)
		wantNoKeys(t, s)
	}
	refused(archiveOf(t, vks), "cut short")
	refused(archiveOf(t, vks, member{"../" + name, pk.data}), "belongs")
	refused(archiveOf(t, vks, member{name, pk.data[1:]}), "belongs")
	refused(archiveOf(t, vks, member{name, flipped(pk.data, 99)}), "match its digest")
	refused(archiveOf(t, vks, pk, member{"extra", nil}), "unlisted")
	refused(archiveOf(t, pk, vks), "")

	huge := must(readExportFile(bytes.NewReader(vks.data)))
	huge.Keys = slices.Repeat(huge.Keys, 5)
	for i := range huge.Keys {
		huge.Keys[i].Circuit = strconv.Itoa(i)
		huge.Keys[i].ProvingKeySize = maxProvingKeySize
	}
	refused(archiveOf(t, member{firstMember, must(jsonfile.Marshal(huge))}), "total 40 GiB")

	const inFirstHeader = 130
	refused(flipped(valid, inFirstHeader), "damaged")
	refused(slices.Concat(valid, make([]byte, 2*maxPadding)), "goes on")
	endOfKey := bytes.Index(valid, pk.data) + len(pk.data)
	for n := endOfKey - 1; n > 100; n -= 256 {
		refused(valid[:n], "cut short")
	}

	// A connection that drops is not the file's fault.
	dropped := errors.New("connection reset")
	half := io.MultiReader(bytes.NewReader(valid[:len(valid)/2]), iotest.ErrReader(dropped))
	_, err := s.Import(t.Context(), half, nil)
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
