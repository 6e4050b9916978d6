package engine_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/e2e"
)

func TestStories(t *testing.T) {
	e2e.Run(t, e2e.Options{Commands: map[string]e2e.Command{
		"download-site": downloadSite,
	}})
}

// terraformIndex lists one version with one build, as releases.hashicorp.com does. Others may come before it.
const terraformIndex = `{"versions": {%[8]s%[1]q: {
	"name": "terraform", "version": %[1]q, "shasums": %[2]q, "shasums_signature": "%[2]s.sig",
	"builds": [{"os": %q, "arch": %q, "filename": %q, "url": "http://%s/%s/%[5]s"}]
}}}`

// downloadSite serves this machine's engine as its maker would, and takes the engines off PATH.
// It sets $VERSION, $MINOR (such as 1.9) and $SITE. Under $SITE, the folder good is sound; cut, swapped and forged
// each have that fault; and newer is like good, but also lists a version 9.0.0, which has no files.
func downloadSite(ts *testscript.TestScript, _ []string) {
	name := ts.Getenv("ENGINE")
	program, err := exec.LookPath(e2e.EnginePath(name))
	ts.Check(err)
	ts.Check(ts.Exec(name, "version"))
	version := regexp.MustCompile(`v(\S+)`).FindStringSubmatch(ts.ReadFile("stdout"))[1]
	binary, err := os.ReadFile(program)
	ts.Check(err)
	archive, extension, err := pack(name, binary)
	ts.Check(err)

	newKey := func() *openpgp.Entity {
		key, err := openpgp.NewEntity("site", "", "site@example.com", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
		ts.Check(err)
		return key
	}
	genuine, forged := newKey(), newKey()
	var public bytes.Buffer
	armored, err := armor.Encode(&public, openpgp.PublicKeyType, nil)
	ts.Check(err)
	ts.Check(errors.Join(genuine.Serialize(armored), armored.Close()))
	ts.Check(os.WriteFile(ts.MkAbs("key.asc"), public.Bytes(), 0o644))

	stem := name + "_" + version
	archiveName, sumsName := stem+"_"+ts.Getenv("PLATFORM")+extension, stem+"_SHA256SUMS"
	sums := fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), archiveName)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fault := strings.Split(r.URL.Path, "/")[1]
		file := path.Base(r.URL.Path)
		var newerTerraform, newerTofu string
		if fault == "newer" {
			newerTerraform, newerTofu = `"9.0.0": {"name": "terraform", "version": "9.0.0"},`, `{"id":"9.0.0"},`
		}
		switch {
		case file == "index.json":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, terraformIndex,
				version, sumsName, runtime.GOOS, runtime.GOARCH, archiveName, r.Host, fault, newerTerraform)
		case file == "api.json":
			fmt.Fprintf(w, `{"versions":[%s{"id":%q,"files":[%q,"%[3]s.gpgsig",%q]}]}`,
				newerTofu, version, sumsName, archiveName)
		case file == sumsName:
			fmt.Fprint(w, sums)
		case strings.HasSuffix(file, "sig") && fault == "forged":
			_ = openpgp.DetachSign(w, forged, strings.NewReader(sums), nil)
		case strings.HasSuffix(file, "sig"):
			_ = openpgp.DetachSign(w, genuine, strings.NewReader(sums), nil)
		case fault == "good" || fault == "newer":
			w.Header().Set("Content-Type", "application/zip")
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(archive))
		case fault == "swapped":
			other, _, _ := pack(name, []byte("another program"))
			w.Header().Set("Content-Type", "application/zip")
			_, _ = w.Write(other)
		default:
			w.Header().Set("Content-Type", "application/zip")
			w.Header().Set("Content-Length", fmt.Sprint(len(archive)))
			_, _ = w.Write(archive[:1<<16])
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("SITE", server.URL)
	ts.Setenv("VERSION", version)
	ts.Setenv("MINOR", strings.TrimSuffix(version, path.Ext(version)))
	ts.Setenv("TFDEV_DOWNLOAD_KEY", ts.MkAbs("key.asc"))

	ts.Check(os.Mkdir(ts.MkAbs("bin"), 0o755))
	tfdev, _, _ := strings.Cut(ts.Getenv("PATH"), string(os.PathListSeparator))
	for _, tool := range []string{"go", "find"} {
		program, err := exec.LookPath(tool)
		ts.Check(errors.Join(err, os.Symlink(program, ts.MkAbs("bin/"+tool))))
	}
	ts.Setenv("PATH", tfdev+string(os.PathListSeparator)+ts.MkAbs("bin"))
}

// pack leaves the program uncompressed, which saves seconds.
func pack(name string, binary []byte) (archive []byte, extension string, err error) {
	var out bytes.Buffer
	if name == "terraform" {
		w := zip.NewWriter(&out)
		file, _ := w.CreateHeader(&zip.FileHeader{Name: name})
		_, err = file.Write(binary)
		err = errors.Join(err, w.Close())
		return out.Bytes(), ".zip", err
	}
	z, _ := gzip.NewWriterLevel(&out, gzip.NoCompression)
	w := tar.NewWriter(z)
	_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(binary)), Mode: 0o755})
	_, err = w.Write(binary)
	err = errors.Join(err, w.Close(), z.Close())
	return out.Bytes(), ".tar.gz", err
}
