package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var fixtureDir = filepath.Join(Root, "internal", "e2e", "testdata", "files")

// Fixture copies the files provider into dir, around the files that are there.
func Fixture(dir string) error {
	return copyAround(fixtureDir, dir)
}

func copyAround(from, dir string) error {
	source := os.DirFS(from)
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		if _, taken := os.Stat(path); err != nil || taken == nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(path, 0o755)
		}
		content, err := fs.ReadFile(source, name)
		return errors.Join(err, os.WriteFile(path, content, 0o644))
	})
}

// grow adds copies of its resource to the files provider in dir.
// Comments make them long enough to be worth leaving out, and cost no time to compile.
func grow(dir string, copies int) error {
	const entry = "func() resource.Resource { return &item{} }"
	dir = filepath.Join(dir, "internal", "provider")
	original, err := os.ReadFile(filepath.Join(dir, "item.go"))
	entries := entry + ",\n"
	for i := 1; i <= copies; i++ {
		item, model := fmt.Sprint("item", i), fmt.Sprint("model", i)
		rename := strings.NewReplacer("type item", "type "+item, "*item", "*"+item, "&item", "&"+item,
			"model", model, "typeSuffix", `"_`+item+`"`)
		text := rename.Replace(string(original)) + strings.Repeat("// padding\n", 3000) + "func pad" + item + "() {}\n"
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, item+".go"), []byte(text), 0o644))
		entries += rename.Replace(entry) + ",\n"
	}
	return errors.Join(err, Replace(filepath.Join(dir, "provider.go"), entry, entries))
}

// Replace changes every old to new in a file, which must have one, and saves it by rename.
func Replace(path, old, new string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !strings.Contains(string(content), old) {
		return errors.New(path + " does not contain " + old)
	}
	if err := os.WriteFile(path+".tmp", []byte(strings.ReplaceAll(string(content), old, new)), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

// Objects returns the name of each of the files provider's objects in dir, by id.
func Objects(dir string) map[string]string {
	names := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		var object struct{ Name string }
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		_ = json.Unmarshal(content, &object)
		names[strings.TrimSuffix(entry.Name(), ".json")] = object.Name
	}
	return names
}

func filesHolding(dir, text string) (holders []string, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		var snapshot struct{ Files map[string][]byte }
		if json.Unmarshal(content, &snapshot) == nil {
			for _, file := range snapshot.Files {
				content = append(content, file...)
			}
		}
		if bytes.Contains(content, []byte(text)) {
			holders = append(holders, path)
		}
		return err
	})
	return holders, err
}

// patience ends a test that has hung.
var patience = 5 * time.Minute

// Until waits for something to be true.
func Until(done func() bool) error {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("gave up waiting")
		}
	}
	return nil
}
