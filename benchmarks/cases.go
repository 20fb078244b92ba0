package main

// benchmark is one case of the peer table.
type benchmark struct {
	name string
	run  func(*session) ([]row, error)
	// slow cases run only when selected by exact name or with -full.
	slow bool
}

// Each split lists additional corpora in its language, used to measure tagging time.
var (
	dutch      = split{"nl-alpino", []string{"horsmann/dutch.tsv.gz", "ud/UD_Dutch-Alpino"}}
	portuguese = split{"pt-macmorpho", []string{"horsmann/portuguese.tsv.gz"}}
	english    = split{"en-brown", []string{"horsmann/english.tsv.gz"}}
	fullBrown  = split{"en-brown-full", []string{englishText}}
	slovak     = split{"sk-multext", []string{"horsmann/slovak.tsv.gz", "ud/UD_Slovak-SNK"}}
	hungarian  = split{"hu-ud13", []string{"ud-1.3/UD_Hungarian-Szeged"}}
	turkish    = split{"tr-ud13", []string{"ud-1.3/UD_Turkish-IMST"}}
)

const (
	englishText    = "text/en.txt.gz"
	portugueseText = "text/pt.txt.gz"
)

var (
	brownTarget   = target{80, 150}
	vectorsTarget = target{7, 15}
)

func listCases() []benchmark {
	return []benchmark{
		{name: "hmm", run: comparison{
			tagger: "hmm", data: fullBrown, peer: hunpos,
			train: target{10, 30}, tag: target{8, 30},
		}.run},
		{name: "crf-17", run: comparison{
			tagger: "crf", data: dutch, peer: newLBFGSProgram(lbfgsLimit{}, lbfgsLimit{}),
			train: target{45, 120}, tag: target{3.5, 9.4},
		}.run},
		{name: "crf-55", run: comparison{
			tagger: "crf", data: portuguese, peer: newLBFGSProgram(lbfgsLimit{10, 1}, lbfgsLimit{}),
			peerTokens: 100_000, train: target{90, 236}, tag: target{8, 20},
		}.run},
		{name: "crf-205", run: comparison{
			tagger: "crf", data: english, peer: newLBFGSProgram(lbfgsLimit{3, 1}, lbfgsLimit{}),
			peerTokens: 40_000, train: target{500, 1372}, tag: target{45, 118},
		}.run},
		{name: "crf-813", run: comparison{
			tagger: "crf", data: slovak, peer: newLBFGSProgram(lbfgsLimit{3, 30}, lbfgsLimit{3, 1}),
			peerTokens: 4000, train: target{2000, 5922}, tag: target{200, 562},
		}.run},
		{name: "crf-quick-55", run: newPassiveAggressiveComparison(portuguese).runToPeerAccuracy},
		{name: "crf-quick-205", run: newPassiveAggressiveComparison(english).runToPeerAccuracy},
		{name: "crf-pruned-651", run: newMarmotComparison(hungarian).run},
		{name: "crf-pruned-813", run: newMarmotComparison(slovak).run, slow: true},
		{name: "crf-pruned-985", run: newMarmotComparison(turkish).run, slow: true},
		{name: "udpipe", run: comparison{tagger: "crf-pruned", data: hungarian, peer: udpipe}.run, slow: true},
		{name: "lstm-word-char", run: comparison{
			tagger: "lstm-word-char", data: portuguese, peer: newPyTorchProgram("word-char", 20),
			peerTokens: 100_000, train: target{3, 5}, tag: target{6, 20},
		}.run},
		{name: "lstm-word-char-epoch", run: comparison{
			tagger: "lstm-word-char", data: split{name: portuguese.name}, peer: newPyTorchProgram("word-char", 1),
			oneEpoch: true, trainOnly: true, train: target{3, 5},
		}.run},
		{name: "lstm-blstm", run: comparison{
			tagger: "lstm-blstm", data: hungarian, peer: newPyTorchProgram("lstm-blstm", 1),
			oneEpoch: true, sampleInterval: 8, train: target{2, 3}, tag: target{4, 10},
		}.run},
		{name: "cnn-blstm", run: comparison{
			tagger: "cnn-blstm", data: hungarian, peer: newPyTorchProgram("cnn-blstm", 1),
			oneEpoch: true, sampleInterval: 4, train: target{1.3, 2}, tag: target{3, 8},
		}.run},
		{name: "best-55", run: newBestComparison(portuguese).run, slow: true},
		{name: "best-651", run: newBestComparison(hungarian).run, slow: true},
		{name: "brown", run: runBrownCase},
		{name: "vectors", run: runVectorsCase},
	}
}

func newPassiveAggressiveComparison(data split) comparison {
	return comparison{tagger: "crf", data: data, peer: passiveAggressive, train: target{2, 10}}
}

func newMarmotComparison(data split) comparison {
	return comparison{tagger: "crf-pruned", data: data, peer: marmot, train: target{22, 60}, tag: target{20, 100}}
}

func newBestComparison(data split) comparison {
	return comparison{
		tagger: "best", data: split{name: data.name}, peer: newPyTorchProgram("factored", 30),
		trainOnly: true, train: target{must: 1},
	}
}
