package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"sync"
	"time"
)

// Informer keeps a cache of all the objects of one kind, by listing and then watching them.
type Informer struct {
	client   *Client
	resource Resource
	changed  func(Key) // It is called after each event, once the cache shows the change.
	listed   func()    // It is called after each list, which may have changed anything.

	synced   chan struct{}
	syncOnce sync.Once

	mutex sync.Mutex
	cache map[Key]*Object
}

func NewInformer(client *Client, r Resource, changed func(Key), listed func()) *Informer {
	return &Informer{
		client: client, resource: r, changed: changed, listed: listed, synced: make(chan struct{}),
	}
}

// Run never returns. After any error it lists again, because it may have missed events.
func (i *Informer) Run() {
	for {
		version, err := i.list()
		for err == nil {
			pace := time.After(time.Second)
			version, err = i.watch(version)
			<-pace
		}
		log.Printf("watching %s: %v", i.resource.Plural, err)
		time.Sleep(time.Second)
	}
}

// WaitForSync returns once the first list is in the cache.
func (i *Informer) WaitForSync() { <-i.synced }

// Get returns a cached object, which must not be changed, or nil.
func (i *Informer) Get(key Key) *Object {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.cache[key]
}

func (i *Informer) Keys() (keys []Key) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	for key := range i.cache {
		keys = append(keys, key)
	}
	return keys
}

// list replaces the cache, and returns the version from which to watch.
func (i *Informer) list() (string, error) {
	var list struct {
		Metadata Metadata
		Items    []*Object
	}
	if err := i.client.List(i.resource, &list); err != nil {
		return "", err
	}
	cache := map[Key]*Object{}
	for _, object := range list.Items {
		cache[object.Key()] = object
	}
	i.mutex.Lock()
	i.cache = cache
	i.mutex.Unlock()
	i.listed()
	i.syncOnce.Do(func() { close(i.synced) })
	return list.Metadata.ResourceVersion, nil
}

// watch applies events until the server ends the stream, and returns the version that it reached.
func (i *Informer) watch(version string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 6*time.Minute)
	defer cancel()
	stream, err := i.client.Watch(ctx, i.resource, version)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	for events := json.NewDecoder(stream); ; {
		var event struct {
			Type   string
			Object Object
		}
		if err := events.Decode(&event); err == io.EOF {
			return version, nil
		} else if err != nil {
			return "", err
		}
		if event.Type == "ERROR" {
			return "", fmt.Errorf("%v", event.Object.Fields["message"])
		}
		version = event.Object.ResourceVersion
		if event.Type != "BOOKMARK" {
			i.store(&event.Object, event.Type == "DELETED")
			i.changed(event.Object.Key())
		}
	}
}

func (i *Informer) store(object *Object, deleted bool) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if deleted {
		delete(i.cache, object.Key())
	} else {
		i.cache[object.Key()] = object
	}
}
