package studyfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/tagbench/tagbench/internal/textfile"
)

// keyError is an error in the value at a dotted key, such as "tagger.2.options.epochs".
type keyError struct {
	error
	key string
}

func (e keyError) Unwrap() error { return e.error }

// WrapError attaches key to err without changing its message. If err already
// has a key, key is prepended to it.
func WrapError(key string, err error) error {
	if inner, ok := errors.AsType[keyError](err); ok {
		return keyError{inner.error, key + "." + inner.key}
	}
	return keyError{err, key}
}

// Errorf formats an error and attaches key to it.
func Errorf(key, format string, arguments ...any) error {
	return WrapError(key, fmt.Errorf(format, arguments...))
}

// LocateError returns err as a *textfile.Error with the source's path and, if err has a key, its line.
func (s Source) LocateError(err error) error {
	if keyed, ok := errors.AsType[keyError](err); ok {
		return &textfile.Error{File: s.Path, Line: findLine(s.Text, keyed.key), Err: keyed.error}
	}
	return &textfile.Error{File: s.Path, Err: err}
}

// translateDecodeError rewrites an error of the TOML decoder in terms of the study file's schema.
func (s Source) translateDecodeError(err error) error {
	var decodeErr *toml.DecodeError
	unknownKeys, isUnknownKey := errors.AsType[*toml.StrictMissingError](err)
	if isUnknownKey {
		decodeErr = &unknownKeys.Errors[0]
	} else if !errors.As(err, &decodeErr) {
		return s.LocateError(err)
	}
	line, column := decodeErr.Position()
	message := strings.TrimPrefix(decodeErr.Error(), "toml: ")
	key := decodeErr.Key()
	character := getRuneAt(s.Text, line, column)
	fieldType, depth := resolveFieldType(key)
	switch {
	case isUnknownKey && depth < len(key) && fieldType.Kind() == reflect.Struct:
		var names []string
		for field := range fieldType.Fields() {
			names = append(names, field.Tag.Get("toml"))
		}
		message = fmt.Sprintf("unknown key %q; expected one of %s", key[depth], strings.Join(names, ", "))
	case depth > 0 && depth == len(key) && strings.HasPrefix(message, "cannot "):
		message = fmt.Sprintf("%s must be %s", key[depth-1], describeType(fieldType, key[depth-1]))
	case character >= utf8.RuneSelf && (unicode.IsSpace(character) || strings.Contains(message, "U+")):
		// The decoder reports the first byte of a multi-byte character as a code point.
		message = fmt.Sprintf("unexpected character %#U; use ASCII spaces and quotes", character)
	case strings.Contains(message, "at start of value"):
		message += "; strings must be quoted"
	case strings.Contains(message, "escape"):
		message += "; put a path with backslashes in single quotes"
	}
	return &textfile.Error{File: s.Path, Line: line, Err: errors.New(message)}
}

// getRuneAt returns the character at a 1-based line and byte column, or 0 if that is out of range.
func getRuneAt(text []byte, line, column int) rune {
	lines := bytes.Split(text, []byte("\n"))
	if line < 1 || line > len(lines) || column < 1 || column > len(lines[line-1]) {
		return 0
	}
	r, _ := utf8.DecodeRune(lines[line-1][column-1:])
	return r
}

// resolveFieldType returns the type at the longest prefix of key that File declares, and that prefix's length.
func resolveFieldType(key []string) (fieldType reflect.Type, depth int) {
	fieldType = reflect.TypeFor[File]()
parts:
	for i, part := range key {
		if fieldType.Kind() == reflect.Slice {
			fieldType = fieldType.Elem()
		}
		if fieldType.Kind() == reflect.Struct {
			for field := range fieldType.Fields() {
				if strings.EqualFold(field.Tag.Get("toml"), part) {
					fieldType = field.Type
					continue parts
				}
			}
		}
		return fieldType, i
	}
	return fieldType, len(key)
}

func describeType(t reflect.Type, name string) string {
	switch t.Kind() {
	case reflect.Pointer:
		return describeType(t.Elem(), name)
	case reflect.String:
		return "a quoted string"
	case reflect.Int, reflect.Uint64:
		return "an integer, without quotes"
	case reflect.Float64:
		return "a number, without quotes"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Struct {
			return "a table with the header [[" + name + "]]"
		}
		return "an array in square brackets, each item " + describeType(t.Elem(), name)
	}
	return "a table"
}
