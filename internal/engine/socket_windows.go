package engine

// On Windows a provider listens on loopback TCP, which every user can reach.
const socketsCanBePrivate = false

func makeSocketsPrivate() {}
