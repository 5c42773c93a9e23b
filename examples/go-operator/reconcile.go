package main

import (
	"fmt"
	"net/http"
)

// The finalizer keeps a site until the directory no longer lists it.
const finalizer = "web.example.com/directory"

// reconcile makes the cluster match one site. After an error it is called again.
func (c *Controller) reconcile(key Key) error {
	if key == directoryKey {
		return c.syncDirectory()
	}

	// The children come from the caches, and only then is the site read, from the server. So the
	// site is never older than a child, and we cannot adopt a child that its deletion has orphaned.
	child := childKey(key)
	configMap, deployment, service := c.configMaps.Get(child), c.deployments.Get(child), c.services.Get(child)
	site := &Site{}
	if err := c.client.Get(Sites, key, site); hasCode(err, http.StatusNotFound) {
		return nil
	} else if err != nil {
		return err
	}

	if site.Deleting() {
		return c.finalize(site)
	}
	if !site.hasFinalizer() {
		// The watch brings the site back here.
		return c.setFinalizers(site, append(site.Finalizers, finalizer))
	}

	_, configMapErr := c.apply(site, ConfigMaps, configMap, configMapFor(site))
	deployment, deploymentErr := c.apply(site, Deployments, deployment, deploymentFor(site))
	var serviceErr error
	if site.Spec.Port != 0 {
		_, serviceErr = c.apply(site, Services, service, serviceFor(site))
	} else if site.Status.URL != "" {
		// The site had a port, so it has a Service.
		serviceErr = c.remove(site, Services, service)
	}

	var failure, retry error
	for _, err := range []error{configMapErr, deploymentErr, serviceErr} {
		if hasCode(err, http.StatusConflict) {
			return err // A cache is behind, which is not worth a report.
		}
		if err != nil {
			failure = err
			if !isPermanent(err) {
				retry = err
			}
		}
	}
	if status := statusFor(site, deployment, failure); status != site.Status {
		if err := c.client.UpdateStatus(Sites, site.Metadata, status); err != nil {
			return err
		}
	}
	return retry
}

// finalize takes a deleted site out of the directory. The garbage collector sees to its children.
func (c *Controller) finalize(site *Site) error {
	if !site.hasFinalizer() {
		return nil
	}
	if err := c.syncDirectory(); err != nil {
		return err
	}
	return c.setFinalizers(site, site.otherFinalizers())
}

func (c *Controller) setFinalizers(site *Site, finalizers []string) error {
	return c.client.Patch(Sites, site.Metadata, Map{"metadata": Map{"finalizers": finalizers}}, nil)
}

func (s *Site) hasFinalizer() bool { return len(s.otherFinalizers()) < len(s.Finalizers) }

func (s *Site) otherFinalizers() (others []string) {
	for _, name := range s.Finalizers {
		if name != finalizer {
			others = append(others, name)
		}
	}
	return others
}

func statusFor(site *Site, deployment *Object, failure error) SiteStatus {
	status := SiteStatus{ObservedGeneration: site.Generation, Phase: "Progressing"}
	if site.Spec.Port != 0 {
		status.URL = fmt.Sprintf("http://%s%s.%s:%d", site.Name, childSuffix, site.Namespace, site.Spec.Port)
	}
	if deployment != nil {
		status.ReadyReplicas = deployment.StatusCount("readyReplicas")
	}
	if failure != nil {
		status.Phase, status.Message = "Failed", failure.Error()
	} else if rolledOut(deployment, site.Spec.Replicas) {
		status.Phase = "Ready"
	}
	return status
}

func rolledOut(deployment *Object, replicas int) bool {
	return int64(deployment.StatusCount("observedGeneration")) == deployment.Generation &&
		deployment.StatusCount("replicas") == replicas &&
		deployment.StatusCount("updatedReplicas") == replicas &&
		deployment.StatusCount("readyReplicas") == replicas
}
