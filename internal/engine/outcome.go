package engine

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/report"
)

// A MessageType is the kind of a line in the engine's JSON output.
type MessageType string

// The message types that tfdev acts on.
const (
	PlannedChange MessageType = "planned_change"
	ResourceDrift MessageType = "resource_drift"
	ApplyStart    MessageType = "apply_start"
	ApplyComplete MessageType = "apply_complete"
	ApplyErrored  MessageType = "apply_errored"
	// ChangeSummary follows the last planned change, and comes again after an apply.
	ChangeSummary   MessageType = "change_summary"
	diagnostic      MessageType = "diagnostic"
	refreshStart    MessageType = "refresh_start"
	refreshComplete MessageType = "refresh_complete"
)

// isOfAction reports whether a message is about a provider's action, which reports its progress in its own words.
func (t MessageType) isOfAction() bool { return strings.HasPrefix(string(t), "action_") }

// A Message is one line of that output. terraform-json has types for only a few of them.
type Message struct {
	Type       MessageType `json:"type"`
	Text       string      `json:"@message,omitempty"`
	Change     *Change     `json:"change,omitempty"`
	Hook       *Change     `json:"hook,omitempty"`
	Diagnostic *Diagnostic `json:"diagnostic,omitempty"`
	Found      *Found      `json:"list_resource_found,omitempty"`
}

// Found is an object that a query listed.
type Found struct {
	Type     string          `json:"resource_type"`
	Identity json.RawMessage `json:"identity"`
}

// A Change is something planned for an object, found to have happened to it, or done to it.
type Change struct {
	Resource Resource      `json:"resource"`
	Previous Resource      `json:"previous_resource,omitzero"`
	Action   report.Action `json:"action"`
	Reason   string        `json:"reason,omitempty"`
	// ID is the value of the attribute IDKey. That is "name" for an object whose id is missing, or is no string.
	IDKey     string    `json:"id_key,omitempty"`
	ID        string    `json:"id_value,omitempty"`
	Importing *struct{} `json:"importing,omitempty"`
}

// Does returns the action in tfdev's word, which differs from the engine's for an object that is only dropped.
func (c Change) Does() report.Action {
	if c.Action == "remove" {
		return report.Forget
	}
	return c.Action
}

// hidesReplacement reports whether a planned change is one that the engine has no word for. OpenTofu 1.12 calls
// it a no-op, or a mere move, when it drops an object with destroy = false and creates another in its place.
func (c Change) hidesReplacement() bool {
	// A true no-op is not announced, and a true move or import has no reason.
	return c.Action == "noop" || c.Reason != "" && (c.Action == report.Move || c.Action == report.Import)
}

// A Resource is the instance that a Change is about.
type Resource struct {
	Address string `json:"addr"`
	// Local is the address without its module.
	Local string `json:"resource"`
}

// Managed reports whether the instance is an object, as against a data source.
func (r Resource) Managed() bool {
	return !strings.HasPrefix(r.Local, "data.") && !strings.HasPrefix(r.Local, "ephemeral.")
}

// A Diagnostic is an error or a warning.
type Diagnostic struct {
	tfjson.Diagnostic
	Address string `json:"address"`
}

// An Outcome is all that a command said.
type Outcome struct {
	// Command is the program and its verb, such as "tofu plan".
	Command string
	// Err is set if the command failed. Package diagnose words it for the user.
	Err         error
	Stderr      string
	Diagnostics []Diagnostic
	// Log is the last of what the provider itself said, if the command failed.
	Log []report.Log
	// Refreshing lists the objects whose Read began, and did not end.
	Refreshing []string
	// These hold only objects, in the order that they were announced.
	Planned, Drift, Started, Completed, Errored []Change
}

// EngineKilled reports whether a signal ended the engine, which then had no time to say anything more.
func (o *Outcome) EngineKilled() bool {
	exit, ok := errors.AsType[*exec.ExitError](o.Err)
	return ok && !exit.Exited()
}

// A Failure is a failed outcome as an error, in the engine's own words.
type Failure struct{ *Outcome }

func (f *Failure) Error() string { return f.Command + " failed" }

func (f *Failure) Unwrap() error { return &report.Problem{What: f.Error(), Detail: f.Stderr} }

func (o *Outcome) read(stream io.Reader, r report.Reporter, watch func(Message)) {
	// A Scanner would stop at a long line, and the engine would then block on its pipe.
	lines := bufio.NewReader(stream)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		m := parseMessage(line)
		// The words alone: the other fields hold values that the engine does not mask.
		r.Report(report.Trace{Text: m.Text, FromProvider: m.Type == diagnostic || m.Type.isOfAction()})
		if about := cmp.Or(m.Change, m.Hook); about != nil && !about.Resource.Managed() {
			continue
		}
		if m.Type == PlannedChange && m.Change != nil && m.Change.hidesReplacement() {
			m.Change.Action = report.Replace
		}
		o.add(m)
		if watch != nil {
			watch(m)
		}
	}
}

// parseMessage passes over a field that has another shape than it expects, as hook.action has in the messages
// of Terraform's actions. A line that is no message is all text.
func parseMessage(line []byte) (m Message) {
	_ = json.Unmarshal(line, &m) // It goes on past such a field.
	if m.Type == "" {
		return Message{Text: strings.TrimSpace(string(line))}
	}
	return m
}

func (o *Outcome) add(m Message) {
	switch {
	case m.Type == diagnostic && m.Diagnostic != nil:
		o.Diagnostics = append(o.Diagnostics, *m.Diagnostic)
	case m.Type == PlannedChange && m.Change != nil:
		o.Planned = append(o.Planned, *m.Change)
	case m.Type == ResourceDrift && m.Change != nil:
		o.Drift = append(o.Drift, *m.Change)
	case m.Type == ApplyStart && m.Hook != nil:
		o.Started = append(o.Started, *m.Hook)
	case m.Type == ApplyComplete && m.Hook != nil:
		o.Completed = append(o.Completed, *m.Hook)
	case m.Type == ApplyErrored && m.Hook != nil:
		o.Errored = append(o.Errored, *m.Hook)
	case m.Type == refreshStart && m.Hook != nil:
		o.Refreshing = append(o.Refreshing, m.Hook.Resource.Address)
	case m.Type == refreshComplete && m.Hook != nil:
		done := m.Hook.Resource.Address
		o.Refreshing = slices.DeleteFunc(o.Refreshing, func(address string) bool { return address == done })
	}
}

// ByAddress indexes a saved plan's changes, or its drift.
func ByAddress(changes []*tfjson.ResourceChange) map[string]*tfjson.Change {
	index := make(map[string]*tfjson.Change, len(changes))
	for _, rc := range changes {
		index[rc.Address] = rc.Change
	}
	return index
}

// Addresses lists the objects of the changes that have one of the actions.
func Addresses(changes []Change, actions ...report.Action) (addresses []string) {
	for _, change := range changes {
		for _, action := range actions {
			if change.Action == action {
				addresses = append(addresses, change.Resource.Address)
			}
		}
	}
	return addresses
}
