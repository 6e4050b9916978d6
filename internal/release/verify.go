package release

import (
	"context"
	"errors"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/rules"
	"github.com/tfdev/tfdev/internal/release/signing"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// Verified is a release folder with no fault.
type Verified struct {
	Name      string            `json:"name"`
	Version   string            `json:"version"`
	Platforms []plugin.Platform `json:"platforms"`
	Key       string            `json:"key"`
}

func (Verified) Type() string { return "verified" }

func (v Verified) Lines() []report.Line {
	platforms := report.Count(len(v.Platforms), "platform")
	return []report.Line{
		report.Good.Linef("%s %s meets the registries' rules: %s, signed by %s", v.Name, v.Version, platforms, v.Key),
	}
}

// Verify judges a release folder by the registries' rules, which are stricter than init's.
func Verify(ctx context.Context, dir, keyFile string, allowECC bool, r report.Reporter) error {
	// The folder's executable may be started, and must not inherit them.
	takeSecrets(r)
	text, err := textfile.Read(keyFile, signing.MaxSize)
	if err != nil {
		return &report.Problem{
			What:   "cannot read the public key",
			Detail: err.Error(),
			Fix:    "Give --key the armored public key that is registered.",
		}
	}
	keys, err := signing.ReadKeyring(text, keyFile)
	if err != nil {
		return err
	}
	keys.AllowECC = allowECC
	defer report.Busy(r, "checking %s", dir)()
	verdict := rules.Release{Dir: dir, Keys: keys, Env: providerEnv().List()}.Judge(ctx)
	if err := errors.Join(ctx.Err(), verdict.Faults.Err()); err != nil {
		return err
	}
	for _, warning := range verdict.Faults {
		r.Report(warning)
	}
	r.Report(Verified{Name: verdict.Name, Version: verdict.Version, Platforms: verdict.Platforms, Key: verdict.KeyID})
	return nil
}
