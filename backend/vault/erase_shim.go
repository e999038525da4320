package vault

import "context"

type noCopies struct {
	Changed, Unchanged []string
	Unreached          []struct{ Path, Reason string }
}

func (v *Vault) noCopiesYet(context.Context, func(*Vault) (bool, error)) (noCopies, error) {
	return noCopies{}, nil
}
