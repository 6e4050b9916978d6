package scaffold

import (
	"slices"
	"strings"
)

// An addition is what the files under templates/add are filled with.
type addition struct {
	kindInfo
	Name, Provider string
	Description    string
	Attributes     []attribute // a resource's id is not among them
	GoPackage      string
	File           string

	Client   string // the file client's import path, in a provider that has one
	Backed   bool   // the code keeps or reads objects through that client
	Identity bool   // the framework has resource identities
	// listsCollections is set for a list resource whose resource has them.
	listsCollections bool

	Label string // of the block in an example
	Test  acceptanceTest
}

func (a *addition) TypeName() string { return a.Provider + "_" + a.Name }
func (a *addition) Type() string     { return goName(a.Name) + a.Interface }
func (a *addition) Stem() string     { return unexportedName(a.Name) }
func (a *addition) Model() string    { return a.Stem() + a.Interface + "Model" }

func (a *addition) Inputs() []attribute {
	return slices.DeleteFunc(slices.Clone(a.Attributes), func(x attribute) bool { return x.Mode == computed })
}

func (a *addition) Outputs() []attribute {
	return slices.DeleteFunc(slices.Clone(a.Attributes), func(x attribute) bool { return x.Mode != computed })
}

// Converts reports whether filling the model from an object can fail, as it can for collections.
func (a *addition) Converts() bool {
	converted := a.Attributes
	switch a.Kind {
	case ListResource:
		return a.listsCollections
	case DataSource:
		converted = a.Outputs()
	}
	return slices.ContainsFunc(converted, func(x attribute) bool { return x.Collection != "" })
}

// config is the addition in use, as formatted HCL.
func (a *addition) config(label string) (string, error) {
	labelled := *a
	labelled.Label = label
	text, err := render("templates/add/example.tf.tmpl", &labelled)
	return formatHCL(strings.ReplaceAll(string(text), "{\n}", "{}")), err
}

func (a *addition) describe() string {
	name := strings.Join(words(a.Name), " ")
	return map[Kind]string{
		Resource:          "Manages one " + name + ".",
		DataSource:        "Looks up one " + name + ".",
		Function:          "Returns its first argument unchanged.",
		EphemeralResource: "Gives a temporary " + name + ".",
		ListResource:      "Lists every " + name + ".",
		Action:            "Runs " + name + ".",
	}[a.Kind]
}
