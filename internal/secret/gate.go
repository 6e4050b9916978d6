package secret

import (
	"slices"
	"sync"

	"github.com/tfdev/tfdev/internal/report"
)

// A Gate is a Reporter that the provider's words pass through. It hides the secrets that
// they label, and can hold them back until the rest are known. Other events go straight on.
type Gate struct {
	report.Reporter

	mu      sync.Mutex
	names   []string
	holding bool
	held    []report.Event
	// explained says that the user has been told why lines come late.
	explained bool
}

// NewGate returns one in front of r.
func NewGate(r report.Reporter) *Gate { return &Gate{Reporter: r} }

// AddNames adds to the names of the secret attributes.
func (g *Gate) AddNames(names []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.names, names))))
}

// Hold keeps the provider's words back until Release.
func (g *Gate) Hold() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.holding = true
}

// Release reports what was held, and holds no more.
func (g *Gate) Release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, event := range g.held {
		g.Reporter.Report(event)
	}
	g.held, g.holding = nil, false
}

// Screen hides the secrets that some words of the provider's label, and returns the words as Redact does.
func (g *Gate) Screen(text string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.Hide(Labelled(text, g.names)...)
	return Redact(text)
}

// Report passes an event on, now or at the Release.
func (g *Gate) Report(event report.Event) {
	event, fromProvider := g.screen(event)
	g.mu.Lock()
	defer g.mu.Unlock()
	if !fromProvider || !g.holding {
		g.Reporter.Report(event)
		return
	}
	g.held = append(g.held, event)
	if _, isLog := event.(report.Log); isLog && !g.explained {
		g.explained = true
		report.Notef(g.Reporter, "the provider's lines follow when the engine is done, and all their secrets are known")
	}
}

// screen returns an event with the credentials masked in the provider's words, if it has any.
func (g *Gate) screen(event report.Event) (_ report.Event, fromProvider bool) {
	switch event := event.(type) {
	case report.Log:
		event.Text = g.Screen(event.Text)
		return event, true
	case report.Trace:
		if event.FromProvider {
			event.Text = g.Screen(event.Text)
		}
		return event, event.FromProvider
	}
	return event, false
}
