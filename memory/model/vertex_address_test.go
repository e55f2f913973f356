package model

import (
	"strings"
	"testing"
)

func TestVertexAddresses(t *testing.T) {
	for _, tc := range []struct{ project, location, override, want string }{
		{
			"p1", "europe-west4", "",
			"https://europe-west4-aiplatform.googleapis.com/v1beta1/projects/p1/locations/europe-west4/endpoints/openapi",
		},
		{"p1", "eu", "", "https://aiplatform.eu.rep.googleapis.com/v1beta1/projects/p1/locations/eu/endpoints/openapi"},
		{"p1", "", "", "https://aiplatform.googleapis.com/v1beta1/projects/p1/locations/global/endpoints/openapi"},
		{"", "", "https://gateway.example/v1/", "https://gateway.example/v1"},
		{"", "global", "", "set GOOGLE_CLOUD_PROJECT"},
		{"p1", "US Central", "", "such as us-central1"},
		{"p1", "", "http://gateway.example/v1", "must be an https:// address, unless it is on this machine"},
	} {
		env := map[string]string{"GOOGLE_CLOUD_PROJECT": tc.project, "GOOGLE_CLOUD_LOCATION": tc.location, "VERTEX_BASE_URL": tc.override}
		r, err := newVertex("vertex:m", "m", Config{Getenv: func(name string) string { return env[name] }})
		if err != nil && !strings.HasSuffix(err.Error(), tc.want) {
			t.Errorf("%+v: got %v", tc, err)
		} else if err == nil && r.base.String() != tc.want {
			t.Errorf("%+v: got %s", tc, r.base)
		}
	}
}
