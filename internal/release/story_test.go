package release

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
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
	e2e.Run(t, e2e.Options{
		Setup: func(env *testscript.Env) error {
			env.Setenv("ACTION", e2e.Root)
			return nil
		},
		Commands: map[string]e2e.Command{
			"github":     githubCommand,
			"key":        keyCommand,
			"releasable": releasable,
			"rezip":      rezip,
			"sign":       sign,
		},
	})
}

// releasable makes the files provider in p/, with docs and a licence, and tags it v1.0.0.
// Its build for Windows is an empty program, which spares the tests a minute of compiling.
func releasable(ts *testscript.TestScript, _ []string) {
	ts.Check(e2e.Fixture(ts.MkAbs("p")))
	ts.Check(os.MkdirAll(ts.MkAbs("p/docs/resources"), 0o755))
	ts.Check(e2e.Replace(ts.MkAbs("p/main.go"), "// The files", "//go:build !windows\n\n// The files"))
	for name, content := range map[string]string{
		"main_windows.go":        "package main\n\nvar version string\n\nfunc main() { println(version) }\n",
		"LICENSE":                "Free.\n",
		"docs/index.md":          "# files\n",
		"docs/resources/item.md": "# item\n",
	} {
		ts.Check(os.WriteFile(ts.MkAbs("p/"+name), []byte(content), 0o644))
	}
	for _, args := range []string{
		"init -q -b main",
		"add .",
		"commit -q -m first",
		"tag v1.0.0",
		"remote add origin git@github.com:acme/terraform-provider-files.git",
	} {
		ts.Check(ts.Exec("git", append([]string{"-C", "p"}, strings.Fields(args)...)...))
	}
}

// key NAME rsa|ecc|expired [PASSPHRASE] writes NAME.asc and NAME.pub, and sets $GPG_PRIVATE_KEY.
func keyCommand(ts *testscript.TestScript, args []string) {
	name, config := args[0], &packet.Config{RSABits: 2048}
	switch args[1] {
	case "ecc":
		config.Algorithm = packet.PubKeyAlgoEdDSA
	case "expired":
		config.KeyLifetimeSecs = 60
		config.Time = func() time.Time { return time.Now().Add(-time.Hour) }
	}
	key, err := openpgp.NewEntity(name, "", "", config)
	ts.Check(err)
	writeArmored(ts, name+".pub", openpgp.PublicKeyType, key.Serialize)
	if len(args) > 2 {
		ts.Check(key.EncryptPrivateKeys([]byte(args[2]), nil))
	}
	writeArmored(ts, name+".asc", openpgp.PrivateKeyType, func(w io.Writer) error {
		return key.SerializePrivateWithoutSigning(w, nil)
	})
	ts.Setenv("GPG_PRIVATE_KEY", ts.ReadFile(name+".asc"))
}

func writeArmored(ts *testscript.TestScript, file, blockType string, write func(io.Writer) error) {
	var text bytes.Buffer
	block, err := armor.Encode(&text, blockType, nil)
	ts.Check(err)
	ts.Check(errors.Join(write(block), block.Close()))
	ts.Check(os.WriteFile(ts.MkAbs(file), text.Bytes(), 0o600))
}

// sign KEY FILE [armored] signs a file as of the key's first day, whatever the key is.
func sign(ts *testscript.TestScript, args []string) {
	keys, err := openpgp.ReadArmoredKeyRing(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	var signature bytes.Buffer
	detach := openpgp.DetachSign
	if len(args) > 2 {
		detach = openpgp.ArmoredDetachSign
	}
	config := &packet.Config{Time: func() time.Time { return keys[0].PrimaryKey.CreationTime }}
	ts.Check(detach(&signature, keys[0], strings.NewReader(ts.ReadFile(args[1])), config))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]+".sig"), signature.Bytes(), 0o644))
}

// rezip ZIP NAME FILE makes a zip that holds FILE as NAME, with no run bit.
func rezip(ts *testscript.TestScript, args []string) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: args[1]})
	ts.Check(err)
	_, err = entry.Write([]byte(ts.ReadFile(args[2])))
	ts.Check(errors.Join(err, archive.Close(), os.WriteFile(ts.MkAbs(args[0]), out.Bytes(), 0o644)))
}
