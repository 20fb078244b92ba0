package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
)

// Key identifies a record by a hash of its inputs: 128 bits of SHA-256, in hexadecimal.
type Key string

const keyByteCount = 16

// HashParts returns the key of a list of parts. Different lists have different
// keys, even where their parts concatenate to the same string.
func HashParts(parts ...string) Key {
	var data []byte
	for _, part := range parts {
		data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
	}
	return HashBytes(data)
}

// HashBytes returns the key of data.
func HashBytes(data []byte) Key {
	sum := sha256.Sum256(data)
	return Key(hex.EncodeToString(sum[:keyByteCount]))
}

// HashFile returns the key of the content of the file at path.
func HashFile(path string) (Key, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return "", err
	}
	return Key(hex.EncodeToString(sum.Sum(nil)[:keyByteCount])), nil
}

// isValid reports whether k is well formed. A malformed key from a file could be a path outside the store.
func (k Key) isValid() bool {
	decoded, err := hex.DecodeString(string(k))
	return err == nil && len(decoded) == keyByteCount
}
