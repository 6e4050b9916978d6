package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
	"github.com/opentofu/tofudl"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
	"github.com/tfdev/tfdev/internal/tfconf"
)

const downloadTimeout = 15 * time.Minute

// cacheDir holds a folder per downloaded version.
func cacheDir(kind Kind) (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "tfdev", "engines", string(kind)), err
}

// cached returns the newest earlier download that fits, or nil.
func cached(ctx context.Context, kind Kind, wanted tfconf.EngineVersions) *Engine {
	dir, _ := cacheDir(kind)
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	v := newest(names, wanted)
	if v == "" {
		return nil
	}
	e, _ := probe(ctx, filepath.Join(dir, v, plugin.Host.Exe(string(kind))), "")
	return e
}

func newest(names []string, wanted tfconf.EngineVersions) string {
	var fitting []*version.Version
	for _, name := range names {
		if v, err := version.NewVersion(name); err == nil && wanted.Admit(v) {
			fitting = append(fitting, v)
		}
	}
	if len(fitting) == 0 {
		return ""
	}
	return slices.MaxFunc(fitting, (*version.Version).Compare).Original()
}

func download(
	ctx context.Context, kind Kind, wanted tfconf.EngineVersions, site project.Download, r report.Reporter,
) (*Engine, error) {
	defer report.Busy(r, "downloading %s", kind)()
	e, err := install(ctx, kind, wanted, site)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, &report.Problem{
			What:   fmt.Sprintf("no %s that fits is installed, and the download failed", kind),
			Detail: fmt.Sprintf("The version must be %s.\n%s", wanted, err),
			Fix: "Nothing was installed. Check the network and the versions asked for, then try again; " +
				"or install the engine yourself, and put it on PATH or name it with --engine.",
		}
	}
	report.Notef(r, "downloaded and verified %s: %s", e, e.Path)
	return e, nil
}

// install fetches into a new folder, runs the program, and only then gives the folder its name.
func install(ctx context.Context, kind Kind, wanted tfconf.EngineVersions, site project.Download) (*Engine, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	dir, err := cacheDir(kind)
	if err != nil {
		return nil, err
	}
	// With no key given, each library has its maker's.
	var key []byte
	if site.Key != "" {
		key, err = textfile.Read(site.Key, textfile.MiB)
		if err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	staging, err := os.MkdirTemp(dir, ".download-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	fetch := fetchTerraform
	if kind == Tofu {
		fetch = fetchTofu
	}
	name := plugin.Host.Exe(string(kind))
	staged := filepath.Join(staging, name)
	if err := fetch(ctx, staged, wanted, strings.TrimSuffix(site.URL, "/"), string(key)); err != nil {
		return nil, err
	}
	e, err := probe(ctx, staged, "")
	if err != nil {
		return nil, err
	}
	e.Path = filepath.Join(dir, e.Version.String(), name)
	return e, errors.Join(os.MkdirAll(filepath.Dir(e.Path), 0o755), os.Rename(staged, e.Path))
}

func fetchTerraform(ctx context.Context, path string, wanted tfconf.EngineVersions, url, key string) error {
	release := releases.LatestVersion{
		Product:          product.Terraform,
		Constraints:      wanted.All,
		InstallDir:       filepath.Dir(path),
		Timeout:          downloadTimeout,
		ApiBaseURL:       url,
		ArmoredPublicKey: key,
	}
	_, err := release.Install(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		// hc-install loses the error of a bad archive, and then misses the program.
		return errors.New("the archive was cut short, or does not match its signed checksum")
	}
	return err
}

func fetchTofu(ctx context.Context, path string, wanted tfconf.EngineVersions, url, key string) error {
	// Left without a client, tofudl sets http.DefaultTransport to TLS 1.3 only, for the whole program.
	opts := []tofudl.ConfigOpt{tofudl.ConfigHTTPClient(&http.Client{})}
	if url != "" {
		opts = append(opts,
			tofudl.ConfigAPIURL(url+"/api.json"),
			tofudl.ConfigDownloadMirrorURLTemplate(url+"/v{{ .Version }}/{{ .Artifact }}"),
		)
	}
	if key != "" {
		opts = append(opts, tofudl.ConfigGPGKey(key))
	}
	site, err := tofudl.New(opts...)
	if err != nil {
		return err
	}
	all, err := site.ListVersions(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, release := range all {
		names = append(names, string(release.ID))
	}
	i := slices.Index(names, newest(names, wanted))
	if i < 0 {
		return errors.New("no release has such a version")
	}
	binary, err := site.DownloadVersion(ctx, all[i], tofudl.PlatformAuto, tofudl.ArchitectureAuto)
	if err != nil {
		return err
	}
	return os.WriteFile(path, binary, 0o755)
}
