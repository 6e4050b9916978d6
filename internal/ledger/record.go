// Package ledger decides whose each object in a state is, and so what tfdev may destroy.
//
// Its one rule: an object is tfdev's only if tfdev saw it created, and has followed it ever since.
// Record.Update keeps that evidence, Judge says what stays and why, and the Verdicts then check each plan.
// Nothing here runs an engine or touches the disk.
package ledger

import (
	"slices"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// A Record is what tfdev knows about one state that the state itself does not say.
type Record struct {
	private.Format
	// Place, Lineage and Serial say which state that is.
	Place   Place  `json:"place"`
	Lineage string `json:"lineage"`
	Serial  int64  `json:"serial"`
	// Accepted says that tfdev started this state, or was told to work around what it holds.
	Accepted bool    `json:"accepted"`
	Objects  []Entry `json:"objects"`
	// Applied is the last apply, whose build and configuration can best destroy.
	Applied Apply `json:"made"`
	// Running is set while the engine may be writing the state.
	Running *Command `json:"running,omitempty"`
	// Strays stay until the user dismisses them.
	Strays []Stray `json:"strays,omitempty"`
	// ProtectFiles are the settings files whose protect: has held here, and so holds from any folder.
	ProtectFiles []string `json:"protect_files,omitempty"`
}

// An Entry is what is known about one object.
type Entry struct {
	Key
	// Attributes digests those of an object with no id, whose identity one engine saves and another drops.
	Attributes string `json:"attributes,omitempty"`
	Origin     Origin `json:"origin"`
	// Doubt says why the origin is Unproven.
	Doubt Doubt `json:"doubt,omitempty"`
	// Guard is remembered, as the engine forgets it once the block is deleted.
	Guard tfconf.Guard `json:"guard,omitempty"`
	// Formerly are its earlier addresses, which protect: may still name.
	Formerly []string `json:"formerly,omitempty"`
}

// A Key tells an object from every other that the same state has held.
type Key struct {
	Address string `json:"address"`
	Type    string `json:"type"`
	// Fingerprint digests its id, or what it has in place of one.
	Fingerprint string `json:"print"`
	// Alias is the provider block that it was reached through. Ids are unique only within one account.
	Alias string `json:"alias,omitempty"`
}

func keyOf(o *tfstate.Object) Key {
	key := Key{Address: o.Address, Type: o.Type, Alias: o.Alias}
	switch {
	case o.ID() != "":
		key.Fingerprint = private.Digest(o.ID())
	case len(o.Identity) > 0:
		key.Fingerprint = private.Digest(o.Identity)
	default:
		key.Fingerprint = private.Digest(o.Attributes)
	}
	return key
}

// An Origin is how an object came into the state.
type Origin string

// The origins.
const (
	// Created is the only one that lets tfdev destroy the object unasked.
	Created  Origin = "created"
	Imported Origin = "imported"
	// Foreign objects arrived with no sign that tfdev had a part in it.
	Foreign Origin = "foreign"
	// Unproven objects may be tfdev's, but the evidence has a gap.
	Unproven Origin = "unproven"
	// Deleted ones are records that came back after tfdev saw the object go. The id may be another's by now.
	Deleted Origin = "deleted"
)

// A Doubt is a gap in the evidence.
type Doubt string

// The doubts. The first four are about the whole state.
const (
	WorkspaceCopied Doubt = "workspace_copied"
	BackendChanged  Doubt = "backend_changed"
	StateReplaced   Doubt = "state_replaced"
	RecordLost      Doubt = "record_lost"
	RunKilled       Doubt = "run_killed"
	// LostTrack means that the object moved unseen, or cannot be told from one that is not tfdev's.
	LostTrack Doubt = "lost_track"
)

var doubtTexts = map[Doubt]string{
	WorkspaceCopied: "the workspace is a copy of another",
	BackendChanged:  "the backend has changed",
	StateReplaced:   "the state was replaced by another, or by an older copy",
	RecordLost:      "tfdev's record of it was deleted",
	RunKilled:       "it appeared during a run that was killed",
	LostTrack:       "tfdev did not see how it came to this address",
}

// OfWholeState reports whether the doubt is about the state, and not about one object in it.
func (d Doubt) OfWholeState() bool { return d != "" && d != RunKilled && d != LostTrack }

// Text words the doubt.
func (d Doubt) Text() string { return doubtTexts[d] }

// A Command is an engine command that may write the state.
type Command struct {
	Kind CommandKind `json:"kind"`
	// Apply is zero for a command that leaves the last apply's in place, such as a destroy.
	Apply Apply `json:"apply"`
	// Imports are the addresses that it may import to.
	Imports []string `json:"imports,omitempty"`
}

// A CommandKind says what a command can do to a state, and whether it reports that as Events.
type CommandKind string

// The kinds. Only tfdev's own apply and destroy give events; the user's run on the terminal, through tfdev tf.
const (
	OwnApply   CommandKind = "apply"
	OwnDestroy CommandKind = "destroy"
	UserApply  CommandKind = "user_apply"
	UserImport CommandKind = "user_import"
	// UserMove is state mv.
	UserMove CommandKind = "user_move"
	// NoNewObjects is one that brings none into the state, such as refresh, taint or state rm. Moved blocks may apply.
	NoNewObjects CommandKind = "no_new_objects"
	// AnyChange is one that can put anything in the state, such as state push.
	AnyChange CommandKind = "any_change"
)

// Cleared returns the record for when the state has been removed.
func (r Record) Cleared() Record {
	return Record{Format: r.Format, Place: r.Place, Accepted: true, Strays: r.Strays, ProtectFiles: r.ProtectFiles}
}

// ForBackup returns the record to keep beside a backup of the state, once these addresses have been destroyed.
// An undo then brings back no claim to them.
func (r Record) ForBackup(destroyed []string) Record {
	gone := setOf(destroyed)
	r.Objects, r.Running, r.Strays = slices.Clone(r.Objects), nil, nil
	for i, e := range r.Objects {
		if gone[e.Address] {
			r.Objects[i].Origin, r.Objects[i].Doubt = Deleted, ""
		}
	}
	return r
}

// Disowned returns the record with no claim to any object. What protects each one stays.
func (r Record) Disowned(doubt Doubt) Record {
	r.Objects = slices.Clone(r.Objects)
	for i, e := range r.Objects {
		if e.Origin == Created || e.Origin == Deleted {
			r.Objects[i].Origin, r.Objects[i].Doubt = Unproven, doubt
		}
	}
	return r
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
