package main

import (
	"errors"
	"io/fs"
	"strings"

	"example.com/terraform-provider-files/internal/api"
)

// A service is the API as each bug uses it. An object's id is its name.
type service struct{ api.Client }

func (s service) write(op string, item api.Item) error {
	if op == "update" && item.Name == "unwritten" {
		return nil
	}
	if item.Name == "normalised" {
		item.Value = ptr(strings.ToUpper(*item.Value))
	}
	return s.Put(op, item.Name, item)
}

// read returns what to put in the state, given what is there. It is nil for an object to drop.
func (s service) read(id string, state api.Item) (*api.Item, error) {
	item, err := s.Get(id)
	switch gone := errors.Is(err, fs.ErrNotExist); {
	case gone && id == "unnoticed":
		return &state, nil
	case gone && id == "crashing":
		panic("no such object")
	case gone && id != "unforgiving":
		return nil, nil
	case id == "forgetful":
		item.Value = state.Value
	case id == "secretive":
		item.Secret = state.Secret
	}
	return &item, err
}

func (s service) delete(id string) error {
	if id == "leaking" {
		return nil
	}
	if err := s.Delete(id, id); id == "strict" || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (service) importID(id string) (string, error) {
	if id == "composite" {
		return "", errors.New("the id must be VALUE/NAME")
	}
	return id[strings.Index(id, "/")+1:], nil
}

func ptr[T any](value T) *T { return &value }
