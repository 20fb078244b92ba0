package tagset

import (
	"fmt"
	"strings"
	"testing"
)

func TestDecomposeDetectsScheme(t *testing.T) {
	for _, test := range []struct{ tags, expected string }{
		{
			"NOUN|Case=Nom|Number=Sing ADV X|A=1|XPOS=N|y",
			"{NOUN [Case=Nom Number=Sing]} {ADV []} {X [A=1 XPOS=N|y]}",
		},
		{
			"NN.UTR.SIN NN.NEU.SIN PN.SIN AB $.",
			"{NN [2=UTR 1=SIN]} {NN [2=NEU 1=SIN]} {PN [1=SIN]} {AB []} {$. []}",
		},
		{
			"subst:sg:loc subst:sg:nom prep:loc interp",
			"{subst [1=sg 2=loc]} {subst [1=sg 2=nom]} {prep [2=loc]} {interp []}",
		},
		{
			"N-N N-A ADJ-N -LRB-",
			"{N [1=N]} {N [1=A]} {ADJ [1=N]} {-LRB- []}",
		},
		{
			"Ncms Ncfs Vm--n Vm--y PUNCT",
			"{N [N1=c N2=m N3=s]} {N [N1=c N2=f N3=s]} {V [V1=m V4=n]} {V [V1=m V4=y]} {PUNCT []}",
		},
		{
			"NNS1-- NNS2-- AAS1-1 AAS2-1 Z:----",
			"{N [1=N 2=S 3=1]} {N [1=N 2=S 3=2]} {A [1=A 2=S 3=1 5=1]} {A [1=A 2=S 3=2 5=1]} {Z [1=:]}",
		},
		{
			"NN NNS NNP VBZ , . PRP$",
			"{NN []} {NNS []} {NNP []} {VBZ []} {, []} {. []} {PRP$ []}",
		},
		{
			"VVFIN VAFIN ADJA APPR PPER KOUS NN $, PTKNEG $(",
			"{VVFIN []} {VAFIN []} {ADJA []} {APPR []} {PPER []} {KOUS []} {NN []} {$, []} {PTKNEG []} {$( []}",
		},
	} {
		if got := fmt.Sprint(Decompose(strings.Fields(test.tags))); got != "["+test.expected+"]" {
			t.Errorf("%s:\n     got %s\nexpected [%s]", test.tags, got, test.expected)
		}
	}
}
