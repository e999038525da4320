package formats

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Kind is what a file's name suggests. Content decides the format; the name only says whether a
// file is opened at all, and whether plain text counts as notes.
type Kind int

// The kinds.
const (
	Unknown Kind = iota
	Notes
	Table
	JSON
	Container
	Code
	Media
	// Private files hold credentials or account details, and are never opened.
	Private
)

// KindOf classifies a file by its name, passing over a compression suffix.
func KindOf(name string) Kind {
	base := strings.ToLower(path.Base(filepath.ToSlash(name)))
	inner := strings.TrimSuffix(strings.TrimSuffix(base, ".gz"), ".zst")
	extension := path.Ext(inner)
	switch {
	case listed(privateNames, inner) || listed(".pem .key .p12 .pfx .kdbx .env", extension) || strings.HasPrefix(inner, "client_secret"):
		return Private
	case listed(codeNames, inner) || listed(codeExtensions, extension) || strings.HasPrefix(inner, "requirements") && extension == ".txt":
		return Code
	case listed(mediaExtensions, extension) || strings.HasSuffix(base, "-wal") ||
		strings.HasSuffix(base, "-shm") || strings.HasSuffix(base, "-journal"):
		return Media
	case listed(".md .markdown .mdc .mdx .txt .text", extension):
		return Notes
	case listed(".csv .tsv", extension):
		return Table
	case listed(".json .jsonl .ndjson", extension):
		return JSON
	case inner != base || listed(".zip .vscdb", extension):
		return Container
	}
	return Unknown
}

func listed(list, word string) bool {
	return word != "" && slices.Contains(strings.Split(list, " "), word)
}

const (
	privateNames = "auth.json credentials credentials.json .credentials.json oauth_creds.json google_accounts.json " +
		"mcp-oauth-tokens.json secrets.json token.json tokens.json providers.json globalstate.json cli-config.json " +
		"settings.json settings.local.json .claude.json mcp.json .mcp.json mcp_config.json cline_mcp_settings.json " +
		"claude_desktop_config.json user.json users.json user_settings.json login_history.json id_rsa id_ed25519 id_ecdsa " +
		"secrets.txt credentials.txt passwords.txt passwords.csv credentials.csv token.txt"
	codeNames = "cmakelists.txt robots.txt license.txt license.md constraints.txt makefile dockerfile " +
		"package.json package-lock.json tsconfig.json composer.json"
	codeExtensions = ".go .mod .sum .py .pyi .ipynb .js .mjs .cjs .jsx .ts .tsx .vue .svelte .rs .c .h .cc .cpp .hpp .cs .java .kt " +
		".swift .m .rb .php .pl .lua .r .scala .dart .ex .hs .zig .sh .bash .zsh .fish .ps1 .bat .sql .css .scss .html .htm " +
		".xml .yaml .yml .toml .ini .cfg .conf .lock .map .proto .tf .gradle"
	mediaExtensions = ".png .jpg .jpeg .gif .webp .heic .svg .ico .bmp .tiff .pdf .mp3 .wav .m4a .ogg .mp4 .mov .webm .dat " +
		".doc .docx .xls .xlsx .ppt .pptx .odt .ods .rtf .epub .jar .whl .apk .vsix .npz .npy .tar .tgz .7z .rar .iso .dmg " +
		".exe .dll .so .dylib .a .o .class .pyc .wasm .gguf .ttf .otf .woff .woff2"
)
