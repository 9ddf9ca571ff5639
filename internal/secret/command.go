package secret

import (
	"strings"

	"github.com/wring/wring/internal/form"
)

// A passwordFlag is how a program takes a password with a flag whose name does not say so.
type passwordFlag struct {
	letter   byte
	attached bool // only -pVALUE, as -p alone prompts
	withUser bool // user:password, also after --user and --proxy-user
	once     bool // the rest of the line is another program's
}

// flagOf returns the flag of the program that word names. The word before it tells docker login from login.
func flagOf(before, word string) (flag passwordFlag, ok bool) {
	if before == "--name" {
		return flag, false
	}
	switch program := strings.TrimSuffix(word[strings.LastIndexAny(word, `/\`)+1:], ".exe"); program {
	case "curl":
		return passwordFlag{letter: 'u', withUser: true}, true
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "mariadb-admin":
		return passwordFlag{letter: 'p', attached: true}, before != "find"
	case "sshpass":
		return passwordFlag{letter: 'p', once: true}, true
	case "mongo", "mongosh", "mongodump", "mongorestore":
		return passwordFlag{letter: 'p'}, true
	case "redis-cli", "valkey-cli":
		return passwordFlag{letter: 'a'}, true
	case "sqlcmd":
		return passwordFlag{letter: 'P'}, true
	case "login":
		return passwordFlag{letter: 'p'}, before == "docker" || before == "podman" || before == "registry" || before == "az" || before == "oc"
	}
	return flag, false
}

// mayTakePassword reports whether line holds part of the name of a program that flagOf knows.
func mayTakePassword(line string) bool {
	return form.Contains(line, "url", "ql", "mariadb", "hpass", "mongo", "-cli", "login")
}

// lineEnd returns the end of the line at the offset, with the lines that continue it.
func lineEnd(text string, at int) int {
	for ; ; at++ {
		i := strings.IndexByte(text[at:], '\n')
		if i < 0 {
			return len(text)
		}
		if at += i; !continued(text, at) {
			return at
		}
	}
}

// command examines the line that has a flag at the offset, with the lines that continue it.
func (s *scanner) command(flagAt int) {
	if flagAt < s.commandsFrom {
		return
	}
	at := flagAt
	for at > s.commandsFrom && (s.text[at-1] != '\n' || continued(s.text, at-1)) {
		at--
	}
	if end := lineEnd(s.text, flagAt); !mayTakePassword(s.text[at:end]) {
		s.commandsFrom = end
		return
	}
	var flag passwordFlag
	var before string
	for at < len(s.text) && (s.text[at] != '\n' || continued(s.text, at)) {
		end := until(s.text, at, " \"'`()[]|;&=")
		word := s.text[at:end]
		if _, next, broken := strings.Cut(word, `\n`); broken { // a written line break
			flag, word = passwordFlag{}, next
		}
		switch {
		case word == "":
			if c := s.text[at]; c == '|' || c == ';' || c == '`' || c == '&' && byteAt(s.text, at+1) == '&' {
				flag = passwordFlag{}
			}
			end++
		case word[0] != '-':
			if found, ok := flagOf(before, word); ok {
				flag = found
			}
		case flag.letter != 0:
			if from, ok := flag.valueAt(s.text, end-len(word), end); ok {
				if end = max(end, s.argument(from, flag.withUser)); flag.once {
					flag = passwordFlag{}
				}
			}
		}
		if at = end; word != "" {
			before = word
		}
	}
	s.commandsFrom = min(at, len(s.text))
}

// continued reports whether a backslash stands before the line end at the offset.
func continued(text string, at int) bool {
	return byteAt(text, at-1) == '\\' || byteAt(text, at-1) == '\r' && byteAt(text, at-2) == '\\'
}

// valueAt returns where the password starts, if text[start:end] is the flag.
func (f passwordFlag) valueAt(text string, start, end int) (at int, ok bool) {
	at = start + 1
	if word := text[start:end]; f.withUser && (word == "--user" || word == "--proxy-user") {
		return end + 1, byteAt(text, end) == ' ' || byteAt(text, end) == '='
	}
	if f.withUser { // after curl's usual switches, as in -fsSu
		at = span(text, at, func(c byte) bool { return strings.IndexByte("fsSLkvi", c) >= 0 })
	}
	if byteAt(text, at) != f.letter {
		return 0, false
	}
	if f.attached {
		return at + 1, true
	}
	return span(text, at+1, isBlank), true
}

// argument masks the password in the word at the offset, and returns where the word ends.
func (s *scanner) argument(at int, withUser bool) int {
	start, end, quoted := s.quoted(at)
	if !quoted {
		end = until(s.text, start, " \"'`\\;|)")
	}
	value := s.text[start:end]
	if withUser {
		_, value, _ = strings.Cut(value, ":")
	}
	isLabel := !has(value, isDigit) && namesSecret(value)
	if len(value) >= 3 && value[0] != '-' && !isPlaceholder(value) && !isLabel && !isPortMap(value) {
		s.aside = append(s.aside, [2]int{end - len(value), end})
	}
	return end
}

// isPortMap reports the value of docker's -p, as in 3306:3306.
func isPortMap(value string) bool {
	return strings.Contains(value, ":") && !has(value, isLetter)
}
