package scaffold

import "path/filepath"

// ReleaseWorkflow plans .github/workflows/release.yml for the provider in root.
// It refuses if that file, or release.yaml, exists.
func ReleaseWorkflow(root string) (*Plan, error) {
	const stem = ".github/workflows/release"
	for _, path := range []string{stem + ".yml", stem + ".yaml"} {
		if exists(filepath.Join(root, path)) {
			return nil, refuse("remove it first; two workflows would both publish each tag", "%s already exists", path)
		}
	}
	content, err := render(providerTemplate+"/"+stem+".yml.tmpl", nil)
	if err != nil {
		return nil, err
	}
	plan := &Plan{root: root}
	plan.create(stem+".yml", content)
	return plan, nil
}
