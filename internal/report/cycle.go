package report

import (
	"encoding/json"
	"time"
)

// A Cycle is the result of one pass through build, install, reset, init and apply.
type Cycle struct {
	OK bool `json:"ok"`
	// Changed are the saved files that caused it.
	Changed []string `json:"changed,omitempty"`
	// Failed is the phase that failed.
	Failed  Phase    `json:"failed,omitempty"`
	Phases  []Timing `json:"phases"`
	Seconds float64  `json:"seconds"`
	// Rebuilt says that the build differs from the one that last wrote the state.
	Rebuilt bool `json:"rebuilt"`
	// Focused says that the build left out types that the workspace does not use, and so was not installed.
	Focused   bool     `json:"focused,omitempty"`
	PlanOnly  bool     `json:"plan_only,omitempty"`
	Destroyed []string `json:"destroyed"`
	// Kept are the objects that the reset went around.
	Kept    []Kept   `json:"kept,omitempty"`
	Changes []Change `json:"changes"`
	Outputs []Output `json:"outputs"`
	// Stranded counts the objects that may exist outside the state. tfdev status lists them.
	Stranded int `json:"stranded,omitempty"`
	// Installed is when the build on the plugin path was put there.
	Installed time.Time `json:"installed,omitzero"`
	// Problems are JSON lines of their own, before the cycle's.
	Problems Problems `json:"-"`
}

func (Cycle) Type() string { return "cycle" }

// A Phase is one step of the cycle.
type Phase string

// The phases, in order.
const (
	Inspect Phase = "inspect"
	Build   Phase = "build"
	Install Phase = "install"
	Reset   Phase = "reset"
	Init    Phase = "init"
	Plan    Phase = "plan"
	Apply   Phase = "apply"
)

// A Timing is how long a phase took. A reset may overlap the build.
type Timing struct {
	Phase   Phase   `json:"phase"`
	Seconds float64 `json:"seconds"`
}

// Kept is an object that tfdev does not destroy, and why.
type Kept struct {
	Address string `json:"address"`
	Why     string `json:"why"`
}

func (k Kept) String() string { return k.Address + " (" + k.Why + ")" }

// StrandedLine words a number of objects that may exist outside the state.
func StrandedLine(n int) string {
	return Count(n, "object") + " may be stranded; see `tfdev status`"
}

// An Action is what happens to an object, in the engine's word.
type Action string

// The actions.
const (
	Create       Action = "create"
	Update       Action = "update"
	Delete       Action = "delete"
	Replace      Action = "replace"
	ReplaceFirst Action = "create_then_delete"
	Import       Action = "import"
	Move         Action = "move"
	Forget       Action = "forget"
)

// A Change is what an apply did to one object, or what a plan would do.
type Change struct {
	Address    string      `json:"address"`
	Action     Action      `json:"action"`
	Attributes []Attribute `json:"attributes,omitempty"`
	// ForcedBy names the attributes that force a replacement.
	ForcedBy []string `json:"forced_by,omitempty"`
}

// An Attribute is one changed value. Before and After are worded for display, and masked if sensitive.
type Attribute struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// An Output is one of the workspace's outputs. A sensitive one has no value.
type Output struct {
	Name      string          `json:"name"`
	Value     json.RawMessage `json:"value,omitempty"`
	Sensitive bool            `json:"sensitive,omitempty"`
}

// Masked stands in for a secret.
const Masked = "(sensitive)"

// Watching says that saves are now seen.
type Watching struct {
	Provider string `json:"provider"`
	Engine   string `json:"engine"`
	Files    int    `json:"files"`
}

func (Watching) Type() string { return "watching" }

// Unchanged says that a save gave the same build, so no cycle ran.
type Unchanged struct {
	Changed []string `json:"changed"`
	// Focused says that code which the workspace does not use may have changed all the same.
	Focused bool `json:"focused,omitempty"`
}

func (Unchanged) Type() string { return "unchanged" }
