// Package apifile reads and writes api.yaml, which says what an API's description cannot.
//
// The types here are the file's only definition: their tags give its checks and its JSON Schema.
package apifile

import "go.yaml.in/yaml/v3"

// Name is the file's name, in the provider's folder.
const Name = "api.yaml"

// None switches off a call that would otherwise be inferred.
const None = "none"

// A File is an api.yaml. Whatever it leaves out is inferred from the description.
type File struct {
	OpenAPI   string              `yaml:"openapi" help:"The description: a file, relative to this one, or a URL."`
	Endpoint  string              `yaml:"endpoint,omitempty" help:"The default endpoint, or only its path."`
	Auth      *Auth               `yaml:"auth,omitempty,flow" help:"How to sign in."`
	Ping      string              `yaml:"ping,omitempty" help:"A path that always exists, or none."`
	Paging    *Paging             `yaml:"paging,omitempty,flow" help:"How every list comes."`
	Resources map[string]Resource `yaml:"resources,omitempty" help:"The resources, without the provider's prefix."`
	Learned   Facts               `yaml:"learned,omitempty" help:"What a server was seen to do. fields wins."`
	Proposed  Facts               `yaml:"proposed,omitempty" help:"What has no effect until it is put under fields."`

	path string
	text string
	root *yaml.Node
}

// Auth says how the provider signs in.
type Auth struct {
	Type     AuthType `yaml:"type,omitempty" enum:"bearer,header,basic,oauth2,none" help:"The sort of credentials."`
	Header   string   `yaml:"header,omitempty" help:"The header that holds the token."`
	Prefix   string   `yaml:"prefix,omitempty" help:"What goes before the token, with any space."`
	TokenURL string   `yaml:"token_url,omitempty" help:"Where OAuth2 client credentials get a token."`
	Scopes   []string `yaml:"scopes,omitempty" help:"The OAuth2 scopes to ask for."`
}

// AuthType is a sort of credentials.
type AuthType string

// The sorts.
const (
	Bearer AuthType = "bearer"
	Header AuthType = "header"
	Basic  AuthType = "basic"
	OAuth2 AuthType = "oauth2"
	NoAuth AuthType = None
)

// Paging says how a list comes.
type Paging struct {
	Items  string `yaml:"items,omitempty" help:"The dotted path of the list in an answer."`
	Page   string `yaml:"page,omitempty" help:"The query parameter that takes a page's number."`
	Offset string `yaml:"offset,omitempty" help:"The query parameter that takes how many items to skip."`
	Cursor string `yaml:"cursor,omitempty" help:"The query parameter that takes the value at next."`
	Next   string `yaml:"next,omitempty" help:"The dotted path of the next cursor, or of the next page's URL."`
}

// A Resource is one kind of object. Each call is a method and a path whose placeholders name attributes.
type Resource struct {
	Create string `yaml:"create,omitempty" help:"The call that creates one, such as POST /zones."`
	Read   string `yaml:"read,omitempty" help:"The call that reads one, or none to find it in the list."`
	Update string `yaml:"update,omitempty" help:"The call that changes one, or none."`
	Delete string `yaml:"delete,omitempty" help:"The call that deletes one, or none."`
	List   string `yaml:"list,omitempty" help:"The call that lists them, or none."`

	Wrapper *Wrapper `yaml:"wrapper,omitempty,flow" help:"Where the object is in a body that holds more."`
	Paging  *Paging  `yaml:"paging,omitempty,flow" help:"How its list comes."`
	Wait    *Wait    `yaml:"wait,omitempty,flow" help:"What to wait for after a write. {} is nothing."`
	Gone    *Gone    `yaml:"gone,omitempty,flow" help:"How else than by a 404 a read says that it is gone."`

	OnlyChanges bool             `yaml:"only_changes,omitempty" help:"An update sends only what changed."`
	Fields      map[string]Field `yaml:"fields,omitempty" help:"Corrections, by dotted name; a, b is for both."`
}

// A Wrapper is what surrounds an object in a body.
type Wrapper struct {
	Request string `yaml:"request,omitempty" help:"The property of a request that holds the object."`
	Reply   string `yaml:"reply,omitempty" help:"The dotted path of the object in an answer."`
}

// Wait describes work that goes on after a write is answered.
type Wait struct {
	Get    string   `yaml:"get,omitempty" help:"The task's path, or the header with its URL. Else the object is read."`
	Field  string   `yaml:"field,omitempty" help:"The dotted path of the status."`
	Done   []string `yaml:"done,omitempty" help:"The statuses that mean success."`
	Failed []string `yaml:"failed,omitempty" help:"The statuses that mean failure."`
	ID     string   `yaml:"id,omitempty" help:"The dotted path of a new object's id, if only the finished task has it."`
}

// Gone describes the answer to a read of an object that does not exist.
type Gone struct {
	Status  int    `yaml:"status,omitempty" help:"An HTTP status."`
	Message string `yaml:"message,omitempty" help:"Text that the answer with that status holds."`
	Field   string `yaml:"field,omitempty" help:"A dotted path in a successful answer."`
	Equals  *Value `yaml:"equals,omitempty" help:"The value there."`
}
