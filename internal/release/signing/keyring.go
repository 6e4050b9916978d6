package signing

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

// A Keyring is one or more keys to check a signature against.
type Keyring struct {
	entities openpgp.EntityList
	// AllowECC lifts a rule that only the Terraform Registry has.
	AllowECC bool
}

// ReadKeyring reads armored keys. source names the text in messages.
func ReadKeyring(text []byte, source string) (Keyring, error) {
	// The action that most release workflows use also takes keys in base64.
	if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(string(text))); err == nil {
		text = decoded
	}
	entities, err := openpgp.ReadArmoredKeyRing(bytes.NewReader(textfile.Decode(text)))
	if err != nil || len(entities) == 0 {
		// The parser's error is left out, as it may quote the key.
		return Keyring{}, &report.Problem{
			What: source + " is not an armored OpenPGP key",
			Fix: "Give all that `gpg --armor --export` (or --export-secret-keys) prints, " +
				"from -----BEGIN to the last line, with its line breaks.",
		}
	}
	return Keyring{entities: entities}, nil
}

// Only narrows the keyring to the key with this id, or with such a subkey. It reports false if there is none.
func (r Keyring) Only(id uint64) (Keyring, bool) {
	keys := r.entities.KeysById(id)
	if len(keys) == 0 {
		return Keyring{}, false
	}
	return Keyring{entities: openpgp.EntityList{keys[0].Entity}, AllowECC: r.AllowECC}, true
}

// ID returns the id of the first key.
func (r Keyring) ID() string { return r.entities[0].PrimaryKey.KeyIdString() }

// Faults says why the registries would refuse the first key.
func (r Keyring) Faults() report.Problems { return registryFaults(r.entities[0], r.AllowECC) }

// Check verifies a binary, detached signature. It leaves an expired or revoked key for Faults to report.
func (r Keyring) Check(message, signature []byte) error {
	_, err := openpgp.CheckDetachedSignature(r.entities, bytes.NewReader(message), bytes.NewReader(signature), nil)
	keyIsAtFault := errors.Is(err, pgperrors.ErrKeyExpired) || errors.Is(err, pgperrors.ErrKeyRevoked)
	if keyIsAtFault && len(r.Faults()) > 0 {
		return nil
	}
	return err
}

// Dearmor returns a signature in its binary form, and whether it was armored.
func Dearmor(signature []byte) (binary []byte, wasArmored bool) {
	block, err := armor.Decode(bytes.NewReader(signature))
	if err != nil {
		return signature, false
	}
	binary, _ = io.ReadAll(block.Body) // What is damaged fails when it is checked.
	return binary, true
}

// Issuer returns the id of the key that made a binary signature, or false if that is no signature.
func Issuer(signature []byte) (id uint64, ok bool) {
	first, _ := packet.Read(bytes.NewReader(signature))
	if parsed, ok := first.(*packet.Signature); ok && parsed.IssuerKeyId != nil {
		return *parsed.IssuerKeyId, true
	}
	return 0, false
}
