package redact_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cairn/backend/redact"
)

// hostileUnits, repeated, make each rule do the most work for the least text.
var hostileUnits = []string{
	"key=", "password=", "password is ", "token: “", "密码", "1", "1 ", "1.", "4111 ", "a@", "2001:", "1 Aa ", "sk-", "eyJ-",
	"://a:", "authorization:", "cookie:a=", "mysql -p", "curl ", "jwt.sign('", "login:", "<key>",
	"setkey(", "login(", "sig=", "<private>", "`<private>`", "<private ",
	"-----BEGIN PRIVATE KEY-----", "‹s64›-----END PRIVATE KEY-----", "‹s4096›", "twitter=‹n70› ", "[redacted:",
	"|password", "user,password\n", "password is ab ", "K7QZ-", "seed phrase: abc ", "backup codes:", "password=‹a12› ",
}

func repeatTo(unit string, size int) string { return strings.Repeat(unit, size/len(unit)+1) }

func benchmarkTexts(b *testing.B, texts []string) {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	for _, opts := range []redact.Options{{}, everything} {
		b.Run(fmt.Sprintf("personal=%v", opts.Personal), func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, text := range texts {
					redact.Text(text, opts)
				}
			}
		})
	}
}

// Go's HTTP package is code and prose, and talks of keys and tokens throughout.
func BenchmarkSource(b *testing.B) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", "net", "http", "*.go"))
	var paragraphs []string
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		paragraphs = append(paragraphs, strings.Split(string(data), "\n\n")...)
	}
	benchmarkTexts(b, paragraphs)
}

func BenchmarkLabelledCases(b *testing.B) {
	var texts []string
	for _, c := range loadCases(b, 1, allSets...) {
		texts = append(texts, c.text)
	}
	benchmarkTexts(b, texts)
}

// Time is linear if both sizes show the same speed.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range hostileUnits {
		for _, size := range []int{256 << 10, 4 << 20} {
			text := repeatTo(expand(unit, seeded(1)), size)
			b.Run(fmt.Sprintf("%s/%dKB", unit, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					redact.DropElements(text)
					redact.Text(text, everything)
				}
			})
		}
	}
}
