package ud

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// ResolveDirectory returns path, unless path is a missing UD_Name
// directory and a sibling has an earlier or later name of the same treebank.
func ResolveDirectory(path string) string {
	name, isTreebank := strings.CutPrefix(filepath.Base(path), directoryPrefix)
	if !isTreebank {
		return path
	}
	if directory, found := findTreebankDirectory(filepath.Dir(path), name); found {
		return directory
	}
	return path
}

// findTreebankDirectory searches parent for the treebank under any of its names.
func findTreebankDirectory(parent, name string) (directory string, found bool) {
	for _, alias := range listTreebankAliases(name) {
		directory := filepath.Join(parent, directoryPrefix+alias)
		if isDirectory(directory) {
			return directory, true
		}
	}
	return "", false
}

// listTreebankAliases returns name, then the treebank's other names. The order
// matters in release 1.4, where Portuguese and Portuguese-Bosque are distinct.
func listTreebankAliases(name string) []string {
	aliases := []string{name}
	current := getCurrentTreebankName(name)
	if current != name {
		aliases = append(aliases, current)
	}
	for _, former := range slices.Sorted(maps.Keys(treebankRenames)) {
		if former != name && getCurrentTreebankName(former) == current {
			aliases = append(aliases, former)
		}
	}
	return aliases
}

func getCurrentTreebankName(name string) string {
	for treebankRenames[name] != "" {
		name = treebankRenames[name]
	}
	return name
}

// treebankRenames maps a former name to its successor. The source is
// valdan/releases.json in the repository UniversalDependencies/docs-automation.
var treebankRenames = map[string]string{
	"Afrikaans":                          "Afrikaans-AfriBooms",
	"Ancient_Greek":                      "Ancient_Greek-Perseus",
	"Arabic":                             "Arabic-PADT",
	"Basque":                             "Basque-BDT",
	"Beja-NSC":                           "Beja-Autogramm",
	"Belarusian":                         "Belarusian-HSE",
	"Bulgarian":                          "Bulgarian-BTB",
	"Buryat":                             "Buryat-BDT",
	"Cantonese":                          "Cantonese-HK",
	"Catalan":                            "Catalan-AnCora",
	"Chinese":                            "Chinese-GSD",
	"Coptic":                             "Coptic-Scriptorium",
	"Croatian":                           "Croatian-SET",
	"Czech":                              "Czech-PDT",
	"Czech-PDT":                          "Czech-PDTC",
	"Danish":                             "Danish-DDT",
	"Dutch":                              "Dutch-Alpino",
	"Egyptian-UJaen":                     "Egyptian-PC",
	"English":                            "English-EWT",
	"Estonian":                           "Estonian-EDT",
	"Finnish":                            "Finnish-TDT",
	"French":                             "French-GSD",
	"French-Spoken":                      "French-Rhapsodie",
	"Galician":                           "Galician-CTG",
	"German":                             "German-GSD",
	"Gothic":                             "Gothic-PROIEL",
	"Greek":                              "Greek-GDT",
	"Hebrew":                             "Hebrew-HTB",
	"Hindi":                              "Hindi-HDTB",
	"Hungarian":                          "Hungarian-Szeged",
	"Indonesian":                         "Indonesian-GSD",
	"Irish":                              "Irish-IDT",
	"Italian":                            "Italian-ISDT",
	"Japanese":                           "Japanese-GSD",
	"Kazakh":                             "Kazakh-KTB",
	"Korean":                             "Korean-GSD",
	"Kurmanji":                           "Kurmanji-MG",
	"Kurmanji-MG":                        "Northern_Kurdish-Kurmanji",
	"Latin":                              "Latin-Perseus",
	"Latin-ITT":                          "Latin-ITTB",
	"Latvian":                            "Latvian-LVTB",
	"Lithuanian":                         "Lithuanian-HSE",
	"Marathi":                            "Marathi-UFAL",
	"North_Sami":                         "North_Sami-Giella",
	"Norwegian":                          "Norwegian-Bokmaal",
	"Occitan-CorAG":                      "Old_Occitan-CorAG",
	"Old_Church_Slavonic":                "Old_Church_Slavonic-PROIEL",
	"Old_French-SRCMF":                   "Old_French-PROFITEROLE",
	"Old_Russian-RNC":                    "Old_East_Slavic-RNC",
	"Old_Russian-TOROT":                  "Old_East_Slavic-TOROT",
	"Old_Turkish-Tonqq":                  "Old_Turkish-Clausal",
	"Persian":                            "Persian-Seraji",
	"Polish":                             "Polish-SZ",
	"Polish-SZ":                          "Polish-PDB",
	"Portuguese":                         "Portuguese-Bosque",
	"Portuguese-BR":                      "Portuguese-GSD",
	"Romanian":                           "Romanian-RRT",
	"Russian":                            "Russian-GSD",
	"Sanskrit":                           "Sanskrit-UFAL",
	"Serbian":                            "Serbian-SET",
	"Slovak":                             "Slovak-SNK",
	"Slovenian":                          "Slovenian-SSJ",
	"Spanish":                            "Spanish-GSD",
	"Swedish":                            "Swedish-Talbanken",
	"Swedish_Sign_Language":              "Swedish_Sign_Language-SSLC",
	"Swiss_German-UZH":                   "Alemannic-UZH",
	"Tamil":                              "Tamil-TTB",
	"Telugu":                             "Telugu-MTG",
	"Turkish":                            "Turkish-IMST",
	"Ukrainian":                          "Ukrainian-IU",
	"Upper_Sorbian":                      "Upper_Sorbian-UFAL",
	"Urdu":                               "Urdu-UDTB",
	"Uyghur":                             "Uyghur-UDT",
	"Vietnamese":                         "Vietnamese-VTB",
	"Western_Sierra_Puebla_Nahuatl-ITML": "Western_Sierra_Puebla_Nahuatl-MesoTree",
}
