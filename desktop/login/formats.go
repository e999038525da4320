//go:build !windows

package login

import (
	"encoding/xml"
	"strings"
)

const agentLabel = "cairn.desktop"

// An argument of Exec is escaped once as a quoted word, and again as a value of the file.
var execWord = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

func (e Entry) execLine() string {
	words := make([]string, len(e))
	for i, word := range e {
		words[i] = `"` + execWord.Replace(word) + `"`
	}
	return "Exec=" + strings.Join(words, " ")
}

func (e Entry) desktopEntry() string {
	return "[Desktop Entry]\nType=Application\nName=Cairn\nComment=One long-term memory for your AI tools\n" + e.execLine() + "\nTerminal=false\n"
}

func (e Entry) launchAgent() string {
	var arguments strings.Builder
	for _, word := range e {
		arguments.WriteString("<string>")
		_ = xml.EscapeText(&arguments, []byte(word)) // a Builder takes everything
		arguments.WriteString("</string>")
	}
	return xml.Header + `<plist version="1.0"><dict>
<key>Label</key><string>` + agentLabel + `</string>
<key>ProgramArguments</key><array>` + arguments.String() + `</array>
<key>RunAtLoad</key><true/>
<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`
}
