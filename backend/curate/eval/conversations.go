package eval

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

// turnGap is the time from one turn to the next.
const turnGap = time.Minute

type conversation struct {
	name, domain, language string
	start                  time.Time
	passage                curate.Passage
	// facts should be found. Marginal statements are true, but count neither as found nor as junk.
	facts, marginal []claim
	// evidence says for each turn whether a claim rests on it. With junk, a list of plausible wrong memories, it
	// lets the tests prove that the keys are tight.
	evidence []bool
	junk     []string
}

func parseConversations(text string) ([]conversation, error) {
	var all []conversation
	for i, line := range strings.Split(text, "\n") {
		var err error
		switch heading, isHeading := strings.CutPrefix(line, "== "); {
		case line == "":
		case isHeading:
			all = append(all, conversation{})
			err = all[len(all)-1].readHeading(heading)
		case len(all) == 0:
			err = errors.New("text before the first heading")
		default:
			err = all[len(all)-1].readLine(line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return all, nil
}

func (c *conversation) readHeading(heading string) error {
	f, err := fields(heading, 5)
	if err != nil {
		return err
	}
	c.name, c.domain, c.language, c.passage.Project = f[0], f[1], f[2], f[4]
	c.start, err = time.Parse("2006-01-02 15:04", f[3])
	return err
}

func (c *conversation) readLine(line string) error {
	turns := c.passage.Turns
	if more, ok := strings.CutPrefix(line, "  "); ok && len(turns) > 0 {
		turns[len(turns)-1].Text += "\n" + more
		return nil
	}
	tag, text, _ := strings.Cut(line, ": ")
	switch tag {
	case "user", "user+", "assistant", "assistant+":
		role, evidence := strings.CutSuffix(tag, "+")
		at := c.start.Add(time.Duration(len(turns)) * turnGap)
		c.passage.Turns = append(c.passage.Turns, curate.Turn{Role: memory.Role(role), Time: at, Text: text})
		c.evidence = append(c.evidence, evidence)
	case "fact":
		fact, err := parseClaim(text)
		c.facts = append(c.facts, fact)
		return err
	case "marginal":
		statement, err := parseClaim(text)
		c.marginal = append(c.marginal, statement)
		return err
	case "junk":
		c.junk = append(c.junk, text)
	default:
		return fmt.Errorf("unknown tag %q", tag)
	}
	return nil
}
