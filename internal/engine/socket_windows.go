package engine

// On Windows a provider listens on loopback TCP, which every user can reach.
func socketsArePrivate() bool { return false }
