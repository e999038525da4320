package episode

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// payloadBytes bounds a quoted argument, which may be a whole program for python -c or the new lines of a file for sed.
const payloadBytes = 160

// bounded also ends at a here-document, which in a script for ssh or sh -c is a file's content.
func bounded(payload string) string {
	if before, rest, found := strings.Cut(payload, "<<"); found && strings.Contains(rest, "\n") {
		payload = before + "<<<" + elision
	}
	if len(payload) > payloadBytes {
		return Shorten(payload, payloadBytes)
	}
	return payload
}

func boundPayloads(node syntax.Node) bool {
	switch quoted := node.(type) {
	case *syntax.SglQuoted:
		quoted.Value = bounded(quoted.Value)
	case *syntax.DblQuoted:
		// Or the printer would fill in a line break for each one that has gone.
		quoted.Right = quoted.Left
		whole := printed(&syntax.Word{Parts: []syntax.WordPart{quoted}})
		whole = strings.TrimSuffix(whole[strings.IndexByte(whole, '"')+1:], `"`)
		if short := bounded(whole); short != whole {
			quoted.Parts = []syntax.WordPart{&syntax.Lit{Value: short}}
		}
	}
	return true
}

var (
	printers = strings.Fields("echo printf Write-Output")
	// writers put their input in a file.
	writers    = strings.Fields("tee Set-Content Add-Content Out-File")
	toFile     = []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}
	inlineText = []syntax.RedirOperator{syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc}
)

// dropContents takes out what a statement would put in a file, and notes the file.
func (s *script) dropContents(statement *syntax.Stmt) {
	args, words := argumentsOf(statement)
	for _, redirect := range statement.Redirs {
		if slices.Contains(inlineText, redirect.Op) {
			redirect.Op, redirect.Word, redirect.Hdoc = syntax.WordHdoc, elided(), nil
		}
		path := plainPath(redirect.Word)
		if slices.Contains(toFile, redirect.Op) && (redirect.N == nil || redirect.N.Value == "1") && !strings.HasPrefix(path, "/dev/") {
			if dropPrinted(statement); path != "" && (words[0] == "cat" || slices.Contains(printers, words[0])) {
				s.written = append(s.written, path)
			}
		}
	}
	if words[0] != "tee" && slices.Contains(writers, words[0]) {
		// PowerShell's take the path first, with or without the name of its option.
		if keep := 2 + strings.Count(words[1], "-Path") + strings.Count(words[1], "-LiteralPath"); len(args) > keep {
			call := statement.Cmd.(*syntax.CallExpr)
			call.Args = append(call.Args[:keep], elided())
		}
	}
	if pipe, ok := statement.Cmd.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe && writes(pipe.Y) {
		dropPrinted(pipe.X)
	}
}

// writes reports whether the end of a pipe leads to a file.
func writes(statement *syntax.Stmt) bool {
	_, words := argumentsOf(statement)
	return slices.Contains(writers, words[0]) || words[1] == "tee" || slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool {
		return slices.Contains(toFile, r.Op) && r.N == nil && !strings.HasPrefix(plainPath(r.Word), "/dev/")
	})
}

// dropPrinted takes out the text of each echo in a statement, and a string that stands alone, as in PowerShell.
func dropPrinted(statement *syntax.Stmt) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			if program := call.Args[0].Lit(); slices.Contains(printers, program) && len(call.Args) > 1 {
				call.Args = append(call.Args[:1], elided())
			} else if program == "" && len(call.Args) == 1 && printed(call.Args[0])[0] != '$' {
				call.Args[0] = elided()
			}
		}
		return true
	})
}

// plainPath returns "" for a path that only the shell could work out.
func plainPath(word *syntax.Word) string {
	if path := printed(word); !strings.ContainsAny(path, "$`(") {
		return strings.Trim(path, `"'`)
	}
	return ""
}
