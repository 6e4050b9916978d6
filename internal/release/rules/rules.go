// Package rules judges a release's files by the registries' rules, which are stricter than those of `init`.
package rules

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/asset"
	"github.com/tfdev/tfdev/internal/release/signing"
	"github.com/tfdev/tfdev/internal/report"
)

// A Release is a folder to judge, whoever built it.
type Release struct {
	Dir  string
	Keys signing.Keyring
	// Protocol is the one that the provider speaks. If it is 0, Judge starts this machine's executable to ask.
	Protocol int
	// Env is the environment to start that executable in.
	Env []string
}

// A Verdict is what Judge found.
type Verdict struct {
	asset.Names
	Platforms []plugin.Platform
	// KeyID is empty unless the signature holds.
	KeyID  string
	Faults report.Problems
}

// Judge reports every fault that it can find, not only the first.
func (r Release) Judge(ctx context.Context) Verdict {
	f, problem := readFolder(r.Dir)
	if problem != nil {
		return Verdict{Faults: report.Problems{problem}}
	}
	faults := f.judgeNames()
	keyID, signedFaults := f.judgeSignedSums(r.Keys)
	faults = append(faults, signedFaults...)

	// An executable is started only if the given key vouches for it.
	vouchedFor := keyID != "" && !slices.ContainsFunc(faults, isAboutZip)
	var askProtocol protocolAsker
	if r.Protocol == 0 && vouchedFor {
		askProtocol = func(binary string) (int, error) { return plugin.Handshake(ctx, binary, r.Env) }
	}
	protocol, zipFaults := f.judgeZips(ctx, askProtocol)
	faults = append(faults, zipFaults...)

	if problem := f.judgeManifest(cmp.Or(r.Protocol, protocol)); problem != nil {
		faults = append(faults, problem)
	}
	return Verdict{Names: f.Names, Platforms: f.platforms(), KeyID: keyID, Faults: faults}
}

func isAboutZip(fault *report.Problem) bool { return filepath.Ext(fault.File) == ".zip" }
