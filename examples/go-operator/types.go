package main

import "encoding/json"

// Key names an object of a known kind.
type Key struct{ Namespace, Name string }

func (k Key) String() string { return k.Namespace + "/" + k.Name }

// Metadata has the fields of an object's metadata that the operator uses.
type Metadata struct {
	Namespace         string           `json:"namespace"`
	Name              string           `json:"name"`
	UID               string           `json:"uid"`
	ResourceVersion   string           `json:"resourceVersion"`
	Generation        int64            `json:"generation"`
	DeletionTimestamp string           `json:"deletionTimestamp,omitempty"`
	Finalizers        []string         `json:"finalizers,omitempty"`
	OwnerReferences   []OwnerReference `json:"ownerReferences,omitempty"`
}

func (m Metadata) Key() Key       { return Key{m.Namespace, m.Name} }
func (m Metadata) Deleting() bool { return m.DeletionTimestamp != "" }

type OwnerReference struct {
	APIVersion         string `json:"apiVersion"`
	Kind               string `json:"kind"`
	Name               string `json:"name"`
	UID                string `json:"uid"`
	Controller         bool   `json:"controller,omitempty"`
	BlockOwnerDeletion bool   `json:"blockOwnerDeletion,omitempty"`
}

// Site is the custom resource that config/crd defines.
type Site struct {
	Metadata `json:"metadata"`
	Spec     SiteSpec   `json:"spec"`
	Status   SiteStatus `json:"status"`
}

type SiteSpec struct {
	Host     string `json:"host"`
	Content  string `json:"content"`
	Replicas int    `json:"replicas"`
	LogLevel string `json:"logLevel"`
	Port     int    `json:"port"`
}

type SiteStatus struct {
	ObservedGeneration int64  `json:"observedGeneration"`
	Phase              string `json:"phase"`
	Message            string `json:"message,omitempty"`
	ReadyReplicas      int    `json:"readyReplicas"`
	URL                string `json:"url,omitempty"`
}

// Map is a JSON object.
type Map = map[string]any

// Object is an object of any kind.
type Object struct {
	Metadata
	Fields Map
}

func (o *Object) UnmarshalJSON(data []byte) error {
	typed := struct{ Metadata *Metadata }{&o.Metadata}
	if err := json.Unmarshal(data, &typed); err != nil {
		return err
	}
	return json.Unmarshal(data, &o.Fields)
}

// StatusCount returns a number in the object's status, or zero if it is absent.
func (o *Object) StatusCount(field string) int {
	status, _ := o.Fields["status"].(Map)
	count, _ := status[field].(float64)
	return int(count)
}
