package release

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"

	"github.com/tfdev/tfdev/internal/git"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/report"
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
	return []report.Line{report.Good.Linef("%s %s meets the registries' rules: %s, signed by %s", v.Name, v.Version, report.Count(len(v.Platforms), "platform"), v.Key)}
}

// A folder is a release under judgement.
type folder struct {
	names
	dir   string
	files []string
	// protocol is 0 until a binary has been asked.
	protocol int

	mu     sync.Mutex
	faults report.Problems
}

// Verify judges a release folder by the registries' rules, which are stricter than init's.
func Verify(ctx context.Context, dir, keyFile string, r report.Reporter) error {
	takeSecrets(r)
	text, err := readSmall(keyFile, maxKeySize)
	if err != nil {
		return &report.Problem{What: "cannot read the public key", Detail: err.Error(), Fix: "Give --key the armored public key that is registered."}
	}
	keys, err := readKeys(text, keyFile)
	if err != nil {
		return err
	}
	defer report.Busy(r, "checking %s", dir)()
	f := &folder{dir: dir}
	verified := f.judge(ctx, keys)
	if err := errors.Join(ctx.Err(), f.faults.Err()); err != nil {
		return err
	}
	for _, warning := range f.faults {
		r.Report(warning)
	}
	r.Report(verified)
	return nil
}

// verify holds tfdev's own files, and prebuilt ones, to the same rules.
func (j *job) verify(ctx context.Context) error {
	f := &folder{dir: j.stage, protocol: j.protocol}
	f.judge(ctx, openpgp.EntityList{j.key.Entity})
	for _, fault := range f.faults {
		if platform, ok := j.platformOf(filepath.Base(fault.File)); ok {
			fault.File = j.prebuilt[platform]
		}
	}
	return f.faults.Err()
}

func (f *folder) fault(file, what, fix string) *report.Draft {
	f.mu.Lock()
	defer f.mu.Unlock()
	problem := &report.Problem{What: what, Fix: fix, Place: report.Place{File: filepath.Join(f.dir, file)}}
	f.faults = append(f.faults, problem)
	return (*report.Draft)(problem)
}

func (f *folder) judge(ctx context.Context, keys openpgp.EntityList) Verified {
	if !f.identify() {
		return Verified{}
	}
	result := Verified{Name: f.Name, Version: f.Version}
	if sums, err := readSmall(filepath.Join(f.dir, f.sums()), 1<<20); err != nil {
		f.fault(f.sums(), "the sums file is missing or unreadable", "Make it in this folder: sha256sum *.zip *_manifest.json > "+f.sums())
	} else {
		f.judgeSums(sums)
		result.Key = f.judgeSignature(sums, keys)
	}
	// Only a binary that the given key vouches for is started.
	result.Platforms = f.judgeZips(ctx, f.protocol == 0 && result.Key != "" && f.sound())
	f.judgeManifest()
	return result
}

// sound reports whether no zip differs from its line in the sums.
func (f *folder) sound() bool {
	return !slices.ContainsFunc(f.faults, func(p *report.Problem) bool { return filepath.Ext(p.File) == ".zip" })
}

// identify works out the name and the version from the files' names.
func (f *folder) identify() bool {
	entries, err := os.ReadDir(f.dir)
	if err != nil {
		f.fault("", "cannot read the folder: "+err.Error(), "Name the folder that holds the release's files, such as dist.")
		return false
	}
	votes := map[names]int{}
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		f.files = append(f.files, entry.Name())
		if match := releaseFile.FindStringSubmatch(entry.Name()); match != nil {
			named := names{match[1], match[2]}
			if votes[named]++; votes[named] > votes[f.names] {
				f.names = named
			}
		}
	}
	if len(votes) == 0 {
		f.fault("", "no file here is named as a release's are", "They are terraform-provider-NAME_VERSION_OS_ARCH.zip, and ..._manifest.json, ..._SHA256SUMS and ..._SHA256SUMS.sig.")
		return false
	}
	if f.Name != strings.ToLower(f.Name) {
		f.fault("", "the provider's name in the file names, "+f.Name+", is not in lower case", "Rename the files, and the repository.")
	}
	if !git.IsVersion("v" + f.Version) {
		f.fault("", "the version in the file names, "+f.Version+", is not three numbers without a v", "Name them as in "+names{f.Name, "1.2.0"}.sums()+". Only the tag and the executable have the v.")
	}
	for _, file := range f.files {
		if match := releaseFile.FindStringSubmatch(file); (match != nil || strings.HasPrefix(file, plugin.Prefix) && strings.HasSuffix(file, ".zip")) && !f.expected(file) && file != f.sums() && file != f.signature() {
			f.fault(file, "the registries would not read this file as part of "+f.stem(), "Remove it, or name it as in "+f.zip(plugin.Platform{OS: "linux", Arch: "amd64"})+".")
		}
	}
	return true
}

// expected reports whether the sums should list a file.
func (f *folder) expected(file string) bool {
	_, isZip := f.platformOf(file)
	return isZip || file == f.manifest()
}

var sumsLine = regexp.MustCompile(`^([0-9a-fA-F]{64})([ \t]+\*?)(.*[/\\])?(.+)$`)

func (f *folder) judgeSums(sums []byte) {
	const again = "Write the sums again, with sha256sum in this folder, and sign them."
	text := strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(string(sums))
	if text != string(sums) {
		f.fault(f.sums(), "the sums have Windows line endings or a byte order mark", again)
	}
	listed := map[string]bool{}
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		fault := func(what, fix string) {
			f.fault(f.sums(), what, fix).Place = report.At(filepath.Join(f.dir, f.sums()), sums, i+1, 0)
		}
		match := sumsLine.FindStringSubmatch(line)
		if match == nil {
			fault("this line of the sums is blank, or not a SHA-256 sum and a file name", again)
			continue
		}
		file := match[4]
		if match[2] != "  " || match[3] != "" || match[1] != strings.ToLower(match[1]) {
			fault("a line must be a lower-case sum, two spaces and a bare name, with no * and no folder", again)
		}
		switch sum, err := plugin.Sum(filepath.Join(f.dir, file)); {
		case listed[file]:
			fault("the sums list "+file+" twice", again)
		case !f.expected(file):
			fault("the sums list "+file+", which the registries do not expect", "Sum only the zips and the manifest, and sign again. Other files may be uploaded, but not listed.")
		case err != nil:
			fault("the sums list "+file+", which is missing, so the version would never appear", "Add the file to the release, or take it out of the sums and sign again.")
		case !strings.EqualFold(sum, match[1]):
			f.fault(file, "the file does not match its checksum in the sums", "If it was built again, write the sums again and sign them. Never do so for a published version.")
		}
		listed[file] = true
	}
	for _, file := range f.files {
		if f.expected(file) && !listed[file] {
			f.fault(file, "the sums leave this file out, so the registry would ignore the version", "Sum the manifest as well as every zip, and sign again.")
		}
	}
}

// judgeSignature returns the id of the key, if that signed these sums.
func (f *folder) judgeSignature(sums []byte, keys openpgp.EntityList) string {
	again := "Sign the sums as they are now: gpg --detach-sign " + f.sums()
	judged := keys[0]
	defer func() { f.faults = append(f.faults, keyFaults(judged)...) }()
	signature, err := readSmall(filepath.Join(f.dir, f.signature()), 1<<20)
	if err != nil {
		f.fault(f.signature(), "the signature is missing or unreadable", again)
		return ""
	}
	if block, err := armor.Decode(bytes.NewReader(signature)); err == nil {
		f.fault(f.signature(), "the signature is armored, and the registries and the engines need it binary", "Sign without --armor.")
		var binary bytes.Buffer
		_, _ = binary.ReadFrom(block.Body) // A damaged one fails below.
		signature = binary.Bytes()
	}
	id, ok := issuer(signature)
	if !ok {
		f.fault(f.signature(), "the file is not a detached signature", again)
		return ""
	}
	if len(keys.KeysById(id)) == 0 {
		f.fault(f.signature(), fmt.Sprintf("the sums were signed by another key, %016X, not by %s", id, judged.PrimaryKey.KeyIdString()), "Sign with the registered key, or register the one that signed.")
		return ""
	}
	judged = keys.KeysById(id)[0].Entity
	_, err = openpgp.CheckDetachedSignature(keys, bytes.NewReader(sums), bytes.NewReader(signature), nil)
	// keyFaults words those two.
	if err != nil && (len(keyFaults(judged)) == 0 || !errors.Is(err, pgperrors.ErrKeyExpired) && !errors.Is(err, pgperrors.ErrKeyRevoked)) {
		f.fault(f.signature(), "the signature does not hold for these sums", again).Detail = err.Error()
		return ""
	}
	return judged.PrimaryKey.KeyIdString()
}

func (f *folder) judgeManifest() {
	path := filepath.Join(f.dir, f.manifest())
	text, err := readSmall(path, 1<<20)
	if err == nil {
		if problem := judgeManifest(path, text, f.protocol); problem != nil {
			f.faults = append(f.faults, problem)
		}
		return
	}
	what := "there is no manifest, so the registries assume protocol 5"
	if f.protocol == 6 {
		what += ", but the provider speaks 6"
	}
	f.fault(f.manifest(), what, manifestForm+" Then sum it with the zips.").Warning = f.protocol == 5
}
