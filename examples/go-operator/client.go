package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"time"
)

// Resource says where the API serves a kind.
type Resource struct{ APIVersion, Kind, Plural string }

var (
	Sites       = Resource{"web.example.com/v1", "Site", "sites"}
	ConfigMaps  = Resource{"v1", "ConfigMap", "configmaps"}
	Deployments = Resource{"apps/v1", "Deployment", "deployments"}
	Services    = Resource{"v1", "Service", "services"}
)

// path leads to an object. With no name it leads to a collection, and with no namespace to all.
func (r Resource) path(key Key) string {
	path := "/apis/" + r.APIVersion
	if r.APIVersion == "v1" {
		path = "/api/v1"
	}
	if key.Namespace != "" {
		path += "/namespaces/" + key.Namespace
	}
	path += "/" + r.Plural
	if key.Name != "" {
		path += "/" + key.Name
	}
	return path
}

// StatusError is a refusal by the API server.
type StatusError struct {
	Code    int
	Message string
}

func (e *StatusError) Error() string { return fmt.Sprintf("%s (%d)", e.Message, e.Code) }

func hasCode(err error, code int) bool {
	var status *StatusError
	return errors.As(err, &status) && status.Code == code
}

// Client speaks plain HTTP with no credentials. It reaches a real cluster through `kubectl proxy`.
type Client struct{ server string }

// NewClient connects to the first server that a kubeconfig file names.
func NewClient(kubeconfig string) (*Client, error) {
	text, err := os.ReadFile(kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("reading KUBECONFIG: %w", err)
	}
	match := regexp.MustCompile(`server"?:\s*["']?(https?://[^\s"',}]+)`).FindSubmatch(text)
	if match == nil {
		return nil, fmt.Errorf("%s names no server", kubeconfig)
	}
	return &Client{string(match[1])}, nil
}

func (c *Client) Get(r Resource, key Key, out any) error {
	return c.call(http.MethodGet, r.path(key), nil, out)
}

func (c *Client) List(r Resource, out any) error { return c.Get(r, Key{}, out) }

func (c *Client) Create(r Resource, key Key, object Map, out any) error {
	object["apiVersion"], object["kind"] = r.APIVersion, r.Kind
	metadataOf(object)["name"] = key.Name
	return c.call(http.MethodPost, r.path(Key{Namespace: key.Namespace}), object, out)
}

// Patch sends a merge patch. Like UpdateStatus and Delete, it fails with 409 if the object is no
// longer as it was seen. So a write does no harm if it comes from a stale cache, or arrives late.
func (c *Client) Patch(r Resource, seen Metadata, patch Map, out any) error {
	metadataOf(patch)["resourceVersion"] = seen.ResourceVersion
	return c.call(http.MethodPatch, r.path(seen.Key()), patch, out)
}

func (c *Client) UpdateStatus(r Resource, seen Metadata, status any) error {
	object := Map{"apiVersion": r.APIVersion, "kind": r.Kind, "metadata": seen, "status": status}
	return c.call(http.MethodPut, r.path(seen.Key())+"/status", object, nil)
}

func (c *Client) Delete(r Resource, seen Metadata) error {
	options := Map{"preconditions": Map{"uid": seen.UID, "resourceVersion": seen.ResourceVersion}}
	return c.call(http.MethodDelete, r.path(seen.Key()), options, nil)
}

// Watch opens a stream of the changes after a version. The server ends it after five minutes.
func (c *Client) Watch(ctx context.Context, r Resource, version string) (io.ReadCloser, error) {
	query := "?watch=true&allowWatchBookmarks=true&timeoutSeconds=300&resourceVersion=" + version
	return c.open(ctx, http.MethodGet, r.path(Key{})+query, nil)
}

func (c *Client) call(method, path string, in, out any) error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	body, err := c.open(ctx, method, path, in)
	if err != nil {
		return err
	}
	defer body.Close()
	data, err := io.ReadAll(body)
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(data, out)
}

func (c *Client) open(ctx context.Context, method, path string, in any) (io.ReadCloser, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.server+path, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < 300 {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &StatusError{response.StatusCode, response.Status}
	_ = json.NewDecoder(response.Body).Decode(refusal) // A proxy's answer may be no Status.
	return nil, fmt.Errorf("%s %s: %w", method, path, refusal)
}

func metadataOf(object Map) Map {
	if object["metadata"] == nil {
		object["metadata"] = Map{}
	}
	return object["metadata"].(Map)
}
