package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/engine"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/release/rules"
	"github.com/tfdev/tfdev/internal/release/signing"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

// A proof tries the staged files the way that the registries and users will.
type proof struct {
	builder  builder
	key      *signing.Key
	engine   *engine.Engine
	protocol int
}

// run judges and installs the files at once. A broken rule says more than the install that fails because of it.
func (p proof) run(ctx context.Context) error {
	judged := make(chan error, 1)
	go func() { judged <- p.judge(ctx) }()
	installErr := p.install(ctx)
	return cmp.Or(<-judged, installErr)
}

// judge holds tfdev's own files, and prebuilt ones, to the rules of tfdev release verify.
func (p proof) judge(ctx context.Context) error {
	b := p.builder
	faults := rules.Release{Dir: b.stage, Keys: p.key.Keyring(), Protocol: p.protocol}.Judge(ctx).Faults
	for _, fault := range faults {
		// The stage is about to go, so name the zip that was copied there, if any was.
		if platform, ok := b.stamp.PlatformOf(filepath.Base(fault.File)); ok {
			fault.File = b.prebuilt[platform]
		}
	}
	return faults.Err()
}

// proofHost can never resolve, so the engine reaches only the address that its configuration gives for it.
const proofHost = "release.tfdev.invalid"

// proofConfig is the engine's CLI configuration. It takes the host, and the address that serves it.
const proofConfig = `host %q {
  services = { "providers.v1" = "http://%s/" }
}
provider_installation {
  direct { include = ["%[1]s/*/*"] }
}
`

// install has the real engine install the release from a loopback registry, signature and all, and start it.
func (p proof) install(ctx context.Context) error {
	b := p.builder
	defer report.Busy(b.reporter, "installing the release with %s", p.engine)()
	offered, err := p.download()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: offered.registry()}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	address := tfaddr.NewProvider(proofHost, "proof", b.stamp.Name)
	dir, configFile := filepath.Join(b.work, "proof"), filepath.Join(b.work, "proof.tfrc")
	err = errors.Join(
		os.Mkdir(dir, 0o700),
		schema.Require(dir, address, b.stamp.Version),
		os.WriteFile(configFile, fmt.Appendf(nil, proofConfig, proofHost, listener.Addr()), 0o600),
	)
	if err != nil {
		return err
	}
	env := providerEnv().With(project.Env{"TF_CLI_CONFIG_FILE": configFile})
	s, err := p.initAndLoad(ctx, p.engine.In(dir, dir, env, b.reporter), address)
	if err != nil {
		return errors.Join(&report.Problem{
			What: "the release does not install and load, so nothing was published",
			Fix:  "`tfdev doctor` checks that the provider starts; users run it without your variables.",
		}, diagnose.Explainer{Project: b.project}.Error(err))
	}
	reportStep(b.reporter, Prove, "%s installed it with the signature checked, and loaded %s and %s", p.engine,
		report.Count(len(s.ResourceSchemas), "resource"), report.Count(len(s.DataSourceSchemas), "data source"))
	return nil
}

func (p proof) initAndLoad(ctx context.Context, run *engine.Runner, address tfaddr.Provider) (*schema.Schema, error) {
	output, err := run.Output(ctx, "init", "-no-color", "-input=false")
	if err != nil {
		return nil, err
	}
	// init names the key only if it has checked the signature.
	if !strings.Contains(string(output), p.key.ID()) {
		return nil, &report.Problem{
			What:   "the engine installed the release without checking its signature",
			Detail: string(output),
		}
	}
	return schema.Read(ctx, run, address)
}
