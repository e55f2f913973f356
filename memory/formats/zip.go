package formats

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
	entries, err := entriesOf(file)
	return err == nil && exportIn(entries) == nil && CountRead(new(archiveReader).folderOf(entries)) > 1
}

// entriesOf returns an archive's files in the order of their names.
func entriesOf(file *io.SectionReader) ([]*zip.File, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errDamaged
	}
	entries := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return f.FileInfo().IsDir() || strings.HasPrefix(f.Name, "__MACOSX/") })
	slices.SortFunc(entries, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// archiveReader reads an export, or a packed folder of files. What is unpacked from it and from the archives inside it shares one limit.
type archiveReader struct {
	out sink
	// filesLeft and archivesLeft are the bytes that may still be unpacked of each kind.
	filesLeft, archivesLeft uint64
}

func readZip(file *io.SectionReader, out sink) error {
	r := archiveReader{out: out, filesLeft: uint64(out.limits.Unpacked), archivesLeft: uint64(out.limits.Archive)}
	return r.read(file, false)
}

func (r *archiveReader) read(file *io.SectionReader, isInner bool) error {
	if r.out.isInPackedFolder {
		return errArchiveAmongFiles
	}
	entries, err := entriesOf(file)
	if err != nil {
		return err
	}
	export, folder := exportIn(entries), r.folderOf(entries)
	switch count := CountRead(folder); {
	case export != nil:
	case count == 0:
		return memory.InputError("the .zip holds no conversations.json, and no file that ends in " + strings.Join(Extensions, ", "))
	case count == 1:
		only := folder[slices.IndexFunc(folder, func(f File) bool { return !f.IsLeftOut })]
		export = slices.DeleteFunc(entries, func(entry *zip.File) bool { return r.nameOf(entry) != only.Name })
	default:
		out := r.out
		out.isInPackedFolder = true
		return readFiles(folder, out)
	}
	return r.readExport(export, isInner)
}

func (r *archiveReader) readExport(entries []*zip.File, isInner bool) error {
	for _, entry := range entries {
		if isInner && zipName.MatchString(entry.Name) {
			return memory.LimitError("archives are nested deeper than the limit of 2; unpack it and import the file that you mean")
		}
		if err := r.reserve(entry); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		if err := r.readOfExport(entry); err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return nil
}

// reserve relies on archive/zip, which refuses to unpack more than an entry declares.
func (r *archiveReader) reserve(entry *zip.File) error {
	left, most := &r.filesLeft, uint64(r.out.limits.File)
	if zipName.MatchString(entry.Name) {
		left, most = &r.archivesLeft, uint64(r.out.limits.Archive)
	}
	if entry.UncompressedSize64 > min(*left, most) {
		return fmt.Errorf("unpacked, %w", ErrTooLarge)
	}
	*left -= entry.UncompressedSize64
	return nil
}

func (r *archiveReader) readOfExport(entry *zip.File) error {
	content, err := openEntry(entry)
	if err != nil {
		return err
	}
	defer content.Close()
	if !zipName.MatchString(entry.Name) {
		return readPlain(content, r.out)
	}
	file, release, err := spool(content)
	if err != nil {
		return err
	}
	defer release()
	return r.read(file, true)
}

func (r *archiveReader) nameOf(entry *zip.File) string { return path.Join(r.out.file, entry.Name) }

// folderOf takes the entries for a folder's files. A folder that they are all in may be a hidden one.
func (r *archiveReader) folderOf(entries []*zip.File) (files []File) {
	for _, entry := range entries {
		top, within, _ := strings.Cut(entry.Name, "/")
		if !strings.HasPrefix(entries[0].Name, top+"/") || !strings.HasPrefix(entries[len(entries)-1].Name, top+"/") {
			within = entry.Name
		}
		files = AppendFromFolder(files, within, File{Name: r.nameOf(entry), Open: func() (io.ReadCloser, error) {
			if zipName.MatchString(entry.Name) {
				return nil, errArchiveAmongFiles
			}
			if err := r.reserve(entry); err != nil {
				return nil, err
			}
			return openEntry(entry)
		}})
	}
	return files
}

const (
	errArchiveAmongFiles = memory.InputError("it is an archive among other files; import it by itself")
	errDamaged           = memory.InputError(
		"the .zip is damaged, incomplete or locked; download it again, or unpack it and import its conversations.json",
	)
)

var (
	zipName  = regexp.MustCompile(`(?i)\.zip$`)
	jsonName = regexp.MustCompile(`(?i)\.jsonl?$`)
	// exportPaths match the files of conversations in each kind of export, or the archives that hold those.
	exportPaths = []*regexp.Regexp{
		usualExport,
		regexp.MustCompile(`(?i)(?:^|/)prod-grok-backend\.json$`),
		regexp.MustCompile(`(?i)(?:^|/)conversations[^/]*\.zip$`),
		regexp.MustCompile(`(?i)^takeout/[^/]+/[^/]*(?:gemini|bard)[^/]*/[^/.]*\.json$|gemini[^/]*/my ?activity\.json$`),
		regexp.MustCompile(`(?i)gemini[^/]*/my ?activity\.html$`), // which is refused with advice
	}
	usualExport = regexp.MustCompile(`(?i)(?:^|/)conversations(?:-\d+)?\.json$`)
)

// exportIn picks the files of conversations from a program's export. It is nil for any other archive,
// such as a folder of logs that has an export somewhere below them.
func exportIn(entries []*zip.File) []*zip.File {
	for _, pattern := range exportPaths {
		files := slices.DeleteFunc(slices.Clone(entries), func(f *zip.File) bool { return !pattern.MatchString(f.Name) })
		isAbove := func(f *zip.File) bool {
			return jsonName.MatchString(f.Name) && strings.Count(f.Name, "/") < strings.Count(files[0].Name, "/") && !pattern.MatchString(f.Name)
		}
		if len(files) > 0 && (pattern != usualExport || !slices.ContainsFunc(entries, isAbove)) {
			return files
		}
	}
	return nil
}

func openEntry(entry *zip.File) (io.ReadCloser, error) {
	content, err := entry.Open()
	if err != nil {
		return nil, errDamaged
	}
	return entryReader{content}, nil
}

// entryReader says errDamaged for every way in which an entry can be.
type entryReader struct{ io.ReadCloser }

func (r entryReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, errDamaged
	}
	return n, err
}
