// Server is a stand-in for a user's service. It listens at $ADDRESS, and notes its life in the file $EVENTS.
//
//	server serve [WORD...]   serves until it is told to end, or a file named crash appears
//	server call WORD         notes the word, once the server has answered
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

func note(text string) {
	file, err := os.OpenFile(os.Getenv("EVENTS"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintln(file, text)
}

func main() {
	address, words := os.Getenv("ADDRESS"), strings.Join(os.Args[2:], " ")
	if os.Args[1] == "call" {
		response, err := http.Get("http://" + address + "/health")
		if err != nil || response.StatusCode != http.StatusOK {
			log.Fatal("the server does not answer")
		}
		note(words)
		return
	}
	fmt.Printf("\x1b[32mstarting\x1b[0m with %s, and %s\n", words, os.Getenv("SERVER_KEY"))
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	listener, err := net.Listen("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	note("start " + words)
	// An open port is not enough: the first request finds it still warming up.
	warm := false
	http.HandleFunc("/health", func(w http.ResponseWriter, _ *http.Request) {
		if !warm {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		warm = true
	})
	for serving := false; ; serving = true {
		if os.Remove("crash") == nil {
			fmt.Println("the disk is full; token=t0k3n-of-its-own")
			os.Exit(3)
		}
		if !serving {
			go http.Serve(listener, nil)
		}
		select {
		case received := <-signals:
			note(received.String())
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}
