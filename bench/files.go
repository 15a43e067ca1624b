package bench

import (
	"io"
	"os"
)

// These are the modes of the files and folders that a run makes for itself.
const (
	privateFile = 0o600
	privateDir  = 0o700
)

// writeFile writes a match or a proof.
func writeFile(path string, value interface{ Marshal() ([]byte, error) }) error {
	text, err := value.Marshal()
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, privateFile)
}

func readFile[T any](path string, decode func(io.Reader) (*T, error)) (*T, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return decode(f)
}
