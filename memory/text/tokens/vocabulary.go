package tokens

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/pkoukk/tiktoken-go"
	"github.com/pkoukk/tiktoken-go-loader/assets"

	"memplay/memory/text/memo"
)

type vocabulary struct {
	once   sync.Once
	bpe    *tiktoken.Tiktoken // for encoding only
	tokens []string           // by rank
	// These remember their results.
	countWord, countLine, countLongText func(string) int
	tokenStarts                         func(string) []int32
}

var vocabularies [len(Encodings)]vocabulary

func (e Encoding) vocabulary() *vocabulary {
	v := &vocabularies[e.Index()]
	v.once.Do(func() {
		if err := v.load(e); err != nil {
			panic(fmt.Sprintf("embedded vocabulary %s: %v", e, err))
		}
		v.countWord, v.countLine = memo.Func(8<<20, v.count), memo.Func(8<<20, e.Count)
		v.countLongText = memo.Func(2<<20, v.countByLines)
		v.tokenStarts = memo.Func(32<<20, e.tokenStarts)
	})
	return v
}

// ranks is a tiktoken.BpeLoader that hands over itself.
type ranks map[string]int

func (r ranks) LoadTiktokenBpe(string) (map[string]int, error) { return r, nil }

var settingLoader sync.Mutex // tiktoken-go has one for the whole process

// load fills the ranks after tiktoken-go has taken the map.
// Given a full one, it sorts a copy that it never reads, which delays the first page severalfold.
func (v *vocabulary) load(e Encoding) error {
	file, err := assets.Assets.ReadFile(string(e) + ".tiktoken")
	if err != nil {
		return err
	}
	size := bytes.Count(file, []byte("\n"))
	byToken := make(ranks, size)
	settingLoader.Lock()
	tiktoken.SetBpeLoader(byToken)
	v.bpe, err = tiktoken.GetEncoding(string(e))
	settingLoader.Unlock()
	if err != nil {
		return err
	}

	v.tokens = make([]string, size+1) // p50k_base skips one rank
	for line := range strings.Lines(string(file)) {
		encoded, number, _ := strings.Cut(strings.TrimSpace(line), " ")
		token, err := base64.StdEncoding.DecodeString(encoded)
		rank, notNumber := strconv.Atoi(number)
		if err := cmp.Or(err, notNumber); err != nil {
			return err
		}
		v.tokens[rank] = string(token)
		byToken[v.tokens[rank]] = rank
	}
	return nil
}
