package generate_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type document = map[string]any

// shapes serves testdata/shapes/shapes.yaml. Like real servers, it fills in defaults, sorts lists, keeps secrets to
// itself, and erases what a PUT leaves out. Its ids are past 2^53, and its pages hold one item.
type shapes struct {
	mutex  sync.Mutex
	lastID int64
	// objects are by path.
	objects map[string]document
}

func newShapes() http.Handler {
	s := &shapes{lastID: 1 << 53, objects: map[string]document{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /oauth/token", func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != "robot" || secret != "client-secret-value" {
			answer(w, http.StatusUnauthorized, document{"error": "invalid_client"})
			return
		}
		answer(w, http.StatusOK, document{"access_token": "granted", "token_type": "Bearer"})
	})
	for pattern, handle := range map[string]func(*http.Request, document) (int, any){
		"GET /v2/projects": s.list, "POST /v2/projects": s.createProject,
		"GET /v2/projects/{id}": s.read, "PUT /v2/projects/{id}": s.updateProject, "DELETE /v2/projects/{id}": s.delete,
		"GET /v2/projects/{id}/tickets": s.list, "POST /v2/projects/{id}/tickets": s.createTicket,
		"DELETE /v2/projects/{id}/tickets/{ticket}": s.delete,
	} {
		mux.HandleFunc(pattern, s.guarded(handle))
	}
	return mux
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *shapes) guarded(handle func(*http.Request, document) (int, any)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		var body document
		decoder := json.NewDecoder(r.Body)
		decoder.UseNumber()
		_ = decoder.Decode(&body) // A read has none.
		switch project := r.PathValue("id"); {
		case r.Header.Get("Authorization") != "Bearer granted":
			answer(w, http.StatusUnauthorized, document{"error": "sign in first"})
		case project != "" && s.objects["/v2/projects/"+project] == nil:
			answer(w, http.StatusNotFound, document{"error": "no such project"})
		default:
			status, reply := handle(r, body)
			answer(w, status, reply)
		}
	}
}

func (s *shapes) add(collection string, object document) {
	s.lastID++
	object["id"] = s.lastID
	s.objects[fmt.Sprint(collection, "/", s.lastID)] = object
}

func (s *shapes) createProject(r *http.Request, body document) (int, any) {
	delete(body, "listed")
	s.add(r.URL.Path, settled(body))
	return http.StatusCreated, document{"data": body}
}

func (s *shapes) updateProject(r *http.Request, body document) (int, any) {
	if body["region"] != nil || body["id"] != nil {
		return http.StatusUnprocessableEntity, document{"error": "a field cannot be changed"}
	}
	old := s.objects[r.URL.Path]
	body["id"], body["region"] = old["id"], old["region"]
	s.objects[r.URL.Path] = settled(body)
	return http.StatusNoContent, nil
}

func settled(project document) document {
	fill := func(object any, defaults document) document {
		given, _ := object.(document)
		maps.Copy(defaults, given)
		return defaults
	}
	maps.Copy(project, fill(project, document{
		"listed": true, "count": 0, "tags": []any{}, "labels": document{}, "rules": []any{},
	}))
	delete(project, "password")
	project["look"] = fill(project["look"], document{"theme": "light", "dense": false})
	rules, _ := project["rules"].([]any)
	for i, given := range rules {
		rule := fill(given, document{"verdict": "log"})
		rule["digest"], rules[i] = fmt.Sprintf("%x", rule["match"]), rule
	}
	slices.SortFunc(rules, func(a, b any) int {
		return cmp.Compare(fmt.Sprint(a.(document)["match"]), fmt.Sprint(b.(document)["match"]))
	})
	return project
}

func (s *shapes) createTicket(r *http.Request, body document) (int, any) {
	s.add(r.URL.Path, body)
	return http.StatusCreated, document{"id": body["id"], "name": body["name"], "secret": "shown-only-once"}
}

func (s *shapes) read(r *http.Request, _ document) (int, any) {
	return http.StatusOK, document{"data": s.objects[r.URL.Path]}
}

func (s *shapes) list(r *http.Request, _ document) (int, any) {
	after, _ := strconv.ParseInt(r.FormValue("cursor"), 10, 64)
	for _, path := range slices.Sorted(maps.Keys(s.objects)) {
		id, err := strconv.ParseInt(strings.TrimPrefix(path, r.URL.Path+"/"), 10, 64)
		if err == nil && id > after {
			return http.StatusOK, document{"items": []any{s.objects[path]}, "next_cursor": fmt.Sprint(id)}
		}
	}
	return http.StatusOK, document{"items": []any{}}
}

func (s *shapes) delete(r *http.Request, _ document) (int, any) {
	if s.objects[r.URL.Path] == nil {
		return http.StatusInternalServerError, document{"error": "nothing to delete"}
	}
	delete(s.objects, r.URL.Path)
	return http.StatusNoContent, nil
}
