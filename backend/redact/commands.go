package redact

import (
	"slices"
	"strings"
)

// A passwordFlag is a short option that takes a password in one command and
// means something else in the next.
type passwordFlag struct {
	command  string
	flags    []string
	attached bool // -pSECRET; with a space, the word is another argument
	withUser bool // user:SECRET
}

var passwordFlags = []passwordFlag{
	{command: "mysql", flags: []string{"-p"}, attached: true},
	{command: "mariadb", flags: []string{"-p"}, attached: true},
	{command: "curl ", flags: []string{"-u", "-U", "--user", "--proxy-user"}, withUser: true},
	{command: "sshpass ", flags: []string{"-p"}},
	{command: "docker login", flags: []string{"-p"}},
	{command: "podman login", flags: []string{"-p"}},
	{command: "registry login", flags: []string{"-p"}},
	{command: "az login", flags: []string{"-p"}},
	{command: "mongosh", flags: []string{"-p"}},
	{command: "mongodump", flags: []string{"-p"}},
	{command: "mongorestore", flags: []string{"-p"}},
	{command: "redis-cli", flags: []string{"-a"}},
	{command: "sqlcmd", flags: []string{"-P"}},
	{command: "gh secret set", flags: []string{"-b", "--body"}},
}

func (s *scan) findPasswordFlag(command string, start int) {
	f := passwordFlags[slices.IndexFunc(passwordFlags, func(f passwordFlag) bool { return f.command == command })]
	line := commandLine(s.text, start)
	// No real command has more, and a line of nothing but commands would be read again for each.
	const maxValues = 4
	for i, values := 1, 0; i < len(line) && values < maxValues; i++ {
		if line[i] != '-' || line[i-1] != ' ' {
			continue
		}
		for _, flag := range f.flags {
			if length := f.match(flag, line[i:]); length > 0 {
				s.readFlagValue(f, start+i+length)
				values++
			}
		}
		// What follows is the command that it runs, with options of its own.
		if command == "sshpass " {
			return
		}
	}
}

// match returns the length of the flag if text starts with it, or 0.
func (f passwordFlag) match(flag, text string) int {
	end := flagChars.skip(text, 0, maxName)
	switch long := len(flag) > 2; {
	case text[:end] == flag, !long && strings.HasPrefix(text, flag):
		return len(flag)
	case !long && f.withUser && letters.all(text[1:end]) && text[end-1] == flag[1]: // curl -sSu
		return end
	}
	return 0
}

var flagChars = newCharset(alnumBytes + "-")

// commandLine returns the command at start, with its continuation lines.
func commandLine(text string, start int) string {
	line := after(text, start, 640)
	var quote byte
	for i := range len(line) {
		switch b, last := line[i], at(line, i-1); {
		case b == '\n' && last != '\\':
			return line[:i]
		case b == quote:
			quote = 0
		case quote != 0:
		case oneOf(b, `"'`) && last == ' ':
			quote = b
		case oneOf(b, "|&") && last == ' ', b == ';' && at(line, i+1) == ' ':
			return line[:i]
		}
	}
	return line
}

func (s *scan) readFlagValue(f passwordFlag, i int) {
	if oneOf(at(s.text, i), " =") {
		if f.attached {
			return
		}
		i++
	}
	v := readValue(s.text, i)
	if f.withUser {
		user, password, _ := strings.Cut(v.text, ":")
		if password == "" { // a key in place of the user
			s.addValue(keyName, literal{user, v.start, v.start + len(user), setting})
			return
		}
		v.text, v.start = password, v.start+len(user)+1
	}
	// docker run mysql -p3306:3306
	if f.attached && isVersion(v.text) || at(v.text, 0) == '-' {
		return
	}
	s.addArgument(passwordName, v)
}

// addArgument is addValue for an option or a variable of a command. There a
// value cannot be code or a label, so less is asked of it.
func (s *scan) addArgument(class nameClass, v literal) int {
	v.form = max(v.form, setting)
	phrase := class == passwordName && strings.Contains(v.text, " ") && !isSentence(v.text) && !isPlaceholder(v.text)
	short := class == tokenName && isMixed(v.text) && runChars.all(v.text) && secretName.accepts(v)
	if phrase || short {
		s.add(v.start, v.end, class.kind(), byContext)
		return v.end
	}
	return s.addValue(class, v)
}

var (
	beforeMention = newWordSet("and if its no omit or pass the use using when with without")
	afterMention  = newWordSet("argument flag instead option parameter switch that when which will")
)

// findOptionValue reads the word at i, after an option such as --password.
func (s *scan) findOptionValue(n name, i int) int {
	text, v := s.text, readValue(s.text, i)
	if strings.HasPrefix(text[n.start:], "--no-") || before(text, n.start, 4) == " -- " {
		return 0
	}
	previous, _ := wordBefore(text, n.start)
	last := endsLine(text, v.end) || slices.Contains([]string{" -", " &", " |"}, after(text, v.end, 2))
	mentioned := at(text, n.start-1) != ' ' || beforeMention.has(previous) || afterMention.has(v.text) || sentenceWords.has(v.text)
	if v.form == bare && (isPredicate(v.text) || mentioned && !last) {
		return s.addValue(n.class, v)
	}
	return s.addArgument(n.class, v)
}

// findSecretArgument looks at the literals that are passed, from i on, to a
// function that takes a secret. Those inside an object are its data.
func (s *scan) findSecretArgument(i int) {
	depth := 0
	for end := i + len(commandLine(s.text, i)); i < end && depth >= 0; i++ {
		switch s.text[i] {
		case '{', '(':
			depth++
		case '}', ')':
			depth--
		case '"', '\'':
			v := readValue(s.text, i)
			if depth == 0 && v.form == quoted {
				s.addValue(secretName, v)
			}
			i = max(i, v.end)
		}
	}
}
