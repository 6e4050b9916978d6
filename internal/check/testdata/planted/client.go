package main

import (
	"cmp"
	"errors"
	"log"
	"slices"
	"strings"
)

// These are the parts of both resources that lie between their values and the server's, and most of the switches.

func request(o object) object {
	if bug("zero-dropped") && o.Visible != nil && !*o.Visible {
		o.Visible = nil
	}
	if bug("rounded") && o.Serial != nil {
		o.Serial = ptr(int64(float64(*o.Serial)))
	}
	return o
}

func (s server) createThing(want object) (object, error) {
	if bug("crash") {
		log.Print("[DEBUG] the note is ", *want.Note)
	}
	isTwin := func(other object) bool { return other.Region == want.Region }
	if bug("second-crashes") && slices.ContainsFunc(s.all(), isTwin) {
		panic("the region has one already")
	}
	o, err := s.create(request(want))
	if bug("logged") {
		log.Print("[DEBUG] made a thing with ", o.Token)
	}
	if err == nil && bug("half-created") && want.Comment != nil && *want.Comment != "" {
		return object{}, errors.New("422 comments are invalid here")
	}
	got := respell(o, want)
	got.Token = o.Token
	return got, err
}

func (s server) updateThing(id string, want, before object) (object, error) {
	change := request(want)
	change.Comment, change.Motto = cmp.Or(change.Comment, ptr("")), cmp.Or(change.Motto, ptr(""))
	if !bug("not-cleared") {
		change.Note = cmp.Or(change.Note, ptr(""))
	}
	if bug("erased") && text(want.Description) == text(before.Description) {
		change.Description = nil
	}
	if bug("hidden") {
		change.Motto = nil
	}
	o, err := s.update(id, change)
	if bug("rename-copies") && err == nil && want.Name != before.Name {
		old := o
		old.Name = before.Name
		_, _ = s.save(old)
		o, err = s.create(o)
	}
	o.Token = before.Token
	return respell(o, want), err
}

func (s server) readThing(id string, state object) (object, error) {
	o, err := s.get(id)
	// A page holds one thing, and they come in the order of their names.
	isAhead := func(other object) bool { return other.Parent == "" && other.Name < o.Name }
	if bug("not-found") || bug("first-page") && slices.ContainsFunc(s.all(), isAhead) {
		return o, errNotFound
	}
	if !bug("emptied") {
		o.Token = state.Token
	}
	if bug("not-refreshed") && state.Note != nil {
		o.Note = state.Note
	}
	return respell(o, state), err
}

// respell keeps the known spelling of each value that the server has only normalised.
func respell(o, known object) object {
	if !bug("recased") && strings.EqualFold(text(o.Slug), text(known.Slug)) {
		o.Slug = known.Slug
	}
	if slices.Equal(o.Labels, slices.Sorted(slices.Values(known.Labels))) && (!bug("reordered") || len(o.Labels) == 0) {
		o.Labels = known.Labels
	}
	if isImport := known.Name == ""; bug("hidden") && !isImport {
		o.Motto = known.Motto
	}
	for got, was := range map[**string]*string{&o.Note: known.Note, &o.Motto: known.Motto,
		&o.Description: known.Description, &o.Slug: known.Slug} {
		if *got == nil && text(was) == "" {
			*got = was
		}
	}
	if o.Comment == nil && text(known.Comment) == "" && !bug("null-or-empty") {
		o.Comment = known.Comment
	}
	return o
}

func (s server) deleteChild(id string) error {
	if bug("child-stays") {
		return nil
	}
	return s.delete(id)
}

func text(value *string) string { return *cmp.Or(value, ptr("")) }
