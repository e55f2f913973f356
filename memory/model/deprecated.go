package model

// These are names of the first release, which programs may still use.

// Crew is the former name of Client.
//
// Deprecated: Use Client.
type Crew = Client
