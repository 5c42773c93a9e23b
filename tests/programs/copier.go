// Keeps a copy of each ConfigMap, stamped with the time and a random number. It also serves
// metrics on a fixed port, as operators do, and leaves the garbage collector some work.
package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

var (
	maps    = os.Args[1] + "/api/v1/namespaces/default/configmaps"
	garbage [][]byte
)

func copyMap(name string) {
	luck := make([]byte, 8)
	rand.Read(luck)
	body := fmt.Sprintf(
		`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"copy-of-%s"},"data":{"at":"%v","luck":"%x"}}`,
		name, time.Now().UnixNano(), luck)
	for ; ; time.Sleep(time.Second) {
		answer, err := http.Post(maps, "application/json", strings.NewReader(body))
		if err != nil {
			continue
		}
		answer.Body.Close()
		if answer.StatusCode == http.StatusCreated {
			fmt.Println("copied", name)
			return
		}
		fmt.Println("status", answer.StatusCode)
		if answer.StatusCode == http.StatusConflict {
			return
		}
	}
}

func watch() {
	answer, err := http.Get(maps + "?watch=true")
	if err != nil {
		return
	}
	defer answer.Body.Close()
	for events := json.NewDecoder(answer.Body); ; {
		var event struct {
			Type   string
			Object struct{ Metadata struct{ Name string } }
		}
		if events.Decode(&event) != nil {
			return
		}
		garbage = [][]byte{make([]byte, 4<<20)}
		if name := event.Object.Metadata.Name; event.Type == "ADDED" && !strings.HasPrefix(name, "copy-of-") {
			go copyMap(name)
		}
	}
}

func main() {
	go func() { log.Fatal(http.ListenAndServe(":8080", nil)) }()
	for ; ; time.Sleep(time.Second) {
		watch()
	}
}
