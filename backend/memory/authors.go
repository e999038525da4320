package memory

// IsAnothers reports whether a memory is another member's.
func IsAnothers(m *Memory) bool { return m.Origin.Actor.Member() != "" }

// ByMember reports whether another member has a hand in a version, which then enters core only with the user's consent.
func ByMember(m *Memory) bool { return m.Author() != "" }
