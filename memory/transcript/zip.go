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

const zipMagic = "PK\x03\x04"

func isZip(file io.ReaderAt) bool {
	start := make([]byte, len(zipMagic))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == zipMagic
}

// IsPackedFolder reports whether a file on disk is a .zip of several that may hold conversations, and no program's export.
func IsPackedFolder(r io.Reader) bool {
	file := sectionOf(r)
	if file == nil || !isZip(file) {
		return false
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return false
	}
	_, isFolder := conversationFiles(archive.File)
	return isFolder
}

// archiveReader reads an export, or a packed folder of files. What is unpacked from it and from the archives inside it shares one limit.
type archiveReader struct {
	limits Limits
	// filesLeft and archivesLeft are the bytes that may still be unpacked of each kind.
	filesLeft, archivesLeft uint64
	emit                    sink
}

func readZip(file *io.SectionReader, limits Limits, emit sink) error {
	r := archiveReader{limits: limits, filesLeft: uint64(limits.Unpacked), archivesLeft: uint64(limits.Archive), emit: emit}
	return r.read(file, false)
}

func (r *archiveReader) read(file *io.SectionReader, isInner bool) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return errDamaged
	}
	entries, isFolder := conversationFiles(archive.File)
	if len(entries) == 0 {
		return memory.InputError("the .zip holds no conversations.json, and no file that ends in " + strings.Join(Extensions, ", "))
	}
	for _, entry := range entries {
		if err := r.reserve(entry, isInner); err != nil {
			return err
		}
	}
	read := r.readOfExport
	if isFolder {
		read = r.readOfFolder
	}
	for _, entry := range entries {
		if err := read(entry); err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return nil
}

// reserve relies on archive/zip, which refuses to unpack more than an entry declares.
func (r *archiveReader) reserve(entry *zip.File, isInner bool) error {
	left, most := &r.filesLeft, uint64(r.limits.File)
	if zipName.MatchString(entry.Name) {
		left, most = &r.archivesLeft, uint64(r.limits.Archive)
		if isInner {
			return memory.LimitError("archives are nested deeper than the limit of 2; unpack it and import the file that you mean")
		}
	}
	if entry.UncompressedSize64 > min(*left, most) {
		return fmt.Errorf("unpacked, %w", ErrTooLarge)
	}
	*left -= entry.UncompressedSize64
	return nil
}

func (r *archiveReader) readOfExport(entry *zip.File) error {
	return withEntry(entry, func(content io.Reader) error {
		if !zipName.MatchString(entry.Name) {
			return readPlain(content, r.emit)
		}
		file, release, err := spool(content)
		if err != nil {
			return err
		}
		defer release()
		return r.read(file, true)
	})
}

// readOfFolder gives each conversation the name of its file, and takes a file that cannot be read for one such conversation.
func (r *archiveReader) readOfFolder(entry *zip.File) error {
	var stopped error
	emit := func(read conversation) error {
		stopped = r.emit(func() (*Scenario, error) {
			s, err := read()
			s.NameAfter(entry.Name)
			if err != nil {
				err = fmt.Errorf("%s: %w", entry.Name, err)
			}
			return s, err
		})
		return stopped
	}
	err := withEntry(entry, func(content io.Reader) error {
		file, release, err := spool(content)
		if err != nil {
			return err
		}
		defer release()
		if isZip(file) {
			return memory.InputError("it is an archive among other files; import it by itself")
		}
		return readCarefully(file, r.limits, emit)
	})
	if stopped == nil && isFault(err) {
		return emit(func() (*Scenario, error) { return &Scenario{}, err })
	}
	return err
}

const errDamaged = memory.InputError(
	"the .zip is damaged, incomplete or locked; download it again, or unpack it and import its conversations.json",
)

var (
	zipName        = regexp.MustCompile(`(?i)\.zip$`)
	tableOrArchive = regexp.MustCompile(`(?i)\.(?:csv|tsv|zip)$`)
	// exportPaths match the files of conversations in each kind of export, or the archives that hold those.
	exportPaths = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(?:^|/)(?:conversations(?:-\d+)?|prod-grok-backend)\.json$`),
		regexp.MustCompile(`(?i)(?:^|/)conversations[^/]*\.zip$`),
		regexp.MustCompile(`(?i)^takeout/[^/]+/[^/]*(?:gemini|bard)[^/]*/[^/.]*\.json$|gemini[^/]*/my ?activity\.json$`),
		regexp.MustCompile(`(?i)gemini[^/]*/my ?activity\.html$`), // which is refused with advice
	}
	notConversation = regexp.MustCompile(`(?:^|/)(?:\.[^/.]|__MACOSX/|(?i:readme|licen[cs]e)\.[^/]*$)`)
)

// Extensions are those of the files in a folder that may hold conversations.
var Extensions = []string{".json", ".jsonl", ".ndjson", ".txt", ".md", ".csv", ".tsv", ".zip"}

// MayHoldConversations takes a path within a folder, with slashes. It is false for what is hidden, a README and a licence.
func MayHoldConversations(name string) bool {
	return slices.Contains(Extensions, strings.ToLower(path.Ext(name))) && !notConversation.MatchString(name)
}

// conversationFiles picks the files of an export or else, as of a folder, all that may hold conversations. They are in the order of their names.
func conversationFiles(all []*zip.File) (files []*zip.File, isFolder bool) {
	all = slices.SortedFunc(slices.Values(all), func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	where := func(passes func(name string) bool) []*zip.File {
		return slices.DeleteFunc(slices.Clone(all), func(f *zip.File) bool { return !passes(f.Name) })
	}
	for _, pattern := range exportPaths {
		if files := where(pattern.MatchString); len(files) > 0 {
			return files, false
		}
	}
	// A lone chat may have a table or another archive beside it.
	if files := where(func(name string) bool { return MayHoldConversations(name) && !tableOrArchive.MatchString(name) }); len(files) == 1 {
		return files, false
	}
	files = where(MayHoldConversations)
	return files, len(files) > 1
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
