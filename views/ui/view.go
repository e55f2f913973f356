package ui

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"memplay/memory/chat"
)

// CollectionURL is the address of a collection's page.
func CollectionURL(id string) string { return "/collections/" + url.PathEscape(id) }

// PricesURL leads to the sheet of prices for a chat.
func PricesURL(c *chat.Chat) string { return "/prices?chat=" + url.QueryEscape(c.ID) }

// Tab is a way of looking at the prompt.
type Tab string

// The tabs of the prompt panel.
const (
	TabSent    Tab = "sent"
	TabNext    Tab = "next"
	TabChanges Tab = "changes"
	TabTokens  Tab = "tokens"
	TabJSON    Tab = "json"
)

// TabLabel is a tab with the text on it.
type TabLabel struct {
	Tab   Tab
	Label string
}

// Tabs are in the order in which they are drawn.
var Tabs = []TabLabel{
	{Tab: TabSent, Label: "Sent"},
	{Tab: TabNext, Label: "Next"},
	{Tab: TabChanges, Label: "Changes"},
	{Tab: TabTokens, Label: "Tokens"},
	{Tab: TabJSON, Label: "Request JSON"},
}

// View is what the user is looking at. It lives in the page's URL.
type View struct {
	// Turn is the past turn being inspected, or 0 for the present.
	Turn int
	// Request is the one on show of that turn's requests, counted from 1, or 0 for the last.
	Request int
	Tab     Tab
	// Pages is how many pages of earlier messages have been asked for.
	Pages int
}

// ParseView reads a query string. Whatever makes no sense in it is left at its default.
func ParseView(query url.Values) View {
	v := View{Tab: Tab(query.Get("view"))}
	if !slices.ContainsFunc(Tabs, func(t TabLabel) bool { return t.Tab == v.Tab }) {
		v.Tab = TabSent
	}
	if n, err := strconv.ParseUint(query.Get("turn"), 10, 20); err == nil {
		v.Turn = int(n)
	}
	if n, err := strconv.ParseUint(query.Get("request"), 10, 20); err == nil && v.Turn > 0 {
		v.Request = int(n)
	}
	if n, err := strconv.ParseUint(query.Get("pages"), 10, 20); err == nil {
		v.Pages = int(n)
	}
	return v
}

// Values is the view as a query.
func (v View) Values() url.Values {
	query := url.Values{}
	if v.Turn > 0 {
		query.Set("turn", strconv.Itoa(v.Turn))
	}
	if v.Request > 0 {
		query.Set("request", strconv.Itoa(v.Request))
	}
	if v.Tab != TabSent {
		query.Set("view", string(v.Tab))
	}
	if v.Pages > 0 {
		query.Set("pages", strconv.Itoa(v.Pages))
	}
	return query
}

// Encode writes the view as a query string, which DecodeView reads.
func (v View) Encode() string { return v.Values().Encode() }

// DecodeView is ParseView for a query string.
func DecodeView(rawQuery string) View {
	query, _ := url.ParseQuery(rawQuery) // whatever parses is enough
	return ParseView(query)
}

// Query is the view as the end of a URL, which may be empty.
func (v View) Query() string { return strings.TrimSuffix("?"+v.Encode(), "?") }

// ChatURL is the address of a chat's page.
func ChatURL(id string) string { return "/chats/" + url.PathEscape(id) }

// NextPromptURL leads to a chat's page, turned to the prompt that its next turn would send.
func NextPromptURL(id string) string { return ChatURL(id) + View{Tab: TabNext}.Query() }
