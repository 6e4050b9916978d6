package release

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"

	"github.com/tfdev/tfdev/internal/git"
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
		report.Plain.Linef("  It goes to the Terraform Registry, under Signing Keys, and to the form \"Submit new Provider Signing Key\" among the issues of opentofu/registry."),
	}
}

// Keygen makes a key that the registries accept, locked with PASSPHRASE if that is set. It replaces no file.
func Keygen(ctx context.Context, opts KeyOptions, r report.Reporter) (made NewKey, err error) {
	passphrase := takeSecrets(r).passphrase
	if opts.Dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return made, err
		}
		opts.Dir = filepath.Join(config, "tfdev", "keys")
	}
	made = NewKey{Private: filepath.Join(opts.Dir, "signing-key.private.asc"), Public: filepath.Join(opts.Dir, "signing-key.public.asc"), Locked: passphrase != ""}
	for _, path := range []string{made.Private, made.Public} {
		if _, err := os.Lstat(path); err == nil {
			return made, &report.Problem{What: path + " already exists", Fix: "One key serves all of a namespace's providers, so use that one. For another, name a folder with --dir."}
		}
	}
	defer report.Busy(r, "making the key")()
	key, err := newSigner(opts.Name, opts.Email, 4096)
	if err != nil {
		return made, &report.Problem{What: "cannot make the key", Detail: err.Error(), Fix: "Leave brackets out of --name and --email.", Usage: true}
	}
	public, err := key.publicHalf()
	if made.ID = key.PrimaryKey.KeyIdString(); err == nil && made.Locked {
		err = key.EncryptPrivateKeys([]byte(passphrase), nil)
	}
	var private bytes.Buffer
	armored, armorErr := armor.Encode(&private, openpgp.PrivateKeyType, nil)
	if err := errors.Join(err, armorErr, key.SerializePrivateWithoutSigning(armored, nil), armored.Close(), os.MkdirAll(opts.Dir, 0o700)); err != nil {
		return made, err
	}
	if err := errors.Join(os.WriteFile(made.Private, append(private.Bytes(), '\n'), 0o600), os.WriteFile(made.Public, []byte(public), 0o600)); err != nil {
		return made, errors.Join(err, os.RemoveAll(made.Private), os.RemoveAll(made.Public))
	}
	if seen, _ := git.Repo(opts.Dir).Run(ctx, "ls-files", "--others", "--exclude-standard", "--", made.Private); seen != "" {
		r.Report(&report.Problem{Warning: true, What: "the private key is in a git repository, and not ignored", Fix: "Move it out before you next commit.", Place: report.Place{File: made.Private}})
	}
	return made, nil
}
