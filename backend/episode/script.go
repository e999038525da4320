package episode

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScriptBytes keeps the parser from a command that is mostly data.
const maxScriptBytes = 256 << 10

// A script is a command line, less the contents of the files that it writes and the messages that it gives to git.
type script struct {
	line    string
	written []string
	// commits has the message of each git commit, which is empty if git was not given one. request is that of a pull request.
	commits []string
	request string
}

// telltales are in every short command that has something to take out.
var telltales = []string{"<", ">", "\n", "commit", " create", "tee ", "-Content", "Out-File"}

func readScript(line string) script {
	line = strings.TrimSpace(fitToCut(line, payloadBytes))
	mentions := func(word string) bool { return strings.Contains(line, word) }
	if len(line) <= payloadBytes && !slices.ContainsFunc(telltales, mentions) {
		return script{line: line}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line[:min(len(line), maxScriptBytes)]), "")
	if err != nil {
		// In another shell's language, any further line may be a file's.
		first, _, more := strings.Cut(line, "\n")
		if more {
			first += " " + elision
		}
		return script{line: Shorten(first, payloadBytes)}
	}
	var s script
	syntax.Walk(file, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok {
			s.takeMessages(statement)
			s.dropContents(statement)
		}
		return true
	})
	syntax.Walk(file, boundPayloads)
	s.line = printed(file)
	return s
}

func printed(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node) // a Builder does not fail
	return strings.TrimSpace(text.String())
}

func elided() *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: elision}}}
}

func argumentsOf(statement *syntax.Stmt) (args []*syntax.Word, literal []string) {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		args = call.Args
	}
	for _, arg := range args {
		literal = append(literal, arg.Lit())
	}
	return args, append(literal, "", "", "")
}

func (s *script) takeMessages(statement *syntax.Stmt) {
	args, words := argumentsOf(statement)
	take := func(flags ...string) string {
		var parts []string
		for i := 1; i < len(args); i++ {
			if slices.Contains(flags, words[i-1]) {
				parts, args[i] = append(parts, textOf(args[i])), elided()
			}
		}
		for _, redirect := range statement.Redirs {
			if redirect.Hdoc != nil {
				parts = append(parts, textOf(redirect.Hdoc))
			}
		}
		return strings.Join(parts, "\n")
	}
	switch {
	case words[0] == "git" && slices.Contains(words, "commit") && !slices.Contains(gitViewers, words[1]):
		s.commits = append(s.commits, take("-m", "-am", "-qm", "-sm", "--message"))
	case (words[1] == "pr" || words[1] == "mr") && words[2] == "create":
		s.request = take("-t", "--title", "-b", "--body", "--description")
	}
}

// textOf returns what a word says, with the here-documents in it, as in "$(cat <<EOF … )".
func textOf(word *syntax.Word) string {
	var text strings.Builder
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(node.Value, `\"`, `"`))
		case *syntax.SglQuoted:
			text.WriteString(node.Value)
		case *syntax.CallExpr:
			return false
		case *syntax.Redirect:
			if node.Hdoc != nil {
				syntax.Walk(node.Hdoc, visit)
			}
			return false
		}
		return true
	}
	syntax.Walk(word, visit)
	return text.String()
}
