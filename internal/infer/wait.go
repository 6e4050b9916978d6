package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/openapi"
)

// A task is a read that reports on work which goes on after a write.
type task struct {
	op   *openapi.Operation
	wait apifile.Wait
}

func taskAt(op *openapi.Operation) (task, bool) {
	isCandidate := op.Method == "GET" && endsInParameter(op.Path) && len(parametersOf(op.Path)) == 1 &&
		isOneOf(lastNoun(op.Path), "task", "job", "operation", "action")
	if !isCandidate {
		return task{}, false
	}
	t := task{op: op}
	t.wait.Field = search(op.Response, func(name string, s *openapi.Schema) bool {
		return isOneOf(name, "status", "state") && len(s.Enum) > 0
	})
	if t.wait.Field == "" {
		return task{}, false
	}
	for _, value := range schemaAt(op.Response, t.wait.Field).Enum {
		status, _ := value.(string)
		switch word := strings.ToLower(status); {
		case isOneOf(word, "succeeded", "success", "successful", "done", "completed", "complete", "finished"):
			t.wait.Done = append(t.wait.Done, status)
		case isOneOf(word, "failed", "failure", "error", "errored", "canceled", "cancelled", "aborted"):
			t.wait.Failed = append(t.wait.Failed, status)
		}
	}
	return t, len(t.wait.Done) > 0
}

// idIn gives the dotted path of the task's id in the answer to a write, if it is there.
func (t task) idIn(write *openapi.Operation) string {
	noun := lastNoun(t.op.Path)
	if write.Response == nil {
		return ""
	}
	for _, p := range write.Response.Properties {
		switch name := snake(p.Name); {
		case write.IsAccepted && isOneOf(name, noun+"_id", noun+"_uid", noun+"_uuid"):
			return p.Name
		case name == noun && p.Schema.Property("id") != nil:
			return p.Name + ".id"
		}
	}
	if write.IsAccepted && isSameSchema(write.Response, t.op.Response) && write.Response.Property("id") != nil {
		return "id"
	}
	return ""
}

var headerName = regexp.MustCompile(`^[A-Za-z-]*$`)

// findWait notes what the resource's writes wait for, and which of them do.
func (b *builder) findWait() error {
	r := b.resource
	writes := slices.DeleteFunc([]*Call{r.Create, r.Update, r.Delete}, func(c *Call) bool { return c == nil })
	wait := cmp.Or(b.entry.Wait, b.inferWait(writes))
	if wait == nil || (wait.Get == "" && wait.Field == "" && len(wait.Done) == 0) {
		return nil
	}
	if wait.Field == "" || len(wait.Done) == 0 {
		return b.mistake("wait needs a field, and the values that mean done", "add `field: status, done: ready`", "wait")
	}
	if !strings.HasPrefix(wait.Get, "/") && !headerName.MatchString(wait.Get) {
		return b.mistake("get must be a path or a header", `write it as "/tasks/{task_id}", or as Location`, "wait", "get")
	}
	r.Wait = wait

	// An answer that names no task is not waited for. But every answer has an id, so there the status must tell.
	isAmbiguous := slices.Equal(parametersOf(wait.Get), []string{"id"}) &&
		slices.ContainsFunc(writes, (*Call).FinishesLater)
	for _, write := range writes {
		write.Waits = !isAmbiguous || write.FinishesLater()
	}
	return nil
}

func (b *builder) inferWait(writes []*Call) *apifile.Wait {
	for _, t := range b.tasks {
		for _, write := range writes {
			id := t.idIn(write.described)
			if id == "" || lastNoun(t.op.Path) == lastNoun(b.resource.Create.Path) {
				continue
			}
			wait := t.wait
			wait.Get = placeholder.ReplaceAllLiteralString(t.op.Path, "{"+id+"}")
			holdsID := func(name string, _ *openapi.Schema) bool {
				return isOneOf(name, "resource_id", "target_id", "object_id", lastNoun(write.Path)+"_id")
			}
			if id == "id" && write == b.resource.Create {
				wait.ID = search(t.op.Response, holdsID)
			}
			return &wait
		}
	}
	return nil
}
