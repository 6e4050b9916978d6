package project

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/report"
)

// Service is a server that tfdev runs for the provider to talk to.
type Service struct {
	Run         []string `mapstructure:"run" help:"A server's program and its arguments, run during each command that talks to the API. It must stay in the foreground. ${NAME} takes in a variable, and ${PWD} is its folder."`
	Ready       string   `mapstructure:"ready" help:"The URL, port or HOST:PORT that answers once the service is ready."`
	Env         []string `mapstructure:"env" help:"More variables for the service, each NAME=value."`
	Dir         string   `mapstructure:"dir" path:"true" help:"The folder that the service runs in, made if need be; the provider's root unless set."`
	Timeout     string   `mapstructure:"timeout" default:"60s" help:"How long the service may take to get ready, such as 90s or 5m."`
	KeepRunning bool     `mapstructure:"keep_running" help:"Leave the service running between commands, until tfdev status --stop-service."`
}

// IsSet reports whether there is a service to run.
func (s Service) IsSet() bool { return len(s.Run) > 0 }

// An Endpoint is where a service answers.
type Endpoint struct {
	// Address is HOST:PORT.
	Address string
	// URL is empty if an open port is enough.
	URL string
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Endpoint reads Ready. It is zero if that is no URL or port, which the settings never let through.
func (s Service) Endpoint() Endpoint {
	text := strings.TrimSpace(s.Ready)
	host, port, link := "", text, ""
	if u, err := url.Parse(text); err == nil && defaultPorts[u.Scheme] != "" && u.Hostname() != "" {
		host, port, link = u.Hostname(), cmp.Or(u.Port(), defaultPorts[u.Scheme]), text
	} else if strings.Contains(text, ":") {
		host, port, _ = net.SplitHostPort(text) // A fault leaves no port.
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return Endpoint{}
	}
	return Endpoint{Address: net.JoinHostPort(cmp.Or(host, "localhost"), port), URL: link}
}

// TimeLimit reads Timeout, in which a bare number counts seconds. It is 0 if that is no length of time.
func (s Service) TimeLimit() time.Duration {
	text := strings.TrimSpace(s.Timeout)
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	limit, _ := time.ParseDuration(text)
	return max(limit, 0)
}

func (s Service) validate() error {
	wrong := func(what, fix string) error { return &report.Problem{What: what, Fix: fix, Usage: true} }
	const readyFix = "Give a URL such as http://127.0.0.1:3000/health, or a port such as 5432."
	switch {
	case !s.IsSet() && s.Ready == "" && s.Dir == "" && len(s.Env) == 0:
		return nil
	case !s.IsSet() || s.Run[0] == "":
		return wrong("the service has no program", "Set service.run to a list: the program, and then each argument.")
	case s.Ready == "":
		return wrong("the service has no service.ready, so tfdev cannot tell when it has started", readyFix)
	case s.Endpoint() == Endpoint{}:
		return wrong("service.ready is neither an http or https URL nor a port", readyFix)
	case s.TimeLimit() == 0:
		return wrong(fmt.Sprintf("service.timeout %q is not a length of time", s.Timeout), "Write it as 90s or 5m.")
	}
	for _, assignment := range s.Env {
		if strings.Index(assignment, "=") < 1 {
			return wrong("an entry of service.env is not NAME=value", "Write each as NAME=value, in a list.")
		}
	}
	return nil
}
