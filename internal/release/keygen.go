package release

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/release/signing"
	"github.com/tfdev/tfdev/internal/report"
)

// KeyOptions are the flags of tfdev release keygen.
type KeyOptions struct{ Dir, Name, Email string }

// A NewKey is a signing key on disk.
type NewKey struct {
	ID      string `json:"id"`
	Private string `json:"private"`
	Public  string `json:"public"`
	Locked  bool   `json:"locked"`
}

func (NewKey) Type() string { return "key" }

func (k NewKey) Lines() []report.Line {
	lock := report.Plain.Linef("  It has no passphrase, so it needs no PASSPHRASE secret.")
	if k.Locked {
		lock = report.Plain.Linef("  Its passphrase goes in the secret PASSPHRASE: gh secret set PASSPHRASE")
	}
	return []report.Line{
		report.Good.Linef("made the RSA key %s, which never expires", k.ID),
		report.Plain.Linef("The private half: %s", k.Private),
		report.Plain.Linef("  It goes in the repository's secret GPG_PRIVATE_KEY: gh secret set GPG_PRIVATE_KEY < FILE"),
		lock,
		report.Plain.Linef("  Keep a copy somewhere safe, and never commit it."),
		report.Plain.Linef("The public half: %s", k.Public),
		report.Plain.Linef("  It goes to the Terraform Registry, under Signing Keys, " +
			`and to the form "Submit new Provider Signing Key" among the issues of opentofu/registry.`),
	}
}

// Keygen makes a key that the registries accept, locked with PASSPHRASE if that is set. It replaces no file.
func Keygen(ctx context.Context, opts KeyOptions, r report.Reporter) (NewKey, error) {
	passphrase := takeSecrets(r).passphrase
	if opts.Dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return NewKey{}, err
		}
		opts.Dir = filepath.Join(config, "tfdev", "keys")
	}
	made := NewKey{
		Private: filepath.Join(opts.Dir, "signing-key.private.asc"),
		Public:  filepath.Join(opts.Dir, "signing-key.public.asc"),
		Locked:  passphrase != "",
	}
	for _, path := range []string{made.Private, made.Public} {
		if _, err := os.Lstat(path); err == nil {
			return NewKey{}, &report.Problem{
				What: path + " already exists",
				Fix:  "One key serves all of a namespace's providers, so use that one. For another, name a folder with --dir.",
			}
		}
	}
	defer report.Busy(r, "making the key")()
	key, err := signing.Generate(opts.Name, opts.Email, 4096)
	if err != nil {
		return NewKey{}, &report.Problem{
			What:   "cannot make the key",
			Detail: err.Error(),
			Fix:    "Leave brackets out of --name and --email.",
			Usage:  true,
		}
	}
	made.ID = key.ID()
	if err := writeKey(key, passphrase, made.Private, made.Public); err != nil {
		return NewKey{}, err
	}
	if gitWouldAdd(ctx, made.Private) {
		r.Report(&report.Problem{
			Warning: true,
			What:    "the private key is in a git repository, and not ignored",
			Fix:     "Move it out before you next commit.",
			Place:   report.Place{File: made.Private},
		})
	}
	return made, nil
}

// writeKey writes both halves, or neither.
func writeKey(key *signing.Key, passphrase, privatePath, publicPath string) error {
	public, err := key.ExportPublic()
	if err != nil {
		return err
	}
	private, err := key.ExportPrivate(passphrase)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(privatePath), 0o700); err != nil {
		return err
	}
	err = errors.Join(os.WriteFile(privatePath, []byte(private), 0o600), os.WriteFile(publicPath, []byte(public), 0o600))
	if err != nil {
		return errors.Join(err, os.RemoveAll(privatePath), os.RemoveAll(publicPath))
	}
	return nil
}

func gitWouldAdd(ctx context.Context, path string) bool {
	untracked, _ := git.Repo(filepath.Dir(path)).Run(ctx, "ls-files", "--others", "--exclude-standard", "--", path)
	return untracked != ""
}
