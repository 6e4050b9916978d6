package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/plugin"
)

func TestSavedStates(t *testing.T) {
	const form = `{"resource_schemas": {"r": {"version": %d, "block": {"attributes": {"a": {"type": %q}}}}}}`
	for _, c := range []struct {
		was, is       int
		isType, tried string
	}{
		{0, 0, "string", ""},
		{0, 0, "number", "0"},
		{0, 2, "string", "0"},
		{2, 2, "string", "0 1"},
		{1, 2, "string", "0 1"},
		{2, 1, "string", ""},
	} {
		var versions []string
		before, after := parse(t, fmt.Sprintf(form, c.was, "string")), parse(t, fmt.Sprintf(form, c.is, c.isType))
		for _, saved := range savedStates(before, after) {
			versions = append(versions, fmt.Sprint(saved.version))
		}
		if got := strings.Join(versions, " "); got != c.tried {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnUpgradersOwnErrorProvesNothing(t *testing.T) {
	if fault := faultIn([]plugin.Refusal{{Summary: `strconv.Atoi: parsing "text": invalid syntax`}}, 0); fault != "" {
		t.Error(fault)
	}
}

func TestAcceptTakesOneName(t *testing.T) {
	all := Differences{
		NewDifference("removed", "resource r.a", ""), NewDifference("removed", "data source r.a", ""),
		NewDifference("type", "resource r.a", ""), stranding("resource r", 1, ""),
	}
	all.Accept([]string{"r.a/removed"})
	var left []string
	for _, d := range all.Breaking() {
		left = append(left, d.Name)
	}
	if got := strings.Join(left, " "); got != "data.r.a/removed r.a/type r/state-v1" {
		t.Error(got)
	}
}
