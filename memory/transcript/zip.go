package transcript

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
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

// archiveReader reads an export. What is unpacked from it and from the archives inside it shares one limit.
type archiveReader struct {
	// filesLeft and archivesLeft are the bytes that may still be unpacked of each kind.
	filesLeft, archivesLeft uint64
	emit                    sink
}

func readZip(file *io.SectionReader, maxBytes int64, emit sink) error {
	r := archiveReader{filesLeft: uint64(maxBytes), archivesLeft: uint64(maxBytes), emit: emit}
	return r.read(file, false)
}

func (r *archiveReader) read(file *io.SectionReader, isInner bool) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return errDamaged
	}
	entries, err := conversationFiles(archive.File)
	if err != nil {
		return err
	}
	left, read := &r.filesLeft, r.readEntry
	if zipName.MatchString(entries[0].Name) {
		left, read = &r.archivesLeft, r.readInner
		if isInner {
			return memory.LimitError("archives are nested deeper than the limit of 2; unpack it and import the file that you mean")
		}
	}
	// archive/zip refuses to unpack more than an entry declares.
	for _, entry := range entries {
		if entry.UncompressedSize64 > *left {
			return fmt.Errorf("unpacked, %w", ErrTooLarge)
		}
		*left -= entry.UncompressedSize64
	}
	for _, entry := range entries {
		if err := withEntry(entry, read); err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return nil
}

func (r *archiveReader) readEntry(content io.Reader) error { return readPlain(content, r.emit) }

func (r *archiveReader) readInner(content io.Reader) error {
	file, release, err := spool(content)
	if err != nil {
		return err
	}
	defer release()
	return r.read(file, true)
}

const errDamaged = memory.InputError(
	"the .zip is damaged, incomplete or locked; download it again, or unpack it and import its conversations.json",
)

var (
	zipName = regexp.MustCompile(`(?i)\.zip$`)
	// exportPaths match the files of conversations in each kind of export, or the archives that hold those.
	exportPaths = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(?:^|/)(?:conversations(?:-\d+)?|prod-grok-backend)\.json$`),
		regexp.MustCompile(`(?i)(?:^|/)conversations[^/]*\.zip$`),
		regexp.MustCompile(`(?i)^takeout/[^/]+/[^/]*(?:gemini|bard)[^/]*/[^/.]*\.json$|gemini[^/]*/my ?activity\.json$`),
		regexp.MustCompile(`(?i)gemini[^/]*/my ?activity\.html$`), // which is refused with advice
	}
	// lonePaths match a file that may be a conversation, the likelier kinds first.
	lonePaths = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(?:^|/)[^./][^/]*\.(?:jsonl?|txt|md)$`),
		regexp.MustCompile(`(?i)(?:^|/)[^./][^/]*\.(?:jsonl?|txt|md|ndjson|csv|tsv|zip)$`),
	}
)

// conversationFiles picks the files of an export in the order of their names, or else a lone file that may be a conversation.
func conversationFiles(all []*zip.File) ([]*zip.File, error) {
	matching := func(pattern *regexp.Regexp) []*zip.File {
		return slices.DeleteFunc(slices.Clone(all), func(f *zip.File) bool { return !pattern.MatchString(f.Name) })
	}
	for _, pattern := range exportPaths {
		if files := matching(pattern); len(files) > 0 {
			slices.SortFunc(files, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
			return files, nil
		}
	}
	for _, pattern := range lonePaths {
		if files := matching(pattern); len(files) == 1 {
			return files, nil
		}
	}
	return nil, memory.InputError("the .zip holds no conversations.json; unpack it and import the file that you mean")
}

func withEntry(entry *zip.File, read func(io.Reader) error) error {
	file, err := entry.Open()
	if err != nil {
		return errDamaged
	}
	defer file.Close()
	err = read(file)
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errDamaged
	}
	return err
}
