package project

import "github.com/tfdev/tfdev/internal/report"

// Settings is everything that a flag, a TFDEV_* variable or tfdev.yaml can say.
// The tags also give the reference page and the JSON Schema. Values tagged path are made absolute.
type Settings struct {
	Provider  string       `mapstructure:"provider" path:"true" help:"The provider's folder, for a workspace outside it."`
	Name      string       `mapstructure:"name" help:"The provider's type name, such as blog. Read from the source unless set."`
	Address   string       `mapstructure:"address" help:"The public address, such as acme/blog. Read from the source unless set."`
	Main      string       `mapstructure:"main" help:"The main package's folder, from the provider's root. Found unless set."`
	Version   string       `mapstructure:"version" default:"0.0.1" help:"The version installed under the local address."`
	Workspace string       `mapstructure:"workspace" path:"true" help:"The folder of .tf files to try the provider in; testenv unless set. A current folder that holds .tf files outranks the value in tfdev.yaml."`
	Engine    string       `mapstructure:"engine" help:"terraform or tofu, either with a version as in tofu@1.8, or the path of either."`
	State     StateMode    `mapstructure:"state" default:"fresh" enum:"fresh,keep" help:"What a new build does with the last one's objects: destroy them first, or apply over them."`
	Focus     bool         `mapstructure:"focus" default:"true" help:"Let watch and test --watch leave out of a large provider's builds what is not in use."`
	Protect   []string     `mapstructure:"protect" help:"Addresses, types and globs (* and ?) of objects that tfdev must never destroy."`
	EnvFile   []string     `mapstructure:"env_file" path:"true" help:"Files of NAME=value lines for the engine, the service, the hooks and the tests."`
	Var       []string     `mapstructure:"var" help:"Workspace variables, each NAME=value."`
	VarFile   []string     `mapstructure:"var_file" path:"true" help:"Files of workspace variables."`
	Logs      report.Level `mapstructure:"logs" enum:"trace,debug,info,warn,error" help:"Show the provider's own log lines from this level up."`

	Build    Build    `mapstructure:"build"`
	Service  Service  `mapstructure:"service"`
	Hooks    Hooks    `mapstructure:"hooks"`
	Download Download `mapstructure:"download"`
	Test     Test     `mapstructure:"test"`
	Check    Check    `mapstructure:"check"`
	Release  Release  `mapstructure:"release"`
	Pulumi   Pulumi   `mapstructure:"pulumi"`

	// untrusted are the files of which only protect: was read.
	untrusted []string
}

// A StateMode says what a new build does with the state.
type StateMode string

// The state modes.
const (
	Fresh StateMode = "fresh"
	Keep  StateMode = "keep"
)

// Build holds the settings of go build.
type Build struct {
	Tags    []string `mapstructure:"tags" help:"Build tags."`
	Ldflags string   `mapstructure:"ldflags" help:"Linker flags for development builds, as go build takes them."`
	Cgo     bool     `mapstructure:"cgo" help:"Build with cgo. Without this setting, cgo is off unless CGO_ENABLED=1."`
}

// Hooks are programs to run around a command.
type Hooks struct {
	Setup    []string `mapstructure:"setup" help:"A program and its arguments, run to its end in the provider's root before a command that talks to the API, once the service is ready."`
	Teardown []string `mapstructure:"teardown" help:"A program and its arguments, run after that command and any destroy, before the service stops."`
}

// Download says where a missing engine comes from.
type Download struct {
	URL string `mapstructure:"url" help:"A mirror of the engine's download site."`
	Key string `mapstructure:"key" path:"true" help:"A file with the armored public key that signs the mirror's checksums, if not the maker's."`
}

// Test holds the settings of tfdev test.
type Test struct {
	Tags []string `mapstructure:"tags" help:"Build tags for the acceptance tests, beside build.tags."`
}

// Release holds the settings of tfdev release.
type Release struct {
	Platforms  []string `mapstructure:"platforms" help:"The platforms to publish, each OS_ARCH."`
	Ldflags    string   `mapstructure:"ldflags" help:"Linker flags for release builds."`
	KeyFile    string   `mapstructure:"key_file" path:"true" help:"A file with the armored private signing key, in place of GPG_PRIVATE_KEY."`
	ExtraFiles []string `mapstructure:"extra_files" path:"true" help:"More files to upload with the release."`
	Pulumi     bool     `mapstructure:"pulumi" help:"Add the Pulumi plugin to each release."`
}

// Pulumi holds the settings of tfdev pulumi.
type Pulumi struct {
	Bridge string `mapstructure:"bridge" path:"true" help:"The program of Pulumi's dynamic bridge, if not the one that Pulumi has or fetches."`
	Out    string `mapstructure:"out" path:"true" help:"The folder of the Pulumi package's module; pulumi-provider unless set."`
}
