package service

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/tfdev/tfdev/internal/project"
	"github.com/tfdev/tfdev/internal/report"
)

const (
	probeEvery = 50 * time.Millisecond
	// probeTime keeps one request that hangs from using up the whole time limit.
	probeTime = 5 * time.Second
)

// awaitReady waits until the service answers. It stops one that does not.
func (u *User) awaitReady(ctx context.Context) error {
	settings, name := u.project.Settings.Service, u.record.Program
	defer report.Busy(u.reporter, "waiting for %s at %s", name, u.record.Address)()
	deadline := time.Now().Add(settings.TimeLimit())
	for {
		err := probe(ctx, settings.Endpoint())
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case !u.record.Process.Alive():
			<-u.monitor.done
			return u.giveUp(endedEarly(name, u.monitor.exit))
		case err == nil:
			u.record.Ready = true
			u.monitor.ready.Store(true)
			took := time.Since(u.record.Started).Seconds()
			report.Notef(u.reporter, "%s is ready at %s, after %.1fs", name, u.record.Address, took)
			return u.folder.save(u.record)
		case time.Now().After(deadline):
			return u.giveUp(&report.Problem{
				What: fmt.Sprintf("the service, %s, was not ready after %s: %v", name, settings.TimeLimit(), err),
				Fix:  "Correct service.ready, or raise service.timeout.",
			})
		}
		time.Sleep(probeEvery)
	}
}

func endedEarly(name, exit string) *report.Problem {
	problem := &report.Problem{
		What: "the service, " + name + ", ended before it was ready" + exit,
		Fix:  "Mend the cause, or correct service.run.",
	}
	if exit == " (exit status 0)" {
		problem.Fix = "The program must stay in the foreground. One that starts a server and ends belongs in hooks.setup."
	}
	return problem
}

// isTaken reports whether anything listens at an address.
func isTaken(address string) bool {
	return probe(context.Background(), project.Endpoint{Address: address}) == nil
}

// prober takes no proxy and follows no redirect. It believes nothing of an answer but its
// status, so the certificate that a development server has signed for itself will do.
var prober = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// probe asks once, and returns why the service is not ready.
func probe(ctx context.Context, at project.Endpoint) error {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	if at.URL == "" {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", at.Address)
		if err != nil {
			return err
		}
		return connection.Close()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.URL, nil)
	if err != nil {
		return err
	}
	response, err := prober.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // Without the URL, which may hold a key.
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if !meansReady(response.StatusCode) {
		return errors.New("it answers " + response.Status)
	}
	return nil
}

// meansReady also takes a demand for credentials, which only a working API makes.
func meansReady(status int) bool {
	return status < http.StatusBadRequest || status == http.StatusUnauthorized || status == http.StatusForbidden
}
