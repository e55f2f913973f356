// Package static embeds the page's styles and scripts. vendor/htmx is htmx 4.0.1, unchanged.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"strings"
	"sync"
)

// Files holds every asset.
//
//go:embed css js vendor icon.svg
var Files embed.FS

// URL is the address of an asset. It changes whenever any asset does, so it can be cached for good.
func URL(name string) string { return "/static/" + version() + "/" + name }

// Stylesheets returns the address of each file under css/.
func Stylesheets() (urls []string) {
	names, _ := fs.Glob(Files, "css/*.css") // the pattern is valid
	for _, name := range names {
		urls = append(urls, URL(name))
	}
	return urls
}

// Styles is the text of all those files, for a document that must stand alone.
func Styles() string {
	var all strings.Builder
	names, _ := fs.Glob(Files, "css/*.css") // the pattern is valid
	for _, name := range names {
		text, _ := Files.ReadFile(name) // it is embedded
		all.Write(text)
	}
	return all.String()
}

var version = sync.OnceValue(func() string {
	sum := sha256.New()
	_ = fs.WalkDir(Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := Files.ReadFile(name) // a directory adds nothing
		sum.Write(data)
		return nil
	})
	return hex.EncodeToString(sum.Sum(nil)[:6])
})
