package vault

import (
	"database/sql/driver"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"cairn/backend/memory"
)

// canonicalVersion is recorded with each log entry. A new encoding needs a new number, and the old
// one must stay to check old entries.
const canonicalVersion = 1

// A field ties one value of a record to its column and to its tag in the canonical encoding.
// A migration may rename or move the column. The tag never changes and is never reused.
type field struct {
	tag    byte
	column string
	target any
}

// Value implements driver.Valuer.
func (f field) Value() (driver.Value, error) {
	switch v := f.target.(type) {
	case *time.Time:
		return millis(*v), nil
	case *[]byte:
		if len(*v) == 0 {
			return nil, nil
		}
		return *v, nil
	}
	switch v := reflect.ValueOf(f.target).Elem(); v.Kind() {
	case reflect.String:
		return v.String(), nil
	case reflect.Int:
		return v.Int(), nil
	case reflect.Slice, reflect.Map:
		if v.Len() == 0 {
			return nil, nil
		}
		encoded, err := json.Marshal(f.target)
		return string(encoded), err
	default:
		return v.Interface(), nil
	}
}

// Scan implements sql.Scanner.
func (f field) Scan(src any) error {
	v := reflect.ValueOf(f.target).Elem()
	switch src := src.(type) {
	case nil:
		v.SetZero()
		return nil
	case int64:
		switch target := f.target.(type) {
		case *time.Time:
			// Release 0.1.0 stored times that JSON cannot carry.
			*target = memory.StoredTime(time.UnixMilli(src))
			return nil
		case *bool:
			*target = src != 0
			return nil
		case *int:
			*target = int(src)
			return nil
		}
	case float64:
		if target, ok := f.target.(*float64); ok {
			*target = src
			return nil
		}
	case []byte:
		if target, ok := f.target.(*[]byte); ok {
			*target = slices.Clone(src)
			return nil
		}
	case string:
		if v.Kind() == reflect.String {
			v.SetString(src)
			return nil
		}
		return json.Unmarshal([]byte(src), f.target)
	}
	return fmt.Errorf("column %s holds a %T", f.column, src)
}

// An exactField is read as it was written, which is what its digest in the log is of.
type exactField struct{ field }

// Scan implements sql.Scanner.
func (f exactField) Scan(src any) error {
	target, isTime := f.target.(*time.Time)
	if millis, isSet := src.(int64); isTime && isSet {
		*target = time.UnixMilli(millis).UTC()
		return nil
	}
	return f.field.Scan(src)
}

func millis(t time.Time) driver.Value {
	if t.IsZero() {
		return nil
	}
	return t.UnixMilli()
}

// appendCanonical encodes fields, which come in the order of their tags, as tag and value. It leaves out
// empty ones, so a field that a later release adds does not change the digest of older records.
func appendCanonical(out []byte, fields []field) []byte {
	for _, f := range fields {
		switch target := f.target.(type) {
		case *time.Time:
			if !target.IsZero() {
				out = binary.AppendVarint(append(out, f.tag), target.UnixMilli())
			}
		case *[]byte:
			if len(*target) > 0 {
				out = appendSized(append(out, f.tag), *target)
			}
		case *map[string]string:
			for _, key := range slices.Sorted(maps.Keys(*target)) {
				out = appendSized(appendSized(append(out, f.tag), key), (*target)[key])
			}
		default:
			out = appendPlain(out, f.tag, reflect.ValueOf(target).Elem())
		}
	}
	return out
}

func appendPlain(out []byte, tag byte, v reflect.Value) []byte {
	if v.IsZero() {
		return out
	}
	switch v.Kind() {
	case reflect.Bool:
		return append(out, tag)
	case reflect.Int:
		return binary.AppendVarint(append(out, tag), v.Int())
	case reflect.Float64:
		return binary.BigEndian.AppendUint64(append(out, tag), math.Float64bits(v.Float()))
	case reflect.String:
		return appendSized(append(out, tag), v.String())
	case reflect.Slice:
		for i := range v.Len() {
			out = appendSized(append(out, tag), v.Index(i).String())
		}
		return out
	default:
		panic("vault: no canonical encoding for " + v.Type().String())
	}
}

func appendSized[T string | []byte](out []byte, value T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(value))), value...)
}
