package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
)

// Each child has its site's name with this suffix. A site adopts an object of that name which has
// no controller, such as one that an earlier site of the same name left as an orphan.
const childSuffix = "-site"

func childKey(site Key) Key { return Key{site.Namespace, site.Name + childSuffix} }

var errTaken = errors.New("has another controller")

// isPermanent says whether only a change to an object can help, which a watch would report.
func isPermanent(err error) bool {
	return errors.Is(err, errTaken) || hasCode(err, http.StatusUnprocessableEntity)
}

// apply creates a child, or repairs the fields that we want. It returns the child as it then is.
func (c *Controller) apply(site *Site, r Resource, have *Object, want Map) (*Object, error) {
	owners := []OwnerReference{{
		APIVersion: Sites.APIVersion, Kind: Sites.Kind, Name: site.Name, UID: site.UID,
		Controller: true, BlockOwnerDeletion: true,
	}}
	result := &Object{}
	if have == nil {
		metadataOf(want)["ownerReferences"] = owners
		return result, c.client.Create(r, childKey(site.Key()), want, result)
	}

	patch := diff(have.Fields, want)
	switch controllerOf(have) {
	case site.UID:
	case "":
		for _, owner := range have.OwnerReferences {
			if owner.UID != site.UID {
				owners = append(owners, owner)
			}
		}
		metadataOf(patch)["ownerReferences"] = owners
	default:
		return nil, fmt.Errorf("%s %s %w", r.Kind, have.Name, errTaken)
	}
	if len(patch) == 0 {
		return have, nil
	}
	return result, c.client.Patch(r, have.Metadata, patch, result)
}

// remove deletes a child, if there is one.
func (c *Controller) remove(site *Site, r Resource, have *Object) error {
	if have == nil || have.Deleting() {
		return nil
	}
	if uid := controllerOf(have); uid != "" && uid != site.UID {
		return nil
	}
	if err := c.client.Delete(r, have.Metadata); !hasCode(err, http.StatusNotFound) {
		return err
	}
	return nil
}

func controllerOf(object *Object) (uid string) {
	for _, owner := range object.OwnerReferences {
		if owner.Controller {
			return owner.UID
		}
	}
	return ""
}

func labelsFor(site *Site) Map { return Map{"web.example.com/site": site.Name} }

func nginxConfig(site *Site) string {
	return fmt.Sprintf("server { listen 8080; server_name %s; root /etc/nginx/conf.d; error_log stderr %s; }\n",
		site.Spec.Host, site.Spec.LogLevel)
}

func configMapFor(site *Site) Map {
	return Map{
		"metadata": Map{"labels": labelsFor(site)},
		"data":     Exactly{"site.conf": nginxConfig(site), "index.html": site.Spec.Content},
	}
}

func deploymentFor(site *Site) Map {
	// nginx reads its configuration only when it starts, so a new checksum replaces the pods.
	checksum := fmt.Sprintf("%.8x", sha256.Sum256([]byte(nginxConfig(site))))
	return Map{
		"metadata": Map{"labels": labelsFor(site)},
		"spec": Map{
			"replicas": site.Spec.Replicas,
			"selector": Map{"matchLabels": labelsFor(site)},
			"template": Map{
				"metadata": Map{"labels": labelsFor(site), "annotations": Map{"web.example.com/config": checksum}},
				"spec": Map{
					"containers": []Map{{
						"name":         "nginx",
						"image":        "nginx:1.27",
						"volumeMounts": []Map{{"name": "site", "mountPath": "/etc/nginx/conf.d"}},
					}},
					"volumes": []Map{{"name": "site", "configMap": Map{"name": site.Name + childSuffix}}},
				},
			},
		},
	}
}

func serviceFor(site *Site) Map {
	return Map{
		"metadata": Map{"labels": labelsFor(site)},
		"spec": Map{
			"type":     "ClusterIP",
			"selector": Exactly(labelsFor(site)),
			"ports":    []Map{{"name": "http", "protocol": "TCP", "port": site.Spec.Port, "targetPort": 8080}},
		},
	}
}
