package refereekey_test

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/server/backup"
	"github.com/turnfold/turnfold/server/internal/refereekey"
	"github.com/turnfold/turnfold/storage"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// serve returns the key that a server would start with, and what it would log.
func serve(home string) (key, log string, err error) {
	store := must(storage.Open(filepath.Join(home, backup.Store), storage.Options{}))
	defer func() { check(store.Close()) }()
	var logged bytes.Buffer
	secret, err := refereekey.Ensure(home, store, slog.New(slog.NewTextHandler(&logged, nil)))
	if err != nil {
		return "", "", err
	}
	return secret.Public().String(), logged.String(), nil
}

func TestTheKeyIsMadeOnceBackedUpAndChecked(t *testing.T) {
	home := t.TempDir()
	store := filepath.Join(home, backup.Store)
	file := refereekey.File(home)
	first, _, err := serve(home)
	check(err)

	archive := filepath.Join(t.TempDir(), "home.zip")
	restored := t.TempDir()
	must(backup.WriteFile(archive, home, store))
	must(backup.Restore(archive, restored))
	for _, dir := range []string{home, restored} {
		key, log, err := serve(dir)
		mode := must(os.Stat(refereekey.File(dir))).Mode().Perm()
		if key != first || log != "" || err != nil || mode != 0o600 {
			t.Errorf("%s has the key %s with mode %v: %s %v", dir, key, mode, log, err)
		}
	}

	expectFault := func() {
		t.Helper()
		damage, _ := errors.AsType[backup.Damage](backup.Check(home, store))
		if len(damage) != 1 || damage[0].Path != file {
			t.Errorf("the check finds %+v", damage)
		}
	}
	whole := string(must(os.ReadFile(file)))
	altered := strings.Replace(whole, first, strings.Repeat("0", len(first)), 1)
	for _, damaged := range []string{"", whole[:len(whole)/2], altered} {
		check(os.WriteFile(file, []byte(damaged), 0o600))
		expectFault()
		if _, _, err := serve(home); err == nil {
			t.Errorf("a server starts with %q", damaged)
		}
	}
	check(os.Remove(file))
	expectFault()
	if key, log, _ := serve(home); key == first || !strings.Contains(log, first) {
		t.Errorf("without its file, a server has the key %s and logs %q", key, log)
	}
}
