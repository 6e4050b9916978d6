package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel"

	"github.com/tfdev/tfdev/internal/textfile"
)

// MaxSize is the most that a description's files may hold in all.
const MaxSize = 64 * textfile.MiB

// files reads a description's files as its references name them.
type files struct {
	roots map[string]outcome
	// targets spares a second search for each reference.
	targets map[reference]outcome
	size    int64
	// isAlone is set for a description that has no folder, as it was downloaded.
	isAlone bool
}

type reference struct{ file, text string }

type outcome struct {
	node node
	err  error
}

// parse leaves the version unchecked, since only the first file has one, and passes over a key that is given twice.
func (f *files) parse(name string, text []byte) (node, error) {
	f.size += int64(len(text))
	info, err := datamodel.ExtractSpecInfoWithDocumentCheck(text, true)
	if err != nil || info.RootNode == nil || len(info.RootNode.Content) == 0 ||
		info.RootNode.Content[0].Kind == yaml.ScalarNode {
		_, err = datamodel.ExtractSpecInfo(text) // Only the strict reading says what is wrong.
		return node{}, fmt.Errorf("%s is neither a JSON nor a YAML object: %w", filepath.Base(name), err)
	}
	root := node{info.RootNode.Content[0], name}
	f.roots[name] = outcome{node: root}
	return root, nil
}

func (f *files) open(name string) (node, error) {
	if root, isRead := f.roots[name]; isRead {
		return root.node, root.err
	}
	var root node
	text, err := []byte(nil), errors.New("it is not a plain file")
	if !textfile.IsPipe(name) {
		text, err = textfile.Read(name, MaxSize-f.size)
	}
	if errors.Is(err, textfile.ErrTooLarge) {
		err = fmt.Errorf("the description's files hold more than %d MiB", MaxSize/textfile.MiB)
	}
	if err == nil {
		root, err = f.parse(name, text)
	}
	f.roots[name] = outcome{root, err}
	return root, err
}

// follow gives what a node refers to, through any number of references. A node that has none gives itself.
func (f *files) follow(n node) (node, error) {
	var seen map[*yaml.Node]bool
	for n.get("$ref").text() != "" {
		if seen[n.yaml] {
			return node{}, fmt.Errorf("the reference %s leads back to itself", n.get("$ref").text())
		}
		if seen == nil {
			seen = map[*yaml.Node]bool{}
		}
		seen[n.yaml] = true
		var err error
		if n, err = f.target(n); err != nil {
			return node{}, err
		}
	}
	return n, nil
}

// target follows a node's reference by one step.
func (f *files) target(n node) (node, error) {
	ref := reference{n.file, n.get("$ref").text()}
	found, isKnown := f.targets[ref]
	if !isKnown {
		if found.node, found.err = f.find(ref); found.err != nil {
			found.err = fmt.Errorf("cannot follow the reference %s: %w", ref.text, found.err)
		}
		f.targets[ref] = found
	}
	return found.node, found.err
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func (f *files) find(ref reference) (node, error) {
	address, err := url.Parse(ref.text)
	if err != nil {
		return node{}, errors.New("it is malformed")
	}
	name := ref.file
	if address.Scheme != "" || address.Host != "" || path.IsAbs(address.Path) || (address.Path != "" && f.isAlone) {
		return node{}, errors.New("it is remote; save that file beside the description, and refer to it by its name")
	}
	if address.Path != "" {
		name = filepath.Join(filepath.Dir(ref.file), filepath.FromSlash(address.Path))
	}
	n, err := f.open(name)
	if err != nil {
		return node{}, err
	}
	for step := range strings.FieldsFuncSeq(address.Fragment, func(r rune) bool { return r == '/' }) {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.items()) {
			n = n.child(i)
		} else if n = n.get(pointerEscapes.Replace(step)); !n.exists() {
			return node{}, errors.New("nothing is there")
		}
	}
	return n, nil
}

// nameIn gives the name of the component, or else of the file, that a reference points at.
func nameIn(ref string) string {
	file, pointer, _ := strings.Cut(ref, "#")
	if pointer == "" {
		return strings.TrimSuffix(path.Base(file), path.Ext(file))
	}
	return path.Base(pointer)
}
