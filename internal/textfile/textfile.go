// Package textfile reads text as people's editors save it.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MiB is the unit that limits are stated in.
const MiB = 1 << 20

// ErrTooLarge is in the error for a file past its limit.
var ErrTooLarge = errors.New("the file is too large")

// Read returns a file's text in UTF-8, with no byte order mark. Line endings stay as they are.
// It reads no more than limit bytes, so the path may name a pipe or a device.
func Read(path string, limit int64) ([]byte, error) {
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
