package tagger

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/fingerprint"
)

// formatVersion is the version of the model file that this build writes.
// A file is the magic number, the version, the header, the tagger's
// payload, and a CRC-32C of all of these. Earlier versions differ only in lacking
// the fingerprints and some of the options that have a LegacyDefault.
const formatVersion = 4

// fingerprintVersion is the first format version whose header has fingerprints.
const fingerprintVersion = 4

const magic = "\x89tagbench model\n"

var checksumTable = crc32.MakeTable(crc32.Castagnoli)

// Marshal returns the bytes of the model's file.
func (m *Model) Marshal() []byte {
	e := &Encoder{data: []byte(magic)}
	e.Int(formatVersion)
	e.Text(m.Kind)
	e.writeStringMap(m.Settings)
	e.Text(m.Layer)
	for _, vocabulary := range []*dataset.Vocabulary{m.Words, m.Tags} {
		e.Strings(vocabulary.Items)
		e.Varints(vocabulary.Counts)
	}
	m.Resources.Encode(e)
	e.Bytes(m.TrainFingerprint.Bytes())
	e.Bytes(m.DevFingerprint.Bytes())
	m.Encode(e)
	return binary.LittleEndian.AppendUint32(e.data, crc32.Checksum(e.data, checksumTable))
}

// Save writes the model to path, atomically.
func (m *Model) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(m.Marshal())
		return err
	})
}

// Load reads a model file of any kind in the catalog.
func (c Catalog) Load(path string) (*Model, error) {
	data, err := readIntoHugePages(path)
	if err != nil {
		return nil, err
	}
	model, err := c.Unmarshal(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// IsModelFile reports whether the file at path starts with the magic number of
// a model file. The model may be of any format version, or corrupt.
func IsModelFile(path string) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	prefix, err := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(prefix) == magic, err
}

// readIntoHugePages is like os.ReadFile, but requests transparent huge pages for the buffer.
func readIntoHugePages(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	buffer := make([]byte, info.Size()+bytes.MinRead)
	requestHugePages(buffer)
	data := bytes.NewBuffer(buffer[:0])
	_, err = data.ReadFrom(file)
	return data.Bytes(), err
}

// Unmarshal restores a model of any kind in the catalog from its file's bytes,
// which must not change afterwards.
func (c Catalog) Unmarshal(data []byte) (*Model, error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("not a tagbench model: invalid magic number; create a model with 'tagbench train'")
	}
	end := max(len(magic), len(data)-crc32.Size)
	d := NewDecoder(data[len(magic):end])
	version := d.Int()
	if version > formatVersion {
		return nil, fmt.Errorf("unsupported model format version %d, expected at most %d; upgrade tagbench",
			version, formatVersion)
	}
	if d.Err() != nil || binary.LittleEndian.Uint32(data[end:]) != crc32.Checksum(data[:end], checksumTable) {
		return nil, fmt.Errorf("%w; copy the model file again or retrain the model", ErrCorrupt)
	}
	header := Header{
		Kind:      d.Text(),
		Settings:  d.readStringMap(),
		Layer:     d.Text(),
		Words:     decodeVocabulary(d),
		Tags:      decodeVocabulary(d),
		Resources: DecodeResources(d),
	}
	if version >= fingerprintVersion {
		header.TrainFingerprint = fingerprint.FromBytes(d.Bytes())
		header.DevFingerprint = fingerprint.FromBytes(d.Bytes())
	}
	if !d.Require(header.Words.Len() > 0 && header.Tags.Len() > 0) {
		return nil, d.Err()
	}
	return c.decodeModel(d, header)
}

// MarshalMember returns the bytes of a model that is nested in another, whose
// words, tags and resources it shares.
func (m *Model) MarshalMember() []byte {
	e := &Encoder{}
	e.Text(m.Kind)
	e.writeStringMap(m.Settings)
	m.Encode(e)
	return e.data
}

// UnmarshalMember decodes the output of MarshalMember, given the outer model's header.
func (c Catalog) UnmarshalMember(data []byte, outer *Header) (*Model, error) {
	d := NewDecoder(data)
	header := *outer
	header.Kind = d.Text()
	header.Settings = d.readStringMap()
	if d.Err() != nil {
		return nil, d.Err()
	}
	var err error
	if header.Resources, err = outer.Resources.selectEnabledResources(header.Settings); err != nil {
		return nil, err
	}
	return c.decodeModel(d, header)
}

// decodeModel reads the tagger's payload, which must be all of d's unread data.
func (c Catalog) decodeModel(d *Decoder, header Header) (*Model, error) {
	trainer, err := c.Find(header.Kind)
	if err != nil {
		return nil, err
	}
	stored := Settings{}
	for _, option := range trainer.Options {
		if option.LegacyDefault != "" {
			stored[option.Name] = option.LegacyDefault
		}
	}
	maps.Copy(stored, header.Settings)
	if header.Settings, err = trainer.ResolveSettings(stored); err != nil {
		return nil, err
	}
	d.catalog = c
	restored, err := trainer.Decode(d, &header)
	if err != nil {
		return nil, err
	}
	if !d.Require(len(d.data) == 0) {
		return nil, d.Err()
	}
	return &Model{Header: header, Tagger: restored}, nil
}

func decodeVocabulary(d *Decoder) *dataset.Vocabulary {
	vocabulary := dataset.NewVocabulary(d.Strings())
	vocabulary.Counts = d.Varints()
	d.Require(len(vocabulary.Counts) == vocabulary.Len())
	return vocabulary
}
