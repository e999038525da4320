package redact

import "strings"

// A passwordFlag is a short option that takes a password in one command and
// means something else in the next.
type passwordFlag struct {
	command  string
	flags    []string
	attached bool // -pSECRET; with a space, the word is another argument
	withUser bool // user:SECRET
}

var passwordFlags = []passwordFlag{
	{command: "mysql", flags: []string{" -p"}, attached: true},
	{command: "mariadb", flags: []string{" -p"}, attached: true},
	{command: "curl ", flags: []string{" -u", " --user"}, withUser: true},
	{command: "sshpass", flags: []string{" -p"}},
	{command: "docker login", flags: []string{" -p"}},
	{command: "az login", flags: []string{" -p"}},
	{command: "mongosh", flags: []string{" -p"}},
	{command: "redis-cli", flags: []string{" -a"}},
	{command: "sqlcmd", flags: []string{" -P"}},
}

func (s *scan) findPasswordFlag(command string, start int) {
	line := commandLine(s.text, start)
	for _, f := range passwordFlags {
		if f.command != command {
			continue
		}
		for _, flag := range f.flags {
			if i := strings.Index(line, flag); i >= 0 {
				s.readFlagValue(f, start+i+len(flag))
			}
		}
	}
}

// commandLine returns the command at start, with its continuation lines.
func commandLine(text string, start int) string {
	line := after(text, start, 320)
	for i := range len(line) {
		if line[i] == '\n' && at(line, i-1) != '\\' || oneOf(line[i], "|&") && at(line, i-1) == ' ' {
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
		v.text, v.start = password, v.start+len(user)+1
	}
	// docker run mysql -p3306:3306
	if f.attached && isVersion(v.text) || at(v.text, 0) == '-' {
		return
	}
	v.form = max(v.form, setting)
	s.addValue(passwordName, v)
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
