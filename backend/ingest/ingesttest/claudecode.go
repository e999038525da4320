package ingesttest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

// WriteClaudeCode fills dir like Claude Code's projects folder, with a little over the given number
// of bytes. As in real ones, about nine tenths is tool traffic and bookkeeping.
func WriteClaudeCode(dir string, bytes int64, seed uint64) error {
	s := session{author: newAuthor(seed)}
	for bytes > 0 {
		project := fmt.Sprintf("project%d", s.IntN(12))
		s.write("/home/ada/code/"+project, int(min(bytes, int64(s.around(1<<20)))))
		folder := filepath.Join(dir, "-home-ada-code-"+project)
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, s.id+".jsonl"), s.lines.Bytes(), 0o600); err != nil {
			return err
		}
		bytes -= int64(s.lines.Len())
	}
	return nil
}

type session struct {
	*author
	id, folder, parent string
	lines              bytes.Buffer
}

func (s *session) write(folder string, size int) {
	s.id, s.folder, s.parent = s.uuid(), folder, "null"
	s.lines.Reset()
	for s.lines.Len() < size {
		fmt.Fprintf(&s.lines, `{"type":"file-history-snapshot","messageId":%q,"snapshot":{"trackedFileBackups":{}},"isSnapshotUpdate":false}`+
			"\n", s.uuid())
		s.record("user", `{"role":"user","content":`+quote(s.prose(s.around(35)))+`}`, "")
		for range s.IntN(6) {
			s.useTool()
		}
		s.reply(s.uuid(), `{"type":"text","text":`+quote(s.prose(s.around(170)))+`}`)
	}
	fmt.Fprintf(&s.lines, `{"type":"ai-title","sessionId":%q,"aiTitle":%s}`+"\n", s.id, quote(s.prose(4)))
}

func (s *session) useTool() {
	message, call := s.uuid(), "toolu_"+s.uuid()
	if s.IntN(3) == 0 {
		s.reply(message, fmt.Sprintf(`{"type":"thinking","thinking":%s,"signature":%q}`, quote(s.prose(s.around(60))), s.noise(400)))
	}
	if s.IntN(2) == 0 {
		s.reply(message, `{"type":"text","text":`+quote(s.prose(s.around(20)))+`}`)
	}
	s.reply(message, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Read","input":{"file_path":%s}}`,
		call, quote(s.folder+"/"+s.word()+".go")))
	output := quote(s.code(s.around(30)))
	if s.IntN(300) == 0 {
		output = fmt.Sprintf(`[{"type":"image","source":{"type":"base64","media_type":"image/png","data":%q}}]`, s.noise(s.around(60_000)))
	}
	s.record("user", fmt.Sprintf(`{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":%s}]}`, call, output),
		`,"toolUseResult":{"type":"text","file":{"content":`+output+`}}`)
}

func (s *session) reply(id, block string) {
	s.record("assistant", fmt.Sprintf(`{"id":"msg_%s","type":"message","role":"assistant","model":"claude-test","content":[%s],`+
		`"stop_reason":null,"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,"service_tier":"standard"}}`,
		id, block, s.IntN(50), s.IntN(90_000), s.IntN(900)), `,"requestId":"req_`+id+`"`)
}

func (s *session) record(kind, message, extra string) {
	id := s.uuid()
	fmt.Fprintf(&s.lines, `{"parentUuid":%s,"isSidechain":false,"userType":"external","cwd":%q,"sessionId":%q,"version":"2.1.0",`+
		`"gitBranch":"main","type":%q,"message":%s,"uuid":%q,"timestamp":%q%s}`+"\n",
		s.parent, s.folder, s.id, kind, message, id, s.tick().Format("2006-01-02T15:04:05.000Z"), extra)
	s.parent = quote(id)
}
