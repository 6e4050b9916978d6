package openapi

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"

	"github.com/tfdev/tfdev/internal/report"
)

// A reader walks the nodes that libopenapi parsed. It does not use the library's own models: there is one for each
// version, and they take as long to compile as all the rest of tfdev.
type reader struct {
	files
	root    node
	schemas map[*yaml.Node]*Schema
}

// Read reads a description. Its references to other files start from the folder of source.Path.
func Read(source Source) (*Description, error) {
	r := &reader{
		files:   files{roots: map[string]outcome{}, targets: map[reference]outcome{}, isAlone: source.IsFleeting},
		schemas: map[*yaml.Node]*Schema{},
	}
	const fix = "give a Swagger 2.0 or OpenAPI 3 description, in JSON or YAML"
	var err error
	if r.root, err = r.parse(filepath.Clean(source.Path), source.Text); err != nil {
		return nil, &report.Problem{What: err.Error(), Fix: fix}
	}
	version := cmp.Or(r.root.get("openapi").text(), r.root.get("swagger").text())
	if !strings.HasPrefix(version, "2") && !strings.HasPrefix(version, "3") {
		return nil, &report.Problem{What: source.Path + " has no openapi or swagger version that tfdev knows", Fix: fix}
	}
	paths, err := r.follow(r.root.get("paths"))
	if err != nil {
		return nil, &report.Problem{What: source.Path + ": " + err.Error(), Fix: "correct the description's paths"}
	}

	d := &Description{Title: r.root.get("info").get("title").text(), Server: r.server(), Schemes: r.schemes()}
	for path, item := range paths.entries() {
		if !strings.HasPrefix(path, "/") {
			continue
		}
		item, err := r.follow(item)
		if err != nil {
			d.Faults = append(d.Faults, PathFault{Path: path, Fault: err.Error()})
		}
		for method, operation := range item.entries() {
			if slices.Contains([]string{"get", "post", "put", "patch", "delete"}, method) {
				d.Operations = append(d.Operations, r.operation(method, path, item, operation))
			}
		}
	}
	return d, nil
}

// colonParameter is how routers write a parameter, and so some descriptions.
var colonParameter = regexp.MustCompile(`/:(\w+)`)

func (r *reader) operation(method, path string, item, n node) *Operation {
	op := &Operation{Method: strings.ToUpper(method), Path: colonParameter.ReplaceAllString(path, "/{$1}")}
	follow := func(n node) node {
		target, err := r.follow(n)
		if err != nil {
			op.Fault = cmp.Or(op.Fault, err.Error())
		}
		return target
	}
	n = follow(n)
	op.Summary = strings.TrimSpace(n.get("summary").text() + " " + n.get("description").text())
	op.Deprecated = n.get("deprecated").isTrue()

	for _, parameter := range slices.Concat(n.get("parameters").items(), item.get("parameters").items()) {
		parameter, _ := r.follow(parameter) // The path names its own parameters, and others are seldom needed.
		r.addParameter(op, parameter)
	}
	if body := follow(n.get("requestBody")); body.exists() {
		var schema node
		schema, op.MediaType = jsonContent(body)
		op.Request = cmp.Or(r.schema(schema), &Schema{})
	}

	var successes []string
	for status := range n.get("responses").entries() {
		if strings.HasPrefix(status, "2") {
			successes = append(successes, status)
		}
	}
	slices.Sort(successes)
	op.IsAccepted = slices.Contains(successes, "202")
	for _, status := range successes {
		response := follow(n.get("responses").get(status))
		schema, _ := jsonContent(response)
		op.Response = cmp.Or(op.Response, r.schema(schema), r.schema(response.get("schema")))
	}
	return op
}

func (r *reader) addParameter(op *Operation, n node) {
	parameter := Parameter{
		Name:        n.get("name").text(),
		In:          n.get("in").text(),
		Description: n.get("description").text(),
		Required:    n.get("required").isTrue(),
	}
	schema := r.schema(n.get("schema"))
	switch parameter.In {
	case "body":
		op.Request, op.MediaType = cmp.Or(schema, &Schema{}), "application/json"
	case "formData":
		op.Request, op.MediaType = &Schema{}, "application/x-www-form-urlencoded"
	case "path", "query":
		// In Swagger 2.0, a parameter is its own schema.
		schema = cmp.Or(schema, r.schema(n), &Schema{})
		if parameter.Type = schema.Type; len(schema.Enum) == 1 {
			parameter.Constant = fmt.Sprint(schema.Enum[0])
		}
		op.Parameters = append(op.Parameters, parameter)
	}
}

// jsonContent gives the schema and the media type of a body. It prefers plain JSON, and gives no schema for other text.
func jsonContent(body node) (schema node, mediaType string) {
	bestRank := 0
	for name, content := range body.get("content").entries() {
		name, _, _ = strings.Cut(name, ";")
		rank := 1
		switch {
		case name == "application/json", name == "*/*", name == "application/*+json":
			name, rank = "application/json", 4
		case strings.HasSuffix(name, "json-patch+json"):
			rank = 2
		case strings.HasSuffix(name, "json"):
			rank = 3
		}
		if rank > bestRank {
			bestRank, mediaType, schema = rank, name, content.get("schema")
		}
	}
	if bestRank == 1 {
		return node{}, mediaType
	}
	return schema, mediaType
}

func (r *reader) server() string {
	servers := r.root.get("servers").items()
	if len(servers) > 0 {
		address := servers[0].get("url").text()
		for name, variable := range servers[0].get("variables").entries() {
			address = strings.ReplaceAll(address, "{"+name+"}", variable.get("default").text())
		}
		return address
	}
	host, basePath := r.root.get("host").text(), r.root.get("basePath").text()
	if host == "" {
		return basePath
	}
	scheme := "https"
	if slices.Equal(r.root.get("schemes").texts(), []string{"http"}) {
		scheme = "http"
	}
	return fmt.Sprintf("%s://%s%s", scheme, host, basePath)
}

func (r *reader) schemes() []Scheme {
	var schemes []Scheme
	for _, all := range []node{r.root.get("securityDefinitions"), r.root.get("components").get("securitySchemes")} {
		for _, n := range all.entries() {
			n, _ := r.follow(n) // A broken one is of no known kind.
			schemes = append(schemes, schemeAt(n))
		}
	}
	return schemes
}

func schemeAt(n node) Scheme {
	s := Scheme{Description: n.get("description").text()}
	kind, httpScheme := n.get("type").text(), strings.ToLower(n.get("scheme").text())
	s.TokenURL = n.get("flows").get("clientCredentials").get("tokenUrl").text()
	if n.get("flow").text() == "application" {
		s.TokenURL = n.get("tokenUrl").text()
	}
	switch {
	case s.TokenURL != "":
		s.Kind = ClientCredentials
	case kind == "basic", httpScheme == "basic":
		s.Kind = Basic
	case httpScheme == "bearer":
		s.Kind = Bearer
	case kind == "apiKey" && n.get("in").text() == "header":
		s.Kind, s.Header = HeaderKey, n.get("name").text()
	}
	return s
}
