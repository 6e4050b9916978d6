// Package signing makes, reads and uses the OpenPGP keys that the registries accept.
package signing

import (
	"bytes"
	"crypto"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/tfdev/tfdev/internal/textfile"
)

// MaxSize is far more than any key or signature takes.
const MaxSize = textfile.MiB

// A Key is a private key that is ready to sign.
type Key struct {
	entity *openpgp.Entity
	// signing is the primary key, or the subkey that signs for it.
	signing openpgp.Key
}

// Generate makes an RSA key that never expires.
func Generate(name, email string, bits int) (*Key, error) {
	config := &packet.Config{Algorithm: packet.PubKeyAlgoRSA, RSABits: bits, DefaultHash: crypto.SHA256}
	entity, err := openpgp.NewEntity(name, "", email, config)
	if err != nil {
		return nil, err
	}
	// The one subkey is for encryption, and this key only ever signs.
	entity.Subkeys = nil
	signing, _ := entity.SigningKey(time.Now())
	return &Key{entity: entity, signing: signing}, nil
}

// ID returns the key's id as the registries show it.
func (k *Key) ID() string { return k.entity.PrimaryKey.KeyIdString() }

// Keyring returns a keyring that holds only this key. Unlock has judged its algorithm already.
func (k *Key) Keyring() Keyring {
	return Keyring{entities: openpgp.EntityList{k.entity}, AllowECC: true}
}

// Sign makes a binary, detached signature. With an RSA key, the same message and date always give the same bytes.
func (k *Key) Sign(message []byte, date time.Time) ([]byte, error) {
	date = k.validDate(date)
	config := &packet.Config{
		DefaultHash:                           crypto.SHA256,
		SigningKeyId:                          k.signing.PublicKey.KeyId,
		Time:                                  func() time.Time { return date },
		NonDeterministicSignaturesViaNotation: new(false),
	}
	var signature bytes.Buffer
	err := openpgp.DetachSign(&signature, k.entity, bytes.NewReader(message), config)
	return signature.Bytes(), err
}

// validDate moves a date between the key's creation and now. A signature dated outside that does not verify.
func (k *Key) validDate(date time.Time) time.Time {
	primary, _ := k.entity.PrimarySelfSignature()
	for _, created := range []time.Time{primary.CreationTime, k.signing.SelfSignature.CreationTime} {
		if created.After(date) {
			date = created
		}
	}
	if now := time.Now(); date.After(now) {
		return now
	}
	return date
}

// ExportPublic returns the armored public half.
func (k *Key) ExportPublic() (string, error) {
	return armored(openpgp.PublicKeyType, k.entity.Serialize)
}

// ExportPrivate returns the armored private half. A passphrase locks it, and k can then no longer sign.
func (k *Key) ExportPrivate(passphrase string) (string, error) {
	if passphrase != "" {
		if err := k.entity.EncryptPrivateKeys([]byte(passphrase), nil); err != nil {
			return "", err
		}
	}
	return armored(openpgp.PrivateKeyType, func(w io.Writer) error {
		return k.entity.SerializePrivateWithoutSigning(w, nil)
	})
}

func armored(blockType string, write func(io.Writer) error) (string, error) {
	var text strings.Builder
	block, err := armor.Encode(&text, blockType, nil)
	if err != nil {
		return "", err
	}
	err = errors.Join(write(block), block.Close())
	return text.String() + "\n", err
}
