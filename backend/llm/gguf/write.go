package gguf

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
)

// A Field is one item of metadata: a string, uint32, float32, bool, []string or []int32.
type Field struct {
	Key   string
	Value any
}

var le = binary.LittleEndian

// Write writes a model. It calls data once for each tensor, in order, to stream that tensor's bytes to w.
func Write(w io.Writer, fields []Field, tensors []Tensor, data func(index int) error) error {
	header, err := encodeHeader(fields, tensors)
	if err != nil {
		return err
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	for i, tensor := range tensors {
		if err := data(i); err != nil {
			return err
		}
		if _, err := w.Write(make([]byte, padding(tensor.Bytes()))); err != nil {
			return err
		}
	}
	return nil
}

func encodeHeader(fields []Field, tensors []Tensor) ([]byte, error) {
	b := le.AppendUint32(le.AppendUint32(nil, magic), version)
	b = le.AppendUint64(le.AppendUint64(b, uint64(len(tensors))), uint64(len(fields)))
	for _, field := range fields {
		var err error
		if b, err = appendValue(appendString(b, field.Key), field.Value); err != nil {
			return nil, fmt.Errorf("%s: %w", field.Key, err)
		}
	}
	var offset int64
	for _, tensor := range tensors {
		b = le.AppendUint32(appendString(b, tensor.Name), uint32(len(tensor.Shape)))
		for _, extent := range tensor.Shape {
			b = le.AppendUint64(b, extent)
		}
		b = le.AppendUint64(le.AppendUint32(b, uint32(tensor.Type)), uint64(offset))
		offset += tensor.Bytes() + padding(tensor.Bytes())
	}
	return append(b, make([]byte, padding(int64(len(b))))...), nil
}

func appendValue(b []byte, value any) ([]byte, error) {
	switch v := value.(type) {
	case string:
		return appendString(le.AppendUint32(b, typeString), v), nil
	case uint32:
		return le.AppendUint32(le.AppendUint32(b, typeUint32), v), nil
	case float32:
		return le.AppendUint32(le.AppendUint32(b, typeFloat32), math.Float32bits(v)), nil
	case bool:
		return binary.Append(le.AppendUint32(b, typeBool), le, v)
	case []int32:
		return binary.Append(appendArrayStart(b, typeInt32, len(v)), le, v)
	case []string:
		b = appendArrayStart(b, typeString, len(v))
		for _, s := range v {
			b = appendString(b, s)
		}
		return b, nil
	}
	return nil, fmt.Errorf("cannot store a %T", value)
}

func appendArrayStart(b []byte, element uint32, count int) []byte {
	return le.AppendUint64(le.AppendUint32(le.AppendUint32(b, typeArray), element), uint64(count))
}

func appendString(b []byte, s string) []byte {
	return append(le.AppendUint64(b, uint64(len(s))), s...)
}
