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

func readScript(line string) script {
	line = strings.TrimSpace(line)
	if !strings.ContainsAny(line, "<>\n") && !strings.Contains(line, "commit") && !strings.Contains(line, " create") {
		return script{line: line}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line[:min(len(line), maxScriptBytes)]), "")
	if err != nil {
		// In another shell's language, any further line may be a file's.
		first, _, more := strings.Cut(line, "\n")
		if more {
			first += " " + elision
		}
		return script{line: first}
	}
	var s script
	syntax.Walk(file, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok {
			s.takeMessages(statement)
			s.dropContents(statement)
		}
		return true
	})
	var printed strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&printed, file) // a Builder does not fail
	s.line = strings.TrimSpace(printed.String())
	return s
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
			text.WriteString(node.Value)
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

func (s *script) dropContents(statement *syntax.Stmt) {
	_, words := argumentsOf(statement)
	writes := false
	for _, redirect := range statement.Redirs {
		if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
			redirect.Op, redirect.Word, redirect.Hdoc = syntax.WordHdoc, elided(), nil
		}
		path := redirect.Word.Lit()
		if (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut) && redirect.N == nil && !strings.HasPrefix(path, "/dev/") {
			if writes = true; path != "" && slices.Contains([]string{"cat", "echo", "printf"}, words[0]) {
				s.written = append(s.written, path)
			}
		}
	}
	if pipe, ok := statement.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		if _, next := argumentsOf(pipe.Y); slices.Contains(next[:2], "tee") {
			statement, writes = pipe.X, true
		}
	}
	if args, words := argumentsOf(statement); writes && (words[0] == "echo" || words[0] == "printf") {
		statement.Cmd.(*syntax.CallExpr).Args = append(args[:1], elided())
	}
}
