package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"cairn/backend/memory"
)

const (
	// MaxMessageBytes bounds one message, on any transport.
	MaxMessageBytes = 16 << 20
	// drainWait is how long calls that are under way when the input ends may take to finish.
	drainWait = 10 * time.Second
)

// A pipe stands between the client's streams and the MCP library. It bounds a message's size, and holds
// back the end of the input until each request has its answer, since the library would cancel them.
type pipe struct {
	in   *bufio.Reader
	line []byte

	writing sync.Mutex
	out     io.Writer

	unanswered atomic.Int64
}

func newPipe(in io.Reader, out io.Writer) *pipe {
	return &pipe{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

func (p *pipe) Read(into []byte) (int, error) {
	for len(p.line) == 0 {
		line, err := p.readLine()
		// PowerShell puts a byte order mark before what it pipes.
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			if isRequest, hasID := classify(line); isRequest && hasID {
				p.unanswered.Add(1)
			}
			p.line = append(append(p.line, line...), '\n')
		} else if err != nil {
			p.drain()
			return 0, err
		}
	}
	n := copy(into, p.line)
	p.line = p.line[n:]
	return n, nil
}

// readLine answers a line that is past a limit itself, and returns it as empty.
func (p *pipe) readLine() ([]byte, error) {
	var line []byte
	for {
		part, err := p.in.ReadSlice('\n')
		if len(line) <= MaxMessageBytes {
			line = append(line, part...)
		} else {
			// Some clients put the id last, so the end is kept too.
			line = append(line[:MaxMessageBytes], append(bytes.Clone(line[len(line)-min(len(line)-MaxMessageBytes, 256):]), part...)...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(line) > MaxMessageBytes {
			p.refuse(idOfCut(line), fmt.Sprintf("One message can take %d MiB.", MaxMessageBytes>>20))
			return nil, err
		}
		if memory.CheckValues(line) != nil {
			p.refuse(gjson.GetBytes(line, "id"), memory.ErrTooManyValues.Message)
			return nil, err
		}
		return line, err
	}
}

func idOfCut(line []byte) gjson.Result {
	id := gjson.GetBytes(line[:MaxMessageBytes], "id")
	if at := bytes.LastIndex(line[MaxMessageBytes-256:], []byte(`"id"`)); !id.Exists() && at >= 0 {
		id = gjson.GetBytes(append([]byte("{"), line[MaxMessageBytes-256+at:]...), "id")
	}
	return id
}

func (p *pipe) refuse(id gjson.Result, limit string) {
	if id.Type != gjson.Number && id.Type != gjson.String || len(id.Raw) > memory.MaxLabelBytes || !gjson.Valid(id.Raw) {
		id.Raw = "null"
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	_, _ = fmt.Fprintf(p.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32600,"message":"%s Send it in parts."}}`+"\n", id.Raw, limit)
}

func (p *pipe) drain() {
	for deadline := time.Now().Add(drainWait); p.unanswered.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(2 * time.Millisecond)
	}
}

// Write is given one whole message at a time.
func (p *pipe) Write(message []byte) (int, error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	n, err := p.out.Write(message)
	if isRequest, hasID := classify(message); !isRequest && hasID {
		p.unanswered.Add(-1)
	}
	return n, err
}

func classify(message []byte) (isRequest, hasID bool) {
	fields := gjson.GetManyBytes(message, "method", "id")
	return fields[0].Exists(), fields[1].Type != gjson.Null
}
