package bundle

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// sizeHeader gives a file's size once unpacked, against which a page can show how much has arrived.
const sizeHeader = "Unpacked-Length"

// The system's own table of types is wrong about scripts on some machines, and a browser then refuses them.
var contentTypes = map[string]string{
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".ts":   "text/plain; charset=utf-8",
	".wasm": "application/wasm",
}

// An asset is one file. Only its gzip is kept, since nearly every client takes that.
type asset struct {
	packed []byte
	size   int64
	digest []byte
}

func pack(data []byte) []byte {
	var packed bytes.Buffer
	// None of these can fail: the level is a valid one, and the writer is memory.
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

func unpack(w io.Writer, packed []byte) (size int64, err error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return 0, err
	}
	return io.Copy(w, reader)
}

func plainAsset(data []byte) asset {
	digest := sha256.Sum256(data)
	return asset{packed: pack(data), size: int64(len(data)), digest: digest[:]}
}

// packedAsset fails if gzip's own checksum does.
func packedAsset(packed []byte) (asset, error) {
	hash := sha256.New()
	size, err := unpack(hash, packed)
	return asset{packed: packed, size: size, digest: hash.Sum(nil)}, err
}

// serve lets a browser keep the file, and ask on each visit whether it is still current. So after an upgrade no page
// runs an old engine under new scripts.
func (a asset) serve(w http.ResponseWriter, r *http.Request, name string) {
	header := w.Header()
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", fmt.Sprintf(`W/"%x"`, a.digest))
	header.Set(sizeHeader, strconv.FormatInt(a.size, 10))
	header.Add("Access-Control-Expose-Headers", sizeHeader)
	header.Add("Vary", "Accept-Encoding")
	if acceptsGzip(r) {
		header.Set("Content-Encoding", "gzip")
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(a.packed))
		return
	}
	header.Set("Content-Length", strconv.FormatInt(a.size, 10))
	_, _ = unpack(w, a.packed) // This fails only if the client has gone.
}

// gzipOffer matches an item of Accept-Encoding that names gzip with a weight above zero.
var gzipOffer = regexp.MustCompile(`(?i)^\s*gzip\s*(;\s*q=[0.]*[1-9].*)?$`)

func acceptsGzip(r *http.Request) bool {
	for item := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if gzipOffer.MatchString(item) {
			return true
		}
	}
	return false
}
