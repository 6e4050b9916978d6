package against

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// readEarlier reads the ref's own workspace, and gives today's if it has none that will do.
func (r *run) readEarlier() *tfconf.Config {
	today, project := r.today.Session.Config(), r.today.Tools.Project
	dir := r.Past.Counterpart(project.Root, project.Workspace)
	if dir == "" || !tfconf.HasFiles(dir) {
		return today
	}
	earlier, err := tfconf.Load(dir, tfconf.Options{Tofu: today.Tofu})
	why := "cannot be read"
	if err == nil {
		why = cmp.Or(whyNotMerge(earlier), whyNotMerge(today))
	}
	if why != "" {
		report.Notef(r.tools.Reporter, "the build at %s gets today's workspace, as one of the two %s", r.Past.Ref, why)
		return today
	}
	r.sources = append(r.sources, dir)
	return earlier
}

// stageEarlier gives the stage what the old build is to apply.
func (r *run) stageEarlier(ctx context.Context) (err error) {
	today := r.today.Session.Config()
	all := copyOf(today)
	if r.earlier != today {
		all = merged(r.earlier, today)
	}
	all = withoutInEach(all, func(string) bool { return true }, []string{"moved"})
	r.applied, err = r.prepare(ctx, withStandIns(all, r.today.Session.State().Objects), func(config *tfconf.Config) cut {
		blocks := slices.Concat(r.spared(config, r.earlier, today), r.unwanted(config), resourcesOf(r.unapplied))
		return cut{blocks: blocks, provider: r.today.ProviderName(), old: r.Past.Schema, now: r.today.Schema}
	})
	return err
}

// stageToday gives the stage today's workspace.
func (r *run) stageToday(ctx context.Context) (*tfconf.Config, error) {
	today := r.today.Session.Config()
	all := withStandIns(copyOf(today), r.today.Session.State().Objects)
	return r.prepare(ctx, all, func(config *tfconf.Config) cut {
		return cut{blocks: r.spared(config, today), old: r.today.Schema, now: r.today.Schema}
	})
}

// unwanted lists the resources that --type leaves out, and that none of the others needs.
func (r *run) unwanted(config *tfconf.Config) (resources []string) {
	var needed []string
	for _, a := range config.Resources() {
		if r.Wants(a.Type()) || r.Wants(typeOf(r.addressToday(a.String()))) {
			needed = append(append(needed, a.Resource()), config.Needs(a).Resources...)
		}
	}
	for _, a := range config.Resources() {
		if !slices.Contains(needed, a.Resource()) {
			resources = append(resources, a.Resource())
		}
	}
	return resources
}
