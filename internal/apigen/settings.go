package apigen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/infer"
	"github.com/tfdev/tfdev/internal/naming"
)

// A setting is an argument of the provider's block.
type setting struct {
	Name, Variable string
	// Default is used if neither the block nor the variable gives a value.
	Default  string
	IsSecret bool
	purpose  string
}

func (s setting) Description() string {
	text := fmt.Sprintf("%s Defaults to the `%s` environment variable", s.purpose, s.Variable)
	if s.Default != "" {
		return text + ", then to " + codeSpan(s.Default) + "."
	}
	return text + "."
}

// Local names the Go variable with its value.
func (s setting) Local() string { return naming.Unexported(s.Name) }

// Settings are the endpoint, and then the credentials.
func (p *provider) Settings() []setting {
	all := []setting{{Name: "endpoint", Default: p.Endpoint, purpose: "The API's URL."}}
	if p.BasePath != "" {
		all[0].purpose += " If it has no path, " + codeSpan(p.BasePath) + " is added."
	}
	switch p.Auth.Type {
	case apifile.Bearer, apifile.Header:
		all = append(all, setting{Name: "token", IsSecret: true, purpose: "The token, or key, to sign in with."})
	case apifile.Basic:
		all = append(all, setting{Name: "username", purpose: "The user to sign in as."},
			setting{Name: "password", IsSecret: true, purpose: "That user's password."})
	case apifile.OAuth2:
		all = append(all, setting{Name: "client_id", purpose: "The id of the OAuth2 client."},
			setting{Name: "client_secret", IsSecret: true, purpose: "That client's secret."},
			setting{Name: "token_url", Default: p.Auth.TokenURL,
				purpose: "Where to get a token: a URL, or a path on the endpoint's host."})
	}
	for i := range all {
		all[i].Variable = naming.Env(p.Name + "_" + all[i].Name)
	}
	return all
}

// Variables lists the environment variables that have no default.
func (p *provider) Variables() []string {
	needed := those(p.Settings(), func(s setting) bool { return s.Default == "" })
	return mapped(needed, func(s setting) string { return s.Variable })
}

// TokenHeader is the header that holds the token, and TokenPrefix what goes before it there.
func (p *provider) TokenHeader() string {
	if p.Auth.Type == apifile.Bearer {
		return "Authorization"
	}
	return p.Auth.Header
}

func (p *provider) TokenPrefix() string {
	if p.Auth.Type == apifile.Bearer {
		return "Bearer "
	}
	return p.Auth.Prefix
}

// SecretNames lists the JSON properties that the client must keep out of its log.
func (p *provider) SecretNames() []string {
	var names []string
	var visit func([]*infer.Attribute)
	visit = func(attributes []*infer.Attribute) {
		for _, a := range attributes {
			for _, path := range []string{a.JSON, a.ReadFrom, a.CreatedAs} {
				if a.Sensitive && path != "" {
					names = append(names, path[strings.LastIndex(path, ".")+1:])
				}
			}
			names = append(names, a.HiddenKeys...)
			visit(a.Attributes)
		}
	}
	for _, r := range p.Resources {
		visit(r.Attributes)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
