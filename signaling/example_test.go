package signaling_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/batonphys/baton/signaling"
)

// A game's backend serves rooms beside its own pages, and gives a token to each
// player whom its matchmaking places.
func Example() {
	secret := []byte("at least thirty-two random bytes")
	rooms, err := signaling.New(signaling.Config{Secret: secret})
	if err != nil {
		log.Fatal(err)
	}
	defer rooms.Close()

	mux := http.NewServeMux()
	mux.Handle("/rooms/", rooms)
	mux.Handle("/healthz", rooms)
	mux.HandleFunc("POST /match", func(w http.ResponseWriter, _ *http.Request) {
		token, err := signaling.Token{Room: "lobby", Player: "ada", Expires: time.Now().Add(time.Minute)}.Sign(secret)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, token)
	})

	health := httptest.NewRecorder()
	mux.ServeHTTP(health, httptest.NewRequest(http.MethodGet, "/healthz", nil))
	fmt.Print(health.Body)
	// Output: ok
}
