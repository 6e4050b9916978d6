package provider

// Stories edit these lines to make a new build.
const (
	stamp         = "one"
	typeSuffix    = "_item"
	schemaVersion = 0
	brokenDelete  = false
	strictDelete  = false
)
