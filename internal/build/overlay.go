package build

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/private"
)

// An overlay gives go other text for some files, and leaves the author's as they are. A nil one changes nothing.
type overlay struct {
	dir    string
	copies map[string]overlaid
	// writes counts the copies written.
	writes int64
}

// overlaid is what stands in for one file. It has no path if the file is hidden.
type overlaid struct {
	path  string
	text  []byte
	stamp stamp
}

func (o *overlay) listPath() string { return filepath.Join(o.dir, "overlay.json") }

func (o *overlay) flags() []string {
	if o == nil {
		return nil
	}
	return []string{"-overlay=" + o.listPath()}
}

// set makes these texts stand in for the files. A nil one hides its file.
func (o *overlay) set(texts map[string][]byte) error {
	old := o.copies
	if _, err := os.Stat(o.listPath()); err != nil {
		old = nil // git clean may have taken the folder.
	}
	// Until the end, the copies on disk are in doubt.
	o.copies = nil
	copies := make(map[string]overlaid, len(texts))
	listHolds := len(old) == len(texts) && old != nil
	for path, text := range texts {
		c, known := old[path]
		if !known || (c.text == nil) != (text == nil) || !bytes.Equal(c.text, text) {
			written, err := o.write(path, text)
			if err != nil {
				return err
			}
			listHolds = listHolds && known && written.path == c.path
			c = written
		}
		copies[path] = c
	}
	if !listHolds {
		if err := o.writeList(copies); err != nil {
			return err
		}
	}
	o.copies = copies
	return nil
}

func (o *overlay) write(path string, text []byte) (overlaid, error) {
	if text == nil {
		return overlaid{}, nil
	}
	o.writes++
	dir := filepath.Join(o.dir, private.Digest(filepath.Dir(path)))
	c := overlaid{path: filepath.Join(dir, filepath.Base(path)), text: text, stamp: stamp{modified: o.writes}}
	return c, errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(c.path, text, 0o600))
}

func (o *overlay) writeList(copies map[string]overlaid) error {
	list := struct{ Replace map[string]string }{map[string]string{}}
	for path, c := range copies {
		list.Replace[path] = c.path
	}
	data, err := json.Marshal(list)
	return errors.Join(err, os.MkdirAll(o.dir, 0o700), os.WriteFile(o.listPath(), data, 0o600))
}

// actual returns the file that the compiler reads for this one.
func (o *overlay) actual(path string) string {
	if o != nil && o.copies[path].path != "" {
		return o.copies[path].path
	}
	return path
}

func (o *overlay) actuals(paths []string) (actual []string) {
	for _, path := range paths {
		actual = append(actual, o.actual(path))
	}
	return actual
}

// scan stamps the inputs as go sees them, so that an edit which changes no copy changes no stamp.
func (o *overlay) scan(in Inputs) stamps {
	found := in.scan()
	if o != nil {
		for path, c := range o.copies {
			found[path] = c.stamp
		}
	}
	return found
}
