package ledger

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
	"github.com/tfdev/tfdev/internal/tfstate"
)

func protect(patterns ...string) (all []tfconf.Pattern) {
	for _, pattern := range patterns {
		all = append(all, tfconf.NewPattern(pattern))
	}
	return all
}

func needing(needs tfconf.Needs) func(tfconf.Address) tfconf.Needs {
	return func(tfconf.Address) tfconf.Needs { return needs }
}

func reasons(verdicts Verdicts) string {
	var texts []string
	for _, v := range verdicts {
		if v.Kept == NotKept {
			v.Kept = "-"
		}
		texts = append(texts, string(v.Kept))
	}
	return strings.Join(texts, " ")
}

func TestJudge(t *testing.T) {
	guarded := func(guard tfconf.Guard) tfconf.Lifecycle {
		return tfconf.Lifecycle{Guards: map[string]tfconf.Guard{"t.a": guard}}
	}
	importing := func(needs tfconf.Needs) tfconf.Lifecycle {
		return tfconf.Lifecycle{Imports: []tfconf.Import{{To: tfconf.ParseAddress("t.new"), Needs: needs}}}
	}
	ours, origins := list{"t.a=1 created"}, list{"t.a=1 created", "t.b=2 imported", "t.c=3 foreign", "t.d=4 unproven"}
	const network = "u.net=net-77ab created"
	tests := map[string]struct {
		objects list
		rules   Rules
		change  func(*Record, *tfstate.State)
		want    string
	}{
		"by origin":       {objects: origins, want: "- imported foreign unproven"},
		"with --yes":      {objects: origins, rules: Rules{AnyOrigin: true}, want: "- imported - -"},
		"with no entry":   {objects: ours, change: func(r *Record, _ *tfstate.State) { r.Objects = nil }, want: "foreign"},
		"prevent_destroy": {objects: ours, rules: Rules{Lifecycle: guarded(tfconf.PreventDestroy)}, want: "guarded"},
		"destroy = false": {objects: ours, rules: Rules{Lifecycle: guarded(tfconf.NeverDestroy)}, want: "guarded"},
		"destroy = false, in the state alone": {
			objects: ours, change: func(_ *Record, s *tfstate.State) { s.Objects[0].SkipDestroy = true }, want: "guarded",
		},
		"protect, by type": {objects: ours, rules: Rules{Protect: protect("T"), AnyOrigin: true}, want: "protected"},
		"protect, by the name it is about to get": {
			objects: ours, rules: Rules{Protect: protect("t.b"), Lifecycle: moved("t.a", "t.b")}, want: "protected",
		},
		"protect, by the name that a moved block gives it before": {
			objects: ours, rules: Rules{Protect: protect("t.old"), Lifecycle: moved("t.old", "t.a")}, want: "protected",
		},
		"protect, by a name that it had": {
			objects: ours, rules: Rules{Protect: protect("old")}, want: "protected",
			change: func(r *Record, _ *tfstate.State) { r.Objects[0].Formerly = list{"old.a"} },
		},
		"a dependency in the state, and its own": {
			objects: list{"t.a=1 needs:t.b imported", "t.b=2 needs:t.c created", "t.c=3 created", "t.d=4 needs:t.a created"},
			want:    "imported needed needed -",
		},
		"a dependency in the configuration": {
			objects: list{"t.a=1 imported", "t.b=2 created"},
			rules:   Rules{Needs: needing(tfconf.Needs{Resources: list{"t.b"}})}, want: "imported needed",
		},
		"a deleted record needs nothing": {objects: list{"t.a=1 needs:t.b deleted", "t.b=2 created"}, want: "deleted -"},
		"one id, two accounts":           {objects: list{"t.a=1 created", "t.b=1 @prod imported"}, want: "same imported"},
		"one short id, two types":        {objects: list{"t.a=1 created", "u.b=1 imported"}, want: "- imported"},
		"no ids, one name": {
			objects: list{"t.a name:x size:1 created", "t.b name:x size:2 imported", "t.c name:y created"},
			want:    "same imported -",
		},
		"deposed at a kept address": {objects: list{"t.a=2 created", "t.a=1 deposed foreign"}, want: "same foreign"},
		"a pasted id":               {objects: list{network, "t.a=1 net:net-77ab foreign"}, want: "needed foreign"},
		"inside a path":             {objects: list{network, "t.a=1 url:/v1/net-77ab/x foreign"}, want: "needed foreign"},
		"as the start of another":   {objects: list{network, "t.a=1 net:net-77abc foreign"}, want: "- foreign"},
		"as its own id":             {objects: list{network, "t.a=net-77ab foreign"}, want: "needed foreign"},
		"a short id by chance":      {objects: list{"u.n=80 created", "t.a=1 port:80 foreign"}, want: "- foreign"},
		"a short id, as an id":      {objects: list{"u.n=80 created", "t.a=1 net_id:80 foreign"}, want: "needed foreign"},
		"as a map key": {
			objects: list{network, "t.a=1 foreign"}, want: "needed foreign",
			change: func(_ *Record, s *tfstate.State) {
				s.Objects[1].Attributes["roles"] = []any{map[string]any{"net-77ab": true}}
			},
		},
		"in a block that has yet to be applied": {
			objects: list{network, "t.a=1 foreign"},
			rules:   Rules{Needs: needing(tfconf.Needs{Values: list{"nets/net-77ab"}})}, want: "needed foreign",
		},
		"through a data source": {
			objects: list{"u.n=8 created", "u.m=9 created", "t.a=1 needs:data.u.d foreign"}, want: "needed - foreign",
			change: func(_ *Record, s *tfstate.State) { s.Data = append(s.Data, object("data.u.d=8"), object("data.u.e=9")) },
		},
		"named by an import block": {
			objects: ours, rules: Rules{Lifecycle: importing(tfconf.Needs{Values: list{"1"}})}, want: "named_by_import",
		},
		"referred to by an import block": {
			objects: ours, rules: Rules{Lifecycle: importing(tfconf.Needs{Resources: list{"t.a"}})}, want: "named_by_import",
		},
	}
	for name, test := range tests {
		record, state := recordOf(test.objects...)
		if test.change != nil {
			test.change(&record, state)
		}
		if test.rules.Needs == nil {
			test.rules.Needs = needing(tfconf.Needs{})
		}
		verdicts := record.Judge(state, test.rules)
		if got := reasons(verdicts); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if slices.ContainsFunc(verdicts.Kept(), func(k report.Kept) bool { return k.Why == "" }) {
			t.Errorf("%s: a reason has no words: %v", name, verdicts.Kept())
		}
	}
}

func judged(objects ...string) Verdicts {
	record, state := recordOf(objects...)
	return record.Judge(state, Rules{Needs: needing(tfconf.Needs{})})
}

func TestChecksOfPlans(t *testing.T) {
	verdicts := judged("t.ours=1 created", "t.kept=2 imported", "t.removed=3 imported")
	released := []tfconf.Address{tfconf.ParseAddress("t.removed")}
	tests := []struct {
		change             Change
		inApply, inDestroy bool
	}{
		{Change{Address: "t.ours", Action: report.Delete}, true, true},
		{Change{Address: "t.new", From: "t.ours", Action: report.Delete}, true, true},
		{Change{Address: "t.ours", Action: report.Forget}, true, false},
		{Change{Address: "t.kept", Action: report.Delete}, false, false},
		{Change{Address: "t.kept", Action: report.Forget}, false, false},
		{Change{Address: "t.ours", From: "t.kept", Action: report.Replace}, false, false},
		{Change{Address: "t.kept", Action: report.Update}, true, true},
		{Change{Address: "t.removed", Action: report.Forget}, true, false},
		{Change{Address: "t.unseen", Action: report.Delete}, false, false},
		{Change{Address: "t.new", Action: report.Replace, Importing: true}, false, false},
	}
	for _, test := range tests {
		plan := []Change{test.change}
		inApply, inDestroy := len(verdicts.CheckApply(plan, released)) == 0, len(verdicts.CheckDestroy(plan)) == 0
		if inApply != test.inApply || inDestroy != test.inDestroy {
			t.Errorf("%+v is allowed in an apply: %t, and in a destroy: %t", test.change, inApply, inDestroy)
		}
	}
}

func TestDoomedAndTargets(t *testing.T) {
	verdicts := judged(
		"t.a[0]=1 created", "t.a[1]=2 imported", "t.b[0]=3 created", "t.b[1]=4 created",
		"u.on=5 needs:t.b created", "u.alone=6 created",
	)
	doomed := verdicts.Doomed(func(o *tfstate.Object) bool { return o.Type == "t" })
	if got := verdicts.Targets(doomed); !slices.Equal(got, list{"t.a[0]", "t.b", "u.on"}) {
		t.Errorf("the targets are %q", got)
	}
	all := judged("t.a=1 created")
	if got := all.Targets(all.Doomed(func(*tfstate.Object) bool { return true })); got != nil {
		t.Errorf("the targets of everything are %q", got)
	}
}

func TestUnmatched(t *testing.T) {
	record, _ := recordOf(`t.many["a"]=1 created`, "t.gone=2 created")
	declared := []tfconf.Address{tfconf.ParseAddress("t.many"), tfconf.ParseAddress("module.m.blog_post.new")}
	for pattern, nearest := range map[string]string{
		"t.many[a]": "", "t.gone": "", "blog_post": "", "module.m": "", "module.m.blog_post.new[0]": "", "*.old": "",
		"t.many[b]": `t.many["a"]`, "resource.t.gone": "t.gone", "blog_psot": "blog_post",
	} {
		got := record.Unmatched(Rules{Protect: protect(pattern), Lifecycle: moved("t.old", "t.gone")}, declared)
		if nearest == "" && got != nil || nearest != "" && !slices.Equal(got, []Unmatched{{pattern, nearest}}) {
			t.Errorf("%s: got %v, want the nearest %q", pattern, got, nearest)
		}
	}
}

func TestANewAliasIsNoRerouting(t *testing.T) {
	type parts = map[string]string
	then := Apply{Build: "1", Parts: parts{"provider  ": "a", "t.aliased": "a"}}
	objects := []tfconf.Address{tfconf.ParseAddress("t.plain[0]"), tfconf.ParseAddress("t.aliased")}
	for _, test := range []struct {
		now  parts
		want bool
	}{
		{parts{"provider  ": "a", "t.aliased": "a", "provider  west": "a", "t.new": "a"}, false},
		{parts{"provider  ": "a", "t.aliased": "a", "t.plain": "a"}, true},
		{parts{"provider  ": "b", "t.aliased": "a"}, true},
		{parts{"provider  ": "a"}, true},
	} {
		if got := then.Rerouting(Apply{Parts: test.now}, objects).ProviderBlock; got != test.want {
			t.Errorf("%v: got %t", test.now, got)
		}
	}
}

func TestRerouting(t *testing.T) {
	type digests = map[string]string
	then := Apply{Build: "1", Environment: digests{"HOST": "a"}, Files: digests{"f": "a"}, Variables: digests{"v": "a"}}
	tests := []struct {
		change  func(*Apply)
		want    string
		noticed bool
	}{
		{func(*Apply) {}, "", false},
		{func(a *Apply) { a.Connection = "b" }, "the provider block", true},
		{func(a *Apply) { a.Environment = nil }, "HOST", false},
		{func(a *Apply) { a.Environment = digests{"HOST": "a", "MY_CLOUD_URL": "b"} }, "MY_CLOUD_URL", true},
		{func(a *Apply) { a.Environment = digests{"HOST": "a", "IN_BINARY": "b"} }, "IN_BINARY", true},
		{func(a *Apply) { a.Files = digests{"f": "b", "new": "b"} }, "the file f", true},
		{func(a *Apply) { a.Variables = digests{"new": "b"} }, "the variable v", true},
	}
	for _, test := range tests {
		now := then
		test.change(&now)
		r := then.Rerouting(now, nil)
		noticed := r.Noticed("my-cloud", []byte("HOST IN_BINARY"))
		if r.String() != test.want || r.Any() != (test.want != "") || noticed != test.noticed {
			t.Errorf("got %q, noticed %t; want %q, %t", r, noticed, test.want, test.noticed)
		}
	}
}
