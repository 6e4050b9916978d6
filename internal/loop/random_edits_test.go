package loop

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (w *walk) save(name, content string) {
	path := filepath.Join(w.root, name)
	w.check(os.WriteFile(path+".tmp", []byte(content), 0o644))
	w.check(os.Rename(path+".tmp", path))
}

func (w *walk) saveCode() {
	w.stamp++
	code := fmt.Sprintf(`package provider
const stamp, typeSuffix, schemaVersion, brokenDelete, strictDelete = "%d", %q, 0, false, true
`, w.stamp, w.suffix)
	if w.broken {
		code += "var _ = undefined"
	}
	w.save("internal/provider/knobs.go", code)
}

// address is that of a block now. Each move adds an underscore.
func (w *walk) address(name string) string {
	return "files" + w.suffix + "." + name + strings.Repeat("_", w.moves[name])
}

func (w *walk) block(name, arguments string) string {
	resourceType, label, _ := strings.Cut(w.address(name), ".")
	text := fmt.Sprintf("resource %q %q {\n%s\n}\n", resourceType, label, arguments)
	for to := w.address(name); strings.HasSuffix(to, "_"); to = to[:len(to)-1] {
		text += fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", to[:len(to)-1], to)
	}
	return text
}

func (w *walk) saveConfig() {
	w.stamp++
	text := fmt.Sprintf("# %d\n", w.stamp)
	if w.keeps {
		text += "import {\nto = files_item.old\nid = \"old-1\"\n}\n"
		text += w.block("old", `name = "old"`) + w.block("steady", `name = "steady"`)
	}
	for _, block := range slices.Sorted(maps.Keys(w.kept)) {
		text += w.block(block, fmt.Sprintf("name = %q", w.kept[block].name))
	}
	for _, name := range slices.Sorted(maps.Keys(w.items)) {
		parent := "null"
		if name != "a" {
			parent = w.address("a") + ".id"
		}
		text += w.block(name, fmt.Sprintf("name = %q\nvalue = %d\nparent = %s", name, w.items[name], parent))
	}
	w.save("testenv/main.tf", text)
}

// fail makes one operation fail for one object from now on, or none.
func (w *walk) fail(op string) {
	_ = os.Remove(w.api + ".fail-" + w.failing)
	w.failing = op
	if op != "" {
		w.note("failing " + op)
		w.save("api.fail-"+op, w.item())
	}
}

func (w *walk) item() string { return string(rune('a' + w.random.IntN(5))) }

// edit saves one file, so that exactly one cycle follows.
func (w *walk) edit() {
	w.fail([]string{"create", "update", "delete", "", "", "", "", "", "", ""}[w.random.IntN(10)])
	switch n := w.random.IntN(10); {
	case w.broken || n < 3:
		w.note("code edit")
		w.broken = false
		w.saveCode()
	case n == 3:
		w.note("compile error")
		w.broken = true
		w.saveCode()
	case n == 4 && !w.keeps:
		w.note("type rename")
		w.suffix = fmt.Sprint("_t", w.stamp)
		w.saveCode()
		w.finish(-1)
		w.saveConfig()
	case n <= 5 && w.keeps:
		w.note("move")
		blocks := slices.Concat(slices.Sorted(maps.Keys(w.items)), slices.Sorted(maps.Keys(w.kept)), []string{"steady"})
		w.moves[blocks[w.random.IntN(len(blocks))]]++
		w.saveConfig()
	default:
		w.note("workspace edit")
		w.changeItem()
		w.changeItem()
		w.saveConfig()
	}
}

func (w *walk) changeItem() {
	name := w.item()
	if name != "a" && w.random.IntN(3) == 0 {
		delete(w.items, name)
	} else {
		w.items[name]++
	}
}
