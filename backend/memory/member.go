package memory

// A MemberRole is what a member may do. Each includes those before it.
type MemberRole string

// The roles.
const (
	ReaderRole MemberRole = "reader"
	WriterRole MemberRole = "writer"
	AdminRole  MemberRole = "admin"
)

// MemberRoles lists every Role.
var MemberRoles = []MemberRole{ReaderRole, WriterRole, AdminRole}
