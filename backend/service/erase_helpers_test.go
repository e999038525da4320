package service

import "cairn/backend/vault"

func (r *rig) erase(kind vault.ErasureKind, target string) ErasureDone {
	r.t.Helper()
	return must(r.Erase(r.ctx, Owner(), EraseRequest{Kind: kind, Target: target}))(r.t)
}
