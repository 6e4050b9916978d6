package release

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfdev/tfdev/internal/diagnose"
	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/schema"
)

// proofHost can never resolve, so the engine reaches only the address that its configuration gives for it.
const proofHost = "release.tfdev.invalid"

// prove has the real engine install the release from a loopback registry, signature and all, and start it.
func (j *job) prove(ctx context.Context) error {
	defer report.Busy(j.r, "installing the release with %s", j.engine)()
	handler, err := j.registry()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	dir, address := filepath.Join(j.work, "proof"), tfaddr.NewProvider(proofHost, "proof", j.Name)
	configFile := filepath.Join(j.work, "proof.tfrc")
	config := fmt.Sprintf("host %q {\n  services = { \"providers.v1\" = \"http://%s/\" }\n}\nprovider_installation {\n  direct { include = [\"%[1]s/*/*\"] }\n}\n", proofHost, listener.Addr())
	if err := errors.Join(os.Mkdir(dir, 0o700), schema.Require(dir, address, j.Version), os.WriteFile(configFile, []byte(config), 0o600)); err != nil {
		return err
	}
	runner := j.engine.In(dir, dir, providerEnv().With(project.Env{"TF_CLI_CONFIG_FILE": configFile}), j.r)
	said, err := runner.Output(ctx, "init", "-no-color", "-input=false")
	if err == nil && !strings.Contains(string(said), j.result.Key) {
		err = &report.Problem{What: "the engine installed the release without checking its signature", Detail: string(said)}
	}
	var s *schema.Schema
	if err == nil {
		s, err = schema.Read(ctx, runner, address)
	}
	if err != nil {
		return errors.Join(&report.Problem{What: "the release does not install and load, so nothing was published", Fix: "`tfdev doctor` checks that the provider starts; users run it without your variables."}, diagnose.Explainer{Project: j.project}.Error(err))
	}
	j.done(Prove, "%s installed it with the signature checked, and loaded %s and %s", j.engine, report.Count(len(s.ResourceSchemas), "resource"), report.Count(len(s.DataSourceSchemas), "data source"))
	return nil
}

// registry serves the staged files by the provider registry protocol.
func (j *job) registry() (http.Handler, error) {
	here := j.engine.Platform
	archive := filepath.Join(j.stage, j.zip(here))
	sums, sumsErr := os.ReadFile(filepath.Join(j.stage, j.sums()))
	signature, err := os.ReadFile(filepath.Join(j.stage, j.signature()))
	if !slices.Contains(j.recipe.platforms, here) {
		// This machine's zip joins the sums for the proof alone.
		archive = filepath.Join(j.work, j.zip(here))
		packErr := j.pack(here, archive)
		line, lineErr := sumLine(archive)
		sums = append(sums, line...)
		signature, err = j.key.sign(sums, j.date)
		err = errors.Join(err, packErr, lineErr)
	}
	sum, sumErr := plugin.Sum(archive)
	public, keyErr := j.key.publicHalf()

	type object = map[string]any
	protocols := []string{fmt.Sprint(j.protocol, ".0")}
	mux := http.NewServeMux()
	answer := func(pattern string, body object) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(body)
		})
	}
	answer("/proof/{name}/versions", object{"versions": []object{{"version": j.Version, "protocols": protocols, "platforms": []object{{"os": here.OS, "arch": here.Arch}}}}})
	answer("/proof/{name}/{version}/download/", object{
		"protocols": protocols, "os": here.OS, "arch": here.Arch, "filename": j.zip(here), "shasum": sum,
		"download_url": "/zip", "shasums_url": "/sums", "shasums_signature_url": "/signature",
		"signing_keys": object{"gpg_public_keys": []object{{"key_id": j.result.Key, "ascii_armor": public}}},
	})
	mux.HandleFunc("/zip", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, archive) })
	mux.HandleFunc("/sums", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(sums) })
	mux.HandleFunc("/signature", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(signature) })
	return mux, errors.Join(err, sumsErr, sumErr, keyErr)
}
