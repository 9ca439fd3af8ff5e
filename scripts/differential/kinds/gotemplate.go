// Go's side of the comparison: reads a JSON list of cases, and writes their outcomes.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"
	"text/template"
)

type sample struct {
	Source  string
	Context string // JSON
}

// withNumbers makes an int of each number that is written as one, and a float64 of the others.
func withNumbers(data any) any {
	switch value := data.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return int(whole)
		}
		float, _ := value.Float64()
		return float
	case map[string]any:
		for key, item := range value {
			value[key] = withNumbers(item)
		}
	case []any:
		for i, item := range value {
			value[i] = withNumbers(item)
		}
		// Spare capacity would let `slice` reach past the end.
		return value[:len(value):len(value)]
	}
	return data
}

func outcome(given sample) map[string]string {
	var context any
	decoder := json.NewDecoder(strings.NewReader(given.Context))
	decoder.UseNumber()
	if err := decoder.Decode(&context); err != nil {
		log.Fatal(err)
	}
	parsed, err := template.New("source").Parse(given.Source)
	if err != nil {
		return map[string]string{"exception": "parse", "detail": err.Error()}
	}
	var text strings.Builder
	if err := parsed.Execute(&text, withNumbers(context)); err != nil {
		return map[string]string{"exception": "execute", "detail": err.Error()}
	}
	return map[string]string{"result": text.String()}
}

func main() {
	var samples []sample
	if err := json.NewDecoder(os.Stdin).Decode(&samples); err != nil {
		log.Fatal(err)
	}
	outcomes := make([]map[string]string, len(samples))
	for i, given := range samples {
		outcomes[i] = outcome(given)
	}
	if err := json.NewEncoder(os.Stdout).Encode(outcomes); err != nil {
		log.Fatal(err)
	}
}
