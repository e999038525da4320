package cli

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filippo.io/age"
	"github.com/spf13/cobra"

	"cairn/backend/bundle"
	"cairn/backend/home"
	"cairn/backend/ingest"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const exportHelp = `Write the vault, or part of it, to a bundle, to Markdown notes or to CSV.

A bundle is a zip with every record as JSON Lines, a page that a person can read, and a manifest of SHA-256 digests.
A narrowed one holds nothing of the rest. Unless you encrypt it, anyone who has the file can read it.
"-" is standard output.`

// An exportRun is one `cairn export`.
type exportRun struct {
	*app
	req                        wire.ExportRequest
	visibility                 []string
	passphrase, notEmpty       bool
	recipients, recipientFiles []string
}

type exportReport struct {
	Path      string `json:"path"`
	Bytes     int    `json:"bytes"`
	Encrypted bool   `json:"encrypted"`
	wire.Exported
}

func (a *app) export() *cobra.Command {
	r := &exportRun{app: a}
	cmd := takingPaths(command("export FILE", exportHelp, cobra.ExactArgs(1), func(args []string) error { return r.run(args[0]) },
		"export memory.zip", "export work.zip --block work --since 2026-01-01", "export handout.zip --visibility public --redact",
		"export memory.zip.age --passphrase", "export notes --format markdown", "export memories.csv"))
	flags := cmd.Flags()
	choiceFlag(cmd, (*string)(&r.req.Format), "format", "(default: by the file's name) ",
		string(bundle.Zip), string(bundle.Markdown), string(bundle.CSV))
	flags.Func("user", "only the memories scoped to this `name`, and the messages that they sent", func(name string) error {
		r.req.User = cmp.Or(name, " ") // refused as blank, rather than read as everyone
		return nil
	})
	flags.Var(startFlag{timeFlag{&r.req.Since}}, "since", "only what has held, or was said, from then on")
	flags.Var(timeFlag{&r.req.Until}, "until", "only what began to hold, or was said, by then")
	flags.StringArrayVar(&r.visibility, "visibility", nil, "only memories of these `tiers`, and no messages: private, shared, org, public")
	flags.BoolVar(&r.req.Redact, "redact", false, "take out emails, phone numbers and other personal data")
	flags.BoolVar(&r.notEmpty, "not-empty", false, "fail, and write nothing, if no memory or message matches")
	flags.BoolVar(&r.passphrase, "passphrase", false,
		"encrypt with age, to a passphrase from the prompt, standard input or "+bundleSecretVariable)
	flags.StringArrayVarP(&r.recipients, "recipient", "r", nil, "encrypt with age, to this public `key`")
	flags.StringArrayVarP(&r.recipientFiles, "recipients-file", "R", nil, "encrypt with age, to the public keys in this `file`")
	return a.blocksFlag(cmd, &r.req.Blocks, "only the Block of this `name`; repeat it for more")
}

func (r *exportRun) run(path string) error {
	secret := takeBundleSecret()
	recipients, err := r.encryptTo(secret)
	if err != nil {
		return err
	}
	report := exportReport{Path: path, Encrypted: len(recipients) > 0}
	folder, err := r.chooseForm(path, report.Encrypted)
	if err != nil {
		return err
	}
	for _, tiers := range r.visibility {
		for tier := range strings.SplitSeq(tiers, ",") {
			r.req.Visibility = append(r.req.Visibility, memory.Visibility(memory.NameKey(tier)))
		}
	}
	var data []byte
	if data, report.Exported, err = r.service.Export(r.ctx, r.req); err != nil {
		return err
	}
	if report.Memories+report.Messages == 0 {
		if r.notEmpty {
			return memory.Errorf(memory.NotFound, "Nothing was exported: no memory or message matches.").
				WithHint("Widen what you narrowed it to.")
		}
		r.note("No memory or message matches, so the export holds none.")
	}
	if data, err = bundle.Encrypt(data, recipients); err != nil {
		return err
	}
	if report.Bytes = len(data); path == "-" {
		r.printed = true
		_, err := r.out.Write(data)
		return err
	}
	if folder {
		err = bundle.Unfold(r.ctx, bytes.NewReader(data), int64(len(data)), filepath.Clean(path))
	} else {
		err = saveExport(path, data)
	}
	if err != nil {
		return cmp.Or[error](r.ctx.Err(), memory.Errorf(memory.Unavailable, "Nothing was exported: %s cannot be written: %w.", path, err).
			WithHint("Check that its folder exists, can be written to and has free space."))
	}
	return r.print(report, func() { r.describe(report) })
}

func (r *exportRun) encryptTo(secret string) (_ []age.Recipient, err error) {
	lists := r.recipients
	for _, path := range r.recipientFiles {
		list, err := readKeys(path)
		if err != nil {
			return nil, err
		}
		lists = append(lists, list)
	}
	if !r.passphrase {
		secret = ""
	} else if secret == "" {
		secret, err = r.newSecret("Passphrase")
	}
	if err != nil {
		return nil, err
	}
	return bundle.Recipients(secret, lists...)
}

// chooseForm settles the format, and whether it is a folder.
func (r *exportRun) chooseForm(path string, encrypted bool) (folder bool, err error) {
	name, named := strings.CutSuffix(strings.ToLower(path), ".age")
	if r.req.Format == "" && filepath.Ext(name) == ".csv" {
		r.req.Format = bundle.CSV
	}
	folder = r.req.Format == bundle.Markdown && path != "-" && !encrypted && filepath.Ext(name) != ".zip"
	info, statErr := os.Stat(path)
	entries, _ := os.ReadDir(path) // none, unless it is a folder
	switch {
	case strings.TrimSpace(path) == "":
		return false, memory.Errorf(memory.Invalid, "No file was named.").WithHint("Name one, as in `cairn export memory.zip`.")
	case named && !encrypted:
		return false, memory.Errorf(memory.Invalid, "That name promises encryption, but none was asked for.").
			WithHint("Add --passphrase or --recipient.")
	case path == "-" && isTerminal(os.Stdout) && (encrypted || r.req.Format != bundle.CSV):
		return false, memory.Errorf(memory.Invalid, "A terminal cannot show a zip.").WithHint("Name a file, or pipe it somewhere.")
	case path == "-":
	case folder && statErr == nil && (!info.IsDir() || len(entries) > 0):
		return false, memory.Errorf(memory.Exists, "There is something at %s already, and Cairn does not write over notes.", path).
			WithHint("Name a new or empty folder.")
	case !folder && (statErr == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])):
		return false, memory.Errorf(memory.Invalid, "%s is a folder.", path).
			WithHint("Name a file in it. For a folder of notes, use --format markdown without encryption.")
	case !folder && slices.Contains([]string{".md", ".json", ".jsonl", ".html", ".txt"}, filepath.Ext(name)):
		return false, memory.Errorf(memory.Invalid, "Cairn does not export to a %s file.", filepath.Ext(name)).
			WithHint("A .zip has JSON Lines and a page, a .csv has rows, and --format markdown makes a folder of notes.")
	case statErr == nil && info.Mode().IsRegular() && info.Size() > 0 && !named &&
		!slices.Contains([]string{".zip", ".csv"}, filepath.Ext(name)):
		return false, memory.Errorf(memory.Exists, "There is a file at %s already, and Cairn writes only over a .zip, .csv or .age.", path).
			WithHint("Choose another name.")
	}
	return folder, nil
}

// saveExport replaces a file whole, and writes through to a link, a pipe or a device.
func saveExport(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o600)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return home.WriteFile(path, data, 0o600)
}

func (r *exportRun) describe(done exportReport) {
	r.say("Exported %s and %s of %s to %s (%s%s).", count(done.Memories, "memory"),
		count(done.Messages, "message"), count(done.Blocks, "Block"),
		done.Path, size(int64(done.Bytes)), mark(done.Encrypted, ", encrypted"))
	if len(done.Redacted) > 0 {
		r.say("Redacted: %s.", counts(done.Redacted))
	}
	if done.Sealed > 0 && !done.Encrypted {
		r.note("It is not encrypted, so whoever has it can read your %s. --passphrase encrypts it.", count(done.Sealed, "sealed memory"))
	}
}

const bundleSecretVariable = "CAIRN_BUNDLE_PASSPHRASE"

// takeBundleSecret also unsets it, so that a service which this command starts does not inherit it.
func takeBundleSecret() string {
	defer os.Unsetenv(bundleSecretVariable)
	return os.Getenv(bundleSecretVariable)
}

func readKeys(path string) (string, error) {
	const maxKeysBytes = 1 << 20
	file, err := os.Open(path)
	var text string
	if err == nil {
		defer file.Close()
		text, err = ingest.ReadText(io.LimitReader(file, maxKeysBytes), maxKeysBytes)
	}
	if err != nil {
		return "", memory.Errorf(memory.Invalid, "The keys cannot be read: %w.", err).WithHint("Name a file as `age-keygen` writes it.")
	}
	return text, nil
}
