package format

import (
	"slices"

	"github.com/tagbench/tagbench/internal/textfile"
)

// ListForPath returns the formats that are valid for the extension of path,
// ignoring ".gz". The first is the default. It returns nil for an unknown extension.
func ListForPath(path string) []*Format {
	_, extension := textfile.SplitName(path)
	selected := findFormat(func(f *Format) bool {
		return slices.Contains(f.extensions, extension) || slices.Contains(f.genericExtensions, extension)
	})
	if selected == nil {
		return nil
	}
	valid := []*Format{selected}
	for _, f := range formats {
		if slices.Contains(f.compatibleExtensions, extension) {
			valid = append(valid, f)
		}
	}
	return valid
}

// GetFamily returns the name of the format that the extension of path selects,
// the generic extension without its dot ("xml"), or "" for an unknown extension.
func GetFamily(path string) string {
	valid := ListForPath(path)
	if valid == nil {
		return ""
	}
	if _, extension := textfile.SplitName(path); slices.Contains(valid[0].genericExtensions, extension) {
		return extension[1:]
	}
	return valid[0].Name
}

// findByExtension returns the input format that extension determines, or nil.
func findByExtension(extension string) *Format {
	return findFormat(func(f *Format) bool {
		return !f.hasAmbiguousExtensions && slices.Contains(f.extensions, extension)
	})
}

// chooseOutputFormat returns the format in which to write the input to outputName, or nil if the name selects none.
func (r *Reader) chooseOutputFormat(outputName string) *Format {
	valid := ListForPath(outputName)
	_, outputExtension := textfile.SplitName(outputName)
	switch {
	case valid == nil:
		return nil
	case r.format.IsUntagged:
	case r.extension == outputExtension && r.format.lines != nil:
		return r.format
	// Many formats use .tsv and a vertical file is not well-formed XML, so these cases request a conversion.
	case valid[0] == tsvFormat || r.format == verticalFormat:
	case slices.Contains(valid, r.format):
		return r.format
	}
	return valid[0]
}
