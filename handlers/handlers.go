// Package handlers turns requests into calls on the chat service, and the results into pages or JSON.
package handlers

// Handlers serves one request of one person. It has a method for each route, from the group that serves it.
type Handlers struct {
	*App
	chatPages
	turnPages
	summaryPages
	filePages
	factPages
	labPages
	tunePages
	lessonPages
	roomPages
	connectPages
	watchPages
	sessionAPI
}

func handlersFor(r *request) *Handlers {
	return &Handlers{
		App:          r.App,
		chatPages:    chatPages{request: r},
		turnPages:    turnPages{request: r},
		summaryPages: summaryPages{request: r},
		filePages:    filePages{request: r},
		factPages:    factPages{request: r},
		labPages:     labPages{request: r},
		tunePages:    tunePages{request: r},
		lessonPages:  lessonPages{request: r},
		roomPages:    roomPages{request: r},
		connectPages: connectPages{request: r},
		watchPages:   watchPages{request: r},
		sessionAPI:   sessionAPI{request: r},
	}
}

// The groups of routes. None can call another's methods, so what they share is on request.
type (
	// chatPages open, configure, copy and remove chats.
	chatPages struct{ *request }
	// turnPages run turns and open their calls.
	turnPages struct{ *request }
	// summaryPages show and edit the summary.
	summaryPages struct{ *request }
	// filePages import and export.
	filePages struct{ *request }
	// factPages track facts and ask about them.
	factPages struct{ *request }
	// labPages are Compare and the prices.
	labPages struct{ *request }
	// tunePages sweep a chat or a collection.
	tunePages struct{ *request }
	// lessonPages are the course and its guide.
	lessonPages struct{ *request }
	// roomPages are the presenter's, and the state of the broadcast.
	roomPages struct{ *request }
	// connectPages find real models and add them to the server.
	connectPages struct{ *request }
	// watchPages follow a watched application.
	watchPages struct{ *request }
	// sessionAPI is the JSON API for chats.
	sessionAPI struct{ *request }
)
