// Package textfile reads text as people's editors save it.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MiB is the unit that limits are stated in.
const MiB = 1 << 20

// ErrTooLarge is in the error for a file past its limit.
var ErrTooLarge = errors.New("the file is too large")

// Read returns a file's text in UTF-8, with no byte order mark. Line endings stay as they are.
// It reads no more than limit bytes, so the path may name a device. A pipe gives the same text every time.
func Read(path string, limit int64) ([]byte, error) {
	if text, drained := pipes.Load(path); drained {
		return text.([]byte), nil
	}
	text, err := read(path, limit)
	if err == nil && IsPipe(path) {
		pipes.Store(path, text)
	}
	return text, err
}

// pipes holds the text of each pipe that has been read, as a second reading would find it empty.
var pipes sync.Map

// IsPipe reports whether a path can be read only once, or only by this process, as /dev/stdin can.
func IsPipe(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	ownDescriptor := path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") ||
		strings.HasPrefix(path, "/proc/self/")
	return ownDescriptor || !info.Mode().IsRegular()
}

func read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%w: %s is over %d MiB", ErrTooLarge, path, limit/MiB)
	}
	return Decode(data), nil
}

// Decode is Read for bytes that are in memory already.
func Decode(data []byte) []byte {
	// These decoders put U+FFFD for what they cannot read, and never fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}
