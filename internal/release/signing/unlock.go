package signing

import (
	"fmt"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/tfdev/tfdev/internal/report"
)

const newKeyFix = "Make one that they accept with `tfdev release keygen`, and register its public half."

// Unlock reads a private key, and judges it as the registries do. source names the text in messages.
// A key that has faults is returned with them, if it has a part that may sign.
func Unlock(text []byte, source, passphrase string, allowECC bool) (*Key, error) {
	entity, err := readPrivateKey(text, source)
	if err != nil {
		return nil, err
	}
	faults := registryFaults(entity, allowECC)
	signing, canSign := entity.SigningKey(time.Now())
	if !canSign {
		return nil, faults
	}
	key := &Key{entity: entity, signing: signing}
	if problem := key.decrypt(source, passphrase); problem != nil {
		faults = append(faults, problem)
	}
	return key, faults.Err()
}

func readPrivateKey(text []byte, source string) (*openpgp.Entity, error) {
	keyring, err := ReadKeyring(text, source)
	switch {
	case err != nil:
		return nil, err
	case len(keyring.entities) > 1:
		return nil, &report.Problem{
			What: fmt.Sprintf("%s holds %d keys", source, len(keyring.entities)),
			Fix:  "Export only the one that is registered: gpg --armor --export-secret-keys KEY_ID",
		}
	case keyring.entities[0].PrivateKey == nil:
		return nil, &report.Problem{
			What: source + " holds the public half of the key, which cannot sign",
			Fix:  "Export the private half: gpg --armor --export-secret-keys KEY_ID",
		}
	}
	return keyring.entities[0], nil
}

func (k *Key) decrypt(source, passphrase string) *report.Problem {
	secret := k.signing.PrivateKey
	switch {
	case secret == nil || secret.Dummy():
		return &report.Problem{
			What: source + " lacks the secret of the signing key, which may be on a smart card",
			Fix:  newKeyFix,
		}
	case secret.Encrypted && passphrase == "":
		return &report.Problem{
			What: "the signing key is locked, and PASSPHRASE is empty or not set",
			Fix:  "Set PASSPHRASE. tfdev never asks for it.",
		}
	}
	// A passphrase that was piped in from a file ends with a line break.
	for _, candidate := range []string{passphrase, strings.TrimRight(passphrase, "\r\n")} {
		if err := secret.Decrypt([]byte(candidate)); err == nil {
			return nil
		}
	}
	return &report.Problem{
		What: "the passphrase in PASSPHRASE does not unlock the signing key",
		Fix:  "Set it to the passphrase of the key " + k.ID() + ".",
	}
}

// registryFaults says why the registries would refuse a key. The engines take any that they can read.
func registryFaults(key *openpgp.Entity, allowECC bool) (faults report.Problems) {
	add := func(what, fix string) {
		faults = append(faults, &report.Problem{What: "the key " + key.PrimaryKey.KeyIdString() + " " + what, Fix: fix})
	}
	now := time.Now()
	signing, canSign := key.SigningKey(now)
	isECC := !isRSAOrDSA(key.PrimaryKey) || canSign && !isRSAOrDSA(signing.PublicKey)
	if isECC && !allowECC {
		add("is an ECC key, gpg's default, and the Terraform Registry takes only RSA and DSA",
			"Make another with `tfdev release keygen`, and register its public half. "+
				"The OpenTofu Registry has no such rule: to publish only there, pass --allow-ecc.")
	}
	if canSign {
		return faults
	}
	selfSignature, _ := key.PrimarySelfSignature()
	switch {
	case key.Revoked(now):
		add("is revoked", newKeyFix)
	case selfSignature != nil && key.PrimaryKey.KeyExpired(selfSignature, now):
		add("has expired", "Extend it (gpg --quick-set-expire FINGERPRINT never), and export and register it again; "+
			"or make another with `tfdev release keygen`.")
	default:
		add("has no part that may sign; its signing subkey may have expired", newKeyFix)
	}
	return faults
}

func isRSAOrDSA(key *packet.PublicKey) bool {
	switch key.PubKeyAlgo {
	case packet.PubKeyAlgoRSA, packet.PubKeyAlgoRSASignOnly, packet.PubKeyAlgoDSA:
		return true
	}
	return false
}
