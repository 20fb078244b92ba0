package report

import (
	"slices"

	"github.com/tagbench/tagbench/plots"
	"github.com/tagbench/tagbench/report/internal/table"
)

// figure is a chart and the stem of its file names.
type figure struct {
	name  string
	chart plots.Chart
}

// reportItem is a table or a figure. Exactly one of the two is non-nil.
type reportItem struct {
	table  *table.Table
	figure *figure
	// collapsedHeading, if set, is the summary of a details element that contains the item on the page.
	collapsedHeading string
}

type section struct {
	id, heading, introduction string
	items                     []reportItem
}

// reportContent contains all tables and figures of a report, in page order.
type reportContent struct {
	sections []*section
	// errorTablesByCorpus is the error analysis as the page shows it.
	errorTablesByCorpus [][]*table.Table
	// mergedErrorTables is the error analysis as it is written to files: one table of each name for all corpora.
	mergedErrorTables []*table.Table
}

// The IDs of the sections for which the page has content other than items.
const (
	verdictSectionID = "verdict"
	errorsSectionID  = "errors"
	methodSectionID  = "method"
)

// Above these limits, the page collapses a table or a figure.
const (
	maxExpandedPairCount   = 15
	maxExpandedSystemCount = 8
	maxExpandedSweepCount  = 3
)

func (r *Report) buildContent() (*reportContent, error) {
	requestedItems, err := r.buildRequestedItems()
	if err != nil {
		return nil, err
	}
	content := &reportContent{errorTablesByCorpus: r.buildErrorTables()}
	for _, t := range mergeErrorTables(content.errorTablesByCorpus) {
		if len(t.Rows) > 0 {
			content.mergedErrorTables = append(content.mergedErrorTables, r.addFootnotes(t))
		}
	}
	sections := []*section{
		{verdictSectionID, "Verdict", "", newFigureItems(r.buildRankingFigure(), "")},
		r.buildAccuracySection(),
		{"study", "Requested outputs", "The tables and figures that the study file requests.", requestedItems},
		r.buildTagsetSection(),
		r.buildSignificanceSection(),
		r.buildCostSection(),
	}
	for _, sweep := range sweepKinds {
		sections = append(sections, r.buildSweepSection(sweep))
	}
	content.sections = slices.DeleteFunc(sections, func(s *section) bool {
		return len(s.items) == 0 && s.id != verdictSectionID
	})
	if len(content.mergedErrorTables) > 0 {
		content.sections = append(content.sections, &section{
			id:           errorsSectionID,
			heading:      "Error analysis",
			introduction: "These statistics are descriptive; they are not tested for significance.",
		})
	}
	content.sections = append(content.sections, r.buildMethodSection())
	return content, nil
}

// collectItems returns every table and figure that is written to files.
func (c *reportContent) collectItems() (tables []*table.Table, figures []*figure) {
	for _, s := range c.sections {
		for _, item := range s.items {
			if item.table != nil {
				tables = append(tables, item.table)
			} else {
				figures = append(figures, item.figure)
			}
		}
	}
	return append(tables, c.mergedErrorTables...), figures
}

// newTableItems returns an item for each of tables that has rows.
func (r *Report) newTableItems(isExpanded bool, tables ...*table.Table) []reportItem {
	var items []reportItem
	for _, t := range tables {
		if len(t.Rows) == 0 {
			continue
		}
		item := reportItem{table: r.addFootnotes(t)}
		if !isExpanded {
			item.collapsedHeading = item.table.Title
		}
		items = append(items, item)
	}
	return items
}

// newFigureItems returns one item, or none if f is nil.
func newFigureItems(f *figure, collapsedHeading string) []reportItem {
	if f == nil {
		return nil
	}
	return []reportItem{{figure: f, collapsedHeading: collapsedHeading}}
}

func (r *Report) buildAccuracySection() *section {
	return &section{
		id:           "accuracy",
		heading:      "Accuracy",
		introduction: "All taggers were trained and tested on the same sentences.",
		items: slices.Concat(
			r.newTableItems(true, r.buildRankingTable()),
			r.newTableItems(len(r.analysis.Corpora) > 1, r.buildAccuracyTable(r.getDefaultView())),
			r.newTableItems(false, r.buildScoresTable(), r.buildGridsTable()),
		),
	}
}

func (r *Report) buildTagsetSection() *section {
	s := &section{
		id:           "tagset",
		heading:      "Tagset size",
		introduction: "Accuracy as a function of tagset size. Hover over or tap a marker for its corpus and score.",
	}
	for _, m := range accuracyMetrics {
		collapsedHeading := ""
		if len(r.analysis.Corpora) <= 1 {
			s.introduction = "A trend requires corpora with three distinct tagset sizes, or a granularity sweep."
			collapsedHeading = m.getTagsetTitle()
		}
		s.items = append(s.items, newFigureItems(m.buildTagsetFigure(r, r.getDefaultView()), collapsedHeading)...)
	}
	s.items = append(s.items, r.newTableItems(false, r.buildSlopesTable(), r.buildSlopeDifferencesTable())...)
	return s
}

func (r *Report) buildSignificanceSection() *section {
	primary, supplementary := r.buildSignificanceTables()
	return &section{
		id:           "tests",
		heading:      "Significance",
		introduction: "Paired tests of every pair of taggers, corrected for multiple comparisons.",
		items: slices.Concat(
			r.newTableItems(len(primary.Rows) <= maxExpandedPairCount, primary),
			newFigureItems(r.buildDifferenceFigure(), ""),
			r.newTableItems(false, supplementary...),
		),
	}
}

func (r *Report) buildCostSection() *section {
	return &section{
		id:           "cost",
		heading:      "Cost",
		introduction: "Computational cost, measured on the machine that ran the study.",
		items: slices.Concat(
			r.newTableItems(true, r.buildCostTable()),
			newFigureItems(r.buildCostFigure(trainingTime), ""),
			newFigureItems(r.buildCostFigure(taggingSpeed), taggingSpeed.title),
		),
	}
}

func (r *Report) buildSweepSection(sweep sweepKind) *section {
	s := &section{id: string(sweep.id), heading: sweep.title}
	stepsByCorpus := r.groupSweepSteps(sweep)
	for i, f := range r.buildSweepFigures(sweep) {
		collapsedHeading := ""
		if i > 0 && len(stepsByCorpus) > maxExpandedSweepCount {
			collapsedHeading = r.formatCorpusLabel(stepsByCorpus[i][0])
		}
		s.items = append(s.items, newFigureItems(f, collapsedHeading)...)
	}
	s.items = append(s.items, r.newTableItems(false, r.buildSweepTable(sweep))...)
	return s
}

func (r *Report) buildMethodSection() *section {
	return &section{
		id:           methodSectionID,
		heading:      "Method",
		introduction: "A paragraph to adapt for a paper, and the information needed to reproduce the study.",
		items: slices.Concat(
			r.newTableItems(true, r.buildSamplesTable()),
			r.newTableItems(len(r.study.Systems) <= maxExpandedSystemCount, r.buildTaggersTable()),
		),
	}
}
