package source

// The methods of the file client, each with its number of parameters.
var fileClientMethods = map[string]int{"Create": 3, "Read": 4, "Update": 4, "Delete": 3, "List": 2}

// FileClient gives the import path of the client that `tfdev new` wrote, which keeps objects as files.
// It is empty if the package never used that client, or its author has replaced it.
func (p *Package) FileClient() string {
	f := p.Declaring("clientFrom")
	if f == nil {
		return ""
	}
	importPath := f.Imports["client"]
	dir, isOwn := p.module.DirOf(importPath)
	if !isOwn {
		return ""
	}
	client := p.module.Package(dir)
	if client.Declaring("ErrNotFound") == nil {
		return ""
	}
	for name, parameters := range fileClientMethods {
		_, method := client.Method("Client", name)
		if method == nil || method.Type.Params.NumFields() != parameters {
			return ""
		}
	}
	return importPath
}
