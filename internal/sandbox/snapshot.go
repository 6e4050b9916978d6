package sandbox

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdev/tfdev/internal/private"
	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/tfconf"
)

// A Snapshot is the configuration of one apply, fit to be stored. An old build needs it to
// destroy: the present files may use types and arguments that only the new build has.
type Snapshot struct {
	private.Format
	// Files and the paths in Vars are relative to the workspace.
	Files map[string][]byte `json:"files"`
	Vars  []tfconf.Var      `json:"vars"`
	// Env holds the engine's extra arguments and, in format 1, TF_VAR_ variables.
	Env project.Env `json:"env"`
	// Withheld are the variables that had a value which is too secret to store.
	Withheld []Withheld `json:"withheld,omitempty"`
}

// Withheld is a variable whose value has to come from the present run.
type Withheld struct {
	Name string `json:"name"`
	// Essential says that a provider block rests on it, so that no stand-in will do.
	Essential bool `json:"essential,omitempty"`
	// StandIn is a value of its type, as an expression. It is empty if the variable has a default.
	StandIn string `json:"stand_in,omitempty"`
}

// The user's own files of values hold more than was used: other variables, weaker values, comments.
// A snapshot has these two in their place. They rank below and above a -var in TF_CLI_ARGS, as their sources did.
const (
	weakValues   = "tfdev.auto.tfvars"
	strongValues = "tfdev-arguments.tfvars"
)

// Take makes a snapshot of a configuration, with the overlay's files in place of its own.
func Take(config *tfconf.Config, overlay map[string][]byte) Snapshot {
	shot := Snapshot{Format: private.Current, Files: map[string][]byte{}, Env: project.Env{}}
	for file, content := range configFiles(config, overlay) {
		shot.Files[relative(config.Dir, file)] = content
	}
	weak, strong := hclwrite.NewEmptyFile(), hclwrite.NewEmptyFile()
	essential := config.ProviderVariables()
	for _, v := range config.Variables() {
		switch {
		case v.Source == tfconf.FromDefault || !v.Value.IsWhollyKnown():
		case mustWithhold(v, essential[v.Name]):
			shot.Withheld = append(shot.Withheld, Withheld{v.Name, essential[v.Name], standIn(v)})
		case v.Source < tfconf.FromArgument:
			weak.Body().SetAttributeRaw(v.Name, tfconf.Tokens(v.Value))
		default:
			strong.Body().SetAttributeRaw(v.Name, tfconf.Tokens(v.Value))
		}
	}
	shot.Files[weakValues], shot.Files[strongValues] = weak.Bytes(), strong.Bytes()
	shot.Vars = []tfconf.Var{{File: strongValues}}
	for name, value := range config.Env {
		if strings.HasPrefix(name, "TF_CLI_ARGS") && !setsSecret(value, config) {
			shot.Env[name] = value
		}
	}
	return shot
}

func isSecret(v tfconf.Variable) bool {
	return v.Sensitive || v.Ephemeral || v.Source == tfconf.FromPipe || tfconf.IsSecretName(strings.ToLower(v.Name))
}

// mustWithhold reports whether a variable's value stays out of a snapshot. A secret goes in only if
// the way to the objects rests on it, and the user has put it in a file or on a command line.
func mustWithhold(v tfconf.Variable, essential bool) bool {
	keptOutOfFiles := v.Ephemeral || v.Source == tfconf.FromEnvironment || v.Source == tfconf.FromPipe
	return isSecret(v) && (!essential || keptOutOfFiles)
}

func setsSecret(arguments string, config *tfconf.Config) bool {
	for _, v := range config.Variables() {
		if isSecret(v) && strings.Contains(arguments, v.Name+"=") {
			return true
		}
	}
	return false
}

func standIn(v tfconf.Variable) string {
	if v.HasDefault {
		return ""
	}
	return string(tfconf.Tokens(blank(v.Value)).Bytes())
}

// blank returns a value that fits the same type as v, and tells nothing of it.
func blank(v cty.Value) cty.Value {
	switch t := v.Type(); {
	case v.IsNull():
		return v
	case t.IsObjectType():
		attributes := map[string]cty.Value{}
		for name, attribute := range v.AsValueMap() {
			attributes[name] = blank(attribute)
		}
		return cty.ObjectVal(attributes)
	case t.IsTupleType():
		var elements []cty.Value
		for _, element := range v.AsValueSlice() {
			elements = append(elements, blank(element))
		}
		return cty.TupleVal(elements)
	}
	// It converts to a number and to a bool as well.
	return cty.StringVal("1")
}

// configFiles returns the .tf files and the list of installed modules, by absolute path.
func configFiles(config *tfconf.Config, overlay map[string][]byte) map[string][]byte {
	files := maps.Clone(config.Files)
	maps.DeleteFunc(files, func(file string, _ []byte) bool { return !tfconf.IsConfigFile(filepath.Base(file)) })
	maps.Copy(files, overlay)
	if content, err := os.ReadFile(config.ModuleManifest()); err == nil {
		files[config.ModuleManifest()] = content
	}
	return files
}

func relative(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil {
		return filepath.ToSlash(rel)
	}
	return filepath.Base(file) + "." + private.Digest(file) + filepath.Ext(file) // On another drive.
}

// Name digests the snapshot.
func (shot Snapshot) Name() string { return private.Digest(shot) }

// HidesState reports whether the configuration has a remote or encrypted state.
func (shot Snapshot) HidesState() bool {
	for name, content := range shot.Files {
		if path.Dir(name) == "." && tfconf.IsConfigFile(name) && tfconf.HidesState(name, content) {
			return true
		}
	}
	return false
}
