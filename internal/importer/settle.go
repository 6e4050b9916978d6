package importer

import (
	"context"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
)

// Each round settles at least one thing about each object that is unsettled. Few need more than three.
const mostRounds = 12

const settledPlan = "settle.tfplan"

// settle renders and plans until the plan holds imports and nothing else. An object that never settles is dropped.
func (j *Job) settle(ctx context.Context) (map[string][]byte, error) {
	defer report.Running(j.tools.Reporter, "planning the imports")()
	for _, o := range j.objects {
		o.needed, o.left, o.ignored = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	for round := 1; len(j.objects) > 0 && ctx.Err() == nil; round++ {
		j.last = j.render()
		for _, v := range j.last.variables {
			j.values["TF_VAR_"+v.Name] = v.value
		}
		unsettled := map[*object]lesson{}
		err := j.rehearse(ctx, j.last.files, func(runner *engine.Runner) error {
			op := engine.Op{PlanFile: j.session.Scratch(settledPlan)}
			outcome := runner.Plan(ctx, op)
			switch {
			case outcome.Err != nil:
				if j.learnFromErrors(outcome, unsettled); len(unsettled) == 0 {
					return j.explain(outcome)
				}
			case len(engine.Addresses(outcome.Planned, report.Create, report.Update, report.Replace, report.Delete)) > 0:
				plan, err := runner.Show(ctx, op.PlanFile)
				if err != nil {
					return err
				}
				if j.learnFromChanges(plan, unsettled); len(unsettled) == 0 {
					return &report.Problem{What: "the plan would change something that is not being imported"}
				}
			}
			return nil
		})
		if err != nil || len(unsettled) == 0 {
			return j.last.files, err
		}
		learned := slices.ContainsFunc(slices.Collect(maps.Values(unsettled)), func(l lesson) bool { return l.learned })
		for _, o := range slices.Clone(j.objects) {
			// One that taught nothing may only be waiting for another.
			if l, ok := unsettled[o]; ok && (!learned || round >= mostRounds) {
				j.drop(o, l.problem)
			}
		}
	}
	return nil, ctx.Err()
}

// A lesson is what is wrong with an object's block, and whether a choice has changed because of it.
type lesson struct {
	problem *report.Problem
	learned bool
}

func (j *Job) learnFromErrors(outcome *engine.Outcome, unsettled map[*object]lesson) {
	byAddress, parsed := map[string]*object{}, map[string]*hcl.File{}
	for _, o := range j.objects {
		byAddress[o.address()] = o
	}
	texts, blamed := map[*object]string{}, map[*object][]string{}
	for _, d := range outcome.Diagnostics {
		if d.Severity != tfjson.DiagnosticSeverityError {
			continue
		}
		address, key := d.Address, ""
		if d.Range != nil {
			if parsed[d.Range.Filename] == nil {
				parsed[d.Range.Filename], _ = hclsyntax.ParseConfig(j.last.files[d.Range.Filename], "", hcl.InitialPos)
			}
			if at, inside := placeOf(parsed[d.Range.Filename], hcl.Pos{Byte: d.Range.Start.Byte}); at != "" {
				address, key = at, inside
			}
		}
		if o := byAddress[address]; o != nil {
			texts[o], blamed[o] = texts[o]+" "+d.Summary+" "+d.Detail, append(blamed[o], key)
			unsettled[o] = lesson{problem: &report.Problem{What: "no configuration that tfdev could write is valid: " + d.Summary, Detail: d.Detail}}
		}
	}
	for o, l := range unsettled {
		unsettled[o] = lesson{l.problem, o.learnFromError(texts[o], blamed[o])}
	}
}

// placeOf returns the resource at a position, and the argument there as a key.
func placeOf(file *hcl.File, at hcl.Pos) (address, key string) {
	blocks := file.BlocksAtPos(at)
	if len(blocks) == 0 || blocks[0].Type != "resource" {
		return "", ""
	}
	var names []string
	for _, block := range blocks[1:] {
		names = append(names, block.Type)
	}
	if attribute := file.AttributeAtPos(at); attribute != nil {
		names = append(names, attribute.Name)
	}
	return strings.Join(blocks[0].Labels, "."), strings.Join(names, ".")
}

var (
	word    = regexp.MustCompile(`\w+`)
	tooFew  = regexp.MustCompile(`(?i)(^|[^y] )(one|all) of .* must be specified|No attribute specified|At least one|must be specified when|must be configured together|Missing (required argument|Attribute Configuration)`)
	tooMany = regexp.MustCompile(`(?i)conflict|only one of|cannot be (specified|configured)|\d+ attributes specified|Invalid Attribute Combination`)
)

// learnFromError adds an argument that the provider asks for, or else takes out the least telling of those that it refuses.
func (o *object) learnFromError(text string, blamed []string) bool {
	words := word.FindAllString(text, -1)
	mentioned := func(key string) bool { return slices.Contains(words, key[strings.LastIndex(key, ".")+1:]) }
	// The least telling first: a zero, a deprecated one, one that the provider can work out, and the later name.
	ranked := func(arguments map[string]argument, keep func(key string) bool) []string {
		weight := func(key string) (n int) {
			for _, telling := range []bool{!tfstate.Zero(arguments[key].value), !arguments[key].Deprecated, !arguments[key].Computed} {
				if n *= 2; telling {
					n++
				}
			}
			return n
		}
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(arguments)), func(key string) bool { return !keep(key) })
		slices.Reverse(keys)
		slices.SortStableFunc(keys, func(a, b string) int { return weight(a) - weight(b) })
		return keys
	}
	if missing := ranked(o.omitted, func(key string) bool { return mentioned(key) && !o.left[key] }); tooFew.MatchString(text) && len(missing) > 0 {
		o.needed[missing[len(missing)-1]] = true
		return true
	}
	refused := ranked(o.written, func(key string) bool {
		return slices.Contains(blamed, key) || tooMany.MatchString(text) && mentioned(key)
	})
	if len(refused) > 0 {
		o.left[refused[0]] = true
	}
	return len(refused) > 0
}

func (j *Job) learnFromChanges(plan *tfjson.Plan, unsettled map[*object]lesson) {
	changes := engine.ByAddress(plan.ResourceChanges)
	for _, o := range j.objects {
		change := changes[o.address()]
		if change == nil || change.Actions.NoOp() {
			continue
		}
		// While an object that it refers to would change, that one's id may be unknown.
		if slices.ContainsFunc(j.last.refersTo[o], func(target *object) bool { return !changes[target.address()].Actions.NoOp() }) {
			continue
		}
		block := j.schema.Of("resource", o.Type)
		before, _ := change.Before.(map[string]any)
		after, _ := change.After.(map[string]any)
		unknown, _ := change.AfterUnknown.(map[string]any)
		var known, open []string
		for _, name := range slices.Sorted(maps.Keys(before)) {
			switch a := block.Attributes[name]; {
			case reflect.DeepEqual(before[name], after[name]) || a != nil && !a.Optional && !a.Required || name == "id":
			case unknown[name] == true:
				open = append(open, name)
			default:
				known = append(known, name)
			}
		}
		l := lesson{problem: &report.Problem{What: "every plan would change it, in " + strings.Join(slices.Concat(known, open, []string{"what the provider computes"})[:max(1, len(known)+len(open))], ", "), Fix: "`tfdev check` finds the cause of a plan that is never empty."}}
		// What is unknown is mostly so because of what is known to differ.
		if len(known) == 0 {
			known = slices.DeleteFunc(open, func(name string) bool { _, left := o.omitted[name]; return !left })
		}
		for _, name := range known {
			l.learned = o.learnFromChange(name) || l.learned
		}
		if len(known) == 0 && !o.unmarked {
			o.unmarked, l.learned = true, true
		}
		unsettled[o] = l
	}
}

// learnFromChange writes what was left out of an argument that would change. Failing that, it has the change ignored.
func (o *object) learnFromChange(name string) (learned bool) {
	for key, omitted := range o.omitted {
		if (key == name || strings.HasPrefix(key, name+".")) && !o.needed[key] && !o.left[key] && !omitted.Sensitive && !omitted.WriteOnly {
			o.needed[key], learned = true, true
		}
	}
	if !learned && !o.ignored[name] {
		o.ignored[name], learned = true, true
	}
	return learned
}
