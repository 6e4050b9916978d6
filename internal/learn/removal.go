package learn

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// defaultOrClearing finds what to send once the argument is removed: the API's default or, with none, what clears it.
func (f field) defaultOrClearing() []Fact {
	isLeftToAuthor := f.Given.Default != nil || f.Given.Clear != ""
	if f.Mode != infer.Optional || !f.OnUpdate || f.Sensitive || f.isInCollection || isLeftToAuthor || f.Default != nil {
		return nil
	}
	without := f.those(sample.isNewWithout)
	if !slices.ContainsFunc(without, func(s sample) bool { return !tfstate.Zero(s.got) }) {
		return f.clearing()
	}
	s := without[0]
	if !f.isConstant(without) || reflect.DeepEqual(f.Reset, s.got) {
		return nil
	}
	return f.fact(Learned, apifile.Field{Default: &apifile.Value{JSON: s.got}},
		"%d objects that were created without it had %s", len(without), f.show(s, s.got))
}

// isConstant reports whether new objects had one value, and one that is not likely to be the same only by chance.
func (f field) isConstant(without []sample) bool {
	s := without[0]
	differs := func(other sample) bool { return !reflect.DeepEqual(other.got, s.got) }
	hasAPINames := f.Type.Innermost() != infer.Object && f.Type.Kind != infer.JSON
	if len(without) < 2 || slices.ContainsFunc(without, differs) || !hasAPINames || f.show(s, s.got) == report.Masked {
		return false
	}
	if _, isSwitch := s.got.(bool); isSwitch {
		return true
	}
	// The objects were made on one server, in one parent, and within a moment.
	return !strings.HasSuffix(f.Name, "id") && !slices.ContainsFunc(tfstate.Leaves(s.got), func(text string) bool {
		_, isTime := parseTime(text)
		seconds, _ := json.Number(text).Int64()
		isParents := slices.ContainsFunc(f.resource.Key, func(key *infer.Attribute) bool {
			return tfstate.Display(delta.At(s.Sent, key.Name)) == tfstate.Display(text)
		})
		return isTime || seconds > 1e9 || isParents || strings.Contains(text, "://")
	})
}

// ways are tried in this order, after the one that the provider has.
var ways = []apifile.Clear{apifile.ClearNull, apifile.ClearEmpty, apifile.ClearOmit}

var wayInWords = map[apifile.Clear]string{
	apifile.ClearNull: "sending null", apifile.ClearEmpty: "sending an empty value", apifile.ClearOmit: "leaving it out",
}

// onTrial ends the evidence of a way that has yet to be seen to work. It outlasts a run that is interrupted.
const onTrial = ", so this is to be tried"

// clearing judges the way that the provider has, and puts the next one on trial if that fails.
func (f field) clearing() []Fact {
	removals := f.those(func(s sample) bool { return s.Argument == f.name && s.Kind == probe.Remove && s.InPlace })
	canChange := slices.ContainsFunc(f.samples, func(s sample) bool {
		return s.Argument == f.name && s.InPlace && s.hasValue() && s.Error == ""
	})
	if len(removals) == 0 || !canChange || f.Clear == apifile.ClearNever {
		return nil
	}
	s, way := removals[0], cmp.Or(f.Clear, apifile.ClearEmpty)
	var failure string
	switch {
	case s.Error != "":
		failure = wayInWords[way] + " was refused"
	case !s.isSeen || tfstate.Zero(s.before):
		return nil
	case reflect.DeepEqual(s.got, s.before):
		failure = wayInWords[way] + " left " + f.show(s, s.got)
	case strings.HasSuffix(f.Learned.Evidence["clear"], onTrial):
		return f.fact(Learned, apifile.Field{Clear: way}, "%s, and %s turned %s into %s",
			strings.TrimSuffix(f.Learned.Evidence["clear"], onTrial), wayInWords[way], f.show(s, s.before), f.show(s, s.got))
	default:
		return nil
	}

	key := f.typeName + "." + f.name
	if len(f.failed[key]) > 0 {
		failure = strings.TrimSuffix(f.Learned.Evidence["clear"], onTrial) + ", " + failure
	}
	f.failed[key] = append(f.failed[key], way)
	for _, next := range ways {
		if !slices.Contains(f.failed[key], next) {
			return f.fact(OnTrial, apifile.Field{Clear: next}, "%s", failure+onTrial)
		}
	}
	return f.fact(Learned, apifile.Field{Clear: apifile.ClearNever}, "%s", failure)
}
