package views

import (
	"context"
	"io"

	"github.com/a-h/templ"
)

// prepared builds a template's view model with the context of the request, and then draws it.
// It is for the view models that follow facts, since that searches the conversation.
func prepared(build func(context.Context) templ.Component) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error { return build(ctx).Render(ctx, w) })
}
