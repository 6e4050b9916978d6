package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/plugin"
)

// A download is what a registry gives out for one version on one platform.
type download struct {
	version  string
	platform plugin.Platform
	protocol int

	zipPath, zipSum  string
	sums, signature  []byte
	keyID, publicKey string
}

// download gathers the staged files for the engine's platform.
func (p proof) download() (d download, err error) {
	b, here := p.builder, p.engine.Platform
	d = download{
		version:  b.stamp.Version,
		platform: here,
		protocol: p.protocol,
		zipPath:  filepath.Join(b.stage, b.stamp.Zip(here)),
		keyID:    p.key.ID(),
	}
	var sumsErr, signatureErr, keyErr error
	d.sums, sumsErr = os.ReadFile(filepath.Join(b.stage, b.stamp.Sums()))
	d.signature, signatureErr = os.ReadFile(filepath.Join(b.stage, b.stamp.Signature()))
	d.publicKey, keyErr = p.key.ExportPublic()
	if err := errors.Join(sumsErr, signatureErr, keyErr); err != nil {
		return d, err
	}
	if !slices.Contains(b.recipe.Platforms, here) {
		if err := p.addUnshippedZip(&d); err != nil {
			return d, err
		}
	}
	d.zipSum, err = plugin.Sum(d.zipPath)
	return d, err
}

// addUnshippedZip lets the engine install a release that lacks its platform. The staged files stay as they are.
func (p proof) addUnshippedZip(d *download) error {
	b := p.builder
	d.zipPath = filepath.Join(b.work, b.stamp.Zip(d.platform))
	if err := b.pack(d.platform, d.zipPath); err != nil {
		return err
	}
	line, err := sumLine(d.zipPath)
	if err != nil {
		return err
	}
	d.sums = append(d.sums, line...)
	d.signature, err = p.key.Sign(d.sums, b.stamp.Date)
	return err
}

// registry serves the download by the provider registry protocol.
func (d download) registry() http.Handler {
	type object = map[string]any
	mux := http.NewServeMux()
	serveJSON := func(pattern string, body object) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(body)
		})
	}
	protocols := []string{fmt.Sprintf("%d.0", d.protocol)}
	serveJSON("/proof/{name}/versions", object{
		"versions": []object{{
			"version":   d.version,
			"protocols": protocols,
			"platforms": []object{{"os": d.platform.OS, "arch": d.platform.Arch}},
		}},
	})
	serveJSON("/proof/{name}/{version}/download/", object{
		"protocols":             protocols,
		"os":                    d.platform.OS,
		"arch":                  d.platform.Arch,
		"filename":              filepath.Base(d.zipPath),
		"shasum":                d.zipSum,
		"download_url":          "/zip",
		"shasums_url":           "/sums",
		"shasums_signature_url": "/signature",
		"signing_keys":          object{"gpg_public_keys": []object{{"key_id": d.keyID, "ascii_armor": d.publicKey}}},
	})
	mux.HandleFunc("/zip", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, d.zipPath) })
	mux.HandleFunc("/sums", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(d.sums) })
	mux.HandleFunc("/signature", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(d.signature) })
	return mux
}
