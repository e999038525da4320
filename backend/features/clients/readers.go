package clients

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Readers puts each client through the access check for a memory, and counts its reads. The latest to read come first.
func (s *Service) Readers(ctx context.Context, caller wire.Caller, req wire.Target) (wire.ReaderList, error) {
	list := wire.ReaderList{Readers: []wire.Reader{}}
	s.SaveAccessesFor(caller)
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		m, err := r.FindMemory(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		reads, err := r.ReadsOf(m.ID)
		for _, client := range r.Clients {
			if theirs, refusal := r.ViewFor(wire.Caller{Client: client.Name}, r.Now()); refusal == nil && theirs.Sees(m) && m.State != memory.Forgotten {
				list.Readers = append(list.Readers, wire.Reader{Client: client.Name, Right: string(theirs.Rights[m.BlockID]), Reads: reads[client.Name].Count, LastRead: reads[client.Name].Last})
				delete(reads, client.Name)
			}
		}
		for client, past := range reads {
			list.Readers = append(list.Readers, wire.Reader{Client: client, Right: "none", Reads: past.Count, LastRead: past.Last})
		}
		return err
	})
	slices.SortFunc(list.Readers, func(a, b wire.Reader) int {
		return cmp.Or(b.LastRead.Compare(a.LastRead), cmp.Compare(a.Client, b.Client))
	})
	return list, err
}
