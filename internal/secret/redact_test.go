package secret

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tfdev/tfdev/internal/report"
)

// What is to be masked stands between « and ».
func TestRedact(t *testing.T) {
	for _, text := range []string{
		"GET / HTTP/1.1\nAuthorization: Bearer «ab»\napikey: «word»\nCookie: «a=b; c=d»\nAccept: */*",
		"HTTP/1.1 401 No\r\nSet-Cookie: «a=b»\r\nWww-Authenticate: Basic realm=x\r\n",
		`Authorization: «AWS4-HMAC-SHA256 Credential=a/b, Signature=c»`,
		`Ocp-Apim-Subscription-Key: «word»`,
		`sent: X-Auth-Key=«word» Cookie="«a=b»" Host=h Set-Cookie=[«"a]", b»]`,
		`map[Accept:[a] X-Session:[«word»]]`,
		`Get "https://ada:«p@ss»@example.com/a?page=2&key=«word»&sig=«a%2F»": EOF`,
		`https://«0123456789abcdef0123»@example.com, and ssh://git@example.com:22/a@b`,
		`{"url":"https://example.com/?a=1\u0026X-Amz-Signature=«ab»\u0026b=2"}`,
		`pass=«word»&user=ada`,
		`{"otp":«123456»,"tokens":500}`,
		`{"login":"ada","password":"«a \"b\" \/»","pwd":"«c»","token":"","key":"colour"}`,
		`{"key":"«sk_0123456789abcdef»","tokens": [«` + "\n" + ` "a"` + "\n" + `»]}`,
		`body="{\"secret\":\"«a\\"b»\",\"name\":\"n\"}"`,
		`<User><a:Password Type="text">«word»</a:Password><Key>photo.jpg</Key></User>`,
		"Content-Disposition: form-data; name=\"password\"\r\n\r\n«word»\r\n--end",
		`{"pem":"-----BEGIN RSA PRIVATE KEY-----«\nabc\n»-----END RSA PRIVATE KEY-----"}`,
		`got «eyJhbGciOiJub25lIn0.e30.c2ln» back`,
		`auth: could not sign in; reading deploy-key: not found; status code=404; bad token: expired`,
	} {
		want := regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(text, report.Masked)
		if got := Redact(strings.NewReplacer("«", "", "»", "").Replace(text)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
