package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A server is the API, with habits that real ones have. It keeps each object in a file.
type server struct{ dir string }

type object struct {
	ID, Name string
	// Region is one of a few, and never changes.
	Region string
	// Note, Comment and Motto stay as they are if an update leaves them out. Description is then erased.
	Note, Comment, Motto, Description *string
	// Slug is put in lower case, and Labels are sorted.
	Slug   *string
	Labels []string
	// Visible is true unless it is given.
	Visible *bool
	Serial  *int64
	Level   *int64
	// Token is in the answer to a create alone.
	Token string
	// Parent takes its children along when it is deleted.
	Parent string
}

var errNotFound = errors.New("404 not found")

func (s server) all() (objects []object) {
	paths, _ := filepath.Glob(filepath.Join(s.dir, "*.json"))
	for _, path := range paths {
		if o, err := s.get(strings.TrimSuffix(filepath.Base(path), ".json")); err == nil {
			objects = append(objects, o)
		}
	}
	return objects
}

func (s server) get(id string) (o object, err error) {
	text, err := os.ReadFile(filepath.Join(s.dir, id+".json"))
	if err != nil {
		return o, errNotFound
	}
	return o, json.Unmarshal(text, &o)
}

func (s server) save(o object) (object, error) {
	switch {
	case strings.Contains(o.Name, "/"):
		return o, errors.New("422 the name is invalid")
	case o.Parent == "" && !slices.Contains([]string{"eu", "us", "ap"}, o.Region):
		return o, errors.New("422 region must be one of: eu, us, ap")
	}
	if o.Slug != nil {
		o.Slug = ptr(strings.ToLower(*o.Slug))
	}
	for _, text := range []**string{&o.Note, &o.Comment, &o.Motto, &o.Description, &o.Slug} {
		if *text != nil && **text == "" {
			*text = nil
		}
	}
	o.Labels, o.Visible = slices.Sorted(slices.Values(o.Labels)), cmp.Or(o.Visible, ptr(true))
	text, _ := json.Marshal(o)
	path := filepath.Join(s.dir, o.ID+".json")
	return o, errors.Join(os.MkdirAll(s.dir, 0o755), os.WriteFile(path+".tmp", text, 0o644), os.Rename(path+".tmp", path))
}

func (s server) create(o object) (object, error) {
	if slices.ContainsFunc(s.all(), func(other object) bool { return other.Name == o.Name }) {
		return o, fmt.Errorf("409 %s already exists", o.Name)
	}
	o.ID = strings.ToLower(rand.Text()[:10])
	o, err := s.save(o)
	o.Token = "token-" + rand.Text()
	return o, err
}

func (s server) update(id string, change object) (object, error) {
	o, err := s.get(id)
	if err != nil {
		return o, err
	}
	if change.Region != o.Region && slices.Contains([]string{"eu", "us", "ap"}, change.Region) {
		return o, errors.New("400 the region is fixed")
	}
	change.ID, change.Visible = id, cmp.Or(change.Visible, o.Visible)
	change.Note, change.Comment, change.Motto = cmp.Or(change.Note, o.Note), cmp.Or(change.Comment, o.Comment), cmp.Or(change.Motto, o.Motto)
	return s.save(change)
}

func (s server) delete(id string) error {
	if o, err := s.get(id); bug("busy") && err == nil && !*o.Visible {
		return errors.New("409 a hidden thing is busy")
	}
	for _, o := range s.all() {
		if o.Parent == id {
			_ = s.delete(o.ID)
		}
	}
	if err := os.Remove(filepath.Join(s.dir, id+".json")); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func ptr[T any](value T) *T { return &value }
