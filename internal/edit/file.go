package edit

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

const (
	maxTextSize   = 16 * textfile.MiB
	byteOrderMark = "\ufeff"
)

// A File is one version of a file. It never changes: an edit gives the plan a new File.
type File struct {
	// Path is relative to the plan's folder, with forward slashes.
	Path string
	// Text has no byte order mark and, if all its lines ended in CRLF, LF endings. Writing puts both back.
	Text string
	// Binary is set for a file that is not text, or is too large to edit. It has no Text.
	Binary bool

	mode    fs.FileMode
	hasBOM  bool
	hasCRLF bool
	data    []byte // a binary file's content, which is read only once a plan needs it
}

// readFile reads the file called name, and gives it the Path rel.
func readFile(name, rel string) (*File, error) {
	in, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	f := &File{Path: rel, mode: info.Mode().Perm()}

	if info.Size() > maxTextSize {
		if path.Ext(rel) == ".go" {
			what := fmt.Sprintf("%s is larger than %d MB", rel, maxTextSize/textfile.MiB)
			return nil, &report.Problem{What: what, Fix: "split it"}
		}
		f.Binary = true
		return f, nil
	}
	content, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	f.decode(content)
	return f, nil
}

// decode is the exact inverse of encode, so that what is not edited keeps every byte.
func (f *File) decode(content []byte) {
	if bytes.IndexByte(content, 0) >= 0 {
		f.Binary = true
		return
	}
	f.Text, f.hasBOM = strings.CutPrefix(string(content), byteOrderMark)

	crlfCount := strings.Count(f.Text, "\r\n")
	f.hasCRLF = crlfCount > 0 && crlfCount == strings.Count(f.Text, "\n")
	if f.hasCRLF {
		f.Text = strings.ReplaceAll(f.Text, "\r\n", "\n")
	}
}

// encode gives the file's content on disk.
func (f *File) encode() []byte {
	if f.Binary {
		return f.data
	}
	text := f.Text
	if f.hasCRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.hasBOM {
		text = byteOrderMark + text
	}
	return []byte(text)
}

// Exists reports whether anything has a name on disk, even a broken link.
func Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
