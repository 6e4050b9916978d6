package finding

import (
	"slices"

	"github.com/tfdev/tfdev/internal/locate"
)

// A Cause is a kind of bug. Its word is in baselines and JSON lines, so it never changes.
type Cause string

// The causes. Their meanings are in the table below.
const (
	Crash           Cause = "crash"
	NotDeleted      Cause = "not-deleted"
	LeftBehind      Cause = "left-behind"
	DeleteFails     Cause = "delete-fails"
	NotFound        Cause = "not-found"
	HalfCreated     Cause = "half-created"
	NeedlessReplace Cause = "needless-replace"
	Erased          Cause = "erased"
	Emptied         Cause = "emptied"
	Logged          Cause = "logged"
	Fails           Cause = "fails"
	UnknownID       Cause = "unknown-id"
	UpdateFails     Cause = "update-fails"
	Immutable       Cause = "immutable"
	Ignored         Cause = "ignored"
	Hidden          Cause = "hidden"
	NotCleared      Cause = "not-cleared"
	ZeroDropped     Cause = "zero-dropped"
	Lost            Cause = "lost"
	Rounded         Cause = "rounded"
	Restless        Cause = "restless"
	NullOrEmpty     Cause = "null-or-empty"
	Defaulted       Cause = "defaulted"
	Reordered       Cause = "reordered"
	Recased         Cause = "recased"
	Trimmed         Cause = "trimmed"
	Truncated       Cause = "truncated"
	Deduplicated    Cause = "deduplicated"
	Rewritten       Cause = "rewritten"
	NotStable       Cause = "not-stable"
	KeptRefused     Cause = "kept-refused"
	Unknowable      Cause = "unknowable"
	Unsettled       Cause = "unsettled"
	Unnoticed       Cause = "unnoticed"
	NotRefreshed    Cause = "not-refreshed"
	Changed         Cause = "changed"
	NotImported     Cause = "not-imported"
	Invalid         Cause = "invalid"
	NotSensitive    Cause = "not-sensitive"
	StrictDelete    Cause = "strict-delete"
)

// The causes of a difference from an earlier build. They are in the names that check.accept takes too.
const (
	ImportLost      Cause = "import"
	OtherAction     Cause = "action"
	OtherUnknown    Cause = "unknown"
	OtherDefault    Cause = "default"
	OtherValidation Cause = "validation"
	OtherCreated    Cause = "created"
	OtherRead       Cause = "read"
	OtherImported   Cause = "imported"
)

type explanation struct {
	cause       Cause
	reason, fix string
}

const (
	removeIt     = `resp.State.RemoveResource(ctx), or d.SetId("") in SDKv2.`
	replaceIt    = "RequiresReplace (ForceNew in SDKv2)"
	keepSpelling = "Keep the configured spelling when the two mean the same: semantic equality in a custom type, " +
		"or DiffSuppressFunc in SDKv2. Or refuse the other spelling with a validator."
)

// explanations has the gravest first: what loses objects or data, what fails, what never settles, and what is untidy.
var explanations = []explanation{
	{Crash, "the provider crashes", ""},
	{NotDeleted, "it still exists after the destroy",
		"It must call the API, and report the call's error. If the API deletes slowly, wait for that."},
	{LeftBehind, "an object is left behind that no state holds",
		"An Update that writes under a new name makes a second object: rename the old one, or give the argument " +
			replaceIt + ". A Delete must escape the id, or it takes a wrong path's not-found for success."},
	{DeleteFails, "the destroy fails", ""},
	{NotFound, "Read does not find the object that was just written",
		"It must look under the id that was saved, escape that id in a path, read every page of a list, " +
			"and allow for an API that is slow to show new objects."},
	{HalfCreated, "a Create that fails half-way leaves an object, and saves no id",
		"Save the id in the state as soon as the object exists, before any further call. The engine can then destroy it."},
	{NeedlessReplace, "an update replaces an object, only because a value that does not change is unknown in the plan",
		"Give that attribute UseStateForUnknown, ahead of any RequiresReplace."},
	{Erased, "an update erases an attribute that did not change",
		"The API clears what a request leaves out, or the request holds a zero for it. " +
			"Send every field with its present value, and keep in the state what the answer lacks."},
	{Emptied, "a refresh straight after the apply empties a value",
		"If the API returns it only once, keep the state's value when the answer has none."},
	{Logged, "a Sensitive value is in the provider's log",
		"Leave it out, or mask it with tflog.MaskFieldValuesWithFieldKeys or tflog.MaskLogStrings."},
	{Fails, "the provider fails", ""},
	{UnknownID, "every update fails, and the id is unknown in its plan",
		"Take the id from the state and not from the plan, and give id UseStateForUnknown. " +
			"If the API cannot change the argument at all, give that " + replaceIt + "."},
	{UpdateFails, "every update fails, though Create takes the same values",
		"Check its path, method and body. If the API has no update, give each argument " + replaceIt + "."},
	{Immutable, "an update in place is planned and fails, though Create takes the same value",
		"If the API cannot change it, give it " + replaceIt + "."},
	{Ignored, "a changed value is not read back",
		"It must send the value to the API, and not only save the plan as the state. " +
			"If the API cannot change it, give it " + replaceIt + "."},
	{Hidden, "a changed value never reaches the API, and no plan shows that",
		"Update must send the value, and Read must set it from the API's answer and not keep the state's. " +
			"If the API cannot change it, give it " + replaceIt + "."},
	{NotCleared, "removing an argument does not clear it",
		"It sends nothing for null, so the API keeps the old value. Send what clears it: null, or an empty value. " +
			"In SDKv2, go by d.HasChange and not d.GetOk."},
	{ZeroDropped, "false, zero or an empty value is not sent",
		"omitempty and d.GetOk take it for unset. Use a pointer in the request, and send it whenever it is not null."},
	{Lost, "a configured value is not read back",
		"It must send the value to the API. If the API never returns it, keep the configured one in the state."},
	{Rounded, "a number is rounded",
		"It passes through a float that is too narrow. Decode a whole number into an int64 or a json.Number, " +
			"and a fraction into a float64. In SDKv2, set UseJSONNumber too."},
	{Restless, "a computed attribute turns unknown in every plan",
		"Give it UseStateForUnknown, and see that ModifyPlan or CustomizeDiff marks it only when something changes."},
	{NullOrEmpty, "null comes back as an empty value, or an empty value as null",
		"To the engine, null and empty differ. When the API has no value, keep whichever of the two was configured."},
	{Defaulted, "the API fills in an argument that was left out",
		"Make it Computed as well as Optional, and give it that Default if it is always the same."},
	{Reordered, "the same elements come back in another order",
		"Make it a set. If it must stay a list, keep the configured order when the elements are the same."},
	{Recased, "the value comes back in another letter case", keepSpelling},
	{Trimmed, "the value comes back with other spaces", keepSpelling},
	{Truncated, "a long value comes back cut short", "Refuse what the API cannot hold, with a validator for the length."},
	{Deduplicated, "an element that is given twice comes back once", "Make it a set, or refuse repeats with a validator."},
	{Rewritten, "the value comes back changed",
		"If the provider's own encoding changes it, mend that. If the API normalises it: " + keepSpelling},
	{NotStable, "a computed value changes, though the plan said that it would not",
		"Take UseStateForUnknown off it, or mark it unknown in ModifyPlan when what it follows changes. " +
			"In a list, UseStateForUnknown goes by position, so it is wrong once elements move."},
	{KeptRefused, "a failed update leaves the refused value in the state, so no plan tries it again",
		"Save the new value only after the API has taken it. In SDKv2, call d.Partial(true) before returning the error. " +
			"Read should set it from the API's answer, too."},
	{Unknowable, "a value that is unknown at plan time fails the plan",
		"Values that come from other resources are unknown until the apply. " +
			"Hold them in framework types, test IsUnknown (NewValueKnown in SDKv2), and return early."},
	{Unsettled, "an attribute is unknown in the plan of every update, and always comes back the same",
		"Whatever refers to it is then updated or replaced too. Give it UseStateForUnknown."},
	{Unnoticed, "Read keeps the object in the state after it is gone",
		"On not-found, it must drop the object and return no error: " + removeIt},
	{NotRefreshed, "a refresh does not put a wrong value right, so a change outside Terraform goes unseen",
		"It must set the attribute from the API's answer every time, and not only when the state has none."},
	{Changed, "the plan after an upgrade is not empty",
		"A new default, or a new form of a value, must reach existing state: " +
			"through Read, or by raising the schema's Version with an upgrader. " +
			"Where SDKv2 stored an empty value for null, make that the argument's Default."},
	{ImportLost, "an import that worked no longer does", "Users' import blocks now fail. Take the same ids as before."},
	{OtherAction, "the same change plans another action",
		"An argument that replaced the object needs " + replaceIt + ", and a change that was suppressed must stay so."},
	{OtherUnknown, "an update leaves other values unknown",
		"SDKv2 keeps a computed value, such as the id, unless CustomizeDiff marks it. " +
			"The framework keeps it only with UseStateForUnknown."},
	{OtherDefault, "an argument that is left out gets another value", "Give it the Default that it had."},
	{OtherValidation, "other values are refused", "Give it the validators that it had, and its conflicts."},
	{OtherCreated, "a create leaves another state", "It must set the computed attributes that it did, in the same form."},
	{OtherRead, "the same object is read differently", "It must set the attributes that it did, in the same form."},
	{OtherImported, "an import gives another state", "It and Read must set what they did, from the id alone."},
	{NotImported, "the import gives other attributes than the apply did",
		"It must set every attribute from the API's answer, as an import has no earlier state to keep."},
	{Invalid, "the example does not validate", ""},
	{NotSensitive, "an attribute is named like a secret, and is not Sensitive",
		"If it is one, mark it Sensitive, or every plan prints it."},
	{StrictDelete, "Delete fails when the object is already gone", "It must take not-found for success."},
}

func (c Cause) rank() int {
	return slices.IndexFunc(explanations, func(e explanation) bool { return e.cause == c })
}

// Reason says what is wrong.
func (c Cause) Reason() string { return explanations[c.rank()].reason }

// Fix says what to do about it. It is empty where only the provider's own error can tell.
func (c Cause) Fix() string { return explanations[c.rank()].fix }

// Method says where a cause most likely lies: in the method that wrote the value, the one that gave it back,
// or the schema.
func (c Cause) Method(wrote, gaveBack locate.Method) locate.Method {
	switch c {
	case NotCleared, ZeroDropped, Ignored, Hidden, Lost, Erased:
		return wrote
	case Defaulted, Reordered, NotStable, Truncated, Deduplicated:
		return locate.Schema
	}
	return gaveBack
}
