package generate_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// newQuirks serves the description in testdata/once/learn.txtar. Each field does one thing that it does not say.
func newQuirks() http.Handler {
	var mutex sync.Mutex
	notes, count := map[string]document{}, 0
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		var body document
		_ = json.NewDecoder(r.Body).Decode(&body) // A read has none.
		note := notes[r.URL.Path]
		switch {
		case r.Method == http.MethodPost:
			count++
			note = document{"id": fmt.Sprint("n", count), "region": body["region"], "pinned": true}
			notes[fmt.Sprint("/notes/", note["id"])] = note
		case note == nil:
			answer(w, http.StatusNotFound, document{"error": "no such note"})
			return
		case r.Method == http.MethodDelete:
			delete(notes, r.URL.Path)
		}
		maps.Copy(note, asQuirksKeeps(body))
		answer(w, http.StatusOK, note)
	})
}

func asQuirksKeeps(body document) document {
	delete(body, "region")
	delete(body, "password")
	if body["comment"] == "" {
		delete(body, "comment")
	}
	if name, isSent := body["name"].(string); isSent {
		body["name"] = strings.ToLower(name)
	}
	tags, _ := body["tags"].([]any)
	slices.SortFunc(tags, func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return body
}
