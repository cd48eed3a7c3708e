// A starter that ranks turns by shared words. Replace the bodies of the routes with calls to your
// own system, keeping each scope apart from the others.
package main

import (
	"cmp"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

type request struct {
	Scope   struct{ ID string }
	Session struct {
		Time  string
		Turns []struct{ ID, Role, Speaker, Text string }
	}
	Query struct {
		Text string
		TopK int
	}
}

type memory struct {
	Text    string   `json:"text"`
	Time    string   `json:"time,omitempty"`
	TurnIDs []string `json:"turnIds"`
	Score   int      `json:"score"`
	words   []string
}

var (
	lock   sync.Mutex
	stores = map[string][]memory{}
	word   = regexp.MustCompile(`[\p{L}\p{N}]{4,}`)
)

func words(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(word.FindAllString(strings.ToLower(text), -1))))
}

func add(in request) []memory {
	for _, turn := range in.Session.Turns {
		text := cmp.Or(turn.Speaker, turn.Role) + ": " + turn.Text
		added := memory{Text: text, Time: in.Session.Time, TurnIDs: []string{turn.ID}, words: words(text)}
		stores[in.Scope.ID] = append(stores[in.Scope.ID], added)
	}
	return nil
}

func search(in request) []memory {
	hits := slices.Clone(stores[in.Scope.ID])
	for _, asked := range words(in.Query.Text) {
		for i := range hits {
			if slices.Contains(hits[i].words, asked) {
				hits[i].Score++
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b memory) int { return b.Score - a.Score })
	return hits[:min(len(hits), in.Query.TopK)]
}

func forget(in request) []memory {
	delete(stores, in.Scope.ID)
	return nil
}

func route(path string, handle func(request) []memory) {
	http.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		var in request
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		lock.Lock()
		defer lock.Unlock()
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(map[string]any{"memories": handle(in)})
	})
}

func main() {
	route("/add", add)
	route("/search", search)
	route("/clear", forget)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "8080"), nil))
}
