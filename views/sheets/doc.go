// Package sheets draws the menus and sheets that open over a page: chats, import, models, prices and code.
package sheets
