package chat

import (
	"sync"

	"memplay/memory"
	"memplay/memory/model"
	"memplay/memory/policy/recall"
)

// Client reaches the models with the chat's call cache, and within the person's budget. The caller must give it an index.
func (s *Service) Client(c *Chat) model.Client {
	client := s.client(c)
	client.Index = nil
	return client
}

// Store is where the chats are kept, for work that keeps something else beside them under an owner of its own.
func (s *Service) Store() Store { return s.store }

// Scheduler is the person's share of the processor.
func (s *Service) Scheduler() memory.Scheduler { return s.person.Scheduler }

// Retriever searches a chat without calling a model. It may be used only under the lock.
func (s *Service) Retriever(c *Chat) (memory.Retriever, sync.Locker) {
	client := s.client(c)
	client.Index = &c.readers.index
	return client.Roles(model.CacheOnly).Retriever, &c.readers.mu
}

type sharedIndex struct {
	mu    sync.Mutex
	index recall.Index
}

// LabCall is a call to a real model that an experiment made, with what the model wrote. Its JSON is part of the stored format.
type LabCall struct {
	Call   memory.Call `json:"call"`
	Output string      `json:"output,omitempty"`
}
