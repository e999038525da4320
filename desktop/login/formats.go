//go:build !windows

package login

import (
	"encoding/xml"
	"strings"
)

// agentLabel is also the identifier of Cairn.app.
const agentLabel = "cairn.desktop"

// An argument of Exec is escaped once as a quoted word, and again as a value of the file.
var execWord = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

var entryValue = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

func (e Entry) execLine() string {
	words := make([]string, len(e))
	for i, word := range e {
		words[i] = `"` + execWord.Replace(word) + `"`
	}
	// GLib looks for the program before it undoes %%, and drops the entry.
	if strings.Contains(e[0], "%") {
		return "Exec=/usr/bin/env " + strings.Join(words, " ")
	}
	return "Exec=" + strings.Join(words, " ")
}

// desktopEntry has TryExec, so that a desktop passes over it once the package has been removed.
func (e Entry) desktopEntry() string {
	return "[Desktop Entry]\nType=Application\nName=Cairn\nComment=One long-term memory for your AI tools\nIcon=cairn\n" +
		"TryExec=" + entryValue.Replace(e[0]) + "\n" + e.execLine() + "\nTerminal=false\n"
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
<key>AssociatedBundleIdentifiers</key><string>` + agentLabel + `</string>
<key>ProgramArguments</key><array>` + arguments.String() + `</array>
<key>RunAtLoad</key><true/>
<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`
}
