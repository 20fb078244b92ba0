package report

import (
	"errors"
	"slices"

	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

// outputFile is one file of a report.
type outputFile struct {
	// path is relative to the report's directory, with forward slashes.
	path    string
	content []byte
}

// Write writes results.csv, results.json, report.html and the subdirectories plots and tables
// to directory. Each file is written atomically. Stale files of a previous report are removed;
// files that the user created or modified are preserved.
func (r *Report) Write(directory string) error {
	content, err := r.buildContent()
	if err != nil {
		return err
	}
	tables, figures := content.collectItems()
	var tasks []func() ([]outputFile, error)
	for _, f := range figures {
		tasks = append(tasks, func() ([]outputFile, error) { return renderFigureFiles(f) })
	}
	for _, t := range tables {
		tasks = append(tasks, func() ([]outputFile, error) { return renderTableFiles(t), nil })
	}
	tasks = append(tasks, func() ([]outputFile, error) {
		page, err := r.renderPage(content)
		results := r.addFootnotes(r.buildResultsTable())
		return []outputFile{
			{"report.html", page},
			{"results.csv", results.FormatCSV()},
			{"results.json", results.FormatJSON()},
			{"tables/" + latexDocumentName + ".tex", table.FormatLaTeXDocument(tables)},
		}, err
	})
	files := make([][]outputFile, len(tasks))
	errs := make([]error, len(tasks))
	parallel.For(r.threadCount, len(tasks), func(_, i int) { files[i], errs[i] = tasks[i]() })
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return publishFiles(directory, slices.Concat(files...), r.threadCount)
}

func renderTableFiles(t *table.Table) []outputFile {
	stem := "tables/" + t.Name
	return []outputFile{
		{stem + ".csv", t.FormatCSV()},
		{stem + ".json", t.FormatJSON()},
		{stem + ".md", t.FormatMarkdown()},
		{stem + ".tex", t.FormatLaTeX()},
	}
}

func renderFigureFiles(f *figure) ([]outputFile, error) {
	stem := "plots/" + f.name
	drawing := f.chart.Draw(plots.DesktopWidth)
	png, pngErr := drawing.EncodePNG()
	pdf, pdfErr := drawing.EncodePDF()
	files := []outputFile{{stem + ".svg", drawing.EncodeSVG()}, {stem + ".png", png}, {stem + ".pdf", pdf}}
	return files, errors.Join(pngErr, pdfErr)
}
