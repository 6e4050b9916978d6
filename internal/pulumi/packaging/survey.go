package packaging

import (
	"go/ast"
	"strings"

	"github.com/tfdev/tfdev/internal/source"
)

// A survey is what a provider's main function reaches, through the plain functions of its module.
type survey struct {
	module *source.Module
	seen   map[*ast.FuncDecl]bool

	// framework and sdk are the constructors that another module can call. servers are the outermost such servers.
	framework, sdk, servers []constructor
	// faulty are those that it cannot call.
	faulty []constructor
	// These say what main serves, whether or not it has a constructor.
	servesFramework, servesSDK, servesBareProtocol bool
	// muxesOutside says that servers are joined outside any constructor, so none of those makes the whole provider.
	muxesOutside bool

	// sightings counts the signs of the framework and SDKv2. A server with none speaks the protocol by itself.
	sightings int
	inServer  bool
}

func surveyMain(m *source.Module, mainDir string) *survey {
	s := &survey{module: m, seen: map[*ast.FuncDecl]bool{}}
	if f, fn := m.Package(mainDir).Method("", "main"); fn != nil {
		s.walk(f, fn.Body)
	}
	return s
}

func (s *survey) walk(f *source.File, body ast.Node) {
	// A call comes before the name of its function.
	passed := map[ast.Expr][]ast.Expr{}
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			passed[n.Fun] = n.Args
		case *ast.CompositeLit:
			if isSDKProvider(f, n.Type) {
				s.sight(&s.servesSDK)
			}
		case *ast.Ident:
			s.follow(f.Dir, n.Name, passed[n])
		case *ast.SelectorExpr:
			if from := f.ImportOf(n); from != "" {
				s.followImport(from, n.Sel.Name, passed[n])
			} else {
				s.walk(f, n.X)
			}
			return false
		}
		return true
	})
}

func (s *survey) sight(serves *bool) {
	*serves = true
	s.sightings++
}

func (s *survey) followImport(from, name string, passed []ast.Expr) {
	switch dir, isOwn := s.module.DirOf(from); {
	case isOwn:
		s.follow(dir, name, passed)
	case from == source.FrameworkModule+"/providerserver":
		s.sight(&s.servesFramework)
	case strings.HasSuffix(from, "muxserver") && !s.inServer:
		s.muxesOutside = true
	}
}

func (s *survey) follow(dir, name string, passed []ast.Expr) {
	f, fn := s.module.Package(dir).Method("", name)
	if fn == nil || s.seen[fn] {
		return
	}
	s.seen[fn] = true
	c := readConstructor(s.module, f, fn, passed)
	if c.makes == sdkProvider {
		s.sight(&s.servesSDK)
	}
	switch {
	case c.makes == noProduct:
		s.walk(f, fn.Body)
	case c.fault != "":
		// It may only wrap one that will do.
		s.faulty = append(s.faulty, c)
		s.walk(f, fn.Body)
	case c.makes == frameworkProvider:
		s.sight(&s.servesFramework)
		s.framework = append(s.framework, c)
	case c.makes == sdkProvider:
		s.sdk = append(s.sdk, c)
	default:
		s.enterServer(c, fn)
	}
}

func (s *survey) enterServer(c constructor, fn *ast.FuncDecl) {
	wasInServer, before := s.inServer, s.sightings
	if !wasInServer {
		s.servers = append(s.servers, c)
	}
	s.inServer = true
	s.walk(c.File, fn.Body)
	s.inServer = wasInServer
	if s.sightings == before && !c.needsSDK() {
		s.servesBareProtocol = true
	}
}
