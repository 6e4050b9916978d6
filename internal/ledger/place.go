package ledger

// A Place is where a state is kept. It is zero in a record of format 1, which is taken to be where it is found.
type Place struct {
	// Dir is the workspace's folder.
	Dir string `json:"dir"`
	// Folder is the file system's number for tfdev's own folder there. A move keeps it, and a copy gets a new one.
	Folder uint64 `json:"folder"`
	// State is the state file's path from Dir, or a digest of a remote backend's block.
	State string `json:"state"`
}

// Displacement says why the record is not about the state that is kept here. It is empty if it is.
// oldPlaceInUse says that the folder which the record names is another one, and has a record too.
func (r Record) Displacement(here Place, oldPlaceInUse bool) Doubt {
	was := r.Place
	moved := was.Folder != 0 && was.Folder == here.Folder && !oldPlaceInUse
	switch {
	case was == Place{}:
		return ""
	case was.Dir != here.Dir && !moved:
		return WorkspaceCopied
	case was.State != here.State:
		return BackendChanged
	}
	return ""
}
