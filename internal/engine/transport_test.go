package engine

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tfdev/tfdev/internal/tfconf"
)

func TestADownloadLeavesOtherClientsTLSAlone(t *testing.T) {
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	if err := fetchTofu(t.Context(), "", tfconf.EngineVersions{}, site.URL, ""); err == nil {
		t.Fatal("an empty site gave a download")
	}
	config := http.DefaultTransport.(*http.Transport).TLSClientConfig
	if config != nil && config.MinVersion > tls.VersionTLS12 {
		t.Error("the default transport now refuses TLS 1.2")
	}
}
