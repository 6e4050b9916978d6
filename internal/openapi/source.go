package openapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tfdev/tfdev/internal/report"
	"github.com/tfdev/tfdev/internal/textfile"
)

const downloadTimeout = 2 * time.Minute

// A Source is the text of a description's first file.
type Source struct {
	// Path is that of a file, or a URL without its credentials and query.
	Path string
	Text []byte
	// IsFleeting means that it came from a URL or a pipe, and may not be there another time.
	IsFleeting bool
}

// IsURL tells a URL from the path of a file.
func IsURL(location string) bool {
	return strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://")
}

// Fetch gets the text at a URL or in a file.
func Fetch(ctx context.Context, location string) (Source, error) {
	if IsURL(location) {
		return download(ctx, location)
	}
	text, err := textfile.Read(location, MaxSize)
	if errors.Is(err, textfile.ErrTooLarge) {
		return Source{}, tooLarge(location)
	}
	if err != nil {
		return Source{}, &report.Problem{What: err.Error(), Fix: "give the description's file, or its URL"}
	}
	return Source{Path: location, Text: text, IsFleeting: textfile.IsPipe(location)}, nil
}

func download(ctx context.Context, location string) (Source, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return Source{}, &report.Problem{What: "the description's URL is malformed", Fix: "give its URL, or its file"}
	}
	public := (&url.URL{Scheme: request.URL.Scheme, Host: request.URL.Host, Path: request.URL.Path}).String()
	failure := func(cause any) error {
		return &report.Problem{
			What: fmt.Sprintf("cannot download %s: %v", public, cause),
			Fix:  "check the URL; if it needs credentials, download it yourself and give the file",
		}
	}

	request.Header.Set("Accept", "application/json, application/yaml;q=0.9, */*;q=0.1")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Source{}, failure(errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Source{}, failure(response.Status)
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, MaxSize+1))
	if err != nil {
		return Source{}, failure(err)
	}
	if len(text) > MaxSize {
		return Source{}, tooLarge(public)
	}
	return Source{Path: public, Text: textfile.Decode(text), IsFleeting: true}, nil
}

func tooLarge(location string) error {
	return &report.Problem{
		What: fmt.Sprintf("%s is larger than %d MiB", location, MaxSize/textfile.MiB),
		Fix:  "cut it down to the paths that the provider needs",
	}
}
