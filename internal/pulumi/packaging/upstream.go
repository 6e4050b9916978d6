package packaging

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
)

// A Kind is the form in which the bridge is given the provider.
type Kind string

// The kinds. Server is the last resort: the protocol has one type of number, so the SDKs then have no integers.
const (
	Framework Kind = "framework"
	SDKv2     Kind = "sdkv2"
	Muxed     Kind = "muxed"
	Server    Kind = "server"
)

// An upstream is the Go code that makes the provider.
type upstream struct {
	Kind Kind
	// Imports are paths, by the names that the expressions use.
	Imports map[string]string
	// These are expressions. Those that the kind does not need are empty.
	SDK, Framework, Server string
	IsProtocol5, MayFail   bool
}

// findUpstream works out how another module can make what the provider's main function serves.
func findUpstream(m *source.Module, src project.Source) (upstream, error) {
	s := surveyMain(m, path.Clean(src.Main))
	u := upstream{Imports: map[string]string{}}
	hasSDK := len(s.sdk) == 1 && !s.sdk[0].needsSDK()
	isCallable := func(found []constructor) bool { return len(found) == 1 && (hasSDK || !found[0].needsSDK()) }
	hasEveryPart := !s.servesBareProtocol && s.servesSDK == hasSDK && s.servesFramework == isCallable(s.framework)
	switch {
	case hasEveryPart && s.servesSDK && s.servesFramework:
		u.Kind, u.SDK, u.Framework = Muxed, u.use(s.sdk[0]), u.use(s.framework[0])
	case hasEveryPart && s.servesSDK:
		u.Kind, u.SDK = SDKv2, u.use(s.sdk[0])
	case hasEveryPart && s.servesFramework:
		u.Kind, u.Framework = Framework, u.use(s.framework[0])
	case isCallable(s.servers) && !s.muxesOutside:
		server := s.servers[0]
		if server.needsSDK() {
			u.SDK = u.use(s.sdk[0])
		}
		u.Kind, u.Server, u.IsProtocol5 = Server, u.use(server), server.makes == protocol5Server
	default:
		return u, s.explain(src)
	}
	return u, nil
}

// use imports a constructor's package, and returns the call.
func (u *upstream) use(c constructor) string {
	u.MayFail = u.MayFail || c.mayFail
	name := "tf"
	if other := u.Imports[name]; other != "" && other != c.importPath {
		name = "tf2"
	}
	u.Imports[name] = c.importPath
	return c.call(name)
}

func (s *survey) explain(src project.Source) *report.Problem {
	problem := &report.Problem{
		What: "cannot find a function that makes the provider, and that the Pulumi module could call",
		Fix: "Outside package main, export one that returns the framework's provider.Provider, " +
			"SDKv2's *schema.Provider or, for a mux, the whole ProviderServer, and call it from main. " +
			"It may take a context and the version.",
		Place: report.Place{File: filepath.Join(src.Root, src.Main)},
	}
	if s.module.Requires(sdkModule) == "" && s.module.Requires("github.com/hashicorp/terraform-plugin-sdk") != "" {
		problem.Fix = "The provider uses version 1 of the plugin SDK. Move it to version 2 first."
	}
	for _, c := range slices.Concat(s.faulty, s.framework, s.sdk, s.servers) {
		fault := c.fault
		if fault == "" {
			fault = "makes only a part of it"
		}
		problem.Objects = append(problem.Objects, fmt.Sprintf("%s (%s:%d) %s", c.name, c.File.Path, c.Line(), fault))
	}
	return problem
}
