package plugin

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Install copies a binary into a mirror, as the only provider file in its folder.
func (p Package) Install(mirror, binary string) error {
	path := p.Path(mirror)
	if err := Copy(binary, path); err != nil {
		return err
	}
	// The engine runs the first file by name that has the prefix, so a stale one could win.
	entries, err := os.ReadDir(p.Dir(mirror))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), Prefix) && entry.Name() != filepath.Base(path) {
			err = errors.Join(err, os.Remove(filepath.Join(p.Dir(mirror), entry.Name())))
		}
	}
	return err
}

// RemoveDir takes a package's folder out of a mirror, with the parents that this leaves empty.
func RemoveDir(mirror, dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	removeEmptyParents(mirror, dir)
	return nil
}

func removeEmptyParents(mirror, dir string) {
	inside := mirror + string(filepath.Separator)
	for parent := filepath.Dir(dir); strings.HasPrefix(parent, inside); parent = filepath.Dir(parent) {
		if err := os.Remove(parent); err != nil {
			return // It holds something else.
		}
	}
}

// Copy puts an executable at dst by rename, so that a running one is never overwritten.
func Copy(src, dst string) error {
	in, err := os.Open(src)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := os.MkdirAll(filepath.Dir(dst), 0o755); err != nil {
		return err
	}
	// Beside the folder, not in it: the engine sums every file in there.
	out, err := os.CreateTemp(filepath.Dir(filepath.Dir(dst)), ".tfdev-")
	if err != nil {
		return err
	}
	defer os.Remove(out.Name())
	_, err = io.Copy(out, in)
	if err := errors.Join(err, out.Chmod(0o755), out.Close()); err != nil {
		return err
	}
	return os.Rename(out.Name(), dst)
}

// Link is Copy without the bytes where the file system allows. Neither file may be written again.
func Link(src, dst string) error {
	if err := os.MkdirAll(filepath.Dir(dst), 0o700); err != nil {
		return err
	}
	if err := os.Link(src, dst); err == nil {
		return nil
	}
	return Copy(src, dst)
}

// ID names a binary by its content, briefly enough for a folder's name.
func ID(path string) (string, error) {
	sum, err := Sum(path)
	return sum[:min(len(sum), 24)], err
}

// Sum returns a file's SHA-256, in hex.
func Sum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
