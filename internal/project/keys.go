package project

import (
	"reflect"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// A Key describes one setting.
type Key struct {
	// Name is the dotted name, such as build.tags.
	Name    string
	Help    string
	Default string
	Enum    []string
	Type    reflect.Type
	path    bool
}

// Variable is the environment variable that sets the key.
func (k Key) Variable() string {
	return "TFDEV_" + strings.ToUpper(strings.ReplaceAll(k.Name, ".", "_"))
}

// Keys lists every setting.
func Keys() []Key { return KeysOf(reflect.TypeFor[Settings]()) }

// KeysOf lists the settings in one of this package's structs.
func KeysOf(t reflect.Type) (keys []Key) {
	for field := range t.Fields() {
		if !field.IsExported() {
			continue
		}
		name := field.Tag.Get("mapstructure")
		if field.Type.Kind() == reflect.Struct {
			for _, key := range KeysOf(field.Type) {
				key.Name = name + "." + key.Name
				keys = append(keys, key)
			}
			continue
		}
		keys = append(keys, Key{
			Name:    name,
			Help:    field.Tag.Get("help"),
			Default: field.Tag.Get("default"),
			Enum:    strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
			Type:    field.Type,
			path:    field.Tag.Get("path") != "",
		})
	}
	return keys
}

// misshapen explains keys that were written where a list belongs, or a value where keys do.
func misshapen(name string, hasValue bool, keys []Key) (what, fix string) {
	for _, key := range keys {
		switch {
		case key.Type == reflect.TypeFor[[]string]() && strings.HasPrefix(name, key.Name+"."):
			return key.Name + " takes a list, not keys", "Write it as [one, two], with any variable as NAME=value."
		case hasValue && strings.HasPrefix(key.Name, name+"."):
			return name + " takes keys, not a value", "Put the value under one of them, such as " + key.Name + "."
		}
	}
	return "", ""
}

// nearest returns the key that name most resembles. A key put in the wrong section counts as near.
func nearest(name string, keys []Key) Key {
	leaf := func(s string) string { return s[strings.LastIndex(s, ".")+1:] }
	distance := func(k Key) int {
		return min(levenshtein.Distance(name, k.Name, nil), 1+levenshtein.Distance(leaf(name), leaf(k.Name), nil))
	}
	return slices.MinFunc(keys, func(a, b Key) int { return distance(a) - distance(b) })
}
