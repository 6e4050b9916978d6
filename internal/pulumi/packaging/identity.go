package packaging

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/licensecheck"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

const gitHub = "github.com"

// An identity is the names that a package is published under. They are written once, in resources.go.
type identity struct {
	Name, Prefix string
	Repository   repository
	// Licence is an SPDX name, or empty.
	Licence string
	// Folder is the module's path in the repository.
	Folder string
}

type repository struct{ Host, Owner, Name string }

func (r repository) String() string { return path.Join(r.Host, r.Owner, r.Name) }

// DownloadURL tells Pulumi where the plugin's archives are.
func (r repository) DownloadURL() string {
	if r.Host == gitHub {
		// This form goes through the API, so it serves a private repository too.
		return "github://api." + r.String()
	}
	return "https://" + r.String() + "/releases/download/v${VERSION}"
}

func (i identity) NodeName() string { return "@" + strings.ToLower(i.Repository.Owner) + "/" + i.Name }

func (i identity) PythonName() string { return "pulumi_" + strings.ReplaceAll(i.Name, "-", "_") }

func (i identity) GoName() string { return strings.ReplaceAll(i.Name, "-", "") }

// GoModule is the Go SDK's module path, less any major version.
func (i identity) GoModule() string { return path.Join(i.Repository.String(), i.Folder, "sdk", "go") }

func (m module) identify(ctx context.Context, prefix string) (identity, error) {
	p := m.project
	found, isGuess := findRepository(git.Repo(p.Root).Remote(ctx), p)
	if found == (repository{}) {
		return identity{}, &report.Problem{
			What: "cannot tell which repository the package is published from, and its names come from that",
			Fix:  "Add it as a remote (git remote add origin URL), or set address: OWNER/" + p.Name + " in tfdev.yaml.",
		}
	}
	if isGuess {
		report.Notef(m.reporter, "git has no remote, so the repository is taken to be %s; resources.go names it", found)
	}
	id := identity{Name: p.Name, Prefix: prefix, Repository: found, Licence: licenceOf(p.Licences())}
	if id.Licence == "" {
		m.reporter.Report(&report.Problem{
			Warning: true,
			What:    "cannot tell which licence the provider has, so the SDKs name none",
			Fix:     "Set License in resources.go, to an SPDX name such as MPL-2.0.",
		})
	}
	if id.Folder = m.folderInRepository(ctx); id.Folder == "" {
		id.Folder = defaultDir
	}
	return id, nil
}

// findRepository goes by git's remote, or else by the one name that the registries allow for the provider's address.
func findRepository(remoteURL string, p *project.Project) (_ repository, isGuess bool) {
	host, ownerAndName := git.ParseRemote(remoteURL)
	if owner, name, ok := strings.Cut(ownerAndName, "/"); ok && host != "" {
		// A name with no dot, or that only starts as GitHub's does, is an alias in ssh's configuration.
		if strings.HasSuffix(host, "."+gitHub) || strings.HasPrefix(host, gitHub+"-") || !strings.Contains(host, ".") {
			host = gitHub
		}
		return repository{host, owner, name}, false
	}
	if p.Public.IsZero() || p.Public.Hostname == p.Local().Hostname {
		return repository{}, false
	}
	return repository{gitHub, p.Public.Namespace, plugin.Prefix + p.Name}, true
}

// licenceOf names the licence in these files, if they hold just one that is known.
func licenceOf(paths []string) string {
	var names []string
	for _, path := range paths {
		if strings.HasPrefix(strings.ToLower(filepath.Base(path)), "notice") {
			continue
		}
		text, _ := textfile.Read(path, textfile.MiB) // One that cannot be read names none.
		for _, match := range licensecheck.Scan(text).Match {
			if !match.IsURL && !slices.Contains(names, match.ID) {
				names = append(names, match.ID)
			}
		}
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// folderInRepository is the module's path from the repository's top, or empty if go could not fetch a module there.
func (m module) folderInRepository(ctx context.Context) string {
	folder := relative(git.Repo(m.project.Root).Top(ctx), m.dir)
	if gomodule.CheckImportPath(folder) != nil {
		return ""
	}
	return folder
}

// docsRoot is the folder that holds the provider's docs: its root, or else the top of its repository.
func (m module) docsRoot(ctx context.Context) string {
	for _, root := range []string{m.project.Root, git.Repo(m.project.Root).Top(ctx)} {
		for _, docs := range []string{"docs", "website/docs"} {
			if _, err := os.Stat(filepath.Join(root, docs)); err == nil {
				return root
			}
		}
	}
	return m.project.Root
}

// findVersion gives that of the tag at HEAD if the provider is as tagged, and else a prerelease of the next patch.
func (m module) findVersion(ctx context.Context) (version string, isTagged bool) {
	repo := git.Repo(m.project.Root)
	// The module's own files change with each run.
	diff := []string{"diff", "--quiet", "HEAD", "--", "."}
	if folder := relative(m.project.Root, m.dir); filepath.IsLocal(folder) {
		diff = append(diff, ":(exclude,literal)"+folder)
	}
	_, changed := repo.Run(ctx, diff...)
	if tags := repo.Versions(ctx, "--points-at", "HEAD"); len(tags) > 0 && changed == nil {
		return tags[0][1:], true
	}
	return developmentVersion(append(repo.Versions(ctx, "--merged", "HEAD"), "v0.0.0")[0]), false
}

func developmentVersion(lastTag string) string {
	numbers, _, isPrerelease := strings.Cut(semver.Canonical(lastTag), "-")
	patch, _ := strconv.Atoi(numbers[strings.LastIndex(numbers, ".")+1:])
	if !isPrerelease {
		patch++
	}
	return fmt.Sprintf("%s.%d-dev", semver.MajorMinor(lastTag)[1:], patch)
}

// relative is the path from one folder to another, with forward slashes. On another drive, it stays absolute.
func relative(from, to string) string {
	if rel, err := filepath.Rel(from, to); err == nil {
		to = rel
	}
	return filepath.ToSlash(to)
}
