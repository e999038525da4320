package app

import (
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestANameThatNoMemberHasIsPointedOut(t *testing.T) {
	r := founder(t, aFolder(t))
	r.invite("Ines", memory.WriterRole)
	audience := wire.MemoryAccess{Audience: &[]string{"ines", "Inez"}}
	stored := r.store(wire.Owner(), wire.RememberRequest{Block: team, Text: "The kiln is booked", Access: audience})
	equal(t, stored.UnknownMembers, "Inez")
	equal(t, r.setAccess(stored.ID, audience).UnknownMembers, "Inez")
	equal(t, r.setAccess(r.add("personal", "Not shared at all"), audience).UnknownMembers, "Inez", "ines")
}
