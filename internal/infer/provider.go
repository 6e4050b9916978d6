package infer

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdev/tfdev/internal/apifile"
	"github.com/tfdev/tfdev/internal/naming"
	"github.com/tfdev/tfdev/internal/openapi"
	"github.com/tfdev/tfdev/internal/report"
)

// Resolve works out the provider that a file describes. The error has every mistake in the file.
func Resolve(d *openapi.Description, file *apifile.File) (p *Provider, warnings report.Problems, err error) {
	x := newIndex(d)
	p = &Provider{Title: d.Title, Auth: authOf(d.Schemes)}
	p.Endpoint, p.BasePath = splitServer(d.Server)
	if file.Endpoint != "" {
		p.Endpoint, p.BasePath = splitServer(file.Endpoint)
	}
	problems := report.ProblemsOf(p.takeAuth(file))

	for _, name := range slices.Sorted(maps.Keys(file.Resources)) {
		if misnamed := report.ProblemsOf(naming.Check("resource", name)); len(misnamed) > 0 {
			problems = append(problems, file.Problem([]string{"resources", name}, misnamed[0].What, misnamed[0].Fix))
			continue
		}
		b, err := x.build(file, name, file.Resources[name])
		if problems = append(problems, report.ProblemsOf(err)...); err == nil {
			p.Resources, warnings = append(p.Resources, b.resource), append(warnings, b.warnings...)
		}
	}
	for _, r := range p.Resources {
		r.findParent(p.Resources)
	}
	switch {
	case file.Ping == "":
		p.Ping = x.pingFor(p.Resources)
	case strings.HasPrefix(file.Ping, "/") && !isParameter(file.Ping):
		p.Ping = file.Ping
	case file.Ping != apifile.None:
		problems = append(problems, file.Problem([]string{"ping"}, "ping must be a path with no placeholder",
			"give one such as /version, or none"))
	}
	return p, warnings, problems.Err()
}

// splitServer gives no endpoint for an address that is only an example, since credentials would go to it unasked.
func splitServer(server string) (endpoint, basePath string) {
	address, err := url.Parse(strings.TrimRight(server, "/"))
	if err != nil || isParameter(address.Path) || !strings.HasPrefix(address.Path+"/", "/") {
		return "", ""
	}
	host := address.Hostname()
	isExample := !strings.Contains(host, ".") || strings.Contains("."+host, ".example") || address.User != nil
	if isExample || !isOneOf(address.Scheme, "http", "https") {
		return "", address.Path
	}
	return address.String(), address.Path
}

var prefixInProse = regexp.MustCompile("(?i)[\"'`](token|bearer|key|api-?key)\\b")

// authOf takes the plainest scheme that suits a machine. An API that names none most often takes a bearer token.
func authOf(schemes []openapi.Scheme) apifile.Auth {
	rank := func(s openapi.Scheme) int {
		isCredential := slices.ContainsFunc([]string{"auth", "key", "token"}, func(word string) bool {
			return strings.Contains(strings.ToLower(s.Header), word)
		})
		return slices.Index([]bool{
			s.Kind == openapi.Bearer, isCredential, s.Kind == openapi.ClientCredentials, s.Kind == openapi.Basic,
			s.Kind == openapi.HeaderKey, true,
		}, true)
	}
	best := slices.MinFunc(append(slices.Clone(schemes), openapi.Scheme{}), func(a, b openapi.Scheme) int {
		return rank(a) - rank(b)
	})
	switch best.Kind {
	case openapi.Basic:
		return apifile.Auth{Type: apifile.Basic}
	case openapi.ClientCredentials:
		return apifile.Auth{Type: apifile.OAuth2, TokenURL: best.TokenURL}
	case openapi.HeaderKey:
		auth := apifile.Auth{Type: apifile.Header, Header: best.Header}
		if match := prefixInProse.FindStringSubmatch(best.Description); match != nil && best.Header == "Authorization" {
			auth.Prefix = match[1] + " "
		}
		return auth
	}
	return apifile.Auth{Type: apifile.Bearer}
}

func (p *Provider) takeAuth(file *apifile.File) error {
	if file.Auth == nil {
		return nil
	}
	inferred := p.Auth
	p.Auth = *file.Auth
	switch {
	case p.Auth.Type != "":
	case p.Auth.TokenURL != "" || len(p.Auth.Scopes) > 0:
		p.Auth.Type = apifile.OAuth2
	default:
		p.Auth.Type = apifile.Header
	}
	p.Auth.TokenURL = cmp.Or(p.Auth.TokenURL, inferred.TokenURL)
	p.Auth.Header = cmp.Or(p.Auth.Header, inferred.Header, "Authorization")
	if p.Auth.Type == apifile.OAuth2 && p.Auth.TokenURL == "" {
		return file.Problem([]string{"auth"}, "oauth2 needs a token_url", "add the URL that gives out tokens")
	}
	return nil
}

// pingFor looks for a read with no parameters on the way to a resource, as a server is sure to have those.
func (x *index) pingFor(resources []*Resource) string {
	var paths []string
	for _, r := range resources {
		for path := collection(r.Create.Path); path != "/"; path = parent(path) {
			op := x.at(path, "GET")
			if op != nil && op.Response != nil && !isParameter(op.Path) && callTo(op).Path == op.Path &&
				!isSingleton(r, op) {
				paths = append(paths, op.Path)
			}
		}
	}
	if len(paths) == 0 {
		return ""
	}
	return slices.MinFunc(paths, func(a, b string) int { return len(a) - len(b) })
}

func isSingleton(r *Resource, op *openapi.Operation) bool {
	return r.Read != nil && r.Read.described == op
}

// findParent looks for the resource whose own path is the longest start of this one's create.
func (r *Resource) findParent(all []*Resource) {
	longest := ""
	for _, other := range all {
		item := cmp.Or(other.Read, other.Delete)
		if other == r || item == nil || !endsInParameter(item.Path) {
			continue
		}
		start := outline(item.Path) + "/"
		if strings.HasPrefix(outline(r.Create.Path), start) && len(start) > len(longest) {
			r.Parent, longest = other, start
		}
	}
	if r.Parent == nil {
		return
	}
	for i, source := range cmp.Or(r.Parent.Read, r.Parent.Delete).Params[:strings.Count(longest, "{}")] {
		r.Create.Params[i].Source = source
	}
}
