package release

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/git"
)

const testToken = "ghs_0123456789abcdef"

// A fakeGitHub is the part of GitHub that a release touches, with faults on demand.
type fakeGitHub struct {
	sync.Mutex
	api, uploads *httptest.Server
	releases     []*github.RepositoryRelease
	content      map[int64][]byte
	// faults holds, for each operation, what its next calls do wrong.
	faults    map[string][]string
	noDigests bool
	readOnly  bool
	// origin is a git folder with the commits and tags that GitHub has. Its default branch is main.
	origin git.Repo
	log    []string
	lastID int64
}

// fakes holds each running story's fakeGitHub.
var fakes sync.Map

// githubCommand is the story's GitHub:
//
//	github start DIR                      sets the token and the API's address; DIR is what has been pushed
//	github token read|write               what the token may do; like one from Actions, it may never change workflows
//	github target TAG REF                 the release was made with this commit as its target
//	github fail OP FAULT...               list, create, upload or update; see answerWithFault
//	github has TAG draft|public ASSET...  a release that is there already; ASSET is NAME or NAME=FILE
//	github no-digests                     assets come without a digest
//	github show                           prints the releases, and the writes since the last show
func githubCommand(ts *testscript.TestScript, args []string) {
	if args[0] == "start" {
		h := &fakeGitHub{content: map[int64][]byte{}, faults: map[string][]string{}}
		h.origin = git.Repo(ts.MkAbs(args[1]))
		h.api, h.uploads = httptest.NewServer(h.routes()), httptest.NewServer(h.routes())
		fakes.Store(ts, h)
		ts.Defer(func() {
			h.api.Close()
			h.uploads.Close()
			fakes.Delete(ts)
		})
		ts.Setenv("GITHUB_API_URL", h.api.URL)
		ts.Setenv("GITHUB_TOKEN", testToken)
		return
	}
	found, _ := fakes.Load(ts)
	h := found.(*fakeGitHub)
	h.Lock()
	defer h.Unlock()
	switch args[0] {
	case "fail":
		h.faults[args[1]] = args[2:]
	case "token":
		h.readOnly = args[1] == "read"
	case "target":
		i := slices.IndexFunc(h.releases, func(r *github.RepositoryRelease) bool { return r.TagName == args[1] })
		h.releases[i].TargetCommitish = h.git("rev-parse", args[2]+"^{commit}")
	case "no-digests":
		h.noDigests = true
	case "has":
		release := h.create(github.CreateReleaseRequest{
			TagName: args[1],
			Draft:   new(args[2] == "draft"),
			Body:    new("Written by hand."),
		})
		for _, asset := range args[3:] {
			name, file, hasFile := strings.Cut(asset, "=")
			content := name
			if hasFile {
				content = ts.ReadFile(file)
			}
			h.attach(release, name, []byte(content), "uploaded")
		}
	case "show":
		for _, release := range h.releases {
			fmt.Fprintf(ts.Stdout(), "release %s draft=%v prerelease=%v assets=%d notes=%q\n",
				release.TagName, release.Draft, release.Prerelease, len(release.Assets), release.GetBody())
			for _, asset := range release.Assets {
				fmt.Fprintf(ts.Stdout(), "%x  %s\n", sha256.Sum256(h.content[asset.GetID()]), asset.GetName())
			}
		}
		for op, faults := range h.faults {
			if len(faults) > 0 {
				ts.Fatalf("%s never met the faults %v", op, faults)
			}
		}
		fmt.Fprintf(ts.Stdout(), "%d writes\n%s\n", len(h.log), strings.Join(h.log, "\n"))
		h.log = nil
	}
}

func (h *fakeGitHub) create(request github.CreateReleaseRequest) *github.RepositoryRelease {
	h.lastID++
	release := &github.RepositoryRelease{
		ID:              h.lastID,
		TagName:         request.TagName,
		Draft:           request.GetDraft(),
		Prerelease:      request.GetPrerelease(),
		Body:            request.Body,
		TargetCommitish: cmp.Or(request.GetTargetCommitish(), defaultBranch),
		HTMLURL:         "https://example.com/" + request.TagName,
		UploadURL:       fmt.Sprintf("%s/uploads/%d{?name,label}", h.uploads.URL, h.lastID),
	}
	h.releases = append(h.releases, release)
	return release
}

func (h *fakeGitHub) attach(
	release *github.RepositoryRelease, name string, content []byte, state string,
) *github.ReleaseAsset {
	h.lastID++
	asset := &github.ReleaseAsset{ID: new(h.lastID), Name: &name, Size: new(len(content)), State: &state}
	if !h.noDigests {
		asset.Digest = new(fmt.Sprintf("sha256:%x", sha256.Sum256(content)))
	}
	h.content[h.lastID] = content
	release.Assets = append(release.Assets, asset)
	return asset
}

// A call is one request, with the release that its path names.
type call struct {
	*http.Request
	http.ResponseWriter
	release *github.RepositoryRelease
	id      int64
	fault   string
}

func (c call) reply(status int, body any) {
	c.WriteHeader(status)
	_ = json.NewEncoder(c.ResponseWriter).Encode(body)
}

func (c call) refuse(status int, message string) {
	c.reply(status, map[string]string{"message": message})
}

// page answers two items at a time, whatever was asked, so that every list is paginated.
func page[T any](c call, items []T) {
	number, _ := strconv.Atoi(c.URL.Query().Get("page"))
	from := min(len(items), 2*max(0, number-1))
	if from+2 < len(items) {
		next := fmt.Sprintf("http://%s%s?page=%d", c.Host, c.URL.Path, max(1, number)+1)
		c.ResponseWriter.Header().Set("Link", "<"+next+`>; rel="next"`)
	}
	c.reply(http.StatusOK, append([]T{}, items[from:min(len(items), from+2)]...))
}

// answerWithFault answers with a fault that any operation can have, and reports whether it did. The others
// are lost (the work is done, and the answer is 502) and, for uploads, starter and garbled.
func (c call) answerWithFault() bool {
	header := c.ResponseWriter.Header()
	switch c.fault {
	case "limit":
		header.Set("X-RateLimit-Remaining", "0")
		header.Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Unix()-1))
		c.refuse(http.StatusForbidden, "API rate limit exceeded")
	case "slow-down":
		header.Set("Retry-After", "0")
		c.refuse(http.StatusTooManyRequests, "You have exceeded a secondary rate limit")
	case "hang-up":
		panic(http.ErrAbortHandler)
	default:
		status, err := strconv.Atoi(c.fault)
		if err != nil {
			return false
		}
		c.refuse(status, http.StatusText(status))
	}
	return true
}

func (h *fakeGitHub) routes() http.Handler {
	const repository = "/repos/acme/terraform-provider-files"
	const releases = repository + "/releases"
	mux := http.NewServeMux()
	route := func(op, pattern string, handle func(call)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			h.Lock()
			defer h.Unlock()
			c := call{Request: r, ResponseWriter: w}
			c.id, _ = strconv.ParseInt(r.PathValue("id"), 10, 64)
			if r.PathValue("id") == "assets" {
				c.id, _ = strconv.ParseInt(r.PathValue("part"), 10, 64)
			}
			for _, release := range h.releases {
				if release.ID == c.id {
					c.release = release
				}
			}
			if faults := h.faults[op]; len(faults) > 0 {
				c.fault, h.faults[op] = faults[0], faults[1:]
			}
			if c.fault == "lost" {
				c.refuse(http.StatusBadGateway, "Bad Gateway")
				c.ResponseWriter = httptest.NewRecorder()
			}
			if r.Header.Get("Authorization") != "Bearer "+testToken {
				c.refuse(http.StatusUnauthorized, "Bad credentials")
				return
			}
			if h.readOnly && r.Method != http.MethodGet {
				c.refuse(http.StatusForbidden, notAccessible)
				return
			}
			answered := c.answerWithFault()
			if !answered {
				handle(c)
			}
		})
	}
	route("repository", "GET "+repository, h.repository)
	route("ref", "GET "+repository+"/git/ref/tags/{tag}", h.ref)
	route("tag", "GET "+repository+"/git/tags/{hash}", h.annotatedTag)
	route("commit", "GET "+repository+"/commits/{hash}", h.commit)
	route("notes", "POST "+releases+"/generate-notes", func(c call) {
		c.reply(http.StatusOK, github.RepositoryReleaseNotes{})
	})
	route("list", "GET "+releases, func(c call) { page(c, h.releases) })
	route("create", "POST "+releases, func(c call) {
		var request github.CreateReleaseRequest
		_ = json.NewDecoder(c.Body).Decode(&request)
		if !h.acceptsTarget(c, cmp.Or(request.GetTargetCommitish(), defaultBranch)) {
			return
		}
		h.log = append(h.log, fmt.Sprintf("create draft=%v", request.GetDraft()))
		c.reply(http.StatusCreated, h.create(request))
	})
	route("update", "PATCH "+releases+"/{id}", func(c call) {
		var request github.UpdateReleaseRequest
		_ = json.NewDecoder(c.Body).Decode(&request)
		target := cmp.Or(request.GetTargetCommitish(), c.release.TargetCommitish)
		if !h.acceptsTarget(c, target) {
			return
		}
		c.release.TargetCommitish = target
		if c.release.Draft && request.Draft != nil && !*request.Draft {
			c.release.Draft = false
			h.git("tag", c.release.TagName, target) // A tag that is there already stays where it is.
			entry := fmt.Sprintf("publish with %d assets, latest=%s", len(c.release.Assets), request.GetMakeLatest())
			h.log = append(h.log, entry)
		}
		c.release.Prerelease = request.GetPrerelease()
		if request.Body != nil {
			c.release.Body = request.Body
		}
		c.reply(http.StatusOK, c.release)
	})
	route("read", "GET "+releases+"/{id}/{part}", func(c call) {
		if c.release != nil {
			page(c, c.release.Assets)
		} else {
			_, _ = c.ResponseWriter.Write(h.content[c.id])
		}
	})
	route("delete", "DELETE "+releases+"/assets/{id}", func(c call) {
		for _, release := range h.releases {
			release.Assets = slices.DeleteFunc(release.Assets, func(a *github.ReleaseAsset) bool { return a.GetID() == c.id })
		}
		h.log = append(h.log, "delete")
		c.WriteHeader(http.StatusNoContent)
	})
	route("upload", "POST /uploads/{id}", h.upload)
	return mux
}

func (h *fakeGitHub) upload(c call) {
	name := c.URL.Query().Get("name")
	content, _ := io.ReadAll(c.Body)
	h.log = append(h.log, "upload "+name)
	switch {
	case slices.ContainsFunc(c.release.Assets, func(a *github.ReleaseAsset) bool { return a.GetName() == name }):
		c.reply(http.StatusUnprocessableEntity, github.ErrorResponse{Errors: []github.Error{{Code: "already_exists"}}})
	case c.fault == "starter":
		h.attach(c.release, name, nil, "starter")
		c.refuse(http.StatusBadGateway, "Bad Gateway")
	case c.fault == "garbled":
		content[0]++
		fallthrough
	default:
		c.reply(http.StatusCreated, h.attach(c.release, name, content, "uploaded"))
	}
}
