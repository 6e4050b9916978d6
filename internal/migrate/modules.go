package migrate

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/edit"
	"github.com/tfdev/tfdev/internal/migrate/gotool"
	"github.com/tfdev/tfdev/internal/migrate/port"
	"github.com/tfdev/tfdev/internal/migrate/sdk"
	"github.com/tfdev/tfdev/internal/source"
)

// oldest are the lowest versions that work together. Each release of terraform-plugin-go adds methods to the server
// that all the others have to implement.
var oldest = []module.Version{
	{Path: source.FrameworkModule, Version: "v1.19.0"},
	{Path: port.ValidatorsModule, Version: "v0.19.0"},
	{Path: "github.com/hashicorp/terraform-plugin-go", Version: "v0.31.0"},
	{Path: "github.com/hashicorp/terraform-plugin-mux", Version: "v0.23.1"},
	{Path: sdk.Module, Version: "v2.40.0"},
	{Path: "github.com/hashicorp/terraform-plugin-testing", Version: "v1.16.0"},
}

// addModules makes go.mod and go.sum fit the plan's code. It leaves them alone if they do already.
func addModules(ctx context.Context, tool gotool.Tool, plan *edit.Plan, before *source.Module) error {
	var raised []module.Version
	for _, needed := range oldest {
		has := before.Requires(needed.Path)
		if semver.Compare(has, needed.Version) >= 0 || has == "" && !importsModule(plan, needed.Path) {
			continue
		}
		raised = append(raised, needed)
		if has != "" && isDirect(before.GoMod, needed.Path) {
			plan.Warn("%s goes from %s to %s, as the mux and the framework need.", needed.Path, has, needed.Version)
		}
	}
	if len(raised) == 0 && !slices.Contains(plan.Paths(), compatDir+"/lifecycle.go") {
		return nil
	}
	err := plan.EditGoMod(func(goMod *modfile.File) (err error) {
		for _, needed := range raised {
			err = errors.Join(err, goMod.AddRequire(needed.Path, needed.Version))
		}
		return err
	})
	if err != nil {
		return err
	}
	if edit.Exists(filepath.Join(plan.Root(), "vendor", "modules.txt")) {
		plan.Warn("Run `go mod vendor`: the provider does not build until vendor/ has the new modules.")
	}
	if err := tool.Tidy(ctx, plan); err != nil {
		return err
	}
	return plan.EditGoMod(func(goMod *modfile.File) error {
		if was, is := before.GoMod.Go, goMod.Go; was != nil && is != nil && was.Version != is.Version {
			plan.Warn("The go line in go.mod goes from %s to %s, as the new modules need.", was.Version, is.Version)
		}
		return groupDirect(goMod, before.GoMod)
	})
}

func isDirect(goMod *modfile.File, modulePath string) bool {
	return slices.ContainsFunc(goMod.Require, func(r *modfile.Require) bool {
		return r.Mod.Path == modulePath && !r.Indirect
	})
}

// groupDirect moves the modules that have become direct out of the block of indirect ones, which tidy does not.
func groupDirect(goMod, before *modfile.File) error {
	var all []*modfile.Require
	for _, r := range slices.Clone(goMod.Require) {
		all = append(all, &modfile.Require{Mod: r.Mod, Indirect: r.Indirect})
		if !r.Indirect && !isDirect(before, r.Mod.Path) {
			if err := goMod.DropRequire(r.Mod.Path); err != nil {
				return err
			}
		}
	}
	goMod.Cleanup()
	goMod.SetRequireSeparateIndirect(all)
	return nil
}

// importsModule reports whether a Go file that the plan writes imports a package of a module.
func importsModule(plan *edit.Plan, modulePath string) bool {
	return slices.ContainsFunc(plan.Paths(), func(name string) bool {
		f := plan.File(name)
		return f != nil && source.IsGoFile(name) && strings.Contains(f.Text, `"`+modulePath+"/")
	})
}
