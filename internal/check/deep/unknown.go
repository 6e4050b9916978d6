package deep

import (
	"context"
	"regexp"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/check/delta"
	"github.com/tfdev/tfdev/internal/check/finding"
	"github.com/tfdev/tfdev/internal/check/lab"
	"github.com/tfdev/tfdev/internal/check/probe"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/locate"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfstate"
	"github.com/tfdev/tfdev/internal/workspace"
)

// An unknownProbe is a block with one value that is unknown at plan time. It is only ever planned.
type unknownProbe struct {
	unknownGroup
	// argument is nil for the control, which has every value known.
	argument *probe.Argument
	values   cty.Value
	path     probe.Path
	// isSure says that the same block is known to plan with the value known, so that any error is the unknown's.
	isSure bool
	word   string
}

// An unknownGroup is the probes that share a control.
type unknownGroup struct {
	origin *origin
	// exists says that they are planned over a record of the object, and not as new.
	exists bool
	// provider is set for the probes of a provider block, which the origin is then planned through.
	provider *probe.Seed
}

func (g unknownGroup) subject() string {
	if g.provider != nil {
		return lab.Provider
	}
	return lab.Subject(g.origin.Object)
}

// probeUnknowns makes each argument of each resource, data source and provider block unknown in turn.
func (r *run) probeUnknowns(ctx context.Context) error {
	defer report.Running(r.Tools.Reporter, "deep check: planning with unknown values")()
	probes := r.unknownProbes()
	var controls []*unknownProbe
	for _, p := range probes {
		if !slices.ContainsFunc(controls, func(c *unknownProbe) bool { return c.unknownGroup == p.unknownGroup }) {
			control := &unknownProbe{unknownGroup: p.unknownGroup, values: p.origin.Values, word: r.word()}
			if p.provider != nil {
				control.values = p.provider.Values
			}
			controls = append(controls, control)
		}
	}
	sound := map[unknownGroup]*tfjson.Change{}
	keep := func(c *unknownProbe, change *tfjson.Change) { sound[c.unknownGroup] = change }
	if err := r.planUnknowns(ctx, controls, nil, keep, func(*unknownProbe, *report.Problem) {}); err != nil {
		return err
	}
	probes = slices.DeleteFunc(probes, func(p *unknownProbe) bool { return sound[p.unknownGroup] == nil })
	judge := func(p *unknownProbe, change *tfjson.Change) {
		if p.exists && !sound[p.unknownGroup].Actions.Replace() {
			r.judgeUnknownUpdate(p, change)
		}
	}
	astray := slices.DeleteFunc(slices.Clone(probes), func(p *unknownProbe) bool { return !p.mayGoAstray() })
	probes = slices.DeleteFunc(probes, (*unknownProbe).mayGoAstray)
	if err := r.planUnknowns(ctx, probes, nil, judge, r.judgeUnknownFailure); err != nil {
		return err
	}
	return r.planUnknowns(ctx, astray, deadEnd, judge, r.judgeUnknownFailure)
}

// mayGoAstray reports whether the provider may take the unknown value for none, and call its default host with the
// author's credentials.
func (p *unknownProbe) mayGoAstray() bool { return p.provider != nil && p.argument.IsAddress() }

// deadProxy has a port on which nothing can listen.
const deadProxy = "127.0.0.1:0"

// deadEnd keeps the requests of any client that honours a proxy from leaving the machine.
var deadEnd = project.Env{
	"HTTP_PROXY": deadProxy, "HTTPS_PROXY": deadProxy, "http_proxy": deadProxy, "https_proxy": deadProxy,
	"NO_PROXY": "localhost", "no_proxy": "localhost",
}

func (r *run) unknownProbes() (probes []*unknownProbe) {
	// Nothing is created, so the names stay the author's, and a record fits its block.
	var asWritten []*origin
	originals := map[*origin]*origin{}
	for _, o := range r.origins {
		plain := &origin{Seed: o.Seed, advice: probe.Advice{Fixed: o.Names}}
		asWritten, originals[plain] = append(asWritten, plain), o
	}
	for _, p := range pickArguments(asWritten) {
		o := originals[p.origin]
		probes = append(probes, r.probesOf(unknownGroup{origin: o}, p.argument)...)
		probes = append(probes, r.probesOf(unknownGroup{origin: o, exists: true}, p.argument)...)
	}
	for _, p := range pickArguments(r.dataSources()) {
		probes = append(probes, r.probesOf(unknownGroup{origin: p.origin}, p.argument)...)
	}
	if len(r.origins) > 0 && r.WantsProvider {
		user := r.origins[0]
		block := r.ProviderSeed(r.ProviderName(), user.Object.Alias)
		for _, a := range block.Arguments(probe.Advice{}) {
			probes = append(probes, r.probesOf(unknownGroup{origin: user, provider: block}, a)...)
		}
	}
	return probes
}

func (r *run) dataSources() (origins []*origin) {
	ours := slices.DeleteFunc(slices.Clone(r.Applied.Data), func(d *tfstate.Object) bool {
		return r.Schema.Of("data", d.Type) == nil || !r.Wants(d.Type) || slices.Contains(r.Settings(d.Address).Skip, "deep")
	})
	for _, seed := range r.Seeds(ours, r.Applied) {
		origins = append(origins, &origin{Seed: seed, advice: probe.Advice{Fixed: seed.Names}})
	}
	return origins
}

// probesOf makes an argument unknown, and then its first element, which a plain Go slice cannot hold either.
func (r *run) probesOf(g unknownGroup, a *probe.Argument) (probes []*unknownProbe) {
	values, isSure := a.Base, a.IsWritten()
	fits := func(s success) bool { return s.argument.Name == a.Name && !s.argument.Invented }
	if i := slices.IndexFunc(g.origin.successes, fits); i >= 0 && !isSure && g.provider == nil {
		values, isSure = probe.With(values, a.Path, g.origin.successes[i].value), true
	}
	for _, path := range a.UnknownPaths(values) {
		probes = append(probes, &unknownProbe{g, a, values, path, isSure, r.word()})
	}
	return probes
}

func (r *run) unknownConfiguration(p *unknownProbe) []byte {
	block := r.PlainCopy(p.origin.Seed, p.word, p.values)
	if p.provider != nil {
		provider := probe.Block{
			Seed: p.provider, Head: []string{"provider", r.ProviderName()}, Values: p.values, Word: p.word,
			Unknown: p.path, Meta: []string{`alias = "` + p.word + `"`},
		}
		block.Values, block.Meta = p.origin.Values, []string{"provider = " + r.ProviderName() + "." + p.word}
		return append(provider.HCL(), block.HCL()...)
	}
	block.Unknown = p.path
	if block.Head[0] == "data" {
		// That puts its Read off until an apply, which never comes.
		block.Meta = append(block.Meta, "depends_on = ["+probe.UnknownAddress+"]")
	}
	return block.HCL()
}

func (p *unknownProbe) address() string {
	if p.provider != nil {
		return p.origin.Object.Type + "." + p.word
	}
	return p.subject() + "." + p.word
}

// planUnknowns plans probes with no refresh, so the provider is asked only to validate, configure and plan.
func (r *run) planUnknowns(
	ctx context.Context, probes []*unknownProbe, env project.Env,
	planned func(*unknownProbe, *tfjson.Change), failed func(*unknownProbe, *report.Problem),
) error {
	var standIns []*tfstate.Object
	byAddress, addresses, crashes := map[string]*unknownProbe{}, map[string]string{}, map[string]int{}
	for _, p := range probes {
		standIns = append(standIns, &tfstate.Object{Address: p.address(), Type: p.subject()})
		byAddress[p.address()], addresses[p.word] = p, p.address()
	}
	try := func(some []*tfstate.Object) (report.Problems, error) {
		// Finding a crash takes many plans, and a type's later ones mostly have the same cause.
		const mostCrashes = 3
		some = slices.DeleteFunc(slices.Clone(some), func(o *tfstate.Object) bool { return crashes[o.Type] >= mostCrashes })
		if len(some) == 0 {
			return nil, nil
		}
		files := map[string][]byte{r.fileOf("tfdev-later"): []byte(probe.UnknownSource)}
		records := slices.Concat(r.Session.State().Objects, r.Session.State().Data)
		for _, o := range some {
			p := byAddress[o.Address]
			files[r.fileOf(p.word)] = r.unknownConfiguration(p)
			if p.exists {
				records = append(records, p.origin.Object.InRoot(p.word))
			}
		}
		op := engine.Op{NoRefresh: true, Targets: tfstate.Addresses(some)}
		plan, problems, err := r.Plan(ctx, workspace.Variation{Files: files, Env: env}, records, op)
		if plan == nil {
			trace(problems, addresses)
			return problems, err
		}
		changes := engine.ByAddress(plan.ResourceChanges)
		for _, o := range some {
			if change := changes[o.Address]; change != nil {
				planned(byAddress[o.Address], change)
			}
		}
		return nil, nil
	}
	fail := func(f lab.Failure) {
		if f.Cause.Kind == report.ProviderCrashed {
			crashes[f.Object.Type]++
		}
		if !f.InDependency {
			failed(byAddress[f.Object.Address], f.Cause)
		}
	}
	const mostAtOnce = 200
	for some := range slices.Chunk(standIns, mostAtOnce) {
		if err := lab.Isolate(ctx, some, try, fail); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) unknownSighting(p *unknownProbe, cause finding.Cause) sighting {
	return sighting{
		verdict: verdict{cause: cause, method: locate.Schema},
		subject: p.subject(), attribute: p.argument.Name,
		origin: p.origin, argument: p.argument, second: p.values, word: p.word, unknown: p,
	}
}

// deliberate matches the error of a provider that has seen the unknown value, and says that it cannot go on with it.
var deliberate = regexp.MustCompile(`(?i)\b(un)?known\b`)

func (r *run) judgeUnknownFailure(p *unknownProbe, cause *report.Problem) {
	said := cause.What + " " + cause.Detail
	wasStopped := strings.Contains(said, deadProxy)
	if !lab.IsBug(cause) && !wasStopped && (!p.isSure || deliberate.MatchString(said)) {
		return
	}
	// The framework itself demands the required attributes of an element that is unknown, and no provider can help that.
	isElement := len(p.path) > len(p.argument.Path)
	if isElement && strings.Contains(cause.What, "Missing Configuration for Required Attribute") {
		return
	}
	s := r.unknownSighting(p, finding.Unknowable)
	s.problem = cause
	s.method, s.place = r.Planner(s.subject, cause, false)
	// SDKv2 hands its Configure an empty value for an unknown one, and few providers can do anything about that.
	isSDK := r.Code(p.origin.Object.Type).Receiver == ""
	s.warning = p.provider != nil && isSDK && !lab.IsBug(cause)
	if wasStopped {
		// It may be a call that has nothing to do with this address.
		s.warning, s.note = true, "tfdev stopped that request, as it could have taken your credentials to another host."
	}
	r.sightings = append(r.sightings, s)
}

// judgeUnknownUpdate looks at the plan for an existing object.
func (r *run) judgeUnknownUpdate(p *unknownProbe, change *tfjson.Change) {
	isProbed := func(path []string) bool { return delta.Overlap(path, p.path) }
	p.origin.replacedByUnknown[p.argument.Name] = slices.ContainsFunc(delta.ReplacePaths(change), isProbed)
	if path := needlessReplacement(change, p.path); path != nil {
		s := r.unknownSighting(p, finding.NeedlessReplace)
		s.attribute = path[0]
		r.sightings = append(r.sightings, s)
	}
}
