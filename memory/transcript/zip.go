package transcript

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"memplay/memory"
)

func isZip(file io.ReaderAt) bool {
	const magic = "PK\x03\x04"
	start := make([]byte, len(magic))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

func readZip(file *io.SectionReader, maxBytes int64, emit sink) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return errDamaged
	}
	entries, err := conversationFiles(archive.File, maxBytes)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := readEntry(entry, emit); err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return nil
}

const errDamaged = memory.InputError(
	"the .zip is damaged, incomplete or locked; download it again, or unpack it and import its conversations.json",
)

var (
	exportName     = regexp.MustCompile(`(?i)^conversations(?:-\d+)?\.json$`)
	transcriptName = regexp.MustCompile(`(?i)^[^.].*\.(?:jsonl?|txt|md)$`)
)

// conversationFiles picks an export's conversations.json or its numbered parts, or else a lone transcript.
func conversationFiles(all []*zip.File, maxBytes int64) ([]*zip.File, error) {
	named := func(name *regexp.Regexp) []*zip.File {
		return slices.DeleteFunc(slices.Clone(all), func(f *zip.File) bool { return !name.MatchString(path.Base(f.Name)) })
	}
	files := named(exportName)
	if len(files) == 0 {
		files = named(transcriptName)
		if len(files) != 1 {
			return nil, memory.InputError("the .zip holds no conversations.json; unpack it and import the file that you mean")
		}
	}
	// archive/zip refuses to unpack more than an entry declares.
	bytesLeft := uint64(maxBytes)
	for _, f := range files {
		if f.UncompressedSize64 > bytesLeft {
			return nil, fmt.Errorf("unpacked, %w", ErrTooLarge)
		}
		bytesLeft -= f.UncompressedSize64
	}
	slices.SortFunc(files, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

func readEntry(entry *zip.File, emit sink) error {
	file, err := entry.Open()
	if err != nil {
		return errDamaged
	}
	defer file.Close()
	err = readPlain(file, emit)
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errDamaged
	}
	return err
}
