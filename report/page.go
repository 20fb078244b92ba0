package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"
	"sync"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/escape"
	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

var getPageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Parse(pageSource))
})

// pageData is the input of the template page.html.
type pageData struct {
	Title, Summary, Method string
	IsSynthetic            bool
	Verdict                verdict
	Sections               []pageSection
	Provenance             eval.Provenance
	Protocol               eval.Protocol
	Style                  template.CSS
	Script                 template.JS
	// ContentSecurityPolicy allows only Style, Script and data: images.
	ContentSecurityPolicy string
}

type pageSection struct {
	ID, Heading, Introduction string
	Items                     []pageItem
	Corpora                   []pageCorpus
}

// pageItem is a rendered reportItem. A table has Title, Notes and Table; a figure has both SVG fields.
type pageItem struct {
	CollapsedHeading      string
	Title                 string
	Notes                 []string
	Table                 template.HTML
	DesktopSVG, MobileSVG template.HTML
	// Paths contains the stem and the extensions of the item's files.
	Paths string
}

// pageCorpus is the error analysis of one corpus.
type pageCorpus struct {
	Name, Summary string
	IsExpanded    bool
	Items         []pageItem
}

// renderPage returns the content of report.html.
func (r *Report) renderPage(content *reportContent) ([]byte, error) {
	// A Windows checkout may add carriage returns, which HTML parsing removes before the hashes are checked.
	style := strings.ReplaceAll(pageStyle, "\r", "")
	script := strings.ReplaceAll(pageScript, "\r", "")
	data := pageData{
		Title:       cmp.Or(r.study.Title, "Tagger comparison"),
		Summary:     r.summariseStudy(),
		Method:      r.buildMethodParagraph(),
		IsSynthetic: r.isFullySynthetic(),
		Verdict:     r.buildVerdict(),
		Provenance:  r.study.Provenance,
		Protocol:    r.study.Protocol,
		Style:       template.CSS(style),
		Script:      template.JS(script),
		ContentSecurityPolicy: "default-src 'none'; img-src data:; style-src " + formatHashSource(style) +
			"; script-src " + formatHashSource(script),
	}
	for _, s := range content.sections {
		rendered := pageSection{ID: s.id, Heading: s.heading, Introduction: s.introduction}
		for _, item := range s.items {
			rendered.Items = append(rendered.Items, renderItem(item))
		}
		if s.id == errorsSectionID {
			rendered.Corpora = r.renderErrorAnalysis(content.errorTablesByCorpus)
		}
		data.Sections = append(data.Sections, rendered)
	}
	var markup strings.Builder
	err := getPageTemplate().Execute(&markup, data)
	page := make([]byte, 0, markup.Len())
	for line := range strings.SplitSeq(markup.String(), "\n") {
		page = append(page, escape.ReplaceControlCharacters(line)...)
		page = append(page, '\n')
	}
	return page, err
}

// formatHashSource returns the Content Security Policy hash source of an inline element's content.
func formatHashSource(content string) string {
	digest := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
}

// summariseStudy returns the numbers of taggers, corpora, folds and seeds on one line.
func (r *Report) summariseStudy() string {
	splits, _ := r.groupCorporaByProtocol(summariseSplit)
	return strings.Join([]string{
		formatCount(len(r.analysis.ListRankableSystems()), "tagger", "taggers"),
		formatCount(len(r.analysis.Corpora), "corpus", "corpora"),
		joinList(splits),
		formatCount(r.getMaxSeedCount(), "seed", "seeds"),
	}, " · ")
}

// renderErrorAnalysis renders each corpus's non-empty tables. Long tables and those with examples are collapsed.
func (r *Report) renderErrorAnalysis(tablesByCorpus [][]*table.Table) []pageCorpus {
	const maxExpandedRowCount = 8
	var corpora []pageCorpus
	for i, corpus := range r.analysis.Corpora {
		oovRate := newOOVRateCell(corpus).Text
		rendered := pageCorpus{
			Name:       r.formatCorpusLabel(corpus),
			Summary:    formatCount(corpus.Tags, "tag", "tags") + " · " + oovRate + "% of test tokens OOV",
			IsExpanded: len(tablesByCorpus) == 1,
		}
		for _, t := range tablesByCorpus[i] {
			if len(t.Rows) == 0 {
				continue
			}
			item := reportItem{table: t.OmitColumns("corpus")}
			if len(t.Rows) > maxExpandedRowCount || !t.IsNumeric(len(t.Columns)-1) {
				item.collapsedHeading = t.Title
			}
			rendered.Items = append(rendered.Items, renderItem(item))
		}
		if len(rendered.Items) > 0 {
			corpora = append(corpora, rendered)
		}
	}
	return corpora
}

func renderItem(item reportItem) pageItem {
	if f := item.figure; f != nil {
		return pageItem{
			CollapsedHeading: item.collapsedHeading,
			DesktopSVG:       template.HTML(f.chart.Draw(plots.DesktopWidth).EncodeSVG()),
			MobileSVG:        template.HTML(f.chart.Draw(plots.MobileWidth).EncodeSVG()),
			Paths:            "plots/" + f.name + " (svg, png, pdf)",
		}
	}
	element, notes := item.table.FormatHTML()
	return pageItem{
		CollapsedHeading: item.collapsedHeading,
		Title:            item.table.Title,
		Notes:            notes,
		Table:            template.HTML(element),
		Paths:            "tables/" + item.table.Name + " (csv, json, md, tex)",
	}
}
