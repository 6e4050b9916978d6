package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/logging"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

// serveLegacy serves the SDKv2 half alone. The SDK then takes over package log.
func serveLegacy() { plugin.Serve(&plugin.ServeOpts{ProviderFunc: legacy}) }

// callAPI sends a request through each of the SDK's logging transports, to a server of its own.
// Each credential has "unknown" in it, as it is in no configuration, state or environment.
func callAPI(ctx context.Context) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Add("Set-Cookie", "sid=unknown-a; Path=/")
		w.Header().Add("Set-Cookie", "csrf=unknown-b")
		fmt.Fprintln(w, `{"id":7,"tokens":["unknown-c"]}`)
	}))
	defer server.Close()
	for i, transport := range []http.RoundTripper{
		logging.NewTransport("Files", http.DefaultTransport),
		logging.NewLoggingHTTPTransport(http.DefaultTransport),
	} {
		url := fmt.Sprintf("%s/users?page=%d&key=unknown-d%[2]d", server.URL, i)
		body := fmt.Sprintf(`{"login":"ada","password":"unknown \"e%d\" unknown"}`, i)
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
		request.Header.Set("Authorization", fmt.Sprintf(`Digest user="ada", response="unknown-f%d"`, i))
		request.Header.Set("X-Auth-Key", fmt.Sprint("unknown-g", i))
		if response, err := transport.RoundTrip(request); err == nil {
			response.Body.Close()
		}
	}
}
