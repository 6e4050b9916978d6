// Package private keeps tfdev's own files, which may hold secrets, for their owner alone.
package private

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Name is tfdev's folder in a provider's root and in a workspace.
const Name = ".tfdev"

// Dir makes parent/.tfdev/elem... and returns its path. The folder ignores itself in git.
func Dir(parent string, elem ...string) (string, error) {
	top := filepath.Join(parent, Name)
	dir := filepath.Join(append([]string{top}, elem...)...)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// A copied or unpacked folder may have lost its mode.
	if err := os.Chmod(top, 0o700); err != nil {
		return "", err
	}
	ignore := filepath.Join(top, ".gitignore")
	if info, err := os.Stat(ignore); err == nil && info.Size() > 0 {
		return dir, nil
	}
	return dir, os.WriteFile(ignore, []byte("*\n"), 0o600)
}

// Write replaces a file in one step. A new file gets mode 0600; an old one keeps its mode.
func Write(path string, data []byte) error {
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// A Format numbers the layout of a stored record. Embed it in the record.
type Format struct {
	Format int `json:"format"`
}

// Current is the format that this tfdev writes.
var Current = Format{2}

// Save writes a record as JSON.
func Save[T any](path string, record T) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return Write(path, data)
}

// Load reads a record that Save wrote. It refuses one from a later tfdev, which it would misread.
func Load[T any](path string) (record T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return record, err
	}
	var stored Format
	if err := json.Unmarshal(data, &stored); err != nil {
		return record, fmt.Errorf("%s is damaged (%w); move it away to go on without it", path, err)
	}
	if stored.Format > Current.Format {
		return record, fmt.Errorf("%s has format %d, from a newer tfdev; upgrade tfdev", path, stored.Format)
	}
	return record, json.Unmarshal(data, &record)
}

// Digest names a value without keeping it.
func Digest[T any](value T) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(value) // Callers pass plain data, which always encodes.
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
