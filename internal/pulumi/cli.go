package pulumi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/tfdev/tfdev/internal/plugin"
	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/toolset"
)

// bridge is Pulumi's name for its dynamic bridge.
const bridge = "terraform-provider"

// A cli is the user's pulumi, set up for one project.
type cli struct {
	program, dir string
	// private holds the build, and may hold the stack and Pulumi's home.
	private, home string
	// binary never moves, as the SDK and the stack both hold its path. parameter is that path from dir.
	binary, parameter string
	env               project.Env
	reporter          report.Reporter
}

func newCLI(tools *toolset.Tools, dir string, existing *projectFile) (_ *cli, err error) {
	p, env := tools.Project, tools.Env
	c := &cli{dir: dir, reporter: tools.Reporter, env: project.Env{"PULUMI_SKIP_UPDATE_CHECK": "true"}.With(env)}
	c.program, err = exec.LookPath("pulumi")
	if err != nil {
		return nil, &report.Problem{What: "cannot find the pulumi program", Fix: "Install Pulumi, and put it on PATH."}
	}
	c.private, err = private.Dir(p.Root, "pulumi")
	if err != nil {
		return nil, err
	}
	c.binary = filepath.Join(c.private, "bin", plugin.Host.Exe(plugin.Prefix+p.Name))
	c.parameter = bridgeParameter(p.Name)
	c.home = cmp.Or(env["PULUMI_HOME"], defaultHome())
	if err := c.chooseBackend(existing); err != nil {
		return nil, err
	}
	if path := p.Settings.Pulumi.Bridge; path != "" {
		return c, c.useBridge(path)
	}
	return c, nil
}

// defaultHome is in the account's home, as Pulumi has it. In a container, $HOME is often another folder.
func defaultHome() string {
	home, _ := os.UserHomeDir()
	if account, err := user.Current(); err == nil {
		home = account.HomeDir
	}
	return filepath.Join(home, ".pulumi")
}

// bridgeParameter starts with a dot, or the bridge would take it for a registry address.
// It has no .exe on Windows: the bridge takes the package's name from it, and finds the file without.
func bridgeParameter(name string) string {
	return "../" + private.Name + "/pulumi/bin/" + plugin.Prefix + name
}

// backendURL has no slash before a drive, as in file://C:/x. Pulumi takes all after file:// for the path.
func backendURL(dir string) string { return "file://" + (&url.URL{Path: dir}).EscapedPath() }

// chooseBackend keeps the stack in tfdev's own folder, unless the user has a backend.
// With none at all, Pulumi may sign up for an account by itself.
func (c *cli) chooseBackend(existing *projectFile) error {
	credentials := cmp.Or(c.env["PULUMI_CREDENTIALS_PATH"], c.home)
	state := filepath.Join(c.private, "state")
	// A later login, for other work, must not strand a stack that is here.
	ownStacks, _ := os.ReadDir(filepath.Join(state, ".pulumi", "stacks"))
	loginCounts := len(ownStacks) == 0 && isLoggedIn(credentials)
	projectHasBackend := existing != nil && existing.Backend.URL != ""
	if c.env["PULUMI_BACKEND_URL"] != "" || projectHasBackend || loginCounts {
		c.env["PULUMI_CREDENTIALS_PATH"] = credentials
		return nil
	}
	c.env["PULUMI_BACKEND_URL"] = backendURL(filepath.ToSlash(state))
	// Pulumi notes each backend that it uses as the user's login.
	c.env["PULUMI_CREDENTIALS_PATH"] = c.private
	if _, set := c.env["PULUMI_CONFIG_PASSPHRASE"]; !set && c.env["PULUMI_CONFIG_PASSPHRASE_FILE"] == "" {
		c.env["PULUMI_CONFIG_PASSPHRASE"] = ""
	}
	return os.MkdirAll(state, 0o700)
}

func isLoggedIn(credentialsDir string) bool {
	var login struct{ Current string }
	data, _ := os.ReadFile(filepath.Join(credentialsDir, "credentials.json"))
	_ = json.Unmarshal(data, &login) // No file, no login.
	return login.Current != ""
}

// useBridge gives Pulumi a home of tfdev's that holds the bridge: `package add` looks for it nowhere else.
func (c *cli) useBridge(path string) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return &report.Problem{
			What: "the bridge " + path + " is not a file",
			Fix: "Point TFDEV_PULUMI_BRIDGE, or pulumi.bridge, at the program pulumi-resource-terraform-provider; " +
				"or unset it, to let Pulumi fetch one.",
		}
	}
	c.home = filepath.Join(c.private, "home")
	c.env["PULUMI_HOME"] = c.home
	dir := filepath.Join(c.home, "plugins", "resource-"+bridge+"-v0.0.0-dev")
	installed := filepath.Join(dir, plugin.Host.Exe("pulumi-resource-"+bridge))
	if have, err := os.Stat(installed); err == nil && os.SameFile(info, have) {
		return nil
	}
	return errors.Join(os.RemoveAll(installed), plugin.Link(path, installed))
}

// forgetSchemas empties Pulumi's cache of bridged schemas, which goes by the provider's path, not by its content.
func (c *cli) forgetSchemas() (err error) {
	entries, _ := os.ReadDir(filepath.Join(c.home, "schemas"))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), bridge+"-") {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.home, "schemas", entry.Name())))
		}
	}
	return err
}

func (c *cli) hasBridge() bool {
	entries, _ := os.ReadDir(filepath.Join(c.home, "plugins"))
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), "resource-"+bridge+"-v") {
			return true
		}
	}
	return false
}
