package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockRetry = 200 * time.Millisecond
	// maxCached is how many programs' engines are kept. Each takes about 25 MB.
	maxCached = 4
)

// A cache is a folder of built engines, each under the digest of the executable that built it.
type cache string

func (c cache) engines() string { return filepath.Join(string(c), "engines") }

// load returns the running program's engine. If that is missing or damaged, it calls onBuild and builds it.
func (c cache) load(ctx context.Context, b Builder, onBuild func()) (map[string]asset, error) {
	digest, err := executableDigest()
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(c.engines(), digest)
	if assets, _, err := readFolder(folder); err == nil {
		return assets, nil
	}

	if err := os.MkdirAll(c.engines(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(string(c), "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	defer func() { _ = lock.Unlock() }()
	// Another server may have built it while this one waited.
	if assets, _, err := readFolder(folder); err == nil {
		return assets, nil
	}
	onBuild()
	if err := c.build(ctx, b, folder); err != nil {
		return nil, err
	}
	assets, _, err := readFolder(folder)
	c.removeOldest()
	return assets, err
}

// build is called under the lock, so any other work folder is one that a killed server left.
func (c cache) build(ctx context.Context, b Builder, folder string) error {
	const workPrefix = "work"
	abandoned, _ := filepath.Glob(filepath.Join(string(c), workPrefix+"*"))
	for _, path := range abandoned {
		_ = os.RemoveAll(path)
	}
	work, err := os.MkdirTemp(string(c), workPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	return b.buildIn(ctx, work, folder)
}

// removeOldest makes room for one more engine, if it can. Running servers have theirs in memory.
func (c cache) removeOldest() {
	entries, _ := os.ReadDir(c.engines())
	if len(entries) <= maxCached {
		return
	}
	var oldest os.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && (oldest == nil || info.ModTime().Before(oldest.ModTime())) {
			oldest = info
		}
	}
	if oldest != nil {
		_ = os.RemoveAll(filepath.Join(c.engines(), oldest.Name()))
	}
}

func executableDigest() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
