package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/eval"
)

// specialTexts contain markup, commands, formulas, control characters and non-Latin scripts.
var specialTexts = []string{
	`</td></svg><script>document.title="ran"</script><img src=x>`,
	`[1] \undefined{} $x_1^2$ 100% #1 ~ & }`,
	"=1+1", "@SUM(A1);-2", "*$(date) `date` | **b** [a](b)", "a\x1b[2J\r\nb\u202e\xff",
	"العربية 中文 Čeština Русский þ ŋ ħ ơ ą",
}

// newSpecialTextStudy returns a study with specialTexts in every user-supplied string.
func newSpecialTextStudy() *eval.Results {
	var mocks []mockTagger
	for i, name := range specialTexts {
		mocks = append(mocks, mockTagger{name, "", 0.1 + 0.05*float64(i), 1})
	}
	study := simulateStudy(3, 480, 2, mocks)
	joined := strings.Join(specialTexts, " ")
	study.Title = joined
	study.Provenance = eval.Provenance{Version: joined, Command: joined}
	study.Outputs = []eval.Output{
		{Name: "t", Kind: "corpora", Title: joined},
		{Name: "f", Kind: "spread", Title: joined},
	}
	replaceTexts := func(texts []string) {
		for i, text := range texts {
			texts[i] = specialTexts[int(text[len(text)-1]+text[1])%len(specialTexts)]
		}
	}
	for i := range study.Datasets {
		corpus := &study.Datasets[i]
		corpus.Name = specialTexts[i*3]
		corpus.Group = specialTexts[i]
		corpus.Source = specialTexts[i+1]
		corpus.Annotation = specialTexts[i+2]
		for _, sentence := range corpus.Sentences {
			replaceTexts(sentence.Words[1:])
			replaceTexts(sentence.Tags)
		}
		for _, run := range corpus.Runs {
			replaceTexts(run.Predicted)
		}
	}
	return study
}

func TestUserTextIsEscapedInEveryFormat(t *testing.T) {
	directory := t.TempDir()
	r := newTestReport(t, newSpecialTextStudy())
	if err := r.Write(directory); err != nil {
		t.Fatal(err)
	}
	files := readDirectory(t, directory)
	files["terminal"] = printToString(t, r)
	for name, content := range files {
		extension := filepath.Ext(name)
		isExempt := slices.Contains([]string{".png", ".pdf", ".json"}, extension)
		if index := strings.IndexAny(content, "\x1b\r\u202e"); !isExempt && index >= 0 {
			t.Errorf("%s has a control character at byte %d", name, index)
		}
		switch extension {
		case ".csv":
			checkCSVFormulas(t, name, content)
		case ".svg":
			checkSVGElements(t, name, content)
		case ".json":
			if !json.Valid([]byte(content)) {
				t.Errorf("%s is not valid JSON", name)
			}
		}
	}
	var results struct{ Rows []struct{ Tagger string } }
	if err := json.Unmarshal([]byte(files["results.json"]), &results); err != nil {
		t.Fatal(err)
	}
	for _, i := range []int{0, 2} {
		if actual := results.Rows[i].Tagger; actual != specialTexts[i] {
			t.Errorf("results.json row %d: got tagger %q, expected %q", i, actual, specialTexts[i])
		}
	}
	assertContains(t, "ranking.md", files["tables/ranking.md"],
		"| \\*\\$(date) \\`date\\` \\| \\*\\*b\\*\\* \\[a\\](b) |", `\<script\>`)
	assertContains(t, "ranking.tex", files["tables/ranking.tex"],
		`{[}1{]} \textbackslash{}undefined\{\} \$x\_1\textasciicircum{}2\$ 100\% \#1 \textasciitilde{} \& \}`)
	assertContains(t, "report.html", files["report.html"], "&lt;script&gt;", specialTexts[6])
	if count := strings.Count(files["report.html"], "<script"); count != 1 {
		t.Errorf("report.html has %d script elements, expected 1", count)
	}
	t.Run("latex", func(t *testing.T) { compileLaTeX(t, filepath.Join(directory, "tables")) })
	t.Run("browser", func(t *testing.T) { checkPageInBrowser(t, filepath.Join(directory, "report.html")) })
}

func checkCSVFormulas(t *testing.T, name, content string) {
	for _, field := range slices.Concat(parseCSV(t, name, content)...) {
		if strings.HasPrefix(field, "=") || strings.HasPrefix(field, "@") || strings.Contains(field, ";-") {
			t.Errorf("%s has the unescaped formula %q", name, field)
		}
	}
}

func checkSVGElements(t *testing.T, name, content string) {
	allowedElements := []string{"svg", "rect", "polyline", "polygon", "circle", "text", "title"}
	decoder := xml.NewDecoder(strings.NewReader(content))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			t.Errorf("parse %s: %v", name, err)
			return
		}
		if element, ok := token.(xml.StartElement); ok && !slices.Contains(allowedElements, element.Name.Local) {
			t.Errorf("%s has the element %q, expected one of %q", name, element.Name.Local, allowedElements)
		}
	}
}

func compileLaTeX(t *testing.T, directory string) {
	if exec.Command("kpsewhich", "booktabs.sty").Run() != nil {
		t.Skip("LaTeX with booktabs is not installed")
	}
	command := exec.Command("pdflatex",
		"-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", latexDocumentName)
	command.Dir = directory
	output, err := command.CombinedOutput()
	if err != nil || bytes.Contains(output, []byte("Float too large")) {
		t.Errorf("pdflatex failed or a float exceeds the page (error: %v):\n%s", err, output[max(0, len(output)-2000):])
	}
}
