package release

import (
	"bytes"
	"context"
	"crypto"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/tfdev/tfdev/internal/report"
)

const (
	maxKeySize = 1 << 20
	newKeyFix  = "Make one that they accept with `tfdev release keygen`, and register its public half."
)

// A signer is an unlocked key that the registries accept.
type signer struct {
	*openpgp.Entity
	signing openpgp.Key
}

func (j *job) loadKey(context.Context) (err error) {
	if j.Snapshot {
		// Nobody will trust it, so it may as well be quick to make.
		j.key, err = newSigner("snapshot", "", 2048)
		return err
	}
	text, source := []byte(j.secrets.key), "GPG_PRIVATE_KEY"
	if path := j.project.Settings.Release.KeyFile; path != "" {
		if text, err = readSmall(path, maxKeySize); err != nil {
			return &report.Problem{What: "cannot read the signing key", Detail: err.Error(), Fix: "Correct --key-file, or release.key_file."}
		}
		source = path
		j.r.Hide(string(text))
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return &report.Problem{What: "there is no signing key: " + source + " is empty or not set", Fix: "Give the armored private key in GPG_PRIVATE_KEY and its passphrase in PASSPHRASE, or use --key-file. `tfdev release keygen` makes one."}
	}
	j.key, err = unlock(text, source, j.secrets.passphrase)
	return err
}

func readSmall(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s is larger than %d KiB", path, limit>>10)
	}
	return os.ReadFile(path)
}

// readKeys reads armored keys. The action that most release workflows use also takes them in base64.
func readKeys(text []byte, source string) (openpgp.EntityList, error) {
	if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(string(text))); err == nil {
		text = decoded
	}
	keys, err := openpgp.ReadArmoredKeyRing(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
	if err != nil || len(keys) == 0 {
		// The parser's error may quote the key.
		return nil, &report.Problem{What: source + " is not an armored OpenPGP key", Fix: "Give all that `gpg --armor --export` (or --export-secret-keys) prints, from -----BEGIN to the last line, with its line breaks."}
	}
	return keys, nil
}

func unlock(text []byte, source, passphrase string) (*signer, error) {
	keys, err := readKeys(text, source)
	switch {
	case err != nil:
		return nil, err
	case len(keys) > 1:
		return nil, &report.Problem{What: fmt.Sprintf("%s holds %d keys", source, len(keys)), Fix: "Export only the one that is registered: gpg --armor --export-secret-keys KEY_ID"}
	case keys[0].PrivateKey == nil:
		return nil, &report.Problem{What: source + " holds the public half of the key, which cannot sign", Fix: "Export the private half: gpg --armor --export-secret-keys KEY_ID"}
	}
	faults := keyFaults(keys[0])
	s := &signer{Entity: keys[0]}
	var usable bool
	if s.signing, usable = s.SigningKey(time.Now()); !usable {
		return nil, faults
	}
	private := s.signing.PrivateKey
	switch {
	case private == nil || private.Dummy():
		faults = append(faults, &report.Problem{What: source + " lacks the secret of the signing key, which may be on a smart card", Fix: newKeyFix})
	case private.Encrypted && passphrase == "":
		faults = append(faults, &report.Problem{What: "the signing key is locked, and PASSPHRASE is empty or not set", Fix: "Set PASSPHRASE. tfdev never asks for it."})
	// A secret that was piped in from a file ends with a line break.
	case private.Decrypt([]byte(passphrase)) != nil && private.Decrypt([]byte(strings.TrimRight(passphrase, "\r\n"))) != nil:
		faults = append(faults, &report.Problem{What: "the passphrase in PASSPHRASE does not unlock the signing key", Fix: "Set it to the passphrase of the key " + s.PrimaryKey.KeyIdString() + "."})
	}
	return s, faults.Err()
}

// keyFaults judges a key as the registries do. The engines take any that they can read.
func keyFaults(key *openpgp.Entity) (faults report.Problems) {
	id, now := key.PrimaryKey.KeyIdString(), time.Now()
	signing, usable := key.SigningKey(now)
	accepted := func(k *packet.PublicKey) bool {
		return k.PubKeyAlgo == packet.PubKeyAlgoRSA || k.PubKeyAlgo == packet.PubKeyAlgoRSASignOnly || k.PubKeyAlgo == packet.PubKeyAlgoDSA
	}
	if !accepted(key.PrimaryKey) || usable && !accepted(signing.PublicKey) {
		faults = append(faults, &report.Problem{What: "the key " + id + " is an ECC key, gpg's default, and the registry takes only RSA and DSA", Fix: newKeyFix})
	}
	selfSignature, _ := key.PrimarySelfSignature()
	switch {
	case usable:
	case key.Revoked(now):
		faults = append(faults, &report.Problem{What: "the key " + id + " is revoked", Fix: newKeyFix})
	case selfSignature != nil && key.PrimaryKey.KeyExpired(selfSignature, now):
		faults = append(faults, &report.Problem{What: "the key " + id + " has expired", Fix: "Extend it (gpg --quick-set-expire FINGERPRINT never), and export and register it again; or make another with `tfdev release keygen`."})
	default:
		faults = append(faults, &report.Problem{What: "the key " + id + " has no part that may sign; its signing subkey may have expired", Fix: newKeyFix})
	}
	return faults
}

func newSigner(name, email string, bits int) (*signer, error) {
	entity, err := openpgp.NewEntity(name, "", email, &packet.Config{Algorithm: packet.PubKeyAlgoRSA, RSABits: bits, DefaultHash: crypto.SHA256})
	if err != nil {
		return nil, err
	}
	// It only ever signs.
	entity.Subkeys = nil
	signing, _ := entity.SigningKey(time.Now())
	return &signer{entity, signing}, nil
}

// sign makes the binary, detached signature. Dated by the commit and the key, an RSA one is the same on every run.
func (s *signer) sign(message []byte, date time.Time) ([]byte, error) {
	selfSignature, _ := s.PrimarySelfSignature()
	for _, since := range []time.Time{selfSignature.CreationTime, s.signing.SelfSignature.CreationTime} {
		if since.After(date) {
			date = since
		}
	}
	if now := time.Now(); date.After(now) {
		date = now
	}
	var signature bytes.Buffer
	err := openpgp.DetachSign(&signature, s.Entity, bytes.NewReader(message), &packet.Config{
		DefaultHash: crypto.SHA256, SigningKeyId: s.signing.PublicKey.KeyId, Time: func() time.Time { return date }, NonDeterministicSignaturesViaNotation: new(false),
	})
	return signature.Bytes(), err
}

func (s *signer) publicHalf() (string, error) {
	var text strings.Builder
	armored, err := armor.Encode(&text, openpgp.PublicKeyType, nil)
	if err != nil {
		return "", err
	}
	err = errors.Join(s.Serialize(armored), armored.Close())
	return text.String() + "\n", err
}

// issuer returns the id of the key that made a signature.
func issuer(signature []byte) (id uint64, ok bool) {
	read, _ := packet.Read(bytes.NewReader(signature))
	if parsed, ok := read.(*packet.Signature); ok && parsed.IssuerKeyId != nil {
		return *parsed.IssuerKeyId, true
	}
	return 0, false
}
