package keyring

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// The limits of a passphrase.
const (
	minPassphraseRunes = 8
	maxPassphraseBytes = 1024
)

// The most work that a keyring may ask for: it may have come with somebody's snapshot.
const (
	maxStretchKiB    = 1 << 20
	maxStretchPasses = 16
	maxStretchLanes  = 16
	stretchSaltSize  = 16
)

// stretching holds the parameters of Argon2id.
type stretching struct {
	Salt      []byte `json:"salt"`
	MemoryKiB uint32 `json:"memory_kib"`
	Passes    uint32 `json:"passes"`
	Lanes     uint8  `json:"lanes"`
}

// newStretching follows RFC 9106's second recommendation, the one for limited memory.
var newStretching = func() *stretching {
	return &stretching{Salt: randomBytes(stretchSaltSize), MemoryKiB: 64 << 10, Passes: 3, Lanes: 4}
}

func (s *stretching) sane() bool {
	return s != nil && len(s.Salt) >= stretchSaltSize && s.MemoryKiB <= maxStretchKiB &&
		s.Passes >= 1 && s.Passes <= maxStretchPasses && s.Lanes >= 1 && s.Lanes <= maxStretchLanes
}

func (s *stretching) derive(passphrase string) []byte {
	typed := []byte(normalPassphrase(passphrase))
	defer clear(typed)
	return argon2.IDKey(typed, s.Salt, s.Passes, s.MemoryKiB, s.Lanes, KeySize)
}

// normalPassphrase makes the same words the same bytes, whatever keyboard, system or editor they came from.
func normalPassphrase(typed string) string {
	return strings.TrimSpace(norm.NFKC.String(strings.TrimPrefix(typed, "\uFEFF")))
}

// CheckNewPassphrase refuses a passphrase that is too short, or that could not be typed again.
func CheckNewPassphrase(typed string) error {
	normal := normalPassphrase(typed)
	switch {
	case len(typed) > maxPassphraseBytes:
		return memory.Errorf(memory.TooLarge, "A passphrase can take %d bytes.", maxPassphraseBytes).WithHint("Choose a shorter one.")
	case strings.ContainsFunc(normal, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) }):
		return memory.Errorf(memory.Invalid, "The passphrase has characters that could not be typed again.").
			WithHint("Keep to one line of printable text.")
	case utf8.RuneCountInString(normal) < minPassphraseRunes:
		return memory.Errorf(memory.Invalid, "A passphrase needs at least %d characters.", minPassphraseRunes).
			WithHint("Four or five unrelated words make a good one.")
	}
	return nil
}

func (r keyring) openByPassphrase(typed string) ([]byte, error) {
	s, found := r.find(schema.PassphraseSlot)
	if !found {
		return nil, memory.Errorf(memory.Invalid, "The vault has no passphrase.").WithHint("Try again without one.")
	}
	if !s.Argon2.sane() {
		return nil, errKeyring(errors.New("its passphrase asks for an amount of work that Cairn never sets"))
	}
	if len(typed) <= maxPassphraseBytes {
		secret := s.Argon2.derive(typed)
		defer clear(secret)
		if data, err := r.unwrap(s, secret); err == nil {
			return data, nil
		}
	}
	return nil, memory.Errorf(memory.Denied, "That passphrase %w.", ErrWrongSecret).
		WithHint("Try again, or if you have forgotten it, reset it with the recovery key.")
}

// withPassphrase returns a copy that opens by this passphrase, and no longer without one.
func (r keyring) withPassphrase(passphrase string, dataKey []byte) keyring {
	if local, found := r.find(localKinds...); found {
		r.Retired = append([]slot{{Kind: local.Kind, Account: local.Account}}, r.Retired...)
	}
	s := slot{Kind: schema.PassphraseSlot, Argon2: newStretching()}
	secret := s.Argon2.derive(passphrase)
	defer clear(secret)
	return r.without(schema.KeychainSlot, schema.KeyFileSlot, schema.PassphraseSlot).with(s, secret, dataKey)
}

// ChangePassphrase replaces the passphrase of a vault that has one. The first is set by Rotate.
func (k *Keys) ChangePassphrase(passphrase string) error {
	if err := CheckNewPassphrase(passphrase); err != nil {
		return err
	}
	return k.commit(k.ring().withPassphrase(passphrase, k.Data))
}

// RemovePassphrase puts the key in the keychain again, or in a key file if none answers.
func (k *Keys) RemovePassphrase() error {
	return k.commitWithLocalSlot(k.ring().without(schema.PassphraseSlot))
}
