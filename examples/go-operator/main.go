// The site operator serves each Site with nginx, and lists it in a directory that all sites share.
package main

import (
	"log"
	"os"
	"strings"
)

// Controller holds what reconcile needs.
type Controller struct {
	client *Client
	queue  *Queue

	sites, configMaps, deployments, services *Informer
}

func main() {
	client, err := NewClient(os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	c := &Controller{client: client, queue: NewQueue()}
	c.sites = NewInformer(client, Sites, c.siteChanged, c.resync)
	c.configMaps = NewInformer(client, ConfigMaps, c.configMapChanged, c.resync)
	c.deployments = NewInformer(client, Deployments, c.childChanged, c.resync)
	c.services = NewInformer(client, Services, c.childChanged, c.resync)

	informers := []*Informer{c.sites, c.configMaps, c.deployments, c.services}
	for _, informer := range informers {
		go informer.Run()
	}
	for _, informer := range informers {
		informer.WaitForSync()
	}
	log.Print("caches are in sync")

	for {
		key := c.queue.Get()
		if err := c.reconcile(key); err != nil {
			log.Printf("reconciling %s: %v", key, err)
			c.queue.Retry(key)
		} else {
			c.queue.Forget(key)
		}
	}
}

func (c *Controller) siteChanged(key Key) {
	c.queue.Add(key)
	c.queue.Add(directoryKey)
}

func (c *Controller) configMapChanged(key Key) {
	if key == directoryKey {
		c.queue.Add(key)
	}
	c.childChanged(key)
}

// childChanged goes by name and not by owner, so that a site also hears of an object in its way.
func (c *Controller) childChanged(key Key) {
	if name := strings.TrimSuffix(key.Name, childSuffix); name != key.Name {
		c.queue.Add(Key{key.Namespace, name})
	}
}

// resync follows each list. An object that came and went while a watch was down leaves no event.
func (c *Controller) resync() {
	for _, key := range c.sites.Keys() {
		c.queue.Add(key)
	}
	c.queue.Add(directoryKey)
}
