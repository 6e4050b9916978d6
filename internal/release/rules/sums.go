package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/release/signing"
	"github.com/tfdev/tfdev/internal/report"
)

const sumAgain = "Write the sums again, with sha256sum in this folder, and sign them."

// judgeSignedSums judges the sums and their signature. It returns the id of the key, if one of these signed them.
func (f folder) judgeSignedSums(keys signing.Keyring) (keyID string, faults report.Problems) {
	sums, err := f.read(f.Sums())
	if err != nil {
		return "", report.Problems{f.fault(f.Sums(), "the sums file is missing or unreadable",
			"Make it in this folder: sha256sum *.zip *_manifest.json > "+f.Sums())}
	}
	keyID, signatureFaults := f.judgeSignature(sums, keys)
	return keyID, append(f.judgeSums(sums), signatureFaults...)
}

// sumsLine also matches the loose forms that sha256sum can write, so that each can be named.
var sumsLine = regexp.MustCompile(`^([0-9a-fA-F]{64})([ \t]+\*?)(.*[/\\])?(.+)$`)

func (f folder) judgeSums(sums []byte) (faults report.Problems) {
	text := strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(string(sums))
	if text != string(sums) {
		faults = append(faults, f.fault(f.Sums(), "the sums have Windows line endings or a byte order mark", sumAgain))
	}
	listed := map[string]bool{}
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		lineFault := func(what, fix string) {
			place := report.At(f.path(f.Sums()), sums, i+1, 0)
			faults = append(faults, &report.Problem{What: what, Fix: fix, Place: place})
		}
		match := sumsLine.FindStringSubmatch(line)
		if match == nil {
			lineFault("this line of the sums is blank, or not a SHA-256 sum and a file name", sumAgain)
			continue
		}
		listedSum, gap, dir, file := match[1], match[2], match[3], match[4]
		if gap != "  " || dir != "" || listedSum != strings.ToLower(listedSum) {
			lineFault("a line must be a lower-case sum, two spaces and a bare name, with no * and no folder", sumAgain)
		}
		realSum, err := plugin.Sum(f.path(file))
		switch {
		case listed[file]:
			lineFault("the sums list "+file+" twice", sumAgain)
		case !f.belongsInSums(file):
			lineFault("the sums list "+file+", which the registries do not expect",
				"Sum only the zips and the manifest, and sign again. Other files may be uploaded, but not listed.")
		case err != nil:
			lineFault("the sums list "+file+", which is missing, so the version would never appear",
				"Add the file to the release, or take it out of the sums and sign again.")
		case !strings.EqualFold(realSum, listedSum):
			faults = append(faults, f.fault(file, "the file does not match its checksum in the sums",
				"If it was built again, write the sums again and sign them. Never do so for a published version."))
		}
		listed[file] = true
	}
	for _, file := range f.files {
		if f.belongsInSums(file) && !listed[file] {
			faults = append(faults, f.fault(file, "the sums leave this file out, so the registry would ignore the version",
				"Sum the manifest as well as every zip, and sign again."))
		}
	}
	return faults
}

// judgeSignature judges the signature, and the key that made it. With no such key, it judges the first that was given.
func (f folder) judgeSignature(sums []byte, keys signing.Keyring) (keyID string, faults report.Problems) {
	signAgain := "Sign the sums as they are now: gpg --detach-sign " + f.Sums()
	add := func(what, detail, fix string) {
		place := report.Place{File: f.path(f.Signature())}
		faults = append(faults, &report.Problem{What: what, Detail: detail, Fix: fix, Place: place})
	}
	signature, err := f.read(f.Signature())
	if err != nil {
		add("the signature is missing or unreadable", "", signAgain)
		return "", append(faults, keys.Faults()...)
	}
	signature, wasArmored := signing.Dearmor(signature)
	if wasArmored {
		add("the signature is armored, and the registries and the engines need it binary", "", "Sign without --armor.")
	}
	issuer, isSignature := signing.Issuer(signature)
	if !isSignature {
		add("the file is not a detached signature", "", signAgain)
		return "", append(faults, keys.Faults()...)
	}
	signer, known := keys.Only(issuer)
	if !known {
		add(fmt.Sprintf("the sums were signed by another key, %016X, not by %s", issuer, keys.ID()), "",
			"Sign with the registered key, or register the one that signed.")
		return "", append(faults, keys.Faults()...)
	}
	if err := signer.Check(sums, signature); err != nil {
		add("the signature does not hold for these sums", err.Error(), signAgain)
		return "", append(faults, signer.Faults()...)
	}
	return signer.ID(), append(faults, signer.Faults()...)
}
