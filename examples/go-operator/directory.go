package main

import "net/http"

// The directory is a ConfigMap with the host of every site. It is shared, so no owner reference can
// clean it up. Its key also stands for it in the queue, and is no site's, since it has a dot.
var directoryKey = Key{"kube-system", "sites.web.example.com"}

// syncDirectory makes the directory list exactly the live sites. It reads from the server, because
// a finalizer must not trust a cache. If an earlier write lands late, its event brings us back here.
func (c *Controller) syncDirectory() error {
	var directory Object
	err := c.client.Get(ConfigMaps, directoryKey, &directory)
	missing := hasCode(err, http.StatusNotFound)
	if err != nil && !missing {
		return err
	}
	var sites struct{ Items []Site }
	if err := c.client.List(Sites, &sites); err != nil {
		return err
	}
	hosts := Exactly{}
	for _, site := range sites.Items {
		if site.hasFinalizer() && !site.Deleting() {
			hosts[site.Namespace+"."+site.Name] = site.Spec.Host
		}
	}

	want := Map{"data": hosts}
	if missing {
		return c.client.Create(ConfigMaps, directoryKey, want, nil)
	}
	if patch := diff(directory.Fields, want); len(patch) > 0 {
		return c.client.Patch(ConfigMaps, directory.Metadata, patch, nil)
	}
	return nil
}
