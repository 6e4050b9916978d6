package locate

import (
	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/source"
	"github.com/tfdev/tfdev/internal/spec"
)

// Declarations finds every place where a provider gives this name to a component of one kind.
func Declarations(root, provider string, kind spec.Kind, name string) (places []report.Place) {
	for _, c := range source.Open(root).Provider(provider).Components {
		if c.Kind == kind && c.Name == name {
			places = append(places, placeOf(root, c.Declaration()))
		}
	}
	return places
}
