// After long rests, one goroutine keeps its processor: first in a system call, and then in a loop.
// With one processor, the other goroutine runs only if the runtime's monitor thread steps in.
package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"
	"time"
)

// Prints whether a timer fires on time while `hold` runs.
func beside(what string, hold func()) {
	time.Sleep(7 * time.Second)
	began := time.Now()
	go hold()
	time.Sleep(10 * time.Millisecond)
	fmt.Println("on time beside", what, time.Since(began) < 100*time.Millisecond)
}

func main() {
	http.Post(os.Args[1]+"/api/v1/namespaces/default/configmaps", "application/json",
		strings.NewReader(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"made"}}`))
	beside("a call", func() { syscall.Nanosleep(&syscall.Timespec{Sec: 2}, nil) })
	beside("a loop", func() {
		for began := time.Now(); time.Since(began) < 300*time.Millisecond; {
		}
	})
	fmt.Println("GOGC is", os.Getenv("GOGC"))
	time.Sleep(time.Hour)
}
