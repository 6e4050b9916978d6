package doctor

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
)

const (
	layoutFix = "The layout is HOST/NAMESPACE/NAME/VERSION/OS_ARCH/terraform-provider-NAME, " +
		"or HOST/NAMESPACE/NAME/terraform-provider-NAME_VERSION_OS_ARCH.zip. `tfdev mirror` writes it."
	// A folder with more is no mirror, but perhaps a home folder.
	mostEntries = 200_000
)

var packedName = regexp.MustCompile(`^` + plugin.Prefix + `([^_]+)_([^_]+)_(\w+)\.zip$`)

// packageAt reads a file's place in a mirror. dir is the mirror, or a folder within it.
func packageAt(dir, path string) (pkg plugin.Package, ok bool) {
	// The five parts are HOST/NAMESPACE/NAME/VERSION/OS_ARCH. A zip has the last two in its name.
	parts, depth := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/"), 5
	match := packedName.FindStringSubmatch(filepath.Base(path))
	if match != nil && match[1] == parts[len(parts)-1] {
		parts, depth = append(parts, match[2], match[3]), 3
	}
	rel, _ := filepath.Rel(dir, path)
	if len(parts) < 5 || strings.Count(filepath.ToSlash(rel), "/") > depth {
		return pkg, false
	}
	parts = parts[len(parts)-5:]
	host, number := parts[0], parts[3]
	address, addressErr := tfaddr.ParseProviderSource(strings.Join(parts[:3], "/"))
	_, versionErr := version.NewSemver(number)
	platform, platformErr := plugin.ParsePlatform(parts[4])
	parsed := errors.Join(addressErr, versionErr, platformErr) == nil
	ok = parsed && strings.Contains(host, ".") && !strings.HasPrefix(number, "v")
	return plugin.Package{Address: address, Version: number, Platform: platform}, ok
}

// packagesIn returns the files of each package in a mirror, and reports those that are out of place.
func (c *checklist) packagesIn(ctx context.Context, dir string) map[plugin.Package][]string {
	files := map[plugin.Package][]string{}
	found, entries := false, 0
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		entries++
		if entries > mostEntries || ctx.Err() != nil {
			c.fault("layout", dir+" holds more than 200,000 files", "Name the mirror's own folder.")
			return fs.SkipAll
		}
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // The engine passes over what it cannot read, too.
		}
		paths := []string{path}
		// The engine follows a link in place of a platform's folder, but no other.
		if linked, _ := os.ReadDir(path); len(linked) > 0 {
			paths = nil
			for _, entry := range linked {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
		for _, path := range paths {
			switch pkg, ok := packageAt(dir, path); {
			case ok:
				files[pkg], found = append(files[pkg], path), true
			case isProviderFile(filepath.Base(path), ""):
				found = true
				c.fault("layout", "the engine would not find "+path+" in a mirror", layoutFix)
			}
		}
		return nil
	})
	if !found {
		c.fault("layout", dir+" holds no provider", layoutFix)
	}
	return files
}

func (c *checklist) mirror(ctx context.Context, dir string, m Machine) {
	files := c.packagesIn(ctx, dir)
	byPath := func(a, b plugin.Package) int { return strings.Compare(a.Dir(""), b.Dir("")) }
	platforms := map[string][]string{}
	for _, pkg := range slices.SortedFunc(maps.Keys(files), byPath) {
		name := pkg.Address.String() + " " + pkg.Version
		platforms[name] = append(platforms[name], pkg.Platform.String())
		if pkg.Platform == m.Platform {
			c.note("layout", Pass, "%s, for %s", name, pkg.Platform)
			c.unpacked(ctx, pkg, files[pkg], m)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(platforms)) {
		if !slices.Contains(platforms[name], m.Platform.String()) {
			others := strings.Join(platforms[name], ", ")
			c.fault("platform", fmt.Sprintf("%s has no package for %s, only for %s", name, m.Platform, others),
				"Add one: tfdev mirror DIR --platform "+m.Platform.String())
		}
	}
}

// unpacked examines the file of a package that the engine would run: the first by name.
func (c *checklist) unpacked(ctx context.Context, pkg plugin.Package, files []string, m Machine) {
	candidates := slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		return !isProviderFile(filepath.Base(path), pkg.Address.Type)
	})
	switch {
	case len(candidates) == 0:
		c.name(files[len(files)-1], pkg.Address.Type)
		return
	case filepath.Ext(candidates[0]) == ".zip" && filepath.Base(filepath.Dir(candidates[0])) == pkg.Address.Type:
		c.archive(ctx, candidates[0], pkg.Address.Type, m)
		return
	case len(candidates) > 1:
		const text = "of %d files with the provider's name, the engine runs the first, %s"
		c.fault("name", fmt.Sprintf(text, len(candidates), candidates[0]), "Leave only one there.")
	}
	info, err := os.Stat(candidates[0])
	if !c.failed("file", err) {
		c.binary(ctx, candidates[0], info.Mode(), m)
	}
}

func (c *checklist) archive(ctx context.Context, path, providerType string, m Machine) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		c.fault("file", path+" is not a zip archive, or is cut short", "Copy or build it again.")
		return
	}
	defer archive.Close()
	slices.SortFunc(archive.File, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool {
		return isProviderFile(f.Name, providerType) && !strings.Contains(f.Name, "/")
	})
	if i < 0 {
		name := plugin.Prefix + cmp.Or(providerType, "NAME")
		c.fault("name", path+" has no file called "+name+" at its top", "Zip the provider under that name, in no folder.")
		return
	}
	temp, err := private.NewTemp()
	if c.failed("file", err) {
		return
	}
	defer temp.Close()
	binary := filepath.Join(temp.Dir, filepath.Base(archive.File[i].Name))
	err = plugin.Extract(path, archive.File[i].Name, binary)
	if !c.failed("file", err) {
		c.binary(ctx, binary, archive.File[i].Mode(), m)
	}
}
