package bundle

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"filippo.io/age"
	"filippo.io/age/armor"

	"cairn/backend/memory"
)

const (
	ageIntro = "age-encryption.org/"
	// maxWorkFactor is four times age's own, and keeps a hostile header from taking more than 1 GiB.
	maxWorkFactor = 20
)

// minPassphraseRunes is the same as for the vault's own passphrase.
const minPassphraseRunes = 8

// Recipients returns whom to encrypt to: a passphrase, or lists of age's public keys, one a line.
func Recipients(passphrase string, lists ...string) (recipients []age.Recipient, err error) {
	if passphrase != "" && len(lists) > 0 {
		return nil, memory.Errorf(memory.Invalid, "age encrypts to a passphrase or to recipients, not to both.").WithHint("Choose one.")
	}
	if passphrase != "" && utf8.RuneCountInString(passphrase) < minPassphraseRunes {
		return nil, memory.Errorf(memory.Invalid, "A passphrase needs at least %d characters.", minPassphraseRunes).
			WithHint("Four or five unrelated words make a good one.")
	}
	if passphrase != "" {
		recipient, err := age.NewScryptRecipient(passphrase)
		return []age.Recipient{recipient}, err
	}
	for _, list := range lists {
		some, err := age.ParseRecipients(tidyKeys(list))
		if err != nil {
			return nil, memory.Errorf(memory.Invalid, "That is not an age recipient.").
				WithHint("Give a public key that starts with age1, as `age-keygen` prints it.")
		}
		recipients = append(recipients, some...)
	}
	return recipients, nil
}

// tidyKeys puts up with the space that pasting leaves around a key.
func tidyKeys(list string) io.Reader {
	var tidy strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(list, string(byteOrderMark))) {
		tidy.WriteString(strings.TrimSpace(line) + "\n")
	}
	return strings.NewReader(tidy.String())
}

// Encrypt returns an export as an age file, or as it is when there are no recipients.
func Encrypt(export []byte, recipients []age.Recipient) ([]byte, error) {
	if len(recipients) == 0 {
		return export, nil
	}
	encrypted, err := age.EncryptReader(bytes.NewReader(export), recipients...)
	if err != nil {
		return nil, memory.Errorf(memory.Invalid, "The export cannot be encrypted: %w.", err).WithHint("Use recipients of one kind.")
	}
	return io.ReadAll(encrypted)
}

// Decrypt returns a file as it is or, if age has encrypted it, a view that decrypts what is read. Nothing is written to disk.
// secret is asked only then, for a passphrase or the text of an identity file.
func Decrypt(file *io.SectionReader, secret func() (string, error)) (*io.SectionReader, error) {
	intro := make([]byte, 2*len(armor.Header))
	_, _ = file.ReadAt(intro, 0) // a file that is too short is refused as a zip
	if bytes.Contains(intro, []byte(armor.Header)) && !bytes.HasPrefix(intro, []byte("PK")) {
		binary, err := ReadStream(armor.NewReader(file))
		if err != nil {
			return nil, errDamaged("its armour cannot be read")
		}
		file = io.NewSectionReader(binary, 0, binary.Size())
	} else if !bytes.HasPrefix(intro, []byte(ageIntro)) {
		return file, nil
	}
	given, err := secret()
	if err != nil {
		return nil, err
	}
	plain, size, err := age.DecryptReaderAt(file, file.Size(), identities(given)...)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong || given == "" {
		return nil, memory.Errorf(memory.Denied, "The bundle is encrypted, and that passphrase or identity does not open it.").
			WithHint("Give its passphrase, or the key that it was encrypted to (--identity).")
	}
	if err != nil {
		return nil, errDamaged("it cannot be decrypted")
	}
	return io.NewSectionReader(plain, 0, size), nil
}

func identities(secret string) []age.Identity {
	if keys, err := age.ParseIdentities(tidyKeys(secret)); err == nil {
		return keys
	}
	passphrase, err := age.NewScryptIdentity(secret)
	if err != nil {
		return nil
	}
	passphrase.SetMaxWorkFactor(maxWorkFactor)
	return []age.Identity{passphrase}
}
